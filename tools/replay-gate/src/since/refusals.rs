//! The refusals that follow from single tests' fates.

use docket_core::manifest::ChangeKind;
use docket_core::testlog::Reason;

use super::analysis::Analysis;
use super::grid::{Kind, Row};
use super::halves::Tree;
use super::table::{Fate, Outcome};
use crate::finding::{Finding, Findings, Verdict};
use crate::patch::{Accepted, definition_of};

pub fn check(analysis: &Analysis<'_>) -> Findings {
    check_new_tree(analysis).and(check_old_tests(analysis))
}

pub fn text_of(reasons: &[Reason]) -> Option<String> {
    (!reasons.is_empty()).then(|| reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}

/// What fails in the new tree.
fn check_new_tree(analysis: &Analysis<'_>) -> Findings {
    let mut findings = Findings::default();
    let failing = analysis.rows(Fate::Regressed).map(|row| (row, Verdict::Regressed));
    for (at, (row, verdict)) in
        failing.chain(analysis.rows(Fate::StillFailing).map(|row| (row, Verdict::StillFailing))).enumerate()
    {
        let what = match (row.kind, verdict) {
            (Kind::LoadError, _) => "does not build or load with the change",
            (_, Verdict::Regressed) => "passed before the change, and fails with it",
            _ => "fails with the change",
        };
        let reason = text_of(analysis.reasons(row, Tree::AllNew));
        let finding = findings
            .refuse(verdict, format!("{} {what}", row.label()))
            .quote(None, reason)
            .label_quotes("", "now");
        locate(finding, analysis, row, at);
    }
    for row in analysis.rows(Fate::OldFailure).filter(|row| !analysis.fails_as_before(row)) {
        let [before, now] = [Tree::AllOld, Tree::AllNew].map(|tree| text_of(analysis.reasons(row, tree)));
        findings
            .refuse(
                Verdict::StillFailing,
                format!("{} failed before the change, and now fails in another way", row.label()),
            )
            .quote(before, now)
            .label_quotes("before", "now")
            .hint("if what differs is only noise, hide it with --mask REGEX");
    }
    findings
}

/// What the new source does to the tests as they were written.
fn check_old_tests(analysis: &Analysis<'_>) -> Findings {
    let mut findings = Findings::default();
    let fates = [Fate::ExpectationChanged, Fate::ChangedInsteadOfSource, Fate::KeptFromRunning];
    let rows = fates.into_iter().flat_map(|fate| analysis.rows(fate).map(move |row| (row, fate)));
    let (signed, rows): (Vec<_>, Vec<_>) = rows.partition(|(row, _)| analysis.is_accepted(row));
    signed.iter().for_each(|(row, _)| findings.accept(row.name.as_str()));

    let to_sign = rows.iter().flat_map(|(row, _)| match row.kind {
        Kind::LoadError => files_behind(analysis, row),
        Kind::Test | Kind::Error => vec![row.name.as_str()],
    });
    let hint = format!("if that is meant, read it and add {}", Accepted::flags_for(to_sign));
    for (at, (row, fate)) in rows.into_iter().enumerate() {
        let edit = match analysis.outcome(row, Tree::AllNew) {
            Outcome::Absent => "removed or renamed",
            Outcome::Skipped => "skipped",
            Outcome::Unnamed => "changed or removed",
            _ => "changed",
        };
        let (verdict, what) = match (fate, row.kind) {
            (Fate::KeptFromRunning, _) => {
                (Verdict::Evaded, "ran before, and the new source keeps it from running".into())
            }
            (Fate::ChangedInsteadOfSource, _) => {
                (Verdict::Evaded, format!("still fails as it was written, and was {edit}"))
            }
            (_, Kind::LoadError) => (
                Verdict::ExpectationChanged,
                "does not build or load with the new source and the old tests".into(),
            ),
            _ => (
                Verdict::ExpectationChanged,
                format!("fails with the new source as it was written, and was {edit}"),
            ),
        };
        let [old_test, new_test] =
            [Tree::NewSource, Tree::NewTests].map(|tree| text_of(analysis.reasons(row, tree)));
        let finding = findings.refuse(verdict, format!("{} {what}", row.label()));
        finding.quote(
            old_test,
            new_test.filter(|_| fate == Fate::ExpectationChanged && row.kind != Kind::LoadError),
        );
        locate(finding.label_quotes("old test, new source", "new test, old source"), analysis, row, at);
    }
    findings.with_hint(hint)
}

/// The changed files that must go with the source for the old tests to load: the one that failed, or else all.
fn files_behind<'a>(analysis: &Analysis<'a>, error: &Row) -> Vec<&'a str> {
    let files: Vec<_> = analysis.halves.test_files().collect();
    let subject = error.name.as_str();
    let itself = files.iter().find(|file| !subject.is_empty() && file.name.ends_with(subject));
    let edited = files.iter().filter(|file| file.kind != ChangeKind::Added);
    match (itself, edited.clone().next()) {
        (Some(file), _) => vec![&file.name],
        (None, Some(_)) => edited.map(|file| &*file.name).collect(),
        (None, None) => files.iter().map(|file| &*file.name).collect(),
    }
}

/// Places a finding at the first line of its test that the change touched, if the test is in a changed file.
fn locate(finding: &mut Finding, analysis: &Analysis<'_>, row: &Row, position: usize) {
    // Only the first findings are ever shown at their place.
    if position >= 20 {
        return;
    }
    for file in analysis.halves.test_files() {
        let Some([old, new]) =
            file.texts.as_ref().map(|texts| texts.each_ref().map(|it| definition_of(&row.name, it)))
        else {
            continue;
        };
        if old.is_some() || new.is_some() {
            let old_lines = old.map(|it| it.lines).unwrap_or_default();
            let line = new
                .map(|new| new.line + new.lines.iter().position(|it| !old_lines.contains(it)).unwrap_or(0));
            finding.place(&file.name, line);
            return;
        }
    }
    // A snapshot or a golden file holds the expectation, and not the test.
    if let Some(file) = analysis.halves.test_files().next().filter(|_| finding.verdict != Verdict::Regressed)
    {
        let first_difference =
            |[old, new]: &[String; 2]| old.lines().zip(new.lines()).take_while(|(a, b)| a == b).count() + 1;
        finding
            .place(&file.name, file.texts.as_ref().filter(|[_, new]| !new.is_empty()).map(first_difference));
    }
}
