//! What a terminal would show of a line.

/// What a terminal would show of a text that a JSON report quotes.
pub(crate) fn drawn(text: &str) -> String {
    let (mut all, mut shown) = (String::new(), String::new());
    for line in text.lines() {
        draw(line, &mut shown);
        all.extend([shown.trim_ascii_end(), "\n"]);
    }
    all
}

/// Draws `line` into `shown`: escape sequences vanish, and text that is drawn over is dropped.
pub fn draw(mut line: &str, shown: &mut String) {
    shown.clear();
    // After a return to the first column, the old text stays until something replaces it.
    let mut at_start = false;
    loop {
        let (text, rest) =
            line.split_at(memchr::memchr3(b'\x1b', b'\r', b'\x08', line.as_bytes()).unwrap_or(line.len()));
        if !text.is_empty() && std::mem::take(&mut at_start) {
            shown.clear();
        }
        shown.push_str(text);
        let length = match rest.as_bytes() {
            [] => return,
            [b'\r', ..] => {
                at_start = true;
                1
            }
            [b'\x08', ..] => {
                shown.pop();
                1
            }
            [_, b'[', sequence @ ..] => {
                let length = sequence.iter().take_while(|byte| matches!(byte, b' '..=b'?')).count();
                match (&sequence[..length], sequence.get(length)) {
                    (b"" | b"0" | b"1", Some(b'G')) => at_start = true,
                    (b"1" | b"2", Some(b'K')) => shown.clear(),
                    (_, Some(b'K')) if at_start => shown.clear(),
                    _ => {}
                }
                // pytest shortens a coloured line wherever its limit falls, and the dots must stay.
                sequence[..length].strip_suffix(b"...").map_or(length + 3, |stump| stump.len() + 2)
            }
            // Links, titles and Buildkite's timestamps run to a bell or a string terminator.
            [_, b']' | b'_' | b'P', sequence @ ..] => match memchr::memchr2(b'\x07', b'\x1b', sequence) {
                Some(end) if sequence[end] == b'\x07' => end + 3,
                Some(end) => end + 2,
                None => rest.len(),
            },
            [_, b'.', b'.', b'.', ..] => 1,
            [_, b'(' | b')', ..] => 3,
            _ => 2,
        };
        line = &rest[rest.ceil_char_boundary(length)..];
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_stays_on_the_screen_is_kept() {
        for (line, expected) in [
            ("\x1b[1;31mFAIL\x1b(B\x1b[m\x1b[K x", "FAIL x"),
            ("50%\r100%\r\x1b[0m", "100%"),
            ("section_start:1:step\r\x1b[0Kok", "ok"),
            ("spinner\x1b[2K\x1b[1Gok", "ok"),
            ("\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07", "link"),
            ("\x1b_bk;t=1\x07ab\x08c", "ac"),
            ("spinner\x1b[1K\x1b[7Dok", "ok"),
            ("cut \x1b[3", "cut "),
            ("cut\x1b[39;4...\x1b[0m", "cut..."),
            ("cut\x1b...", "cut..."),
            ("\x1bé!", "!"),
        ] {
            let mut shown = String::new();
            super::draw(line, &mut shown);
            assert_eq!(shown, expected, "{line:?}");
        }
    }
}
