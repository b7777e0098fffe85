//! cargo-nextest, which runs each test in a libtest process of its own and quotes that process's output.
//!
//! Known limit: A test that exits with 0 halfway is reported as passed.

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::rust::process::{Output, Stream, stream};
use crate::testlog::{Counts, Ending, Name, Outcome, Run, Runner, Test};
use crate::text::AnyOf;

const RUNNER: Runner = Runner::new("cargo-nextest", "--status-level pass");

const FAREWELL: &str = "error: test run failed";

#[derive(Default)]
pub(super) struct Nextest {
    session: Option<Session>,
    /// After a green summary, `--success-output final` goes on to quote libtest.
    is_in_appendix: bool,
}

struct Session {
    run: Run,
    planned: u32,
    /// Where the right-aligned status words end. A status line that a test prints is indented past it.
    margin: usize,
    was_interrupted: bool,
    output: Option<Output>,
}

impl Reader for Nextest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("Starting "), Cue::Start(FAREWELL)]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let Some(session) = &mut self.session else {
            if line.text == FAREWELL {
                // On a terminal the progress bar takes the place of line breaks, and draws over all else.
                let counts = Some(Counts { failed: 1, ..Counts::default() });
                runs.add(Run { counts, ending: Ending::Finished, ..Run::new(&RUNNER) });
            }
            self.session = Session::start(line);
            self.is_in_appendix = self.is_in_appendix && self.session.is_none() && is_appendix(line, runs);
            return if self.session.is_some() || self.is_in_appendix { Claim::Sure } else { Claim::None };
        };
        if line.text.starts_with(FAREWELL) && session.run.counts.is_some() {
            session.end_output();
        } else {
            session.read(line);
            if session.run.counts.is_none() || session.run.is_red() {
                return Claim::Sure;
            }
            self.is_in_appendix = true;
        }
        self.finish(runs);
        if self.is_in_appendix { Claim::Sure } else { Claim::None }
    }

    fn finish(&mut self, runs: &mut Runs) {
        let Some(Session { mut run, output, .. }) = self.session.take() else { return };
        if output.is_some_and(|output| output.stream != Stream::None) {
            run.ending = Ending::CutOff;
        }
        runs.close(run);
    }
}

/// Whether the line may still be quoted output. A libtest run that has just ended in it is taken back.
fn is_appendix(line: &Line<'_>, runs: &mut Runs) -> bool {
    if line.previous().trim_ascii_start().starts_with("test result: ") {
        runs.reopen_if(|run| run.runner != &RUNNER && run.target.is_empty());
    }
    let is_cargo = line.indent() > 0 && line.trimmed.starts_with_any(&["Finished ", "Running "]);
    line.text.is_empty() || (line.indent() >= 4 && !is_cargo) || stream(line.trimmed).is_some()
}

impl Session {
    /// `Starting 6 tests across 2 binaries`.
    fn start(line: &Line<'_>) -> Option<Self> {
        let (planned, rest) = counted(line.trimmed.strip_prefix("Starting ")?)?;
        (rest.starts_with("test") && rest.contains(" across ") && rest.contains(" binar")).then(|| Self {
            run: Run::new(&RUNNER),
            planned,
            margin: line.indent() + "Starting".len(),
            was_interrupted: false,
            output: None,
        })
    }

    fn read(&mut self, line: &Line<'_>) {
        if let Some((status, rest)) = self.status(line) {
            match status {
                "Summary" => self.read_summary(rest, line),
                _ => self.read_status(status, rest),
            }
        } else if line.trimmed.starts_with_any(&["Cancelling due to ", "Canceling due to "]) {
            self.was_interrupted |= !line.text.contains("failure");
            self.end_output();
        } else if let Some(output) = &mut self.output {
            output.read(line.trimmed);
        }
    }

    /// The first word and the last part of `FAIL [   0.042s] (5/6) shop tests::total`.
    fn status<'a>(&self, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
        let at = line.trimmed.find('[').filter(|&at| at < 24)?;
        let (status, rest) = (line.trimmed[..at].strip_suffix(' ')?, &line.trimmed[at..]);
        let is_aligned = line.indent() + status.len() == self.margin || line.indent() == 0;
        let is_status = status == "Summary" || !status.contains(char::is_lowercase);
        let (time, mut rest) = rest.split_once("] ")?;
        if !is_aligned || !is_status || !time.ends_with(['s', ' ']) {
            return None;
        }
        // The iteration of a stress run, and the test's number.
        for (open, close) in [('[', "] "), ('(', ") ")] {
            rest = rest.strip_prefix(open).and_then(|it| it.split_once(close)).map_or(rest, |(_, it)| it);
        }
        Some((status, rest.trim_ascii_start()))
    }

    fn read_status(&mut self, status: &str, rest: &str) {
        let word = status.strip_prefix("TRY ").and_then(counted).map_or(status, |(_, word)| word);
        let Some((binary, test)) = rest.split_once(' ') else { return };
        let name = Name::within(binary, "::", test.trim_ascii_start());
        let (outcome, death) = match word.split(' ').next().unwrap_or(word) {
            "FLAKY" => (Outcome::PassedOnRetry, None),
            "PASS" | "LEAK" if status.starts_with("TRY ") => (Outcome::PassedOnRetry, None),
            "PASS" | "LEAK" | "TMPASS" | "TIMEOUT-PASS" | "SLOW+TMPASS" => (Outcome::Passed, None),
            "SKIP" => (Outcome::Skipped, None),
            "FAIL" | "FL+LK" | "FLKY-FL" => (Outcome::Failed, None),
            "TIMEOUT" | "TMT" => (Outcome::Failed, Some("timed out".into())),
            "LEAK-FAIL" | "LKFAIL" => (Outcome::Failed, Some("leaked a handle".into())),
            "XFAIL" => (Outcome::Failed, Some("could not be started".into())),
            // With `--no-capture`, the output comes before the result.
            "START" => {
                self.end_output();
                self.output.insert(Output::new(name, None)).stream = Stream::Stderr;
                return;
            }
            _ if is_signal(word) => (Outcome::Failed, Some(format!("SIG{}", word.trim_start_matches("SIG")))),
            _ => return,
        };
        if let Some(output) = self.output.as_mut().filter(|output| output.name == name) {
            output.death.clone_from(&death);
        }
        self.end_output();
        self.output = (outcome == Outcome::Failed).then(|| Output::new(name.clone(), death));
        // A name is one test, so a second line for it is a retry or the closing list, and has the last word.
        let test = self.run.tests.entry(name).or_default();
        if outcome != Outcome::Failed {
            *test = Test::default();
        }
        test.counts = Counts::default();
        test.counts.add(outcome, 1);
    }

    /// `4/6 tests run: 3 passed (1 slow), 1 failed, 0 skipped`.
    fn read_summary(&mut self, text: &str, line: &Line<'_>) {
        let Some((ran, totals)) = text.split_once(" run: ") else { return };
        let ran = ran.split(' ').next().unwrap_or(ran);
        let (ran, planned) = ran.split_once('/').unwrap_or((ran, ran));
        let (Ok(ran), true) = (ran.parse::<u32>(), planned.parse() == Ok(self.planned)) else { return };
        let number = |kind: &str| {
            totals
                .split([',', '('])
                .filter_map(counted)
                .find(|(_, words)| words.starts_with(kind))
                .map_or(0, |it| it.0)
        };
        let (passed, skipped) = (number("passed"), number("skipped"));
        let failed = ran.saturating_sub(passed);
        let is_rule = |text: &str| !text.is_empty() && !text.contains(|it: char| it.is_ascii_alphanumeric());
        if !is_rule(line.previous()) {
            return;
        }
        self.end_output();
        if failed == 0 {
            // A test printed that line, or its later attempt passed at a level that is not shown.
            self.run.tests.retain(|_, test| test.counts.failed == 0);
        }
        self.run.counts =
            Some(Counts { passed, passed_on_retry: number("flaky"), failed, skipped, ..Counts::default() });
        self.run.ending = match ran == self.planned {
            _ if self.was_interrupted => Ending::CutOff,
            true => Ending::Finished,
            false if failed > 0 => Ending::StoppedEarly,
            false => Ending::CutOff,
        };
        self.run.planned = (ran < self.planned).then_some(self.planned);
    }

    fn end_output(&mut self) {
        let Some(output) = self.output.take() else { return };
        let was_shown = output.stream != Stream::None;
        let test = self.run.tests.entry(output.name.clone()).or_default();
        if was_shown || test.reasons.is_empty() {
            test.reasons = vec![output.into_reason()];
        }
    }
}

/// After `TRY 2`, a signal's name is cut down to fit.
fn is_signal(word: &str) -> bool {
    word.starts_with("SIG")
        || word.starts_with("ABORT")
        || ["HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "SEGV", "PIPE", "ALRM", "TERM"]
            .contains(&word)
}
