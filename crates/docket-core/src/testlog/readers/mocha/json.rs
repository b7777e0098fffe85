//! Mocha's JSON reporter. It is read by its fixed indentation, since what tests print surrounds it.
//!
//! Known limit: An error's own properties are not compared.

use serde::Deserialize;

use crate::testlog::clean::{Cue, Line, drawn};
use crate::testlog::languages::javascript::mocha::{RUNNER, blame, reason};
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{Detail, Ending, Name, Outcome, Reason, Run};

#[derive(Default)]
pub(crate) struct MochaJson(Option<Report>);

struct Report {
    run: Run,
    /// Mocha's totals have a field that other programs' `stats` lack.
    is_sure: bool,
    /// What became of the tests in the array that is being read.
    outcome: Option<Outcome>,
    entry: Entry,
}

/// One test's result. The stream of events has it whole on a line.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Entry {
    title: String,
    full_title: String,
    current_retry: u32,
    stack: Option<String>,
    #[serde(rename = "err")]
    message: String,
    #[serde(skip)]
    values: Vec<String>,
}

impl Reader for MochaJson {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("\"stats\": {")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let Some(report) = &mut self.0 else {
            let (run, entry) = (Run::new(&RUNNER), Entry::default());
            self.0 = (line.text == "  \"stats\": {").then_some(Report {
                run,
                is_sure: false,
                outcome: None,
                entry,
            });
            return if self.0.is_some() { Claim::Maybe } else { Claim::None };
        };
        if line.indent() == 0 {
            if line.text.starts_with('}') {
                report.run.ending = Ending::Finished;
            }
            self.finish(runs);
            return Claim::None;
        }
        report.read(line);
        if report.is_sure { Claim::Sure } else { Claim::Maybe }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(report) = self.0.take().filter(|report| report.is_sure) {
            runs.close(report.run);
        }
    }
}

impl Report {
    fn read(&mut self, line: &Line<'_>) {
        let text = line.trimmed.trim_end_matches(',');
        let (key, value) = text.split_once(": ").unwrap_or((text, ""));
        let string = || serde_json::from_str(value).unwrap_or_else(|_| value.to_owned());
        match (line.indent(), key.trim_matches('"')) {
            (2, "passes") => self.outcome = Some(Outcome::Passed),
            (2, "failures") => self.outcome = Some(Outcome::Failed),
            (2, "pending") => self.outcome = Some(Outcome::Skipped),
            (2, _) => self.outcome = None,
            (4, "passes") => {
                self.is_sure = line.recent.iter().nth(1).is_some_and(|it| it.starts_with("    \"suites\": "));
                self.run.counts.get_or_insert_default();
            }
            _ if self.outcome.is_none() => {}
            (4, "}") => {
                if let Some(outcome) = self.outcome {
                    std::mem::take(&mut self.entry).add_to(&mut self.run, outcome);
                }
            }
            (6, "title") => self.entry.title = string(),
            (6, "fullTitle") => self.entry.full_title = string(),
            (6, "currentRetry") => self.entry.current_retry = value.parse().unwrap_or(0),
            (8, "stack") => self.entry.stack = Some(string()),
            (8, "message") => self.entry.message = string(),
            (8, "actual" | "expected") if self.entry.values.len() < 2 => self.entry.values.push(text.into()),
            _ => {}
        }
    }
}

impl Entry {
    pub(super) fn add_to(self, run: &mut Run, outcome: Outcome) {
        let Self { title, full_title, current_retry, stack, message, values } = self;
        let suites = full_title.strip_suffix(&title).unwrap_or_default().trim_end();
        let name = Name::within(suites, " ", &title);
        if outcome == Outcome::Failed {
            let text = stack.filter(|stack| !stack.is_empty()).unwrap_or(message);
            let mut reason: Reason = reason(&drawn(&text).lines().collect::<Vec<_>>());
            values.iter().for_each(|value| reason.push_detail(Detail::JsonValues, value));
            blame(run, name, reason);
        } else {
            let is_retry = outcome == Outcome::Passed && current_retry > 0;
            let outcome = if is_retry { Outcome::PassedOnRetry } else { outcome };
            run.record(name, outcome);
            run.counts.get_or_insert_default().add(outcome, 1);
        }
    }
}
