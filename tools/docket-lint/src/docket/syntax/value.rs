//! Taking the markup off a value.

use super::key::Key;
use super::lines::without_entities;

const QUOTES: &[(&str, &str)] =
    &[("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"), ("„", "“"), ("”", "”"), ("«", "»")];
const CODE: &[(&str, &str)] =
    &[("<code>", "</code>"), ("<tt>", "</tt>"), ("{code}", "{code}"), ("{noformat}", "{noformat}")];
const EMPHASIS: &[(&str, &str)] = &[
    ("***", "***"),
    ("**", "**"),
    ("*", "*"),
    ("__", "__"),
    ("_", "_"),
    ("<b>", "</b>"),
    ("<strong>", "</strong>"),
];

/// One value from the lines that hold it, and whether it stood in quotation marks.
pub(super) fn join<'a>(key: Key, lines: impl Iterator<Item = &'a str>) -> (String, bool) {
    let lines: Vec<&str> = lines.collect();
    if let [line] = lines[..] {
        return clean(key, line);
    }
    let mut parts: Vec<String> = lines.iter().map(|line| clean(key, line).0).collect();
    parts.retain(|part| !part.is_empty());
    let is_list = matches!(key, Key::PatchAuthor | Key::Clerk | Key::Steward);
    let joined = parts.join(if is_list { ", " } else { " " });
    // Quotes can open on one line and close on another.
    match QUOTES.iter().chain(&[("`", "`")]).find_map(|&pair| inside(&joined, pair)) {
        Some(inner) => (inner.into(), true),
        None => (joined, false),
    }
}

/// A line without its bullet, or `None` for a choice that was not ticked.
pub(super) fn list_item(line: &str) -> Option<&str> {
    let item =
        line.strip_prefix(['-', '*', '+', '•', ':']).filter(|item| item.is_empty() || item.starts_with(' '));
    let Some(item) = item.map(str::trim_start) else { return Some(line) };
    let ticked = item.strip_prefix("[x] ").or(item.strip_prefix("[X] "));
    (!item.starts_with("[ ] ")).then_some(ticked.unwrap_or(item))
}

/// One line of a value without its markup, and whether it stood in quotation marks.
pub(super) fn clean(key: Key, text: &str) -> (String, bool) {
    let mut text = text.trim();
    if let Some(code) = code_span(text) {
        return (single_spaced_unless_code(key, code), false);
    }
    text = without_line_break(without_comments(key, text));
    let mut quoted = false;
    // Nobody wraps a value more often than this, and a made-up one must not take quadratic time.
    for _ in 0..4 {
        if let Some(code) = code_span(text) {
            return (single_spaced_unless_code(key, code), quoted);
        }
        // JSON ends its lines with a comma, and a spreadsheet pads its rows.
        let unpadded = text.trim_end_matches([',', ';', ' ']);
        if let Some(inner) = QUOTES.iter().find_map(|&pair| inside(unpadded, pair)) {
            (text, quoted) = (inner, true);
        } else if let Some(inner) = escaped_string(unpadded) {
            return (single_spaced_unless_code(key, &inner), true);
        } else if let Some(inner) = without_emphasis(key, text).or_else(|| link_text(text)) {
            text = inner;
        }
    }
    let text = if key.holds_code() { as_typed(key, text) } else { unescaped(&without_struck(text)) };
    (single_spaced_unless_code(key, &text), quoted)
}

fn inside<'a>(text: &'a str, (open, close): (&str, &str)) -> Option<&'a str> {
    let inner = text.strip_prefix(open)?.strip_suffix(close)?;
    // `"a" or "b"` is not one quotation.
    (!inner.contains(close)).then(|| inner.trim())
}

/// A quoted value with quotes inside it, which JSON writes as `\"` and a spreadsheet as `""`.
fn escaped_string(text: &str) -> Option<String> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    let escape = ["\\\"", "\"\""].into_iter().find(|escape| !inner.replace(escape, "").contains('"'))?;
    Some(inner.replace(escape, "\""))
}

fn code_span(text: &str) -> Option<&str> {
    let ticks = &text[..text.len() - text.trim_start_matches('`').len()];
    if !ticks.is_empty() {
        return if ticks == text { Some("") } else { inside(text, (ticks, ticks)) };
    }
    // Jira's monospace hugs its text, where a template's `{{ name }}` does not.
    let monospace = inside(text, ("{{", "}}")).filter(|inner| inner.len() + 4 == text.len());
    monospace.or_else(|| CODE.iter().find_map(|&pair| inside(text, pair)))
}

fn without_emphasis(key: Key, text: &str) -> Option<&str> {
    // `**/x/**` is a glob and `__init__` a name.
    let is_literal = key == Key::MayChange
        || (text.starts_with("__") && !text.contains(' ') && (key.holds_code() || key.holds_prose()));
    EMPHASIS.iter().find_map(|&pair| inside(text, pair)).filter(|_| !is_literal)
}

/// The words of `[words](address)`, Jira's `[words|address]` or Slack's `<address|words>`.
fn link_text(text: &str) -> Option<&str> {
    let markdown = || {
        text.strip_prefix('[')?
            .strip_suffix(')')?
            .rsplit_once("](")
            .filter(|(words, _)| !words.contains("]("))
    };
    let jira = || inside(text, ("[", "]"))?.split_once('|').filter(|(_, address)| address.contains(':'));
    let slack =
        || inside(text, ("<", ">"))?.split_once('|').filter(|(address, _)| address.contains([':', '@']));
    markdown().or_else(jira).map(|(words, _)| words).or_else(|| slack().map(|(_, words)| words))
}

fn without_comments(key: Key, mut text: &str) -> &str {
    if let Some((_, after)) = text.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        text = after.trim_start();
    }
    if let Some((before, _)) = text.strip_suffix("-->").and_then(|text| text.split_once("<!--")) {
        text = before.trim_end();
    }
    let mut quote = None;
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        match character {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != character),
            '"' | '`' | '\'' if !before.ends_with(char::is_alphanumeric) => quote = Some(character),
            '#' if starts_comment(key, before, after) => return before.trim_end(),
            _ => {}
        }
    }
    text
}

/// `Invoice#total`, `issue #12` and `the # of rows` hold no comment.
fn starts_comment(key: Key, before: &str, after: &str) -> bool {
    let stands_alone = after.is_empty() || after.starts_with(' ');
    match key {
        _ if before.is_empty() => stands_alone && !(key.holds_prose() && after.starts_with(" of ")),
        _ if key.holds_prose() => stands_alone && (before.ends_with("  ") || before.ends_with('\t')),
        Key::FailingCheck | Key::DocketId | Key::Supersedes => stands_alone && before.ends_with([' ', '\t']),
        _ => before.ends_with([' ', '\t']),
    }
}

fn without_line_break(text: &str) -> &str {
    ["<br>", "<br/>", "<br />", "\\\\", "\\"]
        .iter()
        .find_map(|end| text.strip_suffix(end))
        .unwrap_or(text)
        .trim_end()
}

fn without_struck(text: &str) -> String {
    let parts: Vec<&str> = text.split("~~").collect();
    if parts.len().is_multiple_of(2) { text.into() } else { parts.into_iter().step_by(2).collect() }
}

/// Without the backslashes that a Markdown editor puts before punctuation.
fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if "_*[]()<>#-.!|~`@".contains(character) && plain.ends_with('\\') {
            plain.pop();
        }
        plain.push(character);
    }
    plain
}

/// Undoes what editors do to commands and test names. Other backslashes mean something there.
fn as_typed(key: Key, text: &str) -> String {
    let text = text.replace("\\_", "_");
    match key {
        Key::FirstCommand => {
            let text = if text.contains("&amp;") { without_entities(&text) } else { text };
            let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
            text.replace(" —", " --").replace(" –", " -")
        }
        Key::MayChange => text.replace("\\*", "*"),
        _ => text.replace("\\[", "[").replace("\\]", "]"),
    }
}

/// Editors double the spaces in a sentence. In code, only the spaces inside quotes count.
fn single_spaced_unless_code(key: Key, text: &str) -> String {
    let text = if key == Key::FirstCommand { text.strip_prefix("$ ").unwrap_or(text) } else { text };
    if key.holds_code() && text.contains(['"', '\'']) {
        return text.trim().into();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
