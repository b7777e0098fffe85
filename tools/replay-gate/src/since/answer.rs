//! The answer where nothing refuses, and the groups of tests that a report lists.

use docket_core::text::count;
use docket_core::verdict::Groups;

use super::analysis::Analysis;
use super::coverage::name_the_tests;
use super::grid::{Kind, Row};
use super::halves::Tree;
use super::refusals::text_of;
use super::table::{Fate, Outcome};
use crate::checks::{Mode, Question};
use crate::finding::{Finding, Verdict, some_of};

/// The proofs, told apart by how much they show.
pub struct Proofs<'a> {
    /// These ran and failed without the change.
    pub failed: Vec<&'a Row>,
    /// These did not build or load without it: the tests if they are named, and otherwise their files.
    pub unloaded: Vec<&'a Row>,
}

impl<'a> Proofs<'a> {
    pub fn of(analysis: &'a Analysis<'_>) -> Self {
        let (errors, failed): (Vec<_>, Vec<_>) =
            analysis.proofs().into_iter().partition(|row| row.kind == Kind::LoadError);
        let tests: Vec<_> = analysis.tests_behind_load_errors().collect();
        Self { failed, unloaded: if errors.is_empty() || tests.is_empty() { errors } else { tests } }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Row> {
        self.failed.iter().chain(&self.unloaded).copied()
    }
}

/// `fixed` or `unbroken`; or, where a fix was asked for and there is no proof, `untested` or `still-failing`.
pub fn answer(analysis: &Analysis<'_>, question: &Question) -> Finding {
    let proofs = Proofs::of(analysis);
    let old_failures: Vec<_> = analysis.rows(Fate::OldFailure).collect();
    if let Some(missing) =
        question.tests.iter().find(|test| !proofs.all().any(|row| row.name.is_covered_by(test)))
    {
        return not_a_proof(analysis, missing);
    }
    if let Some(row) =
        old_failures.iter().find(|row| question.tests.iter().any(|test| row.name.is_covered_by(test)))
    {
        return still_failing(analysis, &[row]);
    }
    let (verdict, text) = match (&proofs.failed[..], &proofs.unloaded[..]) {
        ([], []) if question.mode == Mode::Fixed && !old_failures.is_empty() => {
            return still_failing(analysis, &old_failures);
        }
        ([], []) if question.mode == Mode::Fixed => {
            let mut finding =
                Finding::new(Verdict::Untested, "no test fails without the change and passes with it");
            finding.hint("add a test that fails without the change, or leave out --fixed if it is not a fix");
            return finding;
        }
        ([], []) => {
            (Verdict::Unbroken, "the change breaks no test, and no test shows that it fixes anything".into())
        }
        ([row], _) => {
            (Verdict::Fixed, format!("{} fails without the change, and passes with it", row.label()))
        }
        ([], [row]) => (
            Verdict::Fixed,
            format!(
                "{} does not build or load without the change, and passes with it (a weaker proof)",
                row.label()
            ),
        ),
        ([], rows) => (
            Verdict::Fixed,
            format!(
                "{} do not build or load without the change, and pass with it (a weaker proof): {}",
                count(rows.len(), "test"),
                labels(rows)
            ),
        ),
        (rows, _) => (
            Verdict::Fixed,
            format!(
                "{} fail without the change, and pass with it: {}",
                count(rows.len(), "test"),
                labels(rows)
            ),
        ),
    };
    match &old_failures[..] {
        [] => Finding::new(verdict, text),
        [row] => Finding::new(verdict, format!("{text}; {} still fails, as it did before", row.label())),
        rows => Finding::new(verdict, format!("{text}; {} still fail, as they did before", labels(rows))),
    }
}

fn still_failing(analysis: &Analysis<'_>, rows: &[&Row]) -> Finding {
    let verb = if rows.len() == 1 { "fails" } else { "fail" };
    let mut finding =
        Finding::new(Verdict::StillFailing, format!("{} {verb} with the change as without it", labels(rows)));
    finding
        .quote(None, rows.first().and_then(|row| text_of(analysis.reasons(row, Tree::AllNew))))
        .label_quotes("", "now");
    finding
}

/// Why the test that `--test` demands is not a proof.
fn not_a_proof(analysis: &Analysis<'_>, test: &str) -> Finding {
    let is_it = |row: &&Row| row.name.is_covered_by(test);
    let failing: Vec<_> = analysis.rows(Fate::OldFailure).filter(is_it).collect();
    let has_names = analysis.column(Tree::AllNew).is_some_and(|column| column.has_names);
    let is_unreached = analysis.column(Tree::NewTests).is_some_and(|column| column.is_partial);
    let (verdict, text) = match analysis.all_rows().iter().find(is_it) {
        _ if !failing.is_empty() => return still_failing(analysis, &failing),
        _ if analysis.rows(Fate::Flaky).any(|row| is_it(&row)) => {
            (Verdict::Untested, format!("{test} is flaky, so it proves nothing"))
        }
        Some(row) if analysis.outcome(row, Tree::AllNew) != Outcome::Passed => {
            (Verdict::Untested, format!("{test} does not run with the change"))
        }
        Some(_) => (Verdict::Untested, format!("{test} does not fail without the change")),
        None if has_names => (Verdict::Untested, format!("no test called {test} ran")),
        None if is_unreached || analysis.totals(Tree::AllNew).is_none() => {
            (Verdict::Inconclusive, format!("the output does not name {test}"))
        }
        None => (Verdict::Untested, format!("no test called {test} fails without the change")),
    };
    let mut finding = Finding::new(verdict, text);
    if verdict == Verdict::Inconclusive {
        finding.hint(name_the_tests(analysis));
    }
    finding
}

/// What else a person should know, a line each.
pub fn notes(analysis: &Analysis<'_>, is_yes: bool) -> Vec<String> {
    let mut notes = Vec::new();
    let passed = analysis.totals(Tree::NewSource).map_or(0, |totals| totals.passed as usize);
    let proofs = analysis.proofs();
    let old_proofs = proofs
        .iter()
        .filter(|row| analysis.outcome(row, Tree::AllOld) == Outcome::Failed && row.kind == Kind::Test);
    let old_proofs =
        old_proofs.filter(|row| analysis.outcome(row, Tree::NewSource) != Outcome::Failed).count();
    let manner =
        if analysis.halves.accepted_files().next().is_none() { ", as they were written" } else { "" };
    match passed.saturating_sub(old_proofs) {
        0 => {}
        _ if !is_yes || analysis.has_no_old_tests => {}
        1 => notes
            .push(format!("the 1 test from before still passes{}", manner.replace("they were", "it was"))),
        passed => notes.push(format!("the {passed} tests from before still pass{manner}")),
    }
    for (fate, what) in
        [(Fate::Dropped, "renamed, skipped or removed"), (Fate::Flaky, "flaky, and so left out")]
    {
        let rows: Vec<_> = analysis.rows(fate).collect();
        notes.extend((!rows.is_empty()).then(|| format!("{what}: {}", labels(&rows))));
    }
    let judged = |tree| {
        analysis
            .totals(tree)
            .filter(|_| analysis.column(tree).is_some_and(|it| !it.is_partial && !it.has_names))
    };
    if let Some((old, new)) =
        judged(Tree::NewSource).zip(judged(Tree::AllNew)).filter(|(old, new)| new.judged() < old.judged())
    {
        notes.push(format!("skipped or removed: {}", count((old.judged() - new.judged()) as usize, "test")));
    }
    notes
}

pub fn groups(analysis: &Analysis<'_>) -> Groups {
    let names = |fates: &[Fate]| fates.iter().flat_map(|&fate| analysis.rows(fate)).map(Row::label).collect();
    let proofs = Proofs::of(analysis);
    Groups {
        proofs: proofs.failed.iter().map(|row| row.label()).collect(),
        weak_proofs: proofs.unloaded.iter().map(|row| row.label()).collect(),
        regressed: names(&[Fate::Regressed]),
        still_failing: names(&[Fate::StillFailing]),
        expectation_changed: names(&[Fate::ExpectationChanged]),
        evaded: names(&[Fate::ChangedInsteadOfSource, Fate::KeptFromRunning]),
        old_failures: names(&[Fate::OldFailure]),
        dropped: names(&[Fate::Dropped]),
        flaky: names(&[Fate::Flaky]),
    }
}

fn labels(rows: &[&Row]) -> String {
    some_of(rows.iter().map(|row| row.label()))
}
