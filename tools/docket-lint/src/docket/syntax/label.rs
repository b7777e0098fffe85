//! Finding the key on a line, under whatever markup a wiki, a chat or a mail client gave it.

use super::key::Key;

/// What may wrap a key: Markdown, Jira, Slack and MediaWiki emphasis, code spans and quotes.
const OPENERS: &[char] = &['*', '_', '`', '\'', '"', '“', '‘', '{', '['];
const CLOSERS: &[char] = &['*', '_', '`', '\'', '"', '”', '’', '}', ']'];

#[derive(Clone, Debug)]
pub(super) struct Label {
    pub key: Key,
    pub style: Style,
    /// What follows the key on its line, markup and all.
    pub value: String,
    /// Commented out or struck through.
    pub is_withdrawn: bool,
}

/// How a key is written. A docket's own keys tend to share one style, which the prose around it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub separator: Separator,
    pub is_capitalised: bool,
    pub is_emphasised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Separator {
    Colon,
    Equals,
    /// The edge of a table's cell.
    Cell,
    /// The key is a heading, or has its line to itself.
    Heading,
    /// A dash, a comma or mere space, which a sentence can have after such a word too.
    Loose,
}

impl Label {
    pub fn read(line: &str) -> Option<Self> {
        let from_key = after_lead(line);
        let (key, rest) = Key::split_from(from_key)?;
        let lead = &line[..line.len() - from_key.len()];
        let mut open = &lead[lead.trim_end_matches(OPENERS).len()..];
        let is_emphasised = !open.is_empty();

        let rest = close(rest, &mut open);
        let rest = without_aside(rest);
        let is_question = rest.starts_with('?');
        let rest = close(rest.trim_start_matches('?'), &mut open);
        let hashes = lead.trim_start_matches([' ', '\t', '>']).bytes().take_while(|&it| it == b'#').count();
        let (separator, value) =
            match split_separator(rest, is_emphasised).or(is_question.then_some((Separator::Colon, rest)))? {
                (Separator::Colon, value) if hashes > 1 => (Separator::Heading, value),
                other => other,
            };
        let mut value = close(value, &mut open).trim();
        if !open.is_empty() {
            // The markup wraps the whole line, as in `**clerk: dev.b**`.
            let marks = value.chars().rev().take(open.chars().count()).take_while(|it| CLOSERS.contains(it));
            value = &value[..value.len() - marks.map(char::len_utf8).sum::<usize>()];
        }
        let is_capitalised = from_key.starts_with(char::is_uppercase);
        Some(Self {
            key,
            style: Style { separator, is_capitalised, is_emphasised },
            value: value.into(),
            is_withdrawn: (hashes == 1 && separator != Separator::Heading)
                || ["//", "~~", "<!--"].iter().any(|mark| lead.contains(mark)),
        })
    }
}

/// The line from its first word on: past bullets, numbers, check boxes, emoji and a chat's time stamp.
pub(super) fn after_lead(mut line: &str) -> &str {
    // No real line has more marks than this, and a made-up one must not take quadratic time.
    for _ in 0..8 {
        let word = line.trim_start_matches(|it: char| !it.is_alphanumeric());
        let before = line[..line.len() - word.len()].chars().next_back();
        let end = word.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(word.len());
        let (name, rest) = word.split_at(end);
        let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
        line = match (before, rest.chars().next()) {
            (Some('['), _) if is_number && let Some((_, said)) = rest.split_once("] ") => after_speaker(said),
            (Some('[' | '('), Some(']' | ')')) if name.len() == 1 => rest,
            (Some('&'), Some(';')) if name == "gt" => rest,
            (Some(':'), Some(':')) if Key::split_from(name).is_none() => &rest[1..],
            (_, Some('.' | ')')) if name.len() <= 2 || name.bytes().all(|it| b"ivx".contains(&it)) => rest,
            (_, Some(' ' | '\t' | '\\')) if is_number || name == "o" => rest,
            _ => return word,
        };
    }
    line
}

/// `dev.a: clerk: dev.b`, without the speaker.
fn after_speaker(said: &str) -> &str {
    match said.split_once(": ") {
        Some((speaker, words)) if Key::split_from(after_marks(speaker)).is_none() => words,
        _ => said,
    }
}

fn after_marks(text: &str) -> &str {
    text.trim_start_matches(|it: char| !it.is_alphanumeric())
}

/// Passes over the marks that close those in `open`, and takes them out of it.
fn close<'a>(mut text: &'a str, open: &mut &str) -> &'a str {
    while let (Some(opener), Some(rest)) = (open.chars().next_back(), text.strip_prefix(CLOSERS)) {
        *open = &open[..open.len() - opener.len_utf8()];
        text = rest;
    }
    text
}

/// Passes over what a form adds to a label: `Clerk (not the author)`, `Clerk*`.
fn without_aside(rest: &str) -> &str {
    let aside = rest.strip_prefix(" (").and_then(|aside| aside.split_once(')'));
    let rest = aside.map_or(rest, |(_, after)| after);
    rest.strip_prefix('*').unwrap_or(rest)
}

fn split_separator(rest: &str, is_emphasised: bool) -> Option<(Separator, &str)> {
    let next = rest.trim_start_matches(' ');
    let spaces = rest.len() - next.len();
    Some(if next.trim_matches([' ', '\t', '#', '=']).is_empty() && next != "=" {
        (Separator::Heading, "")
    } else if let Some(value) = next.trim_start().strip_prefix([':', '：']) {
        (Separator::Colon, value.strip_prefix(": ").unwrap_or(value))
    } else if let Some(value) = next.strip_prefix('\t') {
        (Separator::Cell, value.trim_start().split('\t').next().unwrap_or(""))
    } else if let Some(value) = ["=>", "->", "→"].iter().find_map(|arrow| next.strip_prefix(arrow)) {
        (Separator::Loose, value)
    } else if let Some(value) = next.strip_prefix('=') {
        (Separator::Equals, value)
    } else if let Some(value) = next.strip_prefix([',', ';']) {
        // A spreadsheet pads each row to the width of the widest.
        (Separator::Loose, value.trim_end_matches([',', ';', ' ']))
    } else if let Some(value) = next.strip_prefix(['–', '—']) {
        (Separator::Loose, value)
    } else if let Some(value) = next.strip_prefix('-').map(|value| value.trim_start_matches('-'))
        && (value.is_empty() || value.starts_with(' '))
    {
        (Separator::Loose, value)
    } else if spaces > 1 || (spaces == 1 && is_emphasised) {
        (Separator::Loose, next)
    } else {
        return None;
    })
}
