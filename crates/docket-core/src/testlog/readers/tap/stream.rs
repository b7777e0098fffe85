//! The structure of a TAP stream: which lines are the producer's own, and where it ends.

use std::collections::HashSet;

use super::diagnostics::Form;
use super::point::{Point, bail_out, plan, unescape};
use super::prove::{self, EarlyDiagnostics, Stderr};
use super::tally::{Dialect, Tally};
use super::{bats, is_version};
use crate::testlog::clean::Line;
use crate::testlog::languages::javascript::{is_frame, is_script, mocha};
use crate::testlog::{Ending, ErrorKind, Outcome, Reason, Run};
use crate::text::AnyOf;

const SUBTEST_INDENT: usize = 4;
const BATS_GIVES_UP: &str = "bats warning: Executed";

pub(super) enum Progress {
    Going,
    Ended,
    /// The line is not part of the stream, and nor is anything after it.
    EndedBefore,
}

pub(super) struct Stream {
    tally: Tally,
    has_version: bool,
    /// From version 14 on, results may come in any order. These are their numbers so far.
    numbers: Option<HashSet<u32>>,
    plan: Option<u32>,
    /// The number of the last result at the top level.
    count: u32,
    is_numbered: bool,
    has_failure: bool,
    /// Mocha's failed hooks, which take a number without using it up.
    hooks: u32,
    /// The indentation of the YAML block that is being read.
    yaml: Option<usize>,
    follows_point: bool,
    /// The last line, blank ones aside, could not be the end of the stream.
    is_unfinished: bool,
    /// Only under `prove`.
    stderr: Option<Stderr>,
}

impl Stream {
    pub(super) fn after(count: u32, early: EarlyDiagnostics, stderr: Option<Stderr>) -> Self {
        let mut tally = Tally::new(early);
        tally.run.target.extend(stderr.as_ref().map(|stderr| &*stderr.script));
        Self {
            tally,
            has_version: false,
            numbers: None,
            plan: None,
            count,
            is_numbered: false,
            has_failure: false,
            hooks: 0,
            yaml: None,
            follows_point: false,
            is_unfinished: false,
            stderr,
        }
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn is_strict(&self) -> bool {
        self.numbers.is_some()
    }

    /// Scripts print `ok 1` without speaking TAP, so it takes a version or a plan too.
    pub(super) fn is_sure(&self) -> bool {
        self.has_version || self.plan.is_some_and(|plan| plan == 0 || self.count > 0)
    }

    /// Whether the output seems to have been cut: in a trace of bats, or after a failure and before any plan.
    pub(super) fn is_unfinished(&self) -> bool {
        self.is_unfinished
    }

    fn is_complete(&self) -> bool {
        self.plan.is_some_and(|plan| self.count.saturating_add(self.hooks) >= plan)
            && !self.tally.is_in_braces()
    }

    pub(super) fn read(&mut self, line: &Line<'_>) -> Progress {
        if !line.text.is_empty() {
            self.is_unfinished = match line.text.strip_prefix('#') {
                Some(comment) if self.is_sure() => bats::is_frame(comment),
                _ => {
                    !self.is_sure()
                        && self.has_failure
                        && line.text.starts_with_any(&[" ", "#", "ok ", "not ok "])
                }
            };
        }
        let follows_point = std::mem::take(&mut self.follows_point);
        if line.indent() > 0 && line.trimmed.starts_with(BATS_GIVES_UP) {
            // TAP 13 has it in the YAML of the last result.
            self.stop(line.trimmed);
        } else if let Some(indent) = self.yaml {
            if line.trimmed == "..." && line.indent() == indent {
                self.yaml = None;
            } else {
                self.tally
                    .diagnose(Form::Yaml, line.text.get(indent.min(line.indent())..).unwrap_or_default());
            }
        } else if follows_point && line.trimmed == "---" {
            self.yaml = Some(line.indent());
        } else if self.is_complete() && self.tally.dialect != Dialect::Node {
            // The last result's diagnostics may be still to come.
            return match line.text.strip_prefix('#') {
                Some(comment) if !comment.starts_with(" Subtest") => {
                    self.tally.diagnose(Form::Comments, comment);
                    Progress::Going
                }
                _ => Progress::EndedBefore,
            };
        } else if let Some(point) = Point::parse(line.trimmed) {
            self.read_point(point, line);
        } else if let Some(comment) = line.trimmed.strip_prefix('#') {
            self.read_comment(comment, line);
        } else {
            return self.read_other(line);
        }
        self.progress()
    }

    fn progress(&self) -> Progress {
        let is_over =
            self.is_complete() && self.tally.dialect != Dialect::Node && !self.tally.awaits_diagnostics();
        if is_over || self.tally.run.ending != Ending::CutOff { Progress::Ended } else { Progress::Going }
    }

    fn read_point(&mut self, point: Point<'_>, line: &Line<'_>) {
        let depth = line.indent() / SUBTEST_INDENT;
        if !line.indent().is_multiple_of(SUBTEST_INDENT) || depth > self.tally.depth() {
            return self.tally.diagnose(Form::Indented, line.text);
        }
        if depth == 0 {
            // A result out of sequence is a test's output. So is one whose number is then used again.
            match point.number {
                // node:test numbers a failed file among the files, and escapes what tests print.
                _ if self.tally.depth() > 0 && !self.tally.is_in_braces() => {}
                number if self.is_strict() => {
                    self.check_number(number.unwrap_or(self.count.saturating_add(1)))
                }
                Some(number) if number.checked_sub(1) == Some(self.count) => {}
                Some(number) if number == self.count && self.tally.retract() => {
                    self.count = number.saturating_sub(1)
                }
                None if !self.is_numbered && (self.plan.is_some() || self.has_version) => {}
                _ => return,
            }
            if self.count == 0 {
                self.guess_dialect(&point);
            }
            self.has_failure |= point.outcome == Outcome::Failed;
            self.is_numbered = point.number.is_some();
            let is_hook = point.outcome == Outcome::Failed && mocha::is_hook(&point.title);
            let count = if is_hook { &mut self.hooks } else { &mut self.count };
            *count = count.saturating_add(1);
        }
        self.tally.add(point, depth, line.recent);
        self.follows_point = true;
    }

    /// Each number must be used once, and must be within the plan.
    fn check_number(&mut self, number: u32) {
        let is_new = self.numbers.as_mut().is_some_and(|numbers| numbers.insert(number));
        if !is_new || number == 0 || self.plan.is_some_and(|plan| number > plan) {
            let reason = Reason::new(&format!("result {number} is repeated, or is not in the plan"));
            self.tally.run.add_error(ErrorKind::Other, "", reason);
        }
    }

    fn guess_dialect(&mut self, first: &Point<'_>) {
        let is_file = first.title.split(" > ").next().is_some_and(is_script);
        self.tally.dialect = match (self.has_version, self.plan) {
            _ if self.tally.dialect != Dialect::Plain => return,
            (true, Some(_)) if is_file && (first.is_timed || first.title.contains(" > ")) => Dialect::Vitest,
            (true, None) if !first.has_dash && self.tally.has_heading() => Dialect::Tape,
            _ => Dialect::Plain,
        };
    }

    fn read_comment(&mut self, comment: &str, line: &Line<'_>) {
        if let Some(title) = comment.strip_prefix(" Subtest: ") {
            return self.tally.enter(&unescape(title));
        }
        let words = comment.trim_ascii_start();
        if line.indent() > 0 {
            self.tally.diagnose(Form::Comments, comment);
        } else if prove::is_obituary(words) {
            self.die(words, prove::last_words(&line.recent.iter().collect::<Vec<_>>()));
        } else if words.starts_with_any(&[BATS_GIVES_UP, "Looks like you planned"]) {
            self.stop(words);
        } else if self.plan.is_some() && self.tally.dialect == Dialect::Node {
            self.tally.read_summary(words);
        } else if words.starts_with("fail ")
            && is_after_mocha_totals(line, 0)
            && self.plan.is_some()
            && self.hooks > 0
        {
            // Before version 7, Mocha's plan comes first, and a failed hook leaves it unmet.
            self.stop(words);
            (self.tally.run.counts, self.tally.run.planned) = (None, self.plan);
        } else {
            self.tally.comment(comment.strip_prefix(' ').unwrap_or(comment), line);
        }
    }

    fn read_other(&mut self, line: &Line<'_>) -> Progress {
        if is_version(line.text) {
            if self.has_version || self.count > 0 || self.plan.is_some() {
                return Progress::EndedBefore;
            }
            self.has_version = true;
            self.numbers = (line.text == "TAP version 14").then(HashSet::new);
        } else if let Some(planned) = plan(line.text) {
            let is_last = self.count > 0 && planned == self.count.saturating_add(self.hooks);
            if self.plan.is_some() && !self.has_version {
                return Progress::EndedBefore;
            } else if self.plan.is_none() && (is_last || self.count == 0) {
                self.plan = Some(planned);
                self.tally.settle();
                // Only Mocha has totals before its plan.
                if is_after_mocha_totals(line, 1) {
                    self.tally.run.runner = &mocha::RUNNER;
                }
            }
        } else if let Some(why) = bail_out(line.trimmed) {
            self.stop(why);
        } else if let Some(stderr) = self.stderr.take_if(|_| prove::is_verdict(line.text)) {
            self.die(line.text, stderr.last_words);
        } else if line.trimmed == "}" && self.tally.is_in_braces() {
            self.tally.leave_braces(line.indent() / SUBTEST_INDENT);
        } else if line.indent() >= 2 && !self.has_version && self.tally.awaits_stack(is_frame(line.text)) {
            self.tally.diagnose(Form::Indented, line.text);
        } else {
            self.tally.node.crash.read(line.text, line.recent);
        }
        self.progress()
    }

    /// The producer has given up, and said `why`.
    fn stop(&mut self, why: &str) {
        self.die(why, Reason::default());
    }

    fn die(&mut self, why: &str, last_words: Reason) {
        self.tally.give_up(why, last_words);
        let not_run = self.plan.map_or(0, |plan| plan.saturating_sub(self.count));
        bats::end(&mut self.tally.run, not_run);
        self.tally.run.ending = Ending::StoppedEarly;
        self.has_version = true;
    }

    pub(super) fn into_run(mut self) -> Run {
        let is_whole = self.is_complete() && self.yaml.is_none() && self.tally.dialect != Dialect::Node;
        if is_whole && self.tally.run.ending == Ending::CutOff {
            self.tally.run.ending = Ending::Finished;
            if let Some(stderr) = self.stderr.take_if(|stderr| stderr.has_died) {
                self.tally.give_up("died after its last test", stderr.last_words);
            }
        }
        self.tally.into_run()
    }
}

/// Whether `# tests N` and `# pass N` end `distance` lines above.
fn is_after_mocha_totals(line: &Line<'_>, distance: usize) -> bool {
    let mut earlier = line.recent.iter().skip(distance);
    ["# pass ", "# tests "].iter().all(|start| earlier.next().is_some_and(|it| it.starts_with(start)))
}
