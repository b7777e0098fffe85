//! From TAP's results to tests. What one result stands for depends on who printed it.

use super::diagnostics::{Diagnostics, Form};
use super::point::Point;
use super::prove::EarlyDiagnostics;
use super::{RUNNER, bats};
use crate::testlog::clean::{Line, Recent};
use crate::testlog::languages::javascript::node_test::{Death, Results};
use crate::testlog::languages::javascript::{mocha, node_test, vitest};
use crate::testlog::{Counts, Ending, ErrorKind, Name, Outcome, Reason, Run};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// A result is a test, or inside a subtest one of its assertions.
    Plain,
    /// A result is an assertion of the test that the last comment names.
    Tape,
    /// Every test is a subtest, and a summary follows the plan.
    Node,
    /// Files and suites are results with subtests in braces.
    Vitest,
}

/// No real subtest is nested deeper.
const DEEPEST: usize = 64;

pub(super) struct Tally {
    pub(super) run: Run,
    pub(super) dialect: Dialect,
    pub(super) node: Results,
    subtests: Vec<Subtest>,
    /// The last comment.
    heading: String,
    /// The last result, which its diagnostics follow.
    last: Option<Pending>,
    early: EarlyDiagnostics,
    /// Failures such as `t.fail()`, which a fix removes instead of turning them into passes.
    unconditional: Vec<Name>,
}

#[derive(Default)]
struct Subtest {
    title: String,
    /// The outcome of one in braces, which comes first.
    announced: Option<Outcome>,
    has_assertions: bool,
    has_failure: bool,
}

struct Pending {
    name: Name,
    outcome: Outcome,
    /// For an assertion, its own words.
    description: String,
    /// The subtest that this result sums up.
    subtest: Option<Subtest>,
    death: Death,
    diagnostics: Diagnostics,
}

impl Tally {
    pub(super) fn new(early: EarlyDiagnostics) -> Self {
        let (node, subtests, heading, unconditional) = Default::default();
        Self {
            run: Run::new(&RUNNER),
            dialect: Dialect::Plain,
            node,
            subtests,
            heading,
            last: None,
            early,
            unconditional,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.subtests.len()
    }

    pub(super) fn has_heading(&self) -> bool {
        !self.heading.is_empty()
    }

    pub(super) fn is_in_braces(&self) -> bool {
        self.subtests.last().is_some_and(|subtest| subtest.announced.is_some())
    }

    pub(super) fn awaits_diagnostics(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.outcome == Outcome::Failed)
    }

    /// Whether an indented line is part of Mocha's error, which ends with its frames.
    pub(super) fn awaits_stack(&self, is_frame: bool) -> bool {
        self.awaits_diagnostics()
            && self.last.as_ref().is_some_and(|last| is_frame || !last.diagnostics.has_stack())
    }

    pub(super) fn enter(&mut self, title: &str) {
        self.settle();
        if self.depth() < DEEPEST {
            self.subtests.push(Subtest { title: Results::suite_title(title).into(), ..Subtest::default() });
        }
    }

    pub(super) fn add(&mut self, point: Point<'_>, depth: usize, recent: &Recent) {
        self.settle();
        let subtest = self.subtests.drain(depth..).next();
        if point.opens_brace && depth < DEEPEST {
            let (title, announced) = (point.title.into(), Some(point.outcome));
            return self.subtests.push(Subtest { title, announced, ..Subtest::default() });
        }
        let is_assertion = subtest.is_none() && depth > 0 && !self.is_in_braces();
        let (name, description) = match self.subtests.last_mut() {
            Some(parent) if is_assertion => {
                parent.has_assertions = true;
                let title = parent.title.clone();
                (self.name(depth - 1, &title), &*point.title)
            }
            _ if self.dialect == Dialect::Tape => (Name::new(&self.heading), &*point.title),
            _ if point.title.is_empty() => (Name::new(&format!("test {}", point.number.unwrap_or(0))), ""),
            _ => (self.name(depth, &point.title), ""),
        };
        let (description, diagnostics) = match point.outcome {
            Outcome::Failed => (description.into(), self.early.take(&point)),
            _ => Default::default(),
        };
        // node:test relays a file's output as comments, above the `# Subtest` that names the file.
        let above = || recent.iter().nth(1)?.strip_prefix("# ").filter(|it| !it.starts_with("Subtest: "));
        let last_line = (point.outcome == Outcome::Failed).then(above).flatten();
        self.last = Some(Pending {
            name,
            outcome: point.outcome,
            description,
            subtest,
            death: self.node.take_death(last_line),
            diagnostics,
        });
    }

    fn name(&self, depth: usize, title: &str) -> Name {
        let parents = self.subtests[..depth].iter().map(|it| it.title.as_str()).filter(|it| !it.is_empty());
        let name = Name::within(&parents.collect::<Vec<_>>().join(" > "), " > ", title);
        if self.dialect == Dialect::Vitest { vitest::test_name(name.as_str()) } else { name }
    }

    /// Drops the last result, if it is not counted yet. A failure stands, so that a later pass cannot replace it.
    pub(super) fn retract(&mut self) -> bool {
        self.last.take_if(|last| last.outcome != Outcome::Failed).is_some()
    }

    pub(super) fn leave_braces(&mut self, depth: usize) {
        self.settle();
        let Some(suite) = self.subtests.drain(depth.min(self.depth())..).next() else { return };
        if suite.announced == Some(Outcome::Failed) {
            self.subtests.last_mut().into_iter().for_each(|parent| parent.has_failure = true);
            if !suite.has_failure {
                let name = self.name(self.depth(), &suite.title);
                self.run.add_error(ErrorKind::Load, name.as_str(), Reason::unseen());
            }
        }
    }

    pub(super) fn diagnose(&mut self, form: Form, line: &str) {
        let Some(last) = &mut self.last else { return };
        if form == Form::Yaml && last.subtest.is_some() && line.starts_with("duration_ms: ") {
            self.dialect = Dialect::Node;
        }
        if last.outcome == Outcome::Failed {
            last.diagnostics.push(form, line);
        }
    }

    /// Takes in a comment at the top level, which can explain a failure, name a test or relay output.
    pub(super) fn comment(&mut self, text: &str, line: &Line<'_>) {
        self.diagnose(Form::Comments, text);
        self.node.crash.read(text, line.recent);
        if text.contains(" asynchronous activity ") {
            self.node.read_note(text);
        }
        self.heading.clear();
        self.heading.push_str(text.strip_prefix("TODO ").unwrap_or(text));
    }

    pub(super) fn read_summary(&mut self, text: &str) {
        if let Some(counts) = self.node.read_note(text) {
            (self.run.counts, self.run.ending) = (Some(counts), Ending::Finished);
        }
    }

    /// `last_words` are the script's, and `why` the producer's, which only say that it ended early.
    pub(super) fn give_up(&mut self, why: &str, last_words: Reason) {
        self.settle();
        if !last_words.is_empty() {
            self.run.add_error(ErrorKind::Other, "", last_words);
        } else if !self.run.is_red() {
            self.run.add_error(ErrorKind::Other, "", Reason::new(why));
        }
    }

    /// Counts the last result, now that its diagnostics are in.
    pub(super) fn settle(&mut self) {
        let Some(Pending { name, outcome, description, subtest, death, diagnostics }) = self.last.take()
        else {
            return;
        };
        let (has_assertions, has_failure) =
            subtest.map_or((false, false), |it| (it.has_assertions, it.has_failure));
        if outcome != Outcome::Failed {
            match self.dialect {
                Dialect::Node => self.node.record(name, outcome, &mut self.run),
                Dialect::Vitest if outcome != Outcome::Passed => self.run.record(name, Outcome::Skipped),
                _ if has_assertions && outcome == Outcome::Passed => {}
                _ => self.run.record(name, outcome),
            }
            return;
        }
        self.subtests.last_mut().into_iter().for_each(|parent| parent.has_failure = true);
        match self.dialect {
            Dialect::Node if diagnostics.value("failureType") == Some("'subtestsFailed'") => {}
            Dialect::Node => self.node.fail(name, diagnostics.node_reason(), death, &mut self.run),
            Dialect::Vitest if name.scope().is_empty() => {
                self.run.add_error(ErrorKind::Load, name.as_str(), diagnostics.vitest_reason());
            }
            Dialect::Vitest => bats::blame(&mut self.run, name, diagnostics.vitest_reason()),
            _ if has_failure => {}
            _ if mocha::is_hook(name.as_str()) => mocha::blame(&mut self.run, name, diagnostics.reason("")),
            _ => {
                if diagnostics.is_unconditional() {
                    self.unconditional.push(name.clone());
                }
                bats::blame(&mut self.run, name, diagnostics.reason(&description));
            }
        }
    }

    pub(super) fn into_run(mut self) -> Run {
        self.settle();
        match self.dialect {
            Dialect::Node => self.run.runner = &node_test::RUNNER,
            Dialect::Vitest => self.run.runner = &vitest::RUNNER,
            Dialect::Tape | Dialect::Plain => {}
        }
        let is_tape = self.dialect == Dialect::Tape || self.run.tests.is_empty();
        self.run.running = (is_tape && self.has_heading()).then(|| Name::new(&self.heading));
        for name in &self.unconditional {
            if let Some(Counts { passed, failed, .. }) = self.run.tests.get_mut(name).map(|it| &mut it.counts)
            {
                // The test must still show as failed, so the last of its failures stands in for a pass.
                let count = if *failed > 1 { failed } else { passed };
                *count = count.saturating_sub(1);
            }
        }
        let has_totals = self.run.counts.is_some();
        self.node.finish(&mut self.run.counts).into_iter().for_each(|crash| self.run.crash(crash));
        if !has_totals {
            self.run.counts = Some(self.run.named_counts());
        }
        self.run.running.take_if(|_| self.run.ending != Ending::CutOff);
        self.run
    }
}
