//! The last few lines, for a reader that only knows afterwards that they mattered.

const LINES: usize = 32;

#[derive(Default)]
pub(crate) struct Recent {
    /// A ring whose strings are reused, so that remembering a line allocates nothing.
    ring: [String; LINES],
    count: u64,
    belongs_to_task: bool,
    has_had_empty: bool,
}

impl Recent {
    pub(crate) fn for_task() -> Self {
        Self { belongs_to_task: true, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, line: &str) {
        let slot = &mut self.ring[self.count as usize % LINES];
        slot.clear();
        slot.push_str(line);
        self.count += 1;
        self.has_had_empty |= line.is_empty();
    }

    /// Whether empty lines seem to be dropped, as pnpm and Lerna drop those of their tasks.
    pub(crate) fn lacks_empty_lines(&self) -> bool {
        self.belongs_to_task && !self.has_had_empty
    }

    /// Whether some empty lines may have been dropped. A task runner keeps one that held a colour code.
    pub(crate) fn may_lack_empty_lines(&self) -> bool {
        self.belongs_to_task
    }

    /// How many lines there have been, which is also the number of the next, counting from 0.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// Up to 32 lines, the latest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count).rev().take(LINES).map(|number| self.ring[number as usize % LINES].as_str())
    }
}
