//! CTRF, a report in JSON that reporters for many runners write.

mod splitter;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::error::Category;

use self::splitter::{Splitter, Stage};
use super::{Progress, Report};
use crate::testlog::clean::{Cue, drawn};
use crate::testlog::languages::javascript;
use crate::testlog::{Counts, Ending, Name, Outcome, Run, Runner, RunnerKind};
use crate::text::decode_8bit;

const RUNNER: Runner = Runner { kind: RunnerKind::Report, ..Runner::new("CTRF", "") };

#[derive(Default)]
pub(super) struct Ctrf {
    splitter: Splitter,
    run: Option<Run>,
    fault: Option<String>,
}

/// The report without its tests.
#[derive(Deserialize)]
struct Frame {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    summary: Summary,
    #[serde(rename = "tests")]
    _tests: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Summary {
    failed: u32,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    status: String,
    suite: Option<Suite>,
    message: Option<String>,
    trace: Option<String>,
    retries: Option<u32>,
    flaky: Option<bool>,
    #[serde(rename = "rawStatus")]
    raw_status: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Suite {
    Joined(String),
    Parts(Vec<String>),
}

impl Report for Ctrf {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("{")]
    }

    fn feed(&mut self, piece: &[u8], on_other: &mut dyn FnMut(&[u8])) {
        let rest = self.splitter.feed(piece, &mut |json, line| match parse::<Test>(json, line) {
            Ok(test) => test.add_to(self.run.get_or_insert_with(|| Run::new(&RUNNER))),
            Err(fault) => _ = self.fault.get_or_insert(fault),
        });
        if self.progress() == Progress::Over {
            on_other(rest);
        }
    }

    fn progress(&self) -> Progress {
        match (self.splitter.is_ctrf, self.splitter.stage) {
            (false, Stage::Open) => Progress::Undecided,
            (false, _) => Progress::Foreign,
            (true, Stage::Open) => Progress::Open,
            (true, _) => Progress::Over,
        }
    }

    fn finish(self: Box<Self>) -> Result<Run, String> {
        if self.splitter.stage == Stage::TooLong {
            return Err(format!(
                "its JSON has a value of over {} MiB at line {}",
                splitter::LONGEST >> 20,
                self.splitter.line
            ));
        }
        if self.splitter.stage == Stage::Open && self.fault.is_none() {
            return Err(format!("its JSON is cut off at line {}", self.splitter.line));
        }
        let frame = self.fault.map_or_else(|| parse::<Frame>(&self.splitter.frame, 1), Err)?;
        let run = self.run.unwrap_or_else(|| Run::new(&RUNNER));
        let named = run.named_counts();
        // Playwright's reporter counts an expected failure as failed in the summary alone.
        let failed = frame.results.summary.failed.saturating_sub(named.expected_failures);
        let counts = Counts { failed: named.failed.max(failed), ..named };
        Ok(Run { ending: Ending::Finished, counts: Some(counts), ..run })
    }
}

/// `line` is the number of the line where `json` starts.
fn parse<T: for<'a> Deserialize<'a>>(json: &[u8], line: usize) -> Result<T, String> {
    serde_json::from_str(&decode_8bit(json)).map_err(|error| {
        let what = if error.classify() == Category::Data { "is not valid CTRF" } else { "is malformed" };
        format!("its JSON {what} at line {}", line + error.line().saturating_sub(1))
    })
}

impl Test {
    fn add_to(self, run: &mut Run) {
        let suite = match self.suite {
            Some(Suite::Joined(suite)) => suite,
            Some(Suite::Parts(parts)) => parts.join(" > "),
            None => String::new(),
        };
        let name = Name::within(&suite, " > ", &self.name);
        let outcome = match (&*self.status, self.raw_status.as_deref()) {
            ("passed", _) if self.flaky == Some(true) || self.retries > Some(0) => Outcome::PassedOnRetry,
            ("passed", Some("failed")) => Outcome::ExpectedFailure,
            ("passed", _) => Outcome::Passed,
            ("failed", _) => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        if outcome != Outcome::Failed {
            return run.record(name, outcome);
        }
        // Frames in most languages look enough like JavaScript's to be left out.
        let [message, trace] = [self.message, self.trace].map(|text| drawn(&text.unwrap_or_default()));
        let text = if message.trim().is_empty() { &trace } else { &message };
        let mut reason =
            javascript::thrown(&javascript::without_call_log(&text.lines().collect::<Vec<_>>()), |_| None)
                .or_unseen();
        javascript::locate(&mut reason, &trace.lines().collect::<Vec<_>>());
        run.fail(name, reason);
    }
}
