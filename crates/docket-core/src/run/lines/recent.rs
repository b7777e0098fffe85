//! The last few lines, for a reader that only knows afterwards that they mattered.

#[derive(Default)]
pub(in crate::run) struct Recent {
    /// A ring whose strings are reused, so that remembering a line allocates nothing.
    ring: [String; Self::LINES],
    count: u64,
    has_had_empty: bool,
}

impl Recent {
    pub(in crate::run) const LINES: usize = 32;

    #[inline(always)]
    pub(in crate::run) fn push(&mut self, line: &str) {
        let slot = &mut self.ring[self.count as usize % Self::LINES];
        slot.clear();
        slot.push_str(line);
        self.count += 1;
        self.has_had_empty |= line.is_empty();
    }

    /// Whether empty lines seem to be dropped, as pnpm and Lerna drop those of their tasks.
    pub(in crate::run) fn lacks_empty_lines(&self) -> bool {
        !self.has_had_empty
    }

    /// How many lines there have been, which is also the number of the next, counting from 0.
    pub(in crate::run) fn count(&self) -> u64 {
        self.count
    }

    /// Up to 32 lines, the latest first.
    pub(in crate::run) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count)
            .rev()
            .take(Self::LINES)
            .map(|number| self.ring[number as usize % Self::LINES].as_str())
    }
}
