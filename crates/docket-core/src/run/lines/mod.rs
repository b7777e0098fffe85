//! From bytes to lines as a person saw them: no colour, redraws, CI prefixes or odd encodings.

mod carets;
mod padded;
mod prefix;
mod recent;
mod terminal;

use std::borrow::Cow;

pub(super) use recent::Recent;
pub use terminal::draw;
pub(super) use terminal::drawn;

use super::reason::Overflow;
use super::search::{Search, line_ends};
use crate::text::decode_8bit;

/// How much of a line is kept. The rest is replaced by its hash.
const LONGEST_LINE: usize = 256 * 1024;

/// The same for the JSON reports of Jest, Vitest and RSpec, which are one line for a whole run.
const LONGEST_REPORT: usize = 16 * 1024 * 1024;

/// How each of those starts.
pub(super) const JEST_REPORT: &str = "{\"numFailedTestSuites\":";
pub(super) const VITEST_REPORT: &str = "{\"numTotalTestSuites\":";
pub(super) const RSPEC_REPORT: &str = "{\"version\":";

/// One clean line, as a reader gets it.
pub(super) struct Line<'a> {
    /// With its indentation, and without trailing space.
    pub(super) text: &'a str,
    /// Without its indentation too.
    pub(super) trimmed: &'a str,
    /// The lines before this one.
    pub(super) recent: &'a Recent,
    /// GitHub shows it as an error. It is a runner's own line that a matcher knew, or a repeat that the runner asked for.
    pub(super) is_annotation: bool,
    /// The log ends without ending this line. It was cut here, or lost its last line break as `$(...)` does.
    pub(super) is_unended: bool,
}

impl<'a> Line<'a> {
    pub(super) fn new(text: &'a str, recent: &'a Recent) -> Self {
        Self { text, trimmed: text.trim_ascii_start(), recent, is_annotation: false, is_unended: false }
    }

    pub(super) fn indent(&self) -> usize {
        self.text.len() - self.trimmed.len()
    }

    /// Whether this summary may have lost a count of skips at its end: nothing else shows that so many passed,
    /// neither names nor a dot for each.
    pub(super) fn may_hide_skips(&self, passed: u32, named: u32) -> bool {
        let has_dots = |line: &str| {
            line.bytes().all(|it| b".*".contains(&it)) && line.matches('.').count() == passed as usize
        };
        self.is_unended && named < passed && !self.recent.iter().take(4).any(has_dots)
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    /// The start of a line whose end is in a later piece.
    partial: Vec<u8>,
    overflow: Option<Overflow>,
    drawn: String,
    annotation: prefix::Annotation,
    pub(super) saw_nul: bool,
}

impl Splitter {
    /// `on_line` gets each line, and whether it is part of an annotation.
    pub(super) fn feed(&mut self, mut piece: &[u8], on_line: &mut impl FnMut(&str, bool)) {
        if !self.partial.is_empty() {
            let Some(end) = memchr::memchr(b'\n', piece) else { return self.hold(piece) };
            self.hold(&piece[..end]);
            self.finish(on_line);
            piece = &piece[end + 1..];
        }
        let (whole, rest) = piece.split_at(memchr::memrchr(b'\n', piece).map_or(0, |end| end + 1));
        self.split(whole, on_line);
        self.hold(rest);
    }

    /// Hands over the line that is being held, if there is one.
    pub(super) fn finish(&mut self, on_line: &mut impl FnMut(&str, bool)) {
        let mut line = std::mem::take(&mut self.partial);
        if let Some(overflow) = self.overflow.take() {
            line.extend(mark(overflow).bytes());
        }
        if !line.is_empty() {
            line.push(b'\n');
            self.split(&line, on_line);
        }
    }

    fn hold(&mut self, bytes: &[u8]) {
        let mut rest = self.hold_up_to(LONGEST_LINE, bytes);
        if !rest.is_empty() && self.overflow.is_none() && is_report(&self.partial) {
            rest = self.hold_up_to(LONGEST_REPORT, rest);
        }
        if !rest.is_empty() {
            self.overflow.get_or_insert_default().add(rest);
        }
    }

    /// Gives back what there is no room for.
    fn hold_up_to<'a>(&mut self, limit: usize, bytes: &'a [u8]) -> &'a [u8] {
        let (kept, rest) = bytes.split_at(bytes.len().min(limit.saturating_sub(self.partial.len())));
        self.partial.extend(kept);
        rest
    }

    /// Decoding and the search for control characters are done for many lines at once, which is much faster.
    fn split(&mut self, lines: &[u8], on_line: &mut impl FnMut(&str, bool)) {
        let mut text = decode_8bit(lines);
        if memchr::memchr2(0, b'^', lines).is_some() {
            self.saw_nul = self.saw_nul || memchr::memchr(0, lines).is_some();
            text = carets::as_escapes(text);
        }
        let mut controls = memchr::memchr3_iter(b'\x1b', b'\r', b'\x08', text.as_bytes()).peekable();
        let mut start = 0;
        line_ends(text.as_bytes(), |end| {
            let line = text[start..end].trim_ascii_end();
            let needs_drawing = controls.peek().is_some_and(|&at| at < start + line.len());
            while controls.next_if(|&at| at < end).is_some() {}
            start = end + 1;
            let rest = prefix::strip(line);
            let prefixes = &line[..line.len() - rest.len()];
            if needs_drawing {
                padded::lines_above_a_bar(line, &mut |line| on_line(line, false));
                // A prefix may be outside the colours or inside them.
                terminal::draw(rest, &mut self.drawn);
                let drawn = self.drawn.trim_ascii_end();
                let rest = prefix::strip(drawn);
                on_line(rest, self.annotation.covers([prefixes, &drawn[..drawn.len() - rest.len()]]));
            } else {
                on_line(rest, self.annotation.covers([prefixes, ""]));
            }
        });
    }
}

fn is_report(line: &[u8]) -> bool {
    const ROOM_FOR_PREFIXES: usize = 256;
    let start = decode_8bit(&line[..line.len().min(ROOM_FOR_PREFIXES)]);
    prefix::strip(&start).starts_with_any(&[JEST_REPORT, VITEST_REPORT, RSPEC_REPORT])
}

/// A report's line at the length of any other, for those who keep copies of lines.
#[inline(always)]
pub(super) fn abridged(line: &str) -> Cow<'_, str> {
    #[cold]
    fn abridge(line: &str) -> String {
        let (kept, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
        let mut overflow = Overflow::default();
        overflow.add(rest.as_bytes());
        kept.to_owned() + &mark(overflow)
    }
    if line.len() > 2 * LONGEST_LINE { abridge(line).into() } else { line.into() }
}

fn mark(Overflow(hash): Overflow) -> String {
    format!(" [long line n{hash}]")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8], piece: usize) -> Vec<String> {
        let (mut splitter, mut lines) = (Splitter::default(), Vec::new());
        let mut collect = |line: &str, _| lines.push(line.to_owned());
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
