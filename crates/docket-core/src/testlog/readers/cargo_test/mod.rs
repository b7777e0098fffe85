//! `cargo test`, which prints a libtest run for each target.
//!
//! Known limits: A last target with `harness = false` that prints nothing looks cut off, unless the log has an exit
//! code. `-q` hides a newly added `should_panic` or `no_run`.

mod events;
mod target;

use self::target::{Section, Target};
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::{Counts, EarlyStop, Ending, Expectation, Name, Outcome, Run, Runner, TargetNames};
use crate::text::AnyOf;

const RUNNER: Runner = Runner {
    early_stop: EarlyStop::BetweenTargets,
    target_names: TargetNames::OnAnotherStream,
    ..Runner::new("cargo test", "no -q")
};

#[derive(Default)]
pub(super) struct CargoTest {
    /// Cargo names a target on stderr just before libtest starts on stdout.
    next_target: String,
    target: Option<Target>,
    /// A target has started without a name, so a name that comes last may be a late one.
    has_unnamed: bool,
    /// Nothing but its name has been seen of the next target.
    is_announced: bool,
    events: events::Events,
}

impl Reader for CargoTest {
    fn cues(&self) -> &'static [Cue] {
        use Cue::Start;
        &[
            Start("Running "),
            Start("Doc-tests "),
            Start("running "),
            Start("test result"),
            Start(events::START),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.target.is_none() && self.events.read(line.text, &mut self.next_target, runs) {
            self.is_announced = false;
            return Claim::Sure;
        }
        let in_output = self.target.as_ref().is_some_and(|target| target.section == Section::Output);
        // Cargo's own lines are on stderr, which a CI system may put anywhere among libtest's.
        if let Some(name) = target_name(line) {
            (self.next_target, self.is_announced) = (name, self.is_next(line));
            return self.claim();
        } else if self.target.as_ref().is_some_and(|it| it.section != Section::Results)
            && is_farewell(line.text)
        {
            return Claim::Sure;
        } else if in_output {
            // Nothing to recognise: the lines belong to the target below.
        } else if let Some(planned) = planned(line.text) {
            self.start(planned, runs);
        } else if let Some(counts) = summary(line.text) {
            self.end(counts, runs);
        }
        let Some(target) = &mut self.target else {
            let is_cut = line.is_unended && "running ".starts_with(line.text.get(..8).unwrap_or(line.text));
            self.is_announced &= line.text.is_empty() || is_cut;
            // The log stops inside a target's name.
            self.is_announced |=
                line.is_unended && line.trimmed.starts_with("Running ") && self.is_next(line);
            return self.claim();
        };
        target.read(line);
        if target.run.ending == Ending::StoppedEarly {
            self.finish(runs);
            return Claim::None;
        }
        Claim::Sure
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(target) = self.target.take() {
            runs.close(target.into_run());
        }
        self.events.finish(runs);
        if self.is_announced {
            runs.await_more(&RUNNER);
        }
    }
}

impl CargoTest {
    fn claim(&self) -> Claim {
        match self.target {
            Some(_) => Claim::Sure,
            None if self.is_announced => Claim::Maybe,
            None => Claim::None,
        }
    }

    /// Whether the line is where Cargo would name a further target.
    fn is_next(&self, line: &Line<'_>) -> bool {
        let is_end = |above: &str| above.starts_with("test result: ") || is_farewell(above);
        self.target.is_none()
            && !self.has_unnamed
            && line.indent() > 0
            && line.recent.iter().find(|it| !it.is_empty()).is_some_and(is_end)
    }

    fn start(&mut self, planned: u32, runs: &mut Runs) {
        self.is_announced = false;
        if let Some(target) = self.target.as_mut().filter(|_| self.next_target.is_empty()) {
            target.nested = target.nested.saturating_add(1);
            return;
        }
        self.finish(runs);
        self.has_unnamed |= self.next_target.is_empty();
        self.target = Some(Target::new(std::mem::take(&mut self.next_target), planned));
    }

    fn end(&mut self, counts: Counts, runs: &mut Runs) {
        match &mut self.target {
            Some(target) if target.nested > 0 => target.nested -= 1,
            Some(target)
                if counts.total() == target.planned
                    || counts.failed > 0 && target.section != Section::Results =>
            {
                target.run.counts = Some(counts);
                target.run.ending = Ending::Finished;
                self.finish(runs);
            }
            Some(_) => {}
            // A summary with no start of its own: the one before it was printed by a test.
            None => {
                let was_premature = |run: &Run| {
                    run.runner == &RUNNER
                        && !run.is_red()
                        && run.counts.is_some_and(|it| it.total() == counts.total())
                };
                if let Some(run) = runs.reopen_if(was_premature) {
                    runs.close(Run { counts: Some(counts), ..run });
                }
            }
        }
    }
}

/// `Running unittests src/lib.rs (target/debug/deps/fees-b881456b65485163)` gives `src/lib.rs (fees)`.
fn target_name(line: &Line<'_>) -> Option<String> {
    if line.indent() == 0 {
        return None;
    }
    if line.trimmed.starts_with("Doc-tests ") {
        return Some(line.trimmed.into());
    }
    let rest = line.trimmed.strip_prefix("Running ")?;
    // `-v` gives the whole command.
    let rest =
        rest.strip_prefix('`').map_or(rest, |command| command.split_once(" -").map_or(command, |it| it.0));
    let (source, binary) = rest.split_once(" (").unwrap_or(("", rest));
    let (folder, binary) = binary.rsplit_once(['/', '\\'])?;
    let name = binary.rsplit_once('-').filter(|_| !folder.contains("/rustc "))?.0;
    let source = source.trim_start_matches("unittests ").replace('\\', "/");
    Some(if source.is_empty() { name.into() } else { format!("{source} ({name})") })
}

/// `error: test failed, to rerun pass ...`, and the list of targets that `--no-fail-fast` ends with.
fn is_farewell(line: &str) -> bool {
    line.starts_with_any(&["error: test failed", "error: doctest failed", "    `-"])
        || line.ends_with_any(&[" target failed:", " targets failed:"])
}

fn planned(line: &str) -> Option<u32> {
    let (number, words) = counted(line.strip_prefix("running ")?)?;
    matches!(words.split(" (").next(), Some("test" | "tests")).then_some(number)
}

fn summary(line: &str) -> Option<Counts> {
    let (_, totals) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let mut counts = Counts::default();
    for (number, kind) in totals.split(';').filter_map(counted) {
        match kind {
            "passed" | "measured" => counts.add(Outcome::Passed, number),
            "failed" => counts.failed = number,
            "ignored" => counts.skipped = number,
            "filtered out" => counts.deselected = number,
            _ => {}
        }
    }
    totals.contains(" measured").then_some(counts)
}

/// Only a test's result line says what it demands.
fn split_expectation(printed: &str) -> (&str, Expectation) {
    match printed.trim_ascii_end().rsplit_once(" - ") {
        Some((name, "should panic")) => (name, Expectation::Panic),
        Some((name, "compile")) => (name, Expectation::Compilation),
        Some((name, "compile fail")) => (name, Expectation::CompileError),
        _ => (printed.trim_ascii_end(), Expectation::Success),
    }
}

/// A name without a doctest's line number.
fn test_name(printed: &str) -> Name {
    let (name, _) = split_expectation(printed);
    match name.ends_with(')').then(|| name.rsplit_once(" (line ")).flatten() {
        Some((doctest, _)) => Name::new(&doctest.replace('\\', "/")),
        None => Name::new(name),
    }
}
