//! The verdict. Each check below returns findings; this file alone decides which of them prevail.

mod context;
mod evasion;
mod excerpts;
mod failures;
mod generic;
mod names;
mod namesakes;
mod pairing;
mod protected;
mod scope;
mod tasks;
mod verbosity;

use std::sync::Arc;

use docket_cli::evidence::LogManifest;
use docket_core::manifest::Change;
use docket_core::named_enum;
use docket_core::run::{Failure, Run, State, in_task};
use docket_core::text::count;

pub use self::scope::Allowed;
use self::tasks::Tasks;
use crate::sameness::{Comparer, Sameness};
use crate::side::Side;

named_enum! {
    /// In order of precedence: where findings call for several, the first is given.
    pub enum Verdict {
        ContextDiffers = "context-differs",
        Inconclusive = "inconclusive",
        NothingToCompare = "nothing-to-compare",
        NotReproduced = "not-reproduced",
        StillFailing = "still-failing",
        DifferentFailure = "different-failure",
        Regressed = "regressed",
        Evaded = "evaded",
        OutOfScope = "out-of-scope",
        Unexplained = "unexplained",
        Reproduced = "reproduced",
        Fixed = "fixed",
    }
}

named_enum! {
    pub enum Mode {
        Reproduced = "reproduced",
        Fixed = "fixed",
    }
}

named_enum! {
    /// What must be the same for a failure to count as reproduced.
    pub enum Match {
        Reason = "reason",
        Test = "test",
        Any = "any",
    }
}

named_enum! {
    /// What must agree before two outputs are comparable.
    pub enum Context {
        Tree = "tree",
        Lock = "lock",
        Command = "command",
    }
}

pub struct Question {
    pub mode: Mode,
    /// The tests that the question is narrowed to. Empty for all.
    pub tests: Vec<String>,
    pub matching: Match,
    pub sameness: Sameness,
    pub allowed: Allowed,
    pub ignored: Vec<Context>,
    pub strict: bool,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Why. The first is the main one.
    pub findings: Vec<Finding>,
    /// What else a person should know, such as how the hosts differ.
    pub notes: Vec<String>,
    pub not_checked: Vec<String>,
    /// The patch, where both trees are known.
    pub changed: Option<Vec<Change>>,
}

pub struct Finding {
    pub verdict: Verdict,
    pub text: String,
    /// What each log says about it.
    pub quotes: [Option<String>; 2],
    pub hint: Option<String>,
}

impl Finding {
    fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    fn quote(&mut self, first: Option<String>, second: Option<String>) -> &mut Self {
        self.quotes = [first, second];
        self
    }
}

impl Judgement {
    /// The verdict and its main reason, on one line.
    pub fn headline(&self) -> String {
        let reason = self.findings.first().map_or("", |finding| &finding.text);
        match self.findings.len() {
            0 | 1 => format!("{}: {reason}", self.verdict),
            all => format!("{}: {reason} (and {} more)", self.verdict, all - 1),
        }
    }
}

/// A question, its two logs, and what the checks have found so far.
struct Case<'a> {
    question: &'a Question,
    first: &'a Side,
    second: &'a Side,
    comparer: Comparer<'a>,
    tasks: Tasks,
    /// The task that findings are about for now, if they need to say.
    task: &'a str,
    /// In the order of their verdicts' precedence.
    findings: Vec<Finding>,
    notes: Vec<String>,
    not_checked: Vec<String>,
    /// Whether a runner left out some of a reason that was compared.
    has_unseen_reasons: bool,
    /// Like `not_checked`, but by the user's own choice, so `--strict` has no quarrel with them.
    waived: Vec<String>,
}

pub fn judge(question: &Question, [first, second]: [&Side; 2]) -> Judgement {
    let mut comparer = question.sameness.between(context::checkouts(first, second));
    comparer.spans_formats = first.reading.is_xml() != second.reading.is_xml();
    let (findings, notes, not_checked, waived) = Default::default();
    let tasks = Tasks::between(first, second);
    let mut case = Case {
        question,
        first,
        second,
        comparer,
        tasks,
        task: "",
        has_unseen_reasons: false,
        findings,
        notes,
        not_checked,
        waived,
    };
    let changed =
        first.tree().zip(second.tree()).map(|(first, second)| docket_core::log::tree_changes(first, second));
    case.check(changed.as_deref());

    if case.findings.is_empty() && question.strict {
        for gap in case.not_checked.clone() {
            case.find(Verdict::Inconclusive, format!("--strict, and not checked: {gap}"));
        }
    }
    if case.findings.is_empty() {
        case.accept();
    } else {
        context::note_differences_between_hosts(&mut case);
    }
    case.not_checked.append(&mut case.waived);
    Judgement {
        verdict: case.findings.first().map_or(Verdict::Inconclusive, |finding| finding.verdict),
        findings: case.findings,
        notes: case.notes,
        not_checked: case.not_checked,
        changed,
    }
}

impl<'a> Case<'a> {
    fn check(&mut self, changed: Option<&[Change]>) {
        // The header of a damaged log is no evidence of its context.
        if [self.first, self.second].iter().all(|side| side.reading.contents.damage.is_none()) {
            context::check(self, changed);
        }
        self.check_readable();
        if self.findings.is_empty() {
            self.check_first_is_red();
        }
        if !self.findings.is_empty() {
            return;
        }
        tasks::note_stopped(self);
        match self.question.mode {
            Mode::Reproduced => failures::check_same(self),
            Mode::Fixed => {
                failures::check_gone(self);
                if self.findings.is_empty() {
                    evasion::check(self, changed);
                    scope::check(self, changed);
                }
            }
        }
    }

    fn check_readable(&mut self) {
        for side in [self.first, self.second] {
            if let State::Unreadable(why) = &side.reading.state {
                self.find(Verdict::Inconclusive, format!("cannot tell from {}: {why}", side.name))
                    .hint("capture the whole run again, with: log-capture LABEL COMMAND");
            } else if matches!(side.manifest, LogManifest::Altered) {
                self.find(
                    Verdict::Inconclusive,
                    format!("the manifest beside {} is not the one it recorded", side.name),
                )
                .hint("keep each LABEL.log with its own LABEL.tree, or capture the run again");
            }
        }
    }

    fn check_first_is_red(&mut self) {
        let first = self.first;
        if first.reading.state == State::Green {
            let is_empty = |run: &Arc<Run>| run.totals().is_some_and(|totals| totals.judged() == 0);
            let runs = &first.reading.runs;
            let what =
                if !runs.is_empty() && runs.iter().all(is_empty) { "no test ran" } else { "nothing failed" };
            self.find(Verdict::NothingToCompare, format!("{what} in {}", first.name))
                .hint("the first log must be the failing run");
            return;
        }
        for test in &self.question.tests {
            if first.reading.state == State::CommandFailed {
                self.find(
                    Verdict::Inconclusive,
                    format!("{} names no tests, so it cannot show {test}", first.name),
                );
            } else if !first.failures.iter().any(|failure| failure.name.is_called(test)) {
                self.find(
                    Verdict::NothingToCompare,
                    format!("no test called {test} failed in {}", first.name),
                )
                .hint(format!("see what did with: replay-gate --show {}", first.name));
            }
        }
    }

    fn accept(&mut self) {
        let asked = self.asked(self.first);
        let tests = asked.iter().filter(|failure| failure.error.is_none()).count();
        let subject = match &asked[..] {
            [only] if tests == 1 => only.name.to_string(),
            _ => count(tests, "test"),
        };
        let text = match (self.question.mode, self.question.matching, tests) {
            (Mode::Fixed, _, 0) => "what failed now passes".into(),
            (Mode::Fixed, _, 1) if asked.len() == 1 => format!("{subject} now passes"),
            (Mode::Fixed, ..) => {
                format!("the {subject} that failed now pass{}", if tests == 1 { "es" } else { "" })
            }
            (_, Match::Any, _) => "both runs failed".into(),
            (_, Match::Test, 0) => "both runs failed outside their tests".into(),
            (_, Match::Test, _) => format!("{subject} failed in both runs"),
            (_, Match::Reason, 0) => "both runs failed with the same error".into(),
            (_, Match::Reason, 1) => format!("{subject} failed again, for the same reason"),
            (_, Match::Reason, _) => format!("the same {subject} failed again, each for the same reason"),
        };
        let text = text + if self.has_unseen_reasons { " as far as the logs show" } else { "" };
        self.find(if self.question.mode == Mode::Fixed { Verdict::Fixed } else { Verdict::Reproduced }, text);
    }

    fn find(&mut self, verdict: Verdict, text: String) -> &mut Finding {
        let text = text + &in_task(self.task);
        let at = self.findings.partition_point(|earlier| earlier.verdict <= verdict);
        self.findings.insert_mut(at, Finding { verdict, text, quotes: [None, None], hint: None })
    }

    fn skip(&mut self, gap: String) {
        if !self.not_checked.contains(&gap) {
            self.not_checked.push(gap);
        }
    }

    fn is_asked(&self, name: &docket_core::run::Name) -> bool {
        self.question.tests.is_empty() || self.question.tests.iter().any(|test| name.is_called(test))
    }

    /// A side's failures that the question is about.
    fn asked(&self, side: &'a Side) -> Vec<&'a Failure> {
        side.failures.iter().filter(|failure| self.is_asked(&failure.name)).collect()
    }
}

/// "a, b, c and 4 more".
fn some_of<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
