//! Checks what can still be known when a run gave up before its last test.

use docket_core::testlog::{Ending, ErrorKind, Run};
use docket_core::text::count;

use super::{Pair, counts};
use crate::align::group_names;
use crate::checks::{Case, hints};
use crate::finding::{Findings, Verdict, some_of};

pub(super) fn check(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    if pair.before.ending != Ending::StoppedEarly {
        return check_reached(case, pair);
    }
    check_running(case, pair)
        .and(check_planned_tests(pair))
        .and(check_planned_suites(pair))
        .and(check_reached(case, pair))
}

/// If the test that crashed is deleted, the tests after it can make up the totals.
fn check_running(case: &Case<'_>, Pair { before, after }: Pair<'_>) -> Findings {
    let Some(name) = before.running.as_ref().filter(|_| after.names_every_pass()) else {
        return Findings::default();
    };
    let judged: Vec<_> =
        after.tests.iter().filter(|(_, test)| test.counts.judged() > 0).map(|(name, _)| name).collect();
    if group_names(&[name], &judged, case.comparer).iter().all(|group| !group.second.is_empty()) {
        return Findings::default();
    }
    Findings::refusal(
        Verdict::Evaded,
        format!("{name} was running when the first run died, and did not run now"),
    )
}

/// A run that died in its first test has no totals to compare, but may have said how many tests it had.
fn check_planned_tests(pair: Pair<'_>) -> Findings {
    let Pair { before, after } = pair;
    // The check of the totals reports a load error in its own words.
    let is_reported = before.totals().zip(after.totals()).is_some()
        && before.errors.iter().any(|it| it.kind == ErrorKind::Load);
    match before.planned {
        Some(_) if before.totals().is_none() => counts::check_planned(pair),
        None if !is_reported => Findings::gap(format!(
            "that no later test is missing ({} stopped early before)",
            before.runner.name
        )),
        _ => Findings::default(),
    }
}

fn check_planned_suites(pair: Pair<'_>) -> Findings {
    match (pair.before.planned_suites, pair.after.planned_suites) {
        (Some(had), Some(has)) if has < had => Findings::refusal(
            Verdict::Evaded,
            format!("{} had {} to run before, and now {has}", pair.label(), count(had as usize, "suite")),
        ),
        _ => Findings::default(),
    }
}

/// With `--test` the second run may be red, and so may have stopped at another test's failure. A test that it
/// never reached then looks like a quiet pass, and new tests can make up the totals.
fn check_reached(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    let Pair { before, after } = pair;
    // A suite that it did not reach has been reported as missing.
    let lists_whole_suites = |run: &Run| run.planned_suites.is_some() && !run.suites.is_empty();
    let shows_its_reach =
        after.names_every_pass() || (lists_whole_suites(before) && lists_whole_suites(after));
    let asked = some_of(before.failing().map(|(name, _)| name).filter(|name| case.is_asked(name)));
    if after.ending != Ending::StoppedEarly
        || shows_its_reach
        || stops_alike(before, after)
        || asked.is_empty()
    {
        return Findings::default();
    }
    let text = format!("{} stopped early, and may not have reached {asked}", pair.label());
    Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::verbose(after.runner))
}

/// Whether both runs stopped at the same test, so that the same tests ran before it.
fn stops_alike(before: &Run, after: &Run) -> bool {
    let [first, second] = [before, after].map(|run| run.failing().last().map(|(name, _)| name));
    before.ending == Ending::StoppedEarly && first.is_some() && first == second
}
