//! Mocha's reporters that end with its summary: spec, list, dot, min, progress and the like.
//!
//! Known limits: `--bail` stops without saying so. A title of several lines is known by its first.

mod failure;
mod json;
mod listing;
mod stream;

pub(super) use self::json::MochaJson;
pub(super) use self::stream::MochaStream;
use crate::testlog::languages::javascript::mocha::{RUNNER, reason};

use self::failure::Failures;
use self::listing::Listing;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::{Crash, is_cause, is_frame, opens_properties, split_duration};
use crate::testlog::{Counts, Ending, ErrorKind, Run};

#[derive(Default)]
pub(super) enum Mocha {
    #[default]
    Idle,
    Listing(Listing, Crash),
    /// From `N passing` on.
    Summary(Run, Listing),
    /// From `N failing` on.
    Failures(Run, Failures),
    /// A file did not load, so there is no run.
    Exception(Block),
    /// The properties of that error, in braces after its stack.
    Properties(Block),
}

impl Reader for Mocha {
    fn cues(&self) -> &'static [Cue] {
        use Cue::{End, Start};
        &[
            Start("✔ "),
            Start("✓ "),
            Start("√ "),
            Start("- "),
            Start("0) "),
            End("s)"),
            End("m)"),
            Start("Except"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        match self {
            Self::Idle | Self::Listing(..) => self.read_before_summary(line),
            Self::Summary(..) => self.read_summary(line, runs),
            Self::Failures(run, failures) => {
                if failures.is_followed_by(line) {
                    run.ending = Ending::Finished;
                    runs.close_before_line(self.take_run());
                } else {
                    failures.read(line, run);
                }
            }
            Self::Exception(error) => {
                if !is_frame(line.text) && is_frame(line.previous()) {
                    runs.close_before_line(self.take_run());
                } else {
                    error.push(line.text);
                    if opens_properties(line.text) {
                        *self = Self::Properties(std::mem::take(error));
                    }
                }
            }
            Self::Properties(_) if line.indent() == 0 && !line.text.is_empty() => {
                runs.close_before_line(self.take_run())
            }
            Self::Properties(error) if is_cause(line.text) => error.push(line.text),
            Self::Properties(_) => {}
        }
        match self {
            Self::Idle => Claim::None,
            Self::Listing(listing, _) if !listing.is_sure() => Claim::Maybe,
            _ => Claim::Sure,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        match self {
            Self::Idle => return,
            Self::Listing(listing, _) if !listing.is_sure() => return,
            // Pasted output loses the blank line that shows that no `N failing` comes next.
            Self::Summary(run, listing) if !listing.shows_failure() => {
                let is_listed = run.counts.is_some_and(|it| it.passed > 0)
                    && run.names_every_pass()
                    && !listing.has_numbered_line;
                run.ending =
                    if listing.is_sure() || is_listed { Ending::Finished } else { Ending::Unconfirmed };
            }
            Self::Failures(run, failures) if failures.are_all_in() => run.ending = Ending::Finished,
            _ => {}
        }
        runs.close(self.take_run());
    }
}

impl Mocha {
    fn read_before_summary(&mut self, line: &Line<'_>) {
        if let Some(passed) = passing(line) {
            let mut listing = match std::mem::take(self) {
                Self::Listing(listing, _) => listing,
                _ => Listing::default(),
            };
            let counts = Some(Counts { passed, ..Counts::default() });
            *self = Self::Summary(Run { counts, ..listing.take_run(passed) }, listing);
        } else if let Some(message) = line.text.strip_prefix(" Exception during run: ") {
            let mut error = Block::default();
            error.push(message);
            *self = Self::Exception(error);
        } else if let Self::Listing(listing, crash) = self {
            if listing.read(line.text) {
                *crash = Crash::default();
            } else {
                crash.read(line.text, line.recent);
            }
        } else if let Some(listing) = Listing::starting_at(line) {
            *self = Self::Listing(listing, Crash::default());
        }
    }

    fn read_summary(&mut self, line: &Line<'_>, runs: &mut Runs) {
        let Self::Summary(mut run, mut listing) = std::mem::take(self) else { return };
        match counted(line.text).filter(|_| line.indent() == 2) {
            Some((skipped, "pending")) => {
                run.counts.get_or_insert_default().skipped = skipped;
                *self = Self::Summary(run, listing);
            }
            Some((failed, "failing")) => {
                *self = Self::Failures(with_lost_start(run, &listing, runs), Failures::new(failed));
            }
            // A test printed the summary.
            _ if listing.is_sure() && listing.shows_failure()
                || !line.text.is_empty() && listing.is_sure() =>
            {
                listing.resume(run);
                listing.read(line.text);
                *self = Self::Listing(listing, Crash::default());
            }
            _ if line.text.is_empty() => {
                let run = with_lost_start(run, &listing, runs);
                runs.close(Run { ending: Ending::Finished, ..run });
            }
            _ if line.recent.may_lack_empty_lines() && is_borne_out(&run, line) => {
                runs.close_before_line(Run { ending: Ending::Finished, ..run });
            }
            _ if line.recent.may_lack_empty_lines() => {
                listing.resume(run);
                listing.read(line.text);
                *self = Self::Listing(listing, Crash::default());
            }
            _ => {}
        }
    }

    fn take_run(&mut self) -> Run {
        match std::mem::take(self) {
            Self::Idle => Run::new(&RUNNER),
            Self::Listing(mut listing, mut crash) => {
                let mut run = listing.take_run(0);
                crash.take().into_iter().for_each(|reason| run.crash(reason));
                run
            }
            Self::Summary(run, _) => run,
            Self::Failures(mut run, failures) => {
                failures.finish(&mut run);
                run
            }
            Self::Exception(error) | Self::Properties(error) => {
                let mut run = Run { ending: Ending::StoppedEarly, ..Run::new(&RUNNER) };
                run.add_error(ErrorKind::Load, "", error.reason(reason));
                run
            }
        }
    }
}

/// With no empty line to set a summary off, the names or the dots above it must show that Mocha printed it.
fn is_borne_out(run: &Run, line: &Line<'_>) -> bool {
    let is_dots = |above: &str| !above.is_empty() && above.chars().all(|it| " ․.,".contains(it));
    run.names_every_pass() || line.recent.iter().take(3).any(is_dots)
}

/// If this listing has no start and the run before it makes up its total, that one closed on a test's words.
fn with_lost_start(mut run: Run, listing: &Listing, runs: &mut Runs) -> Run {
    let (named, passed) = (run.named_counts().passed, run.counts.map_or(0, |counts| counts.passed));
    let is_start = |earlier: &Run| {
        let is_green_mocha = earlier.runner == &RUNNER && !earlier.is_red();
        is_green_mocha && named > 0 && earlier.named_counts().passed.saturating_add(named) == passed
    };
    if let Some(earlier) = runs.reopen_if(|earlier| !listing.is_sure() && is_start(earlier)) {
        for (name, test) in earlier.tests {
            run.tests.entry(name).or_default().counts += test.counts;
        }
    }
    run
}

/// `  4 passing (94ms)`, after a blank line.
fn passing(line: &Line<'_>) -> Option<u32> {
    let (totals, duration) = split_duration(line.text.strip_prefix("  ").filter(|_| line.indent() == 2)?);
    let (number, word) = counted(totals)?;
    // The min and progress reporters clear the screen or end their own line instead.
    let is_set_off = || {
        line.recent.iter().next().is_none_or(|it| it.is_empty() || it.ends_with(']'))
            || line.recent.may_lack_empty_lines()
    };
    let is_node_taps =
        || line.recent.iter().find(|it| !it.is_empty()).is_some_and(|it| it.starts_with("total ..."));
    (word == "passing" && duration.is_some() && is_set_off() && !is_node_taps()).then_some(number)
}
