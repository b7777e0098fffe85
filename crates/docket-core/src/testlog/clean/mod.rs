//! From bytes to lines as a person saw them: no colour, redraws, CI prefixes or odd encodings.

mod carets;
mod framing;
mod label;
mod padded;
mod prefix;
mod recent;
mod terminal;

use std::borrow::Cow;

pub(crate) use framing::Framing;
pub(crate) use label::{Label, behind_labels};
pub(crate) use recent::Recent;
pub use terminal::draw;
pub(crate) use terminal::drawn;

use crate::testlog::model::Overflow;
use crate::testlog::search::{Search, line_ends};
use crate::text::decode_8bit;

/// How much of a line is kept. The rest is replaced by its hash.
const LONGEST_LINE: usize = 256 * 1024;

/// The same for the JSON reports of Jest, Vitest and RSpec, which are one line for a whole run.
const LONGEST_REPORT: usize = 16 * 1024 * 1024;

/// How each of those starts.
pub(crate) const JEST_REPORT: &str = "{\"numFailedTestSuites\":";
pub(crate) const VITEST_REPORT: &str = "{\"numTotalTestSuites\":";
pub(crate) const RSPEC_REPORT: &str = "{\"version\":";
pub(crate) const REPORTS: [&str; 3] = [JEST_REPORT, VITEST_REPORT, RSPEC_REPORT];

/// A line as a person saw it, without a CI system's prefixes.
#[derive(Clone, Copy)]
pub(crate) struct Clean<'a> {
    /// With the label of its task, if it has one.
    pub(crate) text: &'a str,
    /// Without the labels that are known by their form alone.
    pub(crate) bare: &'a str,
    pub(crate) is_annotation: bool,
    pub(crate) is_unended: bool,
}

impl<'a> Clean<'a> {
    #[inline(always)]
    pub(crate) fn new(line: &'a str) -> Self {
        let [text, bare] = prefix::strip_in_two(line);
        Self { text, bare, is_annotation: false, is_unended: false }
    }

    /// The line as its task printed it.
    pub(crate) fn inside(&self, label: &Label<'a>) -> Self {
        self.with_text(label.rest)
    }

    fn with_text(&self, text: &'a str) -> Self {
        Self { is_annotation: self.is_annotation, is_unended: self.is_unended, ..Self::new(text) }
    }

    pub(crate) fn has_known_label(&self) -> bool {
        self.bare.len() < self.text.len()
    }

    /// What a program printed, without the labels that others put before it.
    #[inline(always)]
    pub(crate) fn as_printed(&self, is_a_tasks: bool) -> Cow<'a, str> {
        let may_be_a_row = before(self.text, self.bare).as_bytes().last_chunk() == Some(b"| ");
        abridged(if may_be_a_row { self.with_first_cell(is_a_tasks) } else { self.bare })
    }

    /// A word before a bar is a table's cell, unless it names a task or a service's first container.
    fn with_first_cell(&self, is_a_tasks: bool) -> &'a str {
        let mut start = 0;
        for part in before(self.text, self.bare).split_inclusive('|').filter(|part| part.ends_with('|')) {
            let words = part.trim_end_matches(['|', ' ']);
            let name = words.cut_last(" ").map_or(words, |(_, name)| name);
            let at = start + words.len() - name.len();
            start += part.len();
            let is_numbered = name.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with(['-', '_']);
            let is_task = is_a_tasks && at == 0 && (is_numbered || !self.text[start..].has(" | "));
            if !is_task && !name.ends_with_any(&["-1", "_1"]) {
                return &self.text[at..];
            }
        }
        self.bare
    }
}

/// One clean line, as a reader gets it.
pub(crate) struct Line<'a> {
    /// With its indentation, and without trailing space.
    pub(crate) text: &'a str,
    /// Without its indentation too.
    pub(crate) trimmed: &'a str,
    /// The lines before this one.
    pub(crate) recent: &'a Recent,
    /// GitHub shows it as an error. It is a runner's own line that a matcher knew, or a repeat that the runner asked for.
    pub(crate) is_annotation: bool,
    /// The log ends without ending this line. It was cut here, or lost its last line break as `$(...)` does.
    pub(crate) is_unended: bool,
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a str, recent: &'a Recent) -> Self {
        Self { text, trimmed: text.trim_ascii_start(), recent, is_annotation: false, is_unended: false }
    }

    pub(crate) fn indent(&self) -> usize {
        self.text.len() - self.trimmed.len()
    }

    /// Whether this summary may have lost a count of skips at its end: nothing else shows that so many passed,
    /// neither names nor a dot for each.
    pub(crate) fn may_hide_skips(&self, passed: u32, named: u32) -> bool {
        let has_dots = |line: &str| {
            line.bytes().all(|it| b".*".contains(&it)) && line.matches('.').count() == passed as usize
        };
        self.is_unended && named < passed && !self.recent.iter().take(4).any(has_dots)
    }
}

#[derive(Default)]
pub(crate) struct Splitter {
    /// The start of a line whose end is in a later piece.
    partial: Vec<u8>,
    overflow: Option<Overflow>,
    drawn: String,
    annotation: prefix::Annotation,
    pub(crate) saw_nul: bool,
}

impl Splitter {
    pub(crate) fn feed(&mut self, mut piece: &[u8], on_line: &mut impl FnMut(Clean<'_>)) {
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
    pub(crate) fn finish(&mut self, on_line: &mut impl FnMut(Clean<'_>)) {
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
    fn split(&mut self, lines: &[u8], on_line: &mut impl FnMut(Clean<'_>)) {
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
            let mut clean = Clean::new(line);
            let mut stamps = [before(line, clean.text), ""];
            if needs_drawing {
                // What is drawn over is the task's own text, and not its label.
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
        });
    }
}

/// The start of `line`, up to its own end `rest`.
#[inline(always)]
fn before<'a>(line: &'a str, rest: &str) -> &'a str {
    &line[..line.len() - rest.len()]
}

fn is_report(line: &[u8]) -> bool {
    const ROOM_FOR_PREFIXES: usize = 256;
    let start = decode_8bit(&line[..line.len().min(ROOM_FOR_PREFIXES)]);
    behind_labels(&start).any(|line| line.starts_with_any(&REPORTS))
}

/// A report's line at the length of any other, for those who keep copies of lines.
#[inline(always)]
pub(crate) fn abridged(line: &str) -> Cow<'_, str> {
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
