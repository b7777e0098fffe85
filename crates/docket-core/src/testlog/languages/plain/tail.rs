//! The end of an output of any length, and the errors from before that.

use super::errors::first_error;

/// How many lines before and after an earlier error are kept. An excerpt needs fewer, but passes over some.
const AROUND_ERROR: usize = 40;

pub(crate) struct Tail {
    /// The earlier errors with the lines around them.
    errors: String,
    /// The last lines.
    end: String,
    /// How many bytes of each of the two are kept, at least.
    size: usize,
    has_lost_errors: bool,
}

impl Tail {
    pub(crate) fn new(size: usize) -> Self {
        Self { errors: String::new(), end: String::new(), size, has_lost_errors: false }
    }

    #[inline]
    pub(crate) fn push(&mut self, line: &str) {
        self.end.push_str(line);
        self.end.push('\n');
        if self.end.len() > 4 * self.size {
            self.shorten();
        }
    }

    /// Moves all that `later` holds to the end of this.
    pub(crate) fn append(&mut self, later: &mut Self) {
        self.has_lost_errors |= later.has_lost_errors;
        self.end.push_str(&later.errors);
        self.push(&later.end);
        later.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.errors.clear();
        self.end.clear();
        self.has_lost_errors = false;
    }

    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.errors.lines().chain(self.end.lines())
    }

    /// Whether there were more errors than could be kept.
    pub(crate) fn has_lost_errors(&self) -> bool {
        self.has_lost_errors
    }

    /// Drops the lines that are neither among the last nor near an error.
    fn shorten(&mut self) {
        let text = &self.end;
        let end_start = line_start(text, text.floor_char_boundary(text.len() - self.size), 0);
        let mut done = 0;
        while let Some(at) = text.get(done..end_start).and_then(first_error).map(|offset| done + offset) {
            let start = line_start(text, at, AROUND_ERROR).max(done);
            let end = memchr::memchr_iter(b'\n', &text.as_bytes()[at..]).nth(AROUND_ERROR);
            done = end.map_or(text.len(), |offset| at + offset + 1);
            self.errors.push_str(&text[start..done]);
        }
        self.end.drain(..done.max(end_start));
        if self.errors.len() > 4 * self.size {
            let excess = self.errors.floor_char_boundary(self.errors.len() - self.size);
            self.errors.drain(..line_start(&self.errors, excess, 0));
            self.has_lost_errors = true;
        }
    }
}

/// Returns the start of the line that is `lines_back` lines above the one at `offset`.
fn line_start(text: &str, offset: usize, lines_back: usize) -> usize {
    memchr::memrchr_iter(b'\n', &text.as_bytes()[..offset]).nth(lines_back).map_or(0, |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_early_error_is_kept_until_there_are_too_many() {
        let mut tail = Tail::new(1000);
        ["above", "error: no rates", "below"]
            .into_iter()
            .chain(["built"; 10_000])
            .for_each(|line| tail.push(line));
        assert!(tail.lines().take(3).eq(["above", "error: no rates", "below"]));
        assert!(tail.lines().count() < 1000 && !tail.has_lost_errors());
        (0..10_000).for_each(|_| tail.push("error: no tax"));
        assert!(tail.lines().count() < 1000 && tail.has_lost_errors());
    }
}
