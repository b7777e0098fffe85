//! Unclaimed lines, held until it is known whether anyone needs them.
//!
//! Between many runs, most are forgotten unread. The rest are searched in bulk, and only
//! the lines around a hit are looked at one by one.

use super::Excerpt;
use super::alarms::Alarms;
use super::collector::Collector;
use crate::testlog::search::Search;
use crate::testlog::wrappers::ci::GITHUB_FAILURE;
use crate::testlog::wrappers::failures::FAILED_STEP;

/// Small enough to stay in the processor's cache.
const CAPACITY: usize = 256 * 1024;

/// What comes before each of these is read even if no step is said to have failed.
const FIRST_RUNS: usize = 64;

#[derive(Default)]
pub(crate) struct Backlog {
    /// Whole lines.
    text: String,
    collector: Collector,
    alarms: Alarms,
    runs: usize,
}

impl Backlog {
    pub(crate) fn push(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
        if self.text.len() > CAPACITY {
            self.collect();
        }
    }

    /// Sets aside what came before a run's end.
    pub(crate) fn restart(&mut self) {
        // The start of a log says whose job it is, and GitHub may run other steps after one that failed.
        self.runs += 1;
        let is_start = self.runs <= FIRST_RUNS;
        let has_failure = || self.text.has(GITHUB_FAILURE) || self.text.has_any(FAILED_STEP);
        if is_start || self.collector.has_failed_steps() || has_failure() {
            self.collect();
        }
        self.text.clear();
        self.collector.end_run();
    }

    pub(crate) fn finish(mut self) -> Excerpt {
        self.collect();
        self.collector.finish()
    }

    fn collect(&mut self) {
        let mut rest = self.text.as_str();
        while !rest.is_empty() && !self.collector.is_closed() {
            if !self.collector.needs_every_line() {
                let (quiet, alarming) = rest.split_at(self.alarms.first_line(rest).unwrap_or(rest.len()));
                self.collector.pass(quiet);
                rest = alarming;
            }
            let Some(end) = rest.place("\n") else { break };
            let line = &rest[..end];
            self.collector.read(line, self.alarms.first_line(line).is_some());
            rest = &rest[end + 1..];
        }
        self.text.clear();
    }
}
