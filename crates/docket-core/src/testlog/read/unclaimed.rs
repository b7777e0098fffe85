//! The output that is no part of any run. It says why a command failed if no test did.
//!
//! Known limits: Beside failing tests, another step's error is not compared. At the end of a log with no exit code, a
//! linter whose errors are allowed (`|| true`) is taken for a failure.

use crate::testlog::languages::plain::{self, Tail};
use crate::testlog::readers::generic;
use crate::testlog::wrappers::{Job, JobEvent, Meaning, Notice};
use crate::testlog::{Excerpt, Role};

/// A line that only a dying process prints counts within this many lines of the end.
const LAST_LINES: usize = 32;

pub(super) struct Unclaimed {
    /// What came before the end of the latest run, and what came after it.
    earlier: Tail,
    latest: Tail,
    job: Job,
    /// The exit code that a CI system reports.
    pub(super) exit: Option<i32>,
    has_failed_step: bool,
    has_failed_earlier_step: bool,
    /// A wrapper has said, since the latest run, that the command failed.
    has_failure_notice: bool,
    has_output_since_run: bool,
    /// A step that failed printed something of its own.
    has_output_of_failed_step: bool,
}

impl Unclaimed {
    /// `size` is the number of bytes that are kept of the end, at least.
    pub(super) fn new(size: usize) -> Self {
        Self {
            earlier: Tail::new(size),
            latest: Tail::new(size),
            job: Job::default(),
            exit: None,
            has_failed_step: false,
            has_failed_earlier_step: false,
            has_failure_notice: false,
            has_output_since_run: false,
            has_output_of_failed_step: false,
        }
    }

    pub(super) fn push(&mut self, line: &str, notice: Option<&Notice>) {
        self.has_output_since_run |= notice.is_none() && !line.is_empty();
        let is_kept = notice.is_none_or(|notice| self.read_notice(notice));
        if is_kept && self.job.is_in_step() {
            self.latest.push(line);
        }
    }

    /// Returns whether the line may say something of a failure's cause.
    fn read_notice(&mut self, notice: &Notice) -> bool {
        match self.job.advance(notice) {
            Some(JobEvent::StepStarts) => {
                self.earlier.clear();
                self.latest.clear();
                (self.has_failed_step, self.has_failed_earlier_step, self.has_failure_notice) =
                    Default::default();
            }
            Some(JobEvent::Exit(exit)) => self.exit = Some(exit),
            None => {}
        }
        self.has_failed_step |= notice.meaning == Meaning::StepFailed;
        self.has_output_of_failed_step |= notice.meaning == Meaning::StepFailed && self.has_output_since_run;
        self.has_failed_earlier_step |= notice.meaning == Meaning::Summary;
        self.has_failure_notice |= notice.is_failure();
        matches!(
            notice.meaning,
            Meaning::StepFailed | Meaning::Failed | Meaning::Heading | Meaning::ScriptQuoted
        )
    }

    pub(super) fn end_run(&mut self) {
        if self.job.is_in_step() {
            self.earlier.append(&mut self.latest);
            self.has_output_since_run = false;
            (self.has_failed_earlier_step, self.has_failure_notice) = (self.has_failed_step, false);
        }
    }

    /// Whether a wrapper, a shell or a runtime says that the command failed.
    /// A CI job that goes on to its clean-up without an exit code has let its steps pass.
    pub(super) fn reports_failure(&self) -> bool {
        let has_died = || self.latest.lines().rev().take(LAST_LINES).any(|line| plain::is_fatal(line.trim()));
        self.job != Job::CleanUp && (self.has_failed_step || self.has_failure_notice || has_died())
    }

    /// Whether the output looks as it does when it is copied from an e-mail or from Markdown's source.
    pub(super) fn is_quoted(&self) -> bool {
        let mut lines = self.latest.lines().filter(|line| !line.is_empty()).peekable();
        lines.peek().is_some() && lines.all(|line| line.starts_with([' ', '\t', '>']))
    }

    /// Returns the excerpt of what follows the latest run. What came before is included if a step failed there,
    /// if no error follows the run, or if `is_all_wanted`.
    pub(super) fn excerpt(outputs: &[&Self], is_all_wanted: bool) -> Excerpt {
        let (mut all, mut wanted, mut is_partial) = (Vec::new(), Vec::new(), false);
        for output in outputs {
            let has_later_error =
                || output.latest.lines().any(|line| Notice::of(line).is_none() && plain::is_error(line));
            let wants_earlier = is_all_wanted || output.has_failed_earlier_step || !has_later_error();
            for (tail, is_wanted) in [(&output.earlier, wants_earlier), (&output.latest, true)] {
                all.extend(tail.lines());
                wanted.extend(tail.lines().filter(|_| is_wanted));
                is_partial |= is_wanted && tail.has_lost_errors();
            }
        }
        let mut excerpt = Excerpt { is_partial, ..generic::read(&wanted, &all) };
        // That a step failed is no reason why, so such a line only marks where its context is.
        let is_failed_step = |text: &str| {
            Notice::of(text).is_some_and(|it| it.meaning == Meaning::StepFailed) && !plain::is_fatal(text)
        };
        for line in
            excerpt.lines.iter_mut().filter(|line| line.role == Role::Error && is_failed_step(&line.text))
        {
            line.role = Role::Context;
        }
        excerpt.shows_cause =
            excerpt.errors().next().is_some() || outputs.iter().any(|it| it.has_output_of_failed_step);
        excerpt
    }
}
