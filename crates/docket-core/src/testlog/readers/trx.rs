//! TRX, the report of `dotnet test --logger trx` and of Visual Studio.

use super::report::Elements;
use crate::testlog::clean::Cue;
use crate::testlog::languages::dotnet;
use crate::testlog::languages::xml::{Event, Tag, Text};
use crate::testlog::{Ending, ErrorKind, Name, Outcome, Reason, Run, Runner, RunnerKind};

const RUNNER: Runner = Runner { kind: RunnerKind::Report, ..Runner::new("TRX", "") };

pub(super) struct Trx {
    run: Run,
    open: Vec<Element>,
    /// The messages and stack traces of the result or error that is being read.
    text: Text,
    /// The errors of the run itself. They also repeat failed tests, so they count only if no test has failed.
    errors: Vec<Reason>,
    has_failed: bool,
}

enum Element {
    /// A data-driven test has results inside its own, and then counts only through them.
    Result {
        name: Name,
        outcome: Outcome,
        is_parent: bool,
    },
    RunError,
    ErrorInfo,
    /// A message or a stack trace.
    Words,
    Other,
}

impl Default for Trx {
    fn default() -> Self {
        Self {
            run: Run::new(&RUNNER),
            open: Vec::new(),
            text: Text::default(),
            errors: Vec::new(),
            has_failed: false,
        }
    }
}

impl Elements for Trx {
    const ROOTS: &[&str] = &["TestRun"];
    const CUES: &[Cue] = &[Cue::Start("<TestRun")];

    fn read(&mut self, event: Event<'_>) -> Result<(), String> {
        match event {
            Event::Start(tag) => {
                let element = self.start(&tag)?;
                self.open.push(element);
            }
            Event::End => self.end(),
            event if matches!(self.open.last(), Some(Element::Words)) => self.text.add(&event),
            _ => {}
        }
        Ok(())
    }

    fn into_run(self) -> Run {
        let mut run = Run { ending: Ending::Finished, counts: Some(self.run.named_counts()), ..self.run };
        if self.has_failed && !run.is_red() {
            let errors = if self.errors.is_empty() { vec![Reason::unseen()] } else { self.errors };
            errors.into_iter().for_each(|reason| run.add_error(ErrorKind::Other, "", reason));
        }
        run
    }
}

impl Trx {
    fn start(&mut self, tag: &Tag<'_>) -> Result<Element, String> {
        Ok(match (tag.name, self.open.last_mut()) {
            ("UnitTestResult", _) => {
                let [name, outcome] = tag.attributes(["testName", "outcome"])?;
                self.text = Text::default();
                Element::Result { name: Name::new(&name), outcome: outcome_of(&outcome), is_parent: false }
            }
            ("InnerResults", Some(Element::Result { is_parent, .. })) => {
                *is_parent = true;
                Element::Other
            }
            ("ResultSummary", _) => {
                self.has_failed |= outcome_of(&tag.attributes(["outcome"])?[0]) == Outcome::Failed;
                Element::Other
            }
            ("RunInfo", _) if tag.attributes(["outcome"])?[0] == "Error" => Element::RunError,
            ("Text", Some(Element::RunError)) => Element::Words,
            ("Message" | "StackTrace", Some(Element::ErrorInfo)) => Element::Words,
            ("ErrorInfo", _) => Element::ErrorInfo,
            _ => Element::Other,
        })
    }

    fn end(&mut self) {
        match self.open.pop() {
            Some(Element::Result { name, outcome: Outcome::Failed, is_parent: false }) => {
                let reason = self.take_reason();
                self.run.fail(name, reason);
            }
            Some(Element::Result { name, outcome, is_parent: false }) => self.run.record(name, outcome),
            Some(Element::RunError) => {
                let reason = self.take_reason();
                self.errors.push(reason);
            }
            Some(Element::Words) => self.text.add(&Event::Text(b"\n")),
            _ => {}
        }
    }

    fn take_reason(&mut self) -> Reason {
        dotnet::reason(&std::mem::take(&mut self.text).decoded().split(['\r', '\n']).collect::<Vec<_>>())
    }
}

/// An outcome that is not known to be a pass or a failure, such as `NotExecuted` or `Inconclusive`, is a skip.
fn outcome_of(word: &str) -> Outcome {
    match word {
        "Passed" | "Warning" => Outcome::Passed,
        "Failed" | "Error" | "Timeout" | "Aborted" => Outcome::Failed,
        _ => Outcome::Skipped,
    }
}
