//! From a file's text to the lines that a reader of the rendered page would see.

use std::borrow::Cow;

use super::key::Key;
use crate::visible::{as_seen, physical_lines};

const INLINE_TAGS: &[&str] = &["a", "b", "code", "em", "font", "i", "kbd", "span", "strong", "tt", "u"];
#[rustfmt::skip]
const BLOCK_TAGS: &[&str] = &[
    "blockquote", "body", "br", "dd", "details", "div", "dl", "dt", "h1", "h2", "h3", "h4", "h5", "h6",
    "html", "li", "ol", "p", "pre", "summary", "table", "tbody", "thead", "tr", "ul",
];
const ENTITIES: &[(&str, &str)] =
    &[("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&#x27;", "'"), ("&amp;", "&")];

/// Calls `visit` with each visible line and its number. One line of HTML can hold several.
pub(super) fn each_visible(text: &str, mut visit: impl FnMut(usize, &str)) {
    let mut in_comment = false;
    // A comment that never closes hides nothing.
    let last_close = physical_lines(text).enumerate().filter(|(_, line)| line.contains("-->")).last();
    for (index, line) in physical_lines(text).enumerate() {
        let line = as_seen(line);
        let mut line = &*line;
        loop {
            in_comment |=
                line.trim_start().starts_with("<!--") && last_close.is_some_and(|(last, _)| index <= last);
            if !in_comment {
                break;
            }
            let after = line.split_once("-->").map(|(_, after)| after);
            (line, in_comment) = (after.unwrap_or(""), after.is_none());
            if in_comment {
                break;
            }
        }
        // A value may hold HTML of its own, so only a line that starts with a tag is taken for HTML.
        let line =
            if tag(line.trim_start()).is_some() { Cow::Owned(html_text(line)) } else { with_breaks(line) };
        // Word processors end a line inside a paragraph with these.
        let pieces = line.split(['\n', '\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}']);
        if line.trim().is_empty() {
            visit(index + 1, "");
        } else {
            pieces
                .filter(|it| !it.trim().is_empty())
                .for_each(|it| visit(index + 1, it.trim_end_matches(' ')));
        }
    }
}

/// A whole docket in one table cell has `<br>` between its fields. A value may have one or two of its own.
fn with_breaks(line: &str) -> Cow<'_, str> {
    if line.matches("<br").count() < Key::required().count() - 1 {
        return line.into();
    }
    line.replace("<br>", "\n").replace("<br/>", "\n").replace("<br />", "\n").into()
}

/// The text of a line of HTML, with a tab after each table cell and a line break around each block.
fn html_text(mut line: &str) -> String {
    let mut text = String::new();
    while let Some((before, from_bracket)) = line.find('<').map(|at| line.split_at(at)) {
        text.push_str(before);
        let Some((name, after)) = tag(from_bracket) else {
            text.push('<');
            line = &from_bracket[1..];
            continue;
        };
        match &*name {
            "td" | "th" if from_bracket.starts_with("</") => text.push('\t'),
            // A cell's own paragraph must not part it from its row.
            "p" if text.ends_with('\t') || after.starts_with("</t") => {}
            name if BLOCK_TAGS.contains(&name) => text.push('\n'),
            _ => {}
        }
        line = after;
    }
    let text = without_entities(&(text + line));
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

/// The name of the formatting tag that `text` starts with, and what follows the tag.
fn tag(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix('<')?.trim_start_matches('/');
    let (inside, after) = inside.split_at(inside.find(['<', '>'])?);
    let name = inside.split([' ', '/']).next()?.to_ascii_lowercase();
    // `<a name>` is a placeholder, where `<a href="...">` is a tag.
    let is_tag = inside.contains('=') || !inside.trim_end_matches([' ', '/']).contains(' ');
    let is_known = [INLINE_TAGS, BLOCK_TAGS, &["td", "th"]].iter().any(|tags| tags.contains(&&*name));
    (is_tag && is_known).then_some((name, after.strip_prefix('>')?))
}

pub(super) fn without_entities(text: &str) -> String {
    ENTITIES.iter().fold(text.into(), |text, (entity, plain)| text.replace(entity, plain))
}
