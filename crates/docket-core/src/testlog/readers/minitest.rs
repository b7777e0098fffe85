//! minitest, and the reporter of Rails, which prints each failure as it happens.

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::origin::Origin;
use crate::testlog::{Counts, EarlyStop, Ending, Name, Outcome, Reason, Run, Runner};
use crate::text::AnyOf;

const RUNNER: Runner = Runner { early_stop: EarlyStop::Silent, ..Runner::new("minitest", "-v") };

#[derive(Default)]
pub(super) struct Minitest(Option<Session>);

struct Session {
    run: Run,
    /// `Finished in` has come, so no test is running that could print a summary.
    is_reporting: bool,
    was_interrupted: bool,
    /// A failure's heading, which holds its name, and its message.
    failure: Option<(String, Block)>,
}

impl Reader for Minitest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("# Running")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let Some(session) = &mut self.0 else {
            let has_options = line.recent.iter().take(4).any(|above| above.starts_with("Run options: "));
            if !(has_options && matches!(line.text, "# Running:" | "# Running tests:")) {
                return Claim::None;
            }
            self.0 = Some(Session {
                run: Run::new(&RUNNER),
                is_reporting: false,
                was_interrupted: false,
                failure: None,
            });
            return Claim::Sure;
        };
        let Some(counts) = summary(line.text).filter(|_| session.is_reporting) else {
            session.read(line);
            return Claim::Sure;
        };
        session.end_failure();
        session.run.counts = Some(counts);
        session.run.ending = match session.was_interrupted {
            false => Ending::Finished,
            // Rails interrupts its own run under `--fail-fast`.
            true if counts.failed > 0 => Ending::StoppedEarly,
            true => Ending::CutOff,
        };
        self.finish(runs);
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.0.take().into_iter().for_each(|session| runs.close(session.run));
    }
}

impl Session {
    fn read(&mut self, line: &Line<'_>) {
        let text = line.text;
        if is_label(line.previous(), &["Failure:", "Error:"]) && text.contains('#') && text.ends_with(':') {
            self.end_failure();
            self.failure = Some((text.into(), Block::default()));
        } else if is_label(text, &["Failure:", "Error:", "Skipped:"]) && line.previous().is_empty()
            || is_rerun_command(text)
        {
            self.end_failure();
        } else if let Some((_, message)) = &mut self.failure {
            message.push(text);
        } else if text.starts_with("Finished ") && text.contains(" assertions/s") {
            self.is_reporting = true;
        } else if text.starts_with("Interrupted. Exiting") {
            self.was_interrupted = true;
        } else if !self.is_reporting {
            self.read_listing(text);
        }
    }

    /// Reads `FeeTest#test_late = 0.00 s = .`. What the test prints comes before its duration.
    fn read_listing(&mut self, text: &str) {
        if let Some((name, _)) = text.split_once(" =").filter(|(name, _)| name.contains("#test_")) {
            self.run.running = Some(test_name(name));
        }
        let outcome = match text.rsplit_once(" s = ") {
            Some((_, ".")) => Outcome::Passed,
            Some((_, "S")) => Outcome::Skipped,
            // Failures are taken from their reports, which every mode prints.
            Some((_, "F" | "E")) => return self.run.running = None,
            _ => return,
        };
        self.run.running.take().into_iter().for_each(|name| self.run.record(name, outcome));
    }

    fn end_failure(&mut self) {
        let Some((heading, message)) = self.failure.take() else { return };
        let heading = heading.trim_end_matches(':');
        let (name, place) =
            heading.strip_suffix(']').and_then(|it| it.rsplit_once(" [")).unwrap_or((heading, ""));
        self.run.explain(test_name(name), message.reason(|lines| reason(lines, place)));
    }
}

/// Whether the line is one of these words, with or without a number before it.
fn is_label(line: &str, words: &[&str]) -> bool {
    words.contains(&line.trim_start_matches(|it: char| it.is_ascii_digit() || " )".contains(it)))
}

/// Rails ends each failure with the command that runs its test again.
fn is_rerun_command(line: &str) -> bool {
    line.starts_with_any(&["bin/rails test ", "rails test ", "bin/test "])
}

/// A spec's tests are numbered in their order, `test_0003_is free`, so a new one renames those after it.
fn test_name(printed: &str) -> Name {
    let (class, method) = printed.split_once("#test_").unwrap_or(("", printed));
    let is_numbered =
        method.get(..5).is_some_and(|start| start.ends_with('_') && start[..4].parse::<u32>().is_ok());
    Name::within(class, "#", &if is_numbered { method[5..].into() } else { ["test_", method].concat() })
}

/// `place` is that of a failed assertion. An error has its backtrace instead.
fn reason(lines: &[&str], place: &str) -> Reason {
    let (mut reason, mut origin) = (Reason::default(), Origin::default());
    for line in lines {
        match line.strip_prefix("    ").and_then(|frame| frame.split_once(":in ")) {
            Some((place, _)) if place.contains("/gems/") => {}
            Some((place, _)) => origin.add_outer(place.rsplit_once(':').unwrap_or_default().0, ""),
            None => reason.push(line),
        }
    }
    origin.add_outer(place.rsplit_once(':').unwrap_or_default().0, "");
    origin.add_to(&mut reason);
    reason.or_unseen()
}

/// Reads `5 runs, 3 assertions, 1 failures, 0 errors, 1 skips`.
fn summary(text: &str) -> Option<Counts> {
    let parts: Vec<_> = text.split(", ").map_while(counted).collect();
    let [(runs, "runs" | "tests"), (_, "assertions"), (failures, _), (errors, _), (skipped, "skips")] =
        parts[..]
    else {
        return None;
    };
    let failed = failures.saturating_add(errors);
    Some(Counts {
        passed: runs.saturating_sub(failed).saturating_sub(skipped),
        failed,
        skipped,
        ..Counts::default()
    })
}
