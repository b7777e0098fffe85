//! Colour that is spelled `^[[31m`, as `gh run view --log` and `cat -v` write it.

use std::borrow::Cow;

const INTRODUCER: &str = "^[[";

/// Only sequences for colour and for clearing a line are taken, since a regular expression can start the same way.
pub(super) fn as_escapes(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains(INTRODUCER) {
        return text;
    }
    let mut pieces = text.split(INTRODUCER);
    let mut restored = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let command = piece.trim_start_matches(|it: char| it.is_ascii_digit() || it == ';');
        restored.extend([if command.starts_with(['m', 'K', 'G']) { "\x1b[" } else { INTRODUCER }, piece]);
    }
    restored.into()
}
