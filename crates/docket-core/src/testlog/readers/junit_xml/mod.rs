//! JUnit XML reports, as any runner writes them.

mod case;
mod failure;
#[cfg(test)]
mod tests;

use self::case::{Case, Suites};
use self::failure::Failure;
use super::report::Elements;
use crate::testlog::clean::Cue;
use crate::testlog::languages::xml::{Event, Tag};
use crate::testlog::{Ending, ErrorKind, Outcome, Run, Runner, RunnerKind};

const RUNNER: Runner = Runner { kind: RunnerKind::Report, ..Runner::new("JUnit XML", "") };

pub(super) struct JunitXml {
    run: Run,
    open: Vec<Element>,
    suites: Suites,
    case: Option<Case>,
    failure: Option<Failure>,
    /// CTest's failures have no text. The case's output follows, and takes its place.
    awaits_output: bool,
    /// A failure that nextest wrote. It takes in the test's stdout and stderr, which follow it.
    held: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Suites,
    Suite,
    Case,
    Failure,
    /// Output, properties, and the attempts of a test that was retried.
    Other,
}

impl Default for JunitXml {
    fn default() -> Self {
        let (open, suites) = Default::default();
        Self {
            run: Run::new(&RUNNER),
            open,
            suites,
            case: None,
            failure: None,
            awaits_output: false,
            held: None,
        }
    }
}

impl Elements for JunitXml {
    const ROOTS: &[&str] = &["testsuites", "testsuite"];
    const CUES: &[Cue] = &[Cue::Start("<testsuite"), Cue::Start("<?xml ")];

    fn read(&mut self, event: Event<'_>) -> Result<(), String> {
        match (event, &mut self.failure) {
            (Event::Start(tag), _) => {
                let element = self.start(&tag)?;
                self.open.push(element);
            }
            (Event::End, _) => self.end(),
            (event, Some(failure)) => failure.add_text(&event),
            _ => {}
        }
        Ok(())
    }

    /// The totals in a report can be wrong, so only its elements count.
    fn into_run(self) -> Run {
        Run { ending: Ending::Finished, counts: Some(self.run.named_counts()), ..self.run }
    }
}

impl JunitXml {
    fn start(&mut self, tag: &Tag<'_>) -> Result<Element, String> {
        let parent = self.open.last().copied();
        Ok(match (tag.name, &mut self.case) {
            ("testsuites", None) => Element::Suites,
            ("testsuite", None) => {
                let [name] = tag.attributes(["name"])?;
                self.suites.enter(&name);
                Element::Suite
            }
            ("testcase", None) => {
                (self.case, self.awaits_output) = (Some(Case::new(tag, &self.suites)?), false);
                Element::Case
            }
            ("testcase", Some(_)) => return Err("has a test case inside another".into()),
            ("failure" | "error", _) if !matches!(parent, Some(Element::Other | Element::Failure)) => {
                let [message, kind] = tag.attributes(["message", "type"])?;
                self.failure = Some(Failure::new(&message, &kind));
                Element::Failure
            }
            ("system-out", Some(_)) if self.awaits_output => {
                self.failure = Some(Failure::of_output());
                Element::Failure
            }
            ("system-out" | "system-err", Some(_))
                if self.held.is_some() && parent == Some(Element::Case) =>
            {
                self.failure = self.held.take();
                self.failure.iter_mut().for_each(|failure| failure.start_stream(tag.name == "system-err"));
                Element::Failure
            }
            ("flakyFailure" | "flakyError", Some(case)) if parent == Some(Element::Case) => {
                case.outcome = Outcome::PassedOnRetry;
                Element::Other
            }
            ("skipped", Some(case)) if parent == Some(Element::Case) => {
                let [kind] = tag.attributes(["type"])?;
                let is_expected = matches!(&*kind, "pytest.xfail" | "todo");
                case.outcome = if is_expected { Outcome::ExpectedFailure } else { Outcome::Skipped };
                Element::Other
            }
            _ => Element::Other,
        })
    }

    fn end(&mut self) {
        match self.open.pop() {
            Some(Element::Suite) => self.suites.leave(),
            Some(Element::Case) => {
                if let Some(mut case) = self.case.take() {
                    self.held.take().iter().for_each(|failure| case.fail(failure, &mut self.run));
                    case.finish(&mut self.run);
                }
            }
            Some(Element::Failure) => match (self.failure.take(), &mut self.case) {
                (Some(failure), Some(_)) if failure.is_nextests() && self.held.is_none() => {
                    self.held = Some(failure)
                }
                (Some(failure), Some(case)) if case.outcome == Outcome::Failed && failure.says_nothing() => {
                    self.awaits_output = true
                }
                (Some(failure), Some(case)) => case.fail(&failure, &mut self.run),
                (Some(failure), None) => {
                    self.run.add_error(ErrorKind::Other, self.suites.path(), failure.reason("", false))
                }
                (None, _) => {}
            },
            _ => {}
        }
    }
}
