//! The generic reader: what stands out in output that no runner's reader claims.

mod wording;

use std::collections::VecDeque;

use super::lines::{Line, Recent};
use crate::text::shorten;

/// How many lines before an error, after it, and at the end of the output must recur in the same failure.
const LEAD_UP: usize = 2;
const AFTERMATH: usize = 12;
const LAST: usize = 3;
/// Bounds on memory. The oldest lines go first.
const MOST_LINES: usize = 4000;
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub lines: Vec<ExcerptLine>,
    /// The exit code that a CI system or `make` reports in the text.
    pub reported_exit: Option<i32>,
    /// Whether there were more errors than could be kept.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Kept so that another log's context can be found here, wherever its window happened to fall.
    Nearby,
    /// It leads up to an error, follows one, or ends the output.
    Context,
    Error,
}

impl Excerpt {
    /// The lines that must recur for a failure to be the same.
    pub fn telling(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.with_role(Role::Context)
    }

    /// The error lines, without those of wrappers that only say that something failed.
    pub fn errors(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.with_role(Role::Error).filter(|line| !wording::is_epilogue(line))
    }

    fn with_role(&self, least: Role) -> impl DoubleEndedIterator<Item = &str> {
        self.lines.iter().filter(move |line| line.role >= least).map(|line| line.text.as_str())
    }

    /// Whether the output ends the way that only a failure does. Words in the middle prove nothing.
    pub fn ends_in_failure(&self) -> bool {
        self.reported_exit
            .map_or_else(|| self.telling().rev().take(LAST).any(wording::is_final_error), |exit| exit != 0)
    }

    /// Whether a program, module or header was missing, or the code did not compile.
    pub fn died_at_start(&self) -> bool {
        self.errors().any(wording::is_startup_error)
    }

    /// The signal that the shell or `make` says a process died of.
    pub(super) fn crash(&self) -> Option<&'static str> {
        self.telling().rev().take(LAST).find_map(wording::crash)
    }
}

#[derive(Default)]
pub(super) struct Collector {
    lines: VecDeque<(u64, ExcerptLine)>,
    /// The number of the first line that may be part of the excerpt.
    start: u64,
    /// How many more lines the last error's aftermath may take.
    aftermath: usize,
    reported_exit: Option<i32>,
    /// After a CI job's failing step comes only its clean-up.
    is_closed: bool,
    is_partial: bool,
    alarms: wording::Alarms,
}

impl Collector {
    /// Forgets what came before a run's end or a CI step's start.
    pub(super) fn restart_at(&mut self, number: u64) {
        if !self.is_closed {
            self.lines.clear();
            (self.start, self.aftermath, self.reported_exit, self.is_partial) = (number, 0, None, false);
        }
    }

    pub(super) fn read(&mut self, line: &Line<'_>) {
        let number = line.recent.count();
        if self.is_closed {
        } else if line.text.starts_with("##[group]Run ") {
            self.restart_at(number + 1);
        } else if let Some(exit) = wording::job_exit(line.text) {
            self.look_back(line.recent, LAST, false);
            (self.reported_exit, self.is_closed) = (Some(exit), exit != 0);
        } else if self.alarms.is_error(line.trimmed) {
            self.look_back(line.recent, LEAD_UP, true);
            self.keep(number, line.trimmed, Role::Error);
            self.aftermath = 2 * AFTERMATH;
        } else if self.aftermath > 0 && !line.text.is_empty() {
            self.aftermath -= 1;
            if !wording::is_chatter(line.trimmed) {
                self.keep(
                    number,
                    line.trimmed,
                    if self.aftermath >= AFTERMATH { Role::Context } else { Role::Nearby },
                );
            }
        }
    }

    /// Keeps the recent lines, the last `wanted` of them as context.
    fn look_back(&mut self, recent: &Recent, mut wanted: usize, stops_at_blank: bool) {
        let mut earlier = Vec::new();
        let mut kept = self.lines.iter_mut().rev().peekable();
        let seen_up_to = kept.peek().map(|(number, _)| *number);
        for (number, text) in (self.start..recent.count()).rev().zip(recent.iter().map(str::trim)) {
            let role = if wanted > 0 { Role::Context } else { Role::Nearby };
            if text.is_empty() && stops_at_blank {
                wanted = 0;
            } else if seen_up_to.is_some_and(|seen| number <= seen) {
                if wanted == 0 {
                    break;
                }
                if let Some((_, line)) = kept.next_if(|(kept, _)| *kept == number) {
                    line.role = line.role.max(role);
                    wanted -= 1;
                }
            } else if !wording::is_chatter(text) {
                earlier.push((number, text, role));
                wanted = wanted.saturating_sub(1);
            }
        }
        earlier.into_iter().rev().for_each(|(number, text, role)| self.keep(number, text, role));
    }

    fn keep(&mut self, number: u64, text: &str, role: Role) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
            self.is_partial = true;
        }
        self.is_partial |= role > Role::Nearby && text.len() > LONGEST_LINE;
        self.lines.push_back((number, ExcerptLine { text: shorten(text, LONGEST_LINE).into(), role }));
    }

    pub(super) fn finish(mut self, recent: &Recent) -> Excerpt {
        if !self.is_closed {
            self.look_back(recent, LAST, false);
        }
        let lines: Vec<_> = self.lines.into_iter().map(|(_, line)| line).collect();
        let make_failed = lines.iter().rev().take(LAST).any(|line| wording::is_make_failure(&line.text));
        Excerpt {
            lines,
            reported_exit: self.reported_exit.or(make_failed.then_some(2)),
            is_partial: self.is_partial,
        }
    }
}
