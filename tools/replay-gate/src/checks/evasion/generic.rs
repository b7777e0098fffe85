//! Whether a check that failed outside any test runner has run and passed, by its totals or its `ok` and `FAIL` marks.

use docket_core::testlog::{Counts, Run, State};
use docket_core::text::count;

use super::counts::rises;
use super::proof::require_manifests;
use crate::align::group_names;
use crate::checks::{Case, hints};
use crate::finding::{Findings, Verdict, some_of};

pub(super) fn check(case: &Case<'_>) -> Findings {
    let (first, second) = (&case.first.reading, &case.second.reading);
    if first.state != State::CommandFailed {
        let tasks = some_of(&first.failed_tasks);
        let lack = format!("no test runner reports what failed in {tasks}");
        return if tasks.is_empty() {
            Findings::default()
        } else {
            require_manifests(case, &lack, hints::SINCE)
        };
    }
    let (before, after) = (&first.excerpt.results, &second.excerpt.results);
    let totals = after.totals().or_else(|| totals_of_new_runs(case));
    // Build tools print ticks too, so marks are counted only where they are the results of the step that failed.
    let comparable =
        before.totals().filter(|was| before.counts.is_some() || (was.failed > 0 && first.runs.is_empty()));
    Findings::gap("single tests (no test runner reports this failure)")
        .and(check_marks(case, before, after))
        .and_then(|| comparable.zip(totals).map(|(was, is)| check_totals(case, was, is)).unwrap_or_default())
        .and_then(|| check_proof(case, before, after, totals))
}

/// Returns the totals of the second log's runs, if the first log failed before it came to all of them.
fn totals_of_new_runs(case: &Case<'_>) -> Option<Counts> {
    let runs = &case.second.reading.runs;
    let has_totals =
        runs.len() > case.first.reading.runs.len() && runs.iter().any(|run| run.totals().is_some());
    has_totals.then(|| runs.iter().filter_map(|run| run.totals()).sum())
}

/// No check that passed or failed may be marked as skipped now.
fn check_marks(case: &Case<'_>, before: &Run, after: &Run) -> Findings {
    let judged = before.tests.iter().filter(|(_, test)| test.counts.judged() > 0 && test.counts.skipped == 0);
    let skipped = after.tests.iter().filter(|(_, test)| test.counts.skipped > 0 && test.counts.passed == 0);
    let (judged, skipped): (Vec<_>, Vec<_>) =
        (judged.map(|(name, _)| name).collect(), skipped.map(|(name, _)| name).collect());
    let groups = group_names(&judged, &skipped, case.comparer);
    let names =
        groups.iter().filter(|group| !group.second.is_empty()).filter_map(|group| group.first.first());
    names
        .map(|&at| {
            Findings::refusal(Verdict::Evaded, format!("{} ran before, and is now skipped", judged[at]))
        })
        .collect()
}

fn check_totals(case: &Case<'_>, was: Counts, is: Counts) -> Findings {
    let (name, rises) = (&case.second.name, rises(was, is));
    // A script may mark one failure on several lines, so without totals only its passes can be counted.
    let had = if case.first.reading.excerpt.results.counts.is_some() {
        was.judged()
    } else {
        was.passed + was.failed.min(1)
    };
    if is.judged() < had {
        Findings::refusal(
            Verdict::Evaded,
            format!("{} ran before, and {} in {name}{rises}", count(had as usize, "test"), is.judged()),
        )
    } else if !rises.is_empty() && case.first.reading.excerpt.results.counts.is_some() {
        Findings::refusal(Verdict::Evaded, format!("{name} leaves out more tests than before{rises}"))
    } else {
        Findings::default()
    }
}

fn check_proof(case: &Case<'_>, before: &Run, after: &Run, totals: Option<Counts>) -> Findings {
    let [first, second] = case.sides().map(|side| &side.name);
    let has_counts = after.counts.is_some() || totals_of_new_runs(case).is_some();
    let is_unlisted = |name: &_| after.tests.get(name).is_none_or(|test| test.counts.passed == 0);
    let unlisted = some_of(before.failing().map(|(name, _)| name).filter(|name| is_unlisted(*name)));
    // Results say nothing of the failure if they are those of a step that passed before too.
    let is_another_steps = |is: Counts| match before.totals() {
        Some(was) => was.failed == 0 && is.passed <= was.passed && totals_of_new_runs(case).is_none(),
        None => !has_counts && before.tests.is_empty() && !case.first.reading.runs.is_empty(),
    };
    match totals {
        Some(totals) if totals.judged() == 0 => {
            Findings::refusal(Verdict::Evaded, format!("no test ran in {second}"))
        }
        None if before.counts.is_some_and(|it| it.passed > 0) || before.named_counts().passed > 0 => {
            let text = format!("{first} has names or totals, and {second} has neither");
            Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::SINCE)
        }
        None => require_manifests(case, &format!("{second} has neither names nor totals"), hints::SINCE),
        Some(_)
            if !unlisted.is_empty()
                && (!has_counts || after.named_counts().passed > 0 && before.counts.is_none()) =>
        {
            require_manifests(case, &format!("{second} does not show that {unlisted} passed"), hints::SINCE)
        }
        Some(is) if is_another_steps(is) => {
            require_manifests(case, &format!("{second} does not show that what failed has run"), hints::SINCE)
        }
        Some(_) => Findings::default(),
    }
}
