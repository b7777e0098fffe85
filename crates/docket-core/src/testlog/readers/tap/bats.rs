//! The format that bats uses on a terminal, and what it shares with the TAP that bats prints elsewhere.

use super::RUNNER;
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::is_script;
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{Detail, Ending, ErrorKind, Name, Outcome, Place, Reason, Run};
use crate::text::AnyOf;

#[derive(Default)]
pub(crate) struct Bats {
    /// Each title as printed, with the lines under it if it failed.
    results: Vec<(String, Outcome, Block)>,
    is_sure: bool,
}

impl Reader for Bats {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("✓ "), Cue::Start("✗ "), Cue::Start("- ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if let Some((title, outcome)) = result(line.text) {
            // The file's name, and perhaps what the first test printed, is just above.
            let under_file = || line.recent.iter().find(|it| !it.starts_with("  ")).is_some_and(is_file);
            if !self.is_sure && under_file() {
                *self = Self { results: Vec::new(), is_sure: true };
            }
            self.results.push((title.into(), outcome, Block::default()));
        } else if let Some((not_run, is_timed)) = summary(line.text, self.results.len()) {
            let mut run = self.take_run(is_timed);
            end(&mut run, not_run);
            runs.close(run);
        } else if line.indent() >= 2 {
            if let Some((_, Outcome::Failed, lines)) = self.results.last_mut() {
                lines.push(line.trimmed);
            }
        } else if !self.is_sure && !line.text.is_empty() {
            self.results.clear();
        }
        match self.results.len() {
            0 => Claim::None,
            _ if self.is_sure => Claim::Sure,
            _ => Claim::Maybe,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.is_sure {
            runs.close(self.take_run(false));
        }
    }
}

impl Bats {
    fn take_run(&mut self, is_timed: bool) -> Run {
        let mut run = Run::new(&RUNNER);
        for (title, outcome, lines) in std::mem::take(self).results {
            let title = title.rsplit_once(" [").filter(|_| is_timed).map_or(&*title, |(title, _)| title);
            let title = title.split_once(" (timeout: ").map_or(title, |(title, _)| title);
            let name = Name::new(without_timing(title));
            match outcome {
                Outcome::Failed => blame(&mut run, name, lines.reason(reason)),
                _ => run.record(name, outcome),
            }
        }
        run
    }
}

/// Records a failure. That of a file's set-up or tear-down is reported as if it were a test's.
pub(super) fn blame(run: &mut Run, name: Name, reason: Reason) {
    let kind = match name.as_str().trim_end_matches(" failed") {
        "setup_file" | "setup_suite" | "bats-gather-tests" => ErrorKind::Load,
        "teardown_file" | "teardown_suite" => ErrorKind::Other,
        _ => return run.fail(name, reason),
    };
    run.add_error(kind, name.as_str(), reason);
}

/// Ends a run that is `not_run` results short of its plan. A fix has to bring those tests back.
pub(super) fn end(run: &mut Run, not_run: u32) {
    if not_run == 0 {
        run.ending = Ending::Finished;
    } else if run.is_red() {
        let mut counts = run.named_counts();
        counts.add(Outcome::Failed, not_run);
        (run.counts, run.ending) = (Some(counts), Ending::StoppedEarly);
    }
}

/// A line of the trace above the command that failed.
pub(super) fn is_frame(line: &str) -> bool {
    line.trim_ascii_start().trim_start_matches('(').starts_with_any(&["from function `", "in test file "])
}

/// The command that failed and what the test printed, without the trace.
pub(super) fn reason(lines: &[&str]) -> Reason {
    let has_commands = lines.iter().any(|line| line.trim().starts_with("$ ["));
    let is_trace = |line: &str| {
        let line = line.trim().trim_start_matches('(');
        (has_commands && line.starts_with('$')) || is_frame(line) || line.starts_with("bats warning: ")
    };
    // `--print-output-on-failure` adds the rest.
    let (said, added) =
        lines.split_at(lines.iter().position(|line| line.trim() == "Last output:").unwrap_or(lines.len()));
    let mut reason: Reason = said.iter().filter(|line| !is_trace(line)).collect();
    added.iter().filter(|line| !is_trace(line)).for_each(|line| reason.push_detail(Detail::Output, line));
    // A title is unique only within its file, and `[ "$status" -eq 0 ]` is in every one.
    if let Some((path, _)) =
        said.iter().find_map(|line| line.split_once("in test file ")?.1.split_once(", line "))
    {
        reason.push_place(Place::TestFile, path.rsplit_once('/').map_or(path, |(_, file)| file));
    }
    reason
}

/// A title without the ` in 12ms` or ` # in 12 ms` of `--timing`. One that ends so by itself loses that with or without.
pub(super) fn without_timing(mut title: &str) -> &str {
    while let Some(number) = title.strip_suffix("ms")
        && let Some(rest) =
            number.trim_ascii_end().trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(" in ")
    {
        title = rest.strip_suffix(" #").unwrap_or(rest);
    }
    title
}

fn is_file(line: &str) -> bool {
    line.ends_with(".bats") && !line.contains(' ')
}

fn result(line: &str) -> Option<(&str, Outcome)> {
    match line.strip_prefix(' ')?.split_once(' ')? {
        // Vitest has the same tick before a file.
        ("✓", title) if !title.split(' ').next().is_some_and(is_script) => Some((title, Outcome::Passed)),
        ("✗", title) => Some((title, Outcome::Failed)),
        ("-", title) => Some((title.rsplit_once(" (skipped")?.0, Outcome::Skipped)),
        _ => None,
    }
}

/// From `6 tests, 1 failure, 2 not run in 3 seconds`: how many did not run, and whether titles have times.
fn summary(line: &str, results: usize) -> Option<(u32, bool)> {
    let (totals, time) = line.split_once(" in ").unwrap_or((line, ""));
    let mut parts = totals.split(", ").map(counted);
    let (planned, tests) = parts.next()??;
    let is_summary = matches!(tests, "test" | "tests") && parts.next()??.1.starts_with("failure");
    let not_run = parts.flatten().find(|(_, words)| *words == "not run").map_or(0, |(number, _)| number);
    (is_summary && results > 0 && results >= planned.saturating_sub(not_run) as usize)
        .then_some((not_run, !time.is_empty()))
}
