//! Text as a person sees it in an editor: its lines, without invisible characters or colour codes.

use std::borrow::Cow;

/// The lines as an editor numbers them: each ends at LF, CRLF or a lone CR.
pub fn physical_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// `text` with each kind of space as the ordinary one, and without what takes no room at all.
pub fn as_seen(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains(['&', '\0', '\u{1A}', '\u{1B}']) {
        return text.into();
    }
    let mut seen = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => seen.push(' '),
            '\u{1B}' if let Some(rest) = after_colour(characters.as_str()) => characters = rest.chars(),
            // These shape an emoji or a script, and a test's name can hold them.
            '\u{200C}' | '\u{200D}' | '\u{FE0F}' if seen.ends_with(|it: char| !it.is_ascii()) => {
                seen.push(character)
            }
            '\0' | '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' => {}
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {}
            _ => seen.push(character),
        }
    }
    seen.replace("&nbsp;", " ").replace("&#160;", " ").into()
}

fn after_colour(after_escape: &str) -> Option<&str> {
    after_escape
        .strip_prefix('[')?
        .trim_start_matches(|it: char| it.is_ascii_digit() || it == ';')
        .strip_prefix('m')
}
