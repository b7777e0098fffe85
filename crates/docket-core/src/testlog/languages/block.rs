//! The lines of one failure, held until all of them are in.

use crate::testlog::{Checksum, Reason};

/// How much is held. The rest is folded into a hash, so that it still tells two failures apart.
const LIMIT: usize = 64 * 1024;

#[derive(Default)]
pub(crate) struct Block {
    text: String,
    overflow: Option<Checksum>,
}

impl Block {
    pub(crate) fn push(&mut self, line: &str) {
        if !self.is_full() {
            self.text.extend([line, "\n"]);
        } else if !super::javascript::is_frame(line) {
            self.overflow.get_or_insert_default().add(line.trim().as_bytes());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether later lines may have been left out.
    pub(crate) fn is_full(&self) -> bool {
        self.text.len() >= LIMIT
    }

    pub(crate) fn lines(&self) -> std::str::Lines<'_> {
        self.text.lines()
    }

    /// The reason that `read` finds in the lines.
    pub(crate) fn reason(&self, read: impl FnOnce(&[&str]) -> Reason) -> Reason {
        let mut reason = read(&self.lines().collect::<Vec<_>>());
        if let Some(overflow) = self.overflow {
            reason.push(&overflow.to_string());
        }
        reason
    }
}
