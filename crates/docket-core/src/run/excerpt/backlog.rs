//! Unclaimed lines, held until it is known whether anyone needs them.
//!
//! Most are a build's, and are forgotten unread when a run follows. The rest are searched in bulk, and only
//! the lines around a hit are looked at one by one.

use super::wording::Alarms;
use super::{Collector, Excerpt};

/// Small enough to stay in the processor's cache.
const CAPACITY: usize = 256 * 1024;
/// As far as the collector looks back.
const LOOK_BACK: usize = 32;

#[derive(Default)]
pub(in crate::run) struct Backlog {
    /// Whole lines.
    text: String,
    collector: Collector,
    alarms: Alarms,
}

impl Backlog {
    pub(in crate::run) fn push(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
        if self.text.len() > CAPACITY {
            self.collect();
        }
    }

    /// Forgets what came before a run's end.
    pub(in crate::run) fn restart(&mut self) {
        self.text.clear();
        self.collector.restart();
    }

    pub(in crate::run) fn finish(mut self) -> Excerpt {
        self.collect();
        self.collector.finish()
    }

    fn collect(&mut self) {
        let mut rest = self.text.as_str();
        while !rest.is_empty() && !self.collector.is_closed {
            if self.collector.aftermath == 0 {
                let (quiet, alarming) = rest.split_at(self.alarms.first_line(rest).unwrap_or(rest.len()));
                let skipped =
                    memchr::memrchr_iter(b'\n', quiet.as_bytes()).nth(LOOK_BACK).map_or(0, |end| end + 1);
                quiet[skipped..].lines().for_each(|line| self.collector.pass(line));
                rest = alarming;
            }
            let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else { break };
            let line = &rest[..end];
            self.collector.read(line, self.alarms.first_line(line).is_some());
            rest = &rest[end + 1..];
        }
        self.text.clear();
    }
}
