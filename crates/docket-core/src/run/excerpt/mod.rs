//! The generic reader: what stands out in output that no runner's reader claims.

mod backlog;
mod wording;

use std::collections::VecDeque;

pub(super) use self::backlog::Backlog;
use super::lines::Recent;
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
struct Collector {
    /// Each with its number in `recent`.
    lines: VecDeque<(u64, ExcerptLine)>,
    recent: Recent,
    /// The number of the first line that may be part of the excerpt.
    start: u64,
    /// How many more lines the last error's aftermath may take.
    aftermath: usize,
    reported_exit: Option<i32>,
    /// After a CI job's failing step comes only its clean-up.
    is_closed: bool,
    is_partial: bool,
}

impl Collector {
    fn restart(&mut self) {
        self.lines.clear();
        (self.start, self.aftermath, self.reported_exit) = (self.recent.count(), 0, None);
        (self.is_closed, self.is_partial) = (false, false);
    }

    /// Takes a line that is of no interest unless an error follows it.
    fn pass(&mut self, line: &str) {
        self.recent.push(line);
    }

    fn read(&mut self, line: &str, is_alarming: bool) {
        let (number, text) = (self.recent.count(), line.trim_start());
        if wording::is_step_start(line) {
            self.restart();
        } else if let Some(exit) = wording::job_exit(line) {
            self.look_back(LAST, false);
            (self.reported_exit, self.is_closed) = (Some(exit), exit != 0);
        } else if is_alarming && !wording::is_chatter(text) {
            self.look_back(LEAD_UP, true);
            self.keep(number, text, Role::Error);
            self.aftermath = 2 * AFTERMATH;
        } else if self.aftermath > 0 && !text.is_empty() {
            self.aftermath -= 1;
            if !wording::is_chatter(text) {
                self.keep(
                    number,
                    text,
                    if self.aftermath >= AFTERMATH { Role::Context } else { Role::Nearby },
                );
            }
        }
        self.pass(line);
    }

    /// Keeps the recent lines, the last `wanted` of them as context.
    fn look_back(&mut self, mut wanted: usize, stops_at_blank: bool) {
        let recent = std::mem::take(&mut self.recent);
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
        self.recent = recent;
    }

    fn keep(&mut self, number: u64, text: &str, role: Role) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
            self.is_partial = true;
        }
        self.is_partial |= role > Role::Nearby && text.len() > LONGEST_LINE;
        self.lines.push_back((number, ExcerptLine { text: shorten(text, LONGEST_LINE).into(), role }));
    }

    fn finish(mut self) -> Excerpt {
        if !self.is_closed {
            self.look_back(LAST, false);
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
