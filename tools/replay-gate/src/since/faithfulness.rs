//! Whether the runs really tested the scratch copy.
//!
//! If they load code from the user's checkout, every tree has the new source, and a regression looks like an old
//! failure. A proof shows that they did not. Without one, a run with the changed source made unloadable must.

use std::path::Path;

use super::analysis::Analysis;
use super::grid::Row;
use super::halves::Tree;
use super::refusals::text_of;
use super::table::{Fate, Outcome};
use crate::finding::{Findings, Verdict, some_of};
use crate::noise::Comparer;
use crate::side::Side;

const WAY_OUT: &str = "commit everything and add --in-place, which runs the tests in the checkout itself";

/// Whether the answer would rest on runs that nothing has shown to load the copy.
pub fn is_in_doubt(analysis: &Analysis<'_>, demands_a_fix: bool) -> bool {
    let adds_a_test_in_vain = demands_a_fix && analysis.halves.test_files().next().is_some();
    analysis.proofs().is_empty() && (analysis.rows(Fate::OldFailure).next().is_some() || adds_a_test_in_vain)
}

/// `unloadable` is the run of the new tree with its changed source made unloadable, which must go differently.
pub fn check_unloadable(analysis: &Analysis<'_>, unloadable: &Side) -> Findings {
    let mut findings = Findings::default();
    if analysis.log(Tree::AllNew).is_some_and(|new| went_alike(new, unloadable, analysis.comparer)) {
        let old_failures = some_of(analysis.rows(Fate::OldFailure).map(Row::label));
        let text = match old_failures.is_empty() {
            true => "nothing shows that the tests load the changed source from the scratch copy".into(),
            false => format!(
                "{old_failures} failed with and without the change, and nothing shows that the tests load the changed source from the scratch copy"
            ),
        };
        let reason = analysis
            .rows(Fate::OldFailure)
            .next()
            .and_then(|row| text_of(analysis.reasons(row, Tree::AllNew)));
        findings
            .refuse(Verdict::Inconclusive, text)
            .quote(None, reason)
            .label_quotes("", "now")
            .hint(WAY_OUT);
    }
    findings
}

fn went_alike(new: &Side, unloadable: &Side, comparer: Comparer<'_>) -> bool {
    let totals = |log: &Side| log.reading.runs.iter().map(|run| run.totals()).collect::<Vec<_>>();
    let fails_alike = |failure: &docket_core::testlog::Failure| {
        new.failures
            .iter()
            .any(|it| it.name == failure.name && comparer.same_failure(&it.reasons, &failure.reasons))
    };
    new.reading.state == unloadable.reading.state
        && totals(new) == totals(unloadable)
        && unloadable.failures.iter().all(fails_alike)
        && (!new.reading.runs.is_empty()
            || comparer.same_text(&new.excerpt_text(), &unloadable.excerpt_text()))
}

/// An old failure is not excused if it is the copy's own: the log that `--since` started from did not have it, or its
/// reason names a file in the user's checkout.
pub fn check_old_failures(
    analysis: &Analysis<'_>,
    captured: Option<&Side>,
    [checkout, copy]: [&Path; 2],
) -> Findings {
    let mut findings = Findings::default();
    let [checkout, copy] = [checkout, copy].map(|path| path.display().to_string());
    let has_failed_only_in_copy = |row: &Row| {
        captured.is_some_and(|log| match log.reading.failed() {
            Some(true) => {
                !log.failures.is_empty() && !log.failures.iter().any(|it| it.name.title() == row.name.title())
            }
            has_failed => has_failed == Some(false),
        })
    };
    for row in
        analysis.rows(Fate::OldFailure).filter(|row| analysis.outcome(row, Tree::AllOld) == Outcome::Failed)
    {
        let reason = text_of(analysis.reasons(row, Tree::AllNew));
        let names_checkout = checkout.matches('/').count() > 1
            && reason.iter().any(|it| it.replace(&copy, "").contains(&checkout));
        let why = match (has_failed_only_in_copy(row), names_checkout) {
            (true, _) => "fails in the scratch copy, and did not in the checkout",
            (false, true) => "fails in the scratch copy, for a reason that names the checkout",
            (false, false) => continue,
        };
        findings
            .refuse(Verdict::Inconclusive, format!("{} {why}", row.label()))
            .quote(None, reason)
            .label_quotes("", "now")
            .hint(WAY_OUT);
    }
    findings
}
