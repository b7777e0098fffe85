//! The race detector's reports. The test's own message only says that there was one.

use super::message::own_function;
use crate::text::AnyOf;

const MOST_WRITERS: usize = 100;

/// The functions whose writes raced. Which reads are caught with them is chance, and so is their order.
#[derive(Clone, Default)]
pub(crate) struct Races {
    is_open: bool,
    in_write: bool,
    writers: Vec<String>,
}

impl Races {
    pub(crate) fn read(&mut self, text: &str) {
        self.is_open = text == "WARNING: DATA RACE" || (self.is_open && !text.starts_with("====="));
        if !self.is_open {
            return;
        }
        if !text.starts_with(' ') {
            self.in_write = text.starts_with_any(&["Write at 0x", "Previous write at 0x"]);
        } else if let Some(function) = own_function(text.trim_ascii_start()).filter(|_| self.in_write) {
            self.in_write = false;
            let line = ["write in ", function].concat();
            if let Some(at) =
                self.writers.binary_search(&line).err().filter(|_| self.writers.len() < MOST_WRITERS)
            {
                self.writers.insert(at, line);
            }
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(crate) fn has_any(&self) -> bool {
        self.is_open || !self.writers.is_empty()
    }

    pub(crate) fn writers(&self) -> String {
        self.writers.join("\n")
    }
}
