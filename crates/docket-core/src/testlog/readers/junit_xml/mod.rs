//! JUnit XML reports, one or several in a row.
//!
//! A report can be a single line of any length, so this reader takes the output as bytes, ahead of the rest.

mod case;
mod failure;
mod printed;
#[cfg(test)]
mod tests;
mod xml;

use self::case::{Case, Suites};
use self::failure::Failure;
pub(super) use self::printed::Printed;
use self::xml::{Event, Scanner, Tag};
use crate::testlog::{Ending, ErrorKind, Outcome, Run, Runner};

pub(crate) const RUNNER: Runner = Runner { name: "JUnit XML", verbose_flag: "" };

pub(crate) struct Report {
    scanner: Scanner,
    tree: Tree,
    /// Why reading stopped. Before the first root, it only means that the output is something else.
    fault: Option<String>,
}

struct Tree {
    run: Run,
    has_root: bool,
    open: Vec<Element>,
    suites: Suites,
    case: Option<Case>,
    failure: Option<Failure>,
    /// CTest's failures have no text. The case's output follows, and takes its place.
    awaits_output: bool,
    /// One of nextest's, which takes in the streams that follow it.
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

impl Report {
    pub(crate) fn new() -> Self {
        let (open, suites) = Default::default();
        let tree = Tree {
            run: Run::new(&RUNNER),
            has_root: false,
            open,
            suites,
            case: None,
            failure: None,
            awaits_output: false,
            held: None,
        };
        Self { scanner: Scanner::default(), tree, fault: None }
    }

    /// Hands `on_other` whatever is not part of a report: all of the output, unless it starts as one.
    pub(crate) fn feed(&mut self, piece: &[u8], on_other: &mut impl FnMut(&[u8])) {
        if self.fault.is_none() {
            let mut on_event = |event: Event<'_>| match event {
                Event::Stray(text) if self.tree.has_root => {
                    on_other(text);
                    Ok(())
                }
                event => self.tree.read(event),
            };
            self.fault = self.scanner.feed(piece, &mut on_event).err();
        }
        if !self.tree.has_root {
            on_other(piece);
        }
    }

    /// `None` if the output was no report. An error says why it cannot be read.
    pub(crate) fn finish(self) -> Result<Option<Run>, String> {
        let Tree { run, has_root, .. } = self.tree;
        match self.fault {
            _ if !has_root => Ok(None),
            Some(fault) => Err(format!("its XML {fault}")),
            None if !self.scanner.is_whole() => Err("its XML is cut off".into()),
            // The totals in a report can be wrong, so only its elements count.
            None => Ok(Some(Run { ending: Ending::Finished, counts: Some(run.named_counts()), ..run })),
        }
    }
}

impl Tree {
    fn read(&mut self, event: Event<'_>) -> Result<(), String> {
        match (event, &mut self.failure) {
            (Event::Start(tag), _) => {
                let element = self.start(&tag)?;
                self.open.push(element);
            }
            (Event::End, _) => self.end(),
            (Event::Text(text), Some(failure)) => failure.add_text(text),
            (Event::Verbatim(text), Some(failure)) => failure.add_verbatim(text),
            // `]>` closes a DOCTYPE.
            (Event::Stray(text), _) if !text.iter().all(|byte| b" \t\r\n]>".contains(byte)) => {
                return Err("does not start the output".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &Tag<'_>) -> Result<Element, String> {
        let parent = self.open.last().copied();
        self.has_root |= matches!(tag.name, "testsuites" | "testsuite");
        Ok(match (tag.name, &mut self.case) {
            ("testsuites", None) => Element::Suites,
            ("testsuite", None) => {
                let [name] = tag.attributes(["name"])?;
                self.suites.enter(&name);
                Element::Suite
            }
            (name, _) if parent.is_none() => return Err(format!("has <{name}> outside its test suites")),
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
