//! Keeping users' text as text wherever it is shown.

use std::borrow::Cow;

/// One line that cannot move the cursor, recolour the screen or reorder its neighbours.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        (character.is_control() && character != '\t')
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

/// One line of Markdown prose or a table cell, with no markup, link or HTML of its own.
pub fn for_markdown(text: &str) -> String {
    let mut safe = String::new();
    for character in for_terminal(text).chars() {
        if "\\`*_[]<>|&~#!@$".contains(character) {
            safe.push('\\');
        }
        safe.push(character);
    }
    safe
}

/// A Markdown code span that `text` cannot close. Not for table cells, which a `|` still ends.
pub fn markdown_code(text: &str) -> String {
    let text = for_terminal(text);
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// A fenced Markdown block that `text` cannot close.
pub fn markdown_fence(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let body: String = text.lines().map(|line| format!("{}\n", for_terminal(line))).collect();
    format!("{fence}{language}\n{body}{fence}\n")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// The message of a GitHub Actions workflow command, which cannot end it or start another.
pub fn for_github(text: &str) -> String {
    for_terminal(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}

/// The value of a workflow command's property, such as `file`.
pub fn for_github_property(text: &str) -> String {
    for_github(text).replace(':', "%3A").replace(',', "%2C")
}

/// At most `limit` characters of `text`, and an ellipsis if there were more.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(for_terminal("a\x1b[2J\nb\u{202E}é"), "a\\u{1b}[2J\\nb\\u{202e}é");
    }

    #[test]
    fn markdown_cannot_be_closed_from_inside() {
        assert_eq!(for_markdown("<b>|[x](y)"), "\\<b\\>\\|\\[x\\](y)");
        assert_eq!(markdown_code("`a``"), "``` `a`` ```");
        assert_eq!(markdown_fence("text", "```\nx"), "````text\n```\nx\n````\n");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("ééé", 2), "éé…");
        assert_eq!(shorten("ééé", 3), "ééé");
    }
}
