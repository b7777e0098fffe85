//! `bazel test`, with a run for each target. What a target's own runner prints is only the reason why it failed.

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::plain::{self, Tail};
use crate::testlog::{Counts, Ending, ErrorKind, Map, Name, Outcome, Place, Reason, Run, Runner};
use crate::text::AnyOf;

const RUNNER: Runner =
    Runner { uncached_flag: "--nocache_test_results", ..Runner::new("Bazel", "--test_summary=short") };
/// How many bytes are kept of the end of a test's output, at least.
const KEPT_OF_OUTPUT: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Bazel(Option<Session>);

#[derive(Default)]
struct Session {
    is_sure: bool,
    /// The target whose output the present lines are, from `--test_output`.
    output: Option<(String, Tail)>,
    /// The errors in each target's output. Each attempt and each shard has its own.
    reasons: Map<String, Vec<Reason>>,
    /// Bazel's own errors, and those of the compilers that it ran.
    build_errors: Reason,
    targets: Vec<Run>,
}

impl Reader for Bazel {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("INFO: Analyzed "), Cue::Start("INFO: Found ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        // Since version 7, only the end of the build says whether it had tests.
        let has_no_tests = line.text.starts_with("INFO: Found ") && !line.text.contains(" test target");
        let session = self.0.get_or_insert_default();
        if let Some(total) = summary(line.text).filter(|_| session.output.is_none()) {
            let mut targets = std::mem::take(session).into_runs(total).into_iter();
            targets.next().into_iter().for_each(|first| runs.close(first));
            targets.for_each(|run| runs.add(run));
        } else if !has_no_tests {
            session.read(line);
            return if session.is_sure { Claim::Sure } else { Claim::Maybe };
        }
        self.0 = None;
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.0.take().is_some_and(|session| session.is_sure) {
            runs.close(Run::new(&RUNNER));
        }
    }
}

impl Session {
    fn read(&mut self, line: &Line<'_>) {
        let text = line.text;
        if let Some(heading) = text.strip_prefix("==================== Test output for ") {
            let label = heading.trim_end_matches(':').split(" (").next().unwrap_or_default();
            (self.output, self.is_sure) = (Some((label.into(), Tail::new(KEPT_OF_OUTPUT))), true);
        } else if let Some((label, output)) =
            self.output.take_if(|_| text.len() == 80 && text.bytes().all(|it| it == b'='))
        {
            self.reasons.entry(label).or_default().push(plain::reason(&output.lines().collect::<Vec<_>>()));
        } else if let Some((_, output)) = &mut self.output {
            output.push(text);
        } else if let Some((label, status)) =
            text.split_once(' ').filter(|_| text.starts_with_any(&["//", "@"]))
        {
            let target = self.target(label, status.trim_start());
            self.targets.extend(target);
        } else if let Some(error) = build_error(text) {
            self.build_errors.push(error);
        } else {
            self.is_sure |= text.starts_with("INFO: Found ");
        }
    }

    /// Reads the status in `//shop:fee_test   (cached) PASSED in 0.2s`.
    fn target(&mut self, label: &str, status: &str) -> Option<Run> {
        let (package, target) = label.rsplit_once(':')?;
        let (name, is_cached) = (Name::within(package, ":", target), status.starts_with("(cached) "));
        let status = status.split_once("cached) ").map_or(status, |(_, status)| status);
        let mut run = Run { target: label.into(), ending: Ending::Finished, ..Run::new(&RUNNER) };
        match status.split(" in ").next()? {
            "PASSED" => {
                run.record(name, Outcome::Passed);
                run.ending = if is_cached { Ending::Cached } else { Ending::Finished };
            }
            "FLAKY, failed" => run.pass_on_retry(name),
            "SKIPPED" => run.record(name, Outcome::Skipped),
            "FAILED TO BUILD" => run.add_error(ErrorKind::Load, label, self.build_errors.clone().or_unseen()),
            "NO STATUS" | "INCOMPLETE" => run.ending = Ending::NotRun("no status"),
            "TIMEOUT" => run.fail(name, with_ending(Reason::new("timed out"), "it did not exit")),
            "FAILED" => {
                let reasons = self.reasons.swap_remove(label).unwrap_or_else(|| vec![Reason::unseen()]);
                reasons
                    .into_iter()
                    .for_each(|reason| run.explain(name.clone(), with_ending(reason, "it exited")));
            }
            _ => return None,
        }
        Some(Run { counts: Some(run.named_counts()), ..run })
    }

    /// `total` is the number of targets. Under `--test_summary=terse` only those that failed are listed.
    fn into_runs(self, total: u32) -> Vec<Run> {
        let mut runs = self.targets;
        if runs.len() < total as usize || total == 0 {
            let mut all = Run { ending: Ending::Finished, ..Run::new(&RUNNER) };
            let unlisted =
                Counts { passed: total - runs.len().min(total as usize) as u32, ..Counts::default() };
            runs.drain(..).for_each(|run| all.add_results(run.tests, run.errors));
            runs.push(Run { counts: Some([all.named_counts(), unlisted].into_iter().sum()), ..all });
        }
        // Targets have no status if the build failed or was interrupted.
        if !runs.iter().any(Run::is_red) && runs.iter().any(|run| matches!(run.ending, Ending::NotRun(_))) {
            runs.push(Run::new(&RUNNER));
        }
        runs
    }
}

/// Without its output, a target that failed is still not one that timed out.
fn with_ending(mut reason: Reason, ending: &str) -> Reason {
    reason.push_place(Place::Ending, ending);
    reason
}

/// Returns a compiler's error, or Bazel's own without its place and the command that it ran.
fn build_error(text: &str) -> Option<&str> {
    let own =
        text.strip_prefix("ERROR: ").filter(|it| it.starts_with('/')).and_then(|it| it.split_once(": "));
    own.and_then(|(_, error)| error.split(": (Exit ").next()).or(text.contains(": error: ").then_some(text))
}

/// Returns the number of targets in `Executed 1 out of 3 tests: 2 tests pass and 1 fails locally.`
fn summary(text: &str) -> Option<u32> {
    if text.starts_with("ERROR: No test targets were found") {
        return Some(0);
    }
    let (total, words) = counted(text.strip_prefix("Executed ")?.split_once(" out of ")?.1)?;
    words.starts_with("test").then_some(total)
}
