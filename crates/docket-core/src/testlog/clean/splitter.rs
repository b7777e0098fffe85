//! Splits a stream into clean lines, in bounded memory.

use std::borrow::Cow;

use super::{Clean, carets, padded, prefix, terminal};
use crate::testlog::model::Checksum;
use crate::text::decode_8bit;

/// How much of a line is kept. The rest is replaced by its checksum.
const LONGEST_LINE: usize = 256 * 1024;
/// The same for a line of JSON, which can be the report of a whole run.
const LONGEST_JSON: usize = 16 * 1024 * 1024;

/// Splits a stream into the lines that a person saw, without colour, redraws, labels or CI prefixes.
#[derive(Default)]
pub struct Lines(Splitter);

impl Lines {
    pub fn feed(&mut self, piece: &[u8], mut on_line: impl FnMut(&str)) {
        self.0.feed(piece, &mut |line| on_line(line.bare));
    }

    pub fn finish(mut self, mut on_line: impl FnMut(&str)) {
        self.0.finish(&mut |line| on_line(line.bare));
    }
}

#[derive(Default)]
pub(crate) struct Splitter {
    /// The start of a line whose end is in a later piece.
    partial: Vec<u8>,
    overflow: Option<Checksum>,
    drawn: String,
    annotation: prefix::Annotation,
    saw_line_feed: bool,
    pub(crate) saw_nul: bool,
}

impl Splitter {
    pub(crate) fn feed(&mut self, mut piece: &[u8], on_line: &mut impl FnMut(Clean<'_>)) {
        if !self.partial.is_empty() {
            let Some(end) = memchr::memchr(b'\n', piece) else { return self.hold(piece) };
            self.saw_line_feed = true;
            self.hold(&piece[..end]);
            self.finish(on_line);
            piece = &piece[end + 1..];
        }
        let (whole, rest) = piece.split_at(memchr::memrchr(b'\n', piece).map_or(0, |end| end + 1));
        self.saw_line_feed |= !whole.is_empty();
        self.split(whole, on_line);
        self.hold(rest);
    }

    /// Hands over the line that is being held, if there is one.
    pub(crate) fn finish(&mut self, on_line: &mut impl FnMut(Clean<'_>)) {
        let mut line = std::mem::take(&mut self.partial);
        if !self.saw_line_feed {
            // In a log with no other line breaks, a carriage return ends a line and does not redraw it.
            line.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        if let Some(overflow) = self.overflow.take() {
            line.extend(format!(" {overflow}").bytes());
        }
        if line.last().is_some_and(|&last| last != b'\n') {
            line.push(b'\n');
        }
        self.split(&line, on_line);
    }

    fn hold(&mut self, bytes: &[u8]) {
        let mut rest = self.hold_up_to(LONGEST_LINE, bytes);
        if !rest.is_empty() && self.overflow.is_none() && is_json(&self.partial) {
            rest = self.hold_up_to(LONGEST_JSON, rest);
        }
        if !rest.is_empty() {
            self.overflow.get_or_insert_default().add(rest);
        }
    }

    /// Returns the bytes that there is no room for.
    fn hold_up_to<'a>(&mut self, limit: usize, bytes: &'a [u8]) -> &'a [u8] {
        let (kept, rest) = bytes.split_at(bytes.len().min(limit.saturating_sub(self.partial.len())));
        self.partial.extend(kept);
        rest
    }

    /// Decoding and the search for control characters are done for many lines at once, which is much faster.
    fn split(&mut self, lines: &[u8], on_line: &mut impl FnMut(Clean<'_>)) {
        let mut text = decode_8bit(lines);
        if memchr::memchr2(0, b'^', lines).is_some() {
            self.saw_nul = self.saw_nul || memchr::memchr(0, lines).is_some();
            text = carets::as_escapes(text);
        }
        let mut controls = memchr::memchr3_iter(b'\x1b', b'\r', b'\x08', text.as_bytes()).peekable();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            let line = text[start..end].trim_ascii_end();
            let needs_drawing = controls.peek().is_some_and(|&at| at < start + line.len());
            while controls.next_if(|&at| at < end).is_some() {}
            start = end + 1;
            let mut clean = Clean::new(line);
            let mut stamps = [before(line, clean.text), ""];
            if needs_drawing {
                // A redraw replaces the task's own text, and leaves its label.
                let label = before(clean.text, clean.bare);
                padded::lines_above_a_bar(line, &mut |row| on_line(Clean::new(&[label, row].concat())));
                // A prefix may be outside the colours or inside them.
                terminal::draw(clean.bare, &mut self.drawn);
                if !label.is_empty() {
                    self.drawn.insert_str(0, label);
                }
                let drawn = self.drawn.trim_ascii_end();
                clean = Clean::new(drawn);
                stamps[1] = before(drawn, clean.text);
            }
            on_line(Clean { is_annotation: self.annotation.covers(stamps), ..clean });
        }
    }
}

/// Returns the part of `line` that comes before its suffix `rest`.
#[inline(always)]
fn before<'a>(line: &'a str, rest: &str) -> &'a str {
    &line[..line.len() - rest.len()]
}

fn is_json(line: &[u8]) -> bool {
    const ROOM_FOR_PREFIXES: usize = 256;
    line.windows(2).take(ROOM_FOR_PREFIXES).any(|start| start == b"{\"")
}

/// Cuts a long line of JSON to the length of any other line, for a caller that keeps a copy of it.
#[inline]
pub(crate) fn abridged(line: &str) -> Cow<'_, str> {
    if line.len() <= 2 * LONGEST_LINE {
        return line.into();
    }
    let (kept, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
    let mut checksum = Checksum::default();
    checksum.add(rest.as_bytes());
    format!("{kept} {checksum}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8], piece: usize) -> Vec<String> {
        let (mut splitter, mut lines) = (Splitter::default(), Vec::new());
        let mut collect = |line: Clean<'_>| lines.push(line.bare.to_owned());
        bytes.chunks(piece).for_each(|piece| splitter.feed(piece, &mut collect));
        splitter.finish(&mut collect);
        lines
    }

    #[test]
    fn lines_do_not_depend_on_how_the_stream_is_cut() {
        let bytes = b"#1 0.5 \x1b[31m  caf\xC3\xA9\x1b[0m \r\n\n10%\r100%\r\r\ncaf\xE9";
        for piece in 1..=bytes.len() {
            assert_eq!(lines(bytes, piece), ["  café", "", "100%", "café"]);
        }
    }

    #[test]
    fn lines_may_all_end_in_a_carriage_return() {
        assert_eq!(lines(b"one\rtwo\r", 3), ["one", "two"]);
    }

    #[test]
    fn colour_may_be_spelled_out() {
        let log = b"^[[1;31mFAIL^[[m^[[K ^[[0-9] ^[[:alpha:]] ^[[";
        assert_eq!(lines(log, 100), ["FAIL ^[[0-9] ^[[:alpha:]] ^[["]);
    }

    #[test]
    fn long_lines_are_bounded_and_still_differ() {
        let long = |last: u8| lines(&[vec![b'x'; 4 * LONGEST_LINE], vec![last]].concat(), 4096).remove(0);
        assert!(long(b'1').len() < LONGEST_LINE + 50);
        assert!(long(b'1') != long(b'2'));
    }
}
