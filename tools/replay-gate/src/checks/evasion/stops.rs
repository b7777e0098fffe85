//! What cannot be known because a run gave up before its last test.

use docket_core::testlog::{Ending, ErrorKind, Run};
use docket_core::text::count;

use super::counts::missing_tests;
use super::label;
use crate::align::group_names;
use crate::checks::Case;
use crate::finding::{Findings, Verdict, some_of};

pub(super) fn check(case: &Case<'_>, findings: &mut Findings, before: &Run, after: &Run) {
    if before.ending == Ending::StoppedEarly {
        check_running(case, findings, before, after);
        check_planned(findings, before, after);
        check_planned_suites(findings, before, after);
        // Where totals are compared, a load error has its own entry.
        let has_entry = before.totals().zip(after.totals()).is_some()
            && before.errors.iter().any(|error| error.kind == ErrorKind::Load);
        if before.planned.is_none() && !has_entry {
            findings
                .skip(format!("that no later test is missing ({} stopped early before)", before.runner.name));
        }
    }
    check_reached(case, findings, before, after);
}

/// A run that died in its first test has no totals to compare, but may have said how many tests it had.
fn check_planned(findings: &mut Findings, before: &Run, after: &Run) {
    if before.totals().is_none()
        && let Some(text) = missing_tests(label(after), before, after)
    {
        findings.refuse(Verdict::Evaded, text);
    }
}

fn check_planned_suites(findings: &mut Findings, before: &Run, after: &Run) {
    if let Some((had, has)) = before.planned_suites.zip(after.planned_suites).filter(|(had, has)| has < had) {
        let (label, had) = (label(after), count(had as usize, "suite"));
        findings.refuse(Verdict::Evaded, format!("{label} had {had} to run before, and now {has}"));
    }
}

/// The tests after a crash make up the totals if the one that crashed is deleted.
fn check_running(case: &Case<'_>, findings: &mut Findings, before: &Run, after: &Run) {
    let Some(name) = before.running.as_ref().filter(|_| after.names_every_pass()) else { return };
    let judged = after.tests.iter().filter(|(_, test)| test.counts.judged() > 0).map(|(name, _)| name);
    let names: Vec<_> = judged.collect();
    let groups = group_names(&[name], &names, case.comparer);
    if groups.iter().any(|group| !group.first.is_empty() && group.second.is_empty()) {
        findings.refuse(
            Verdict::Evaded,
            format!("{name} was running when the first run died, and did not run now"),
        );
    }
}

/// With `--test` the second run may be red, and so may have stopped at another test's failure. A test that it
/// never reached then looks like a quiet pass, and new tests can make up the totals.
fn check_reached(case: &Case<'_>, findings: &mut Findings, before: &Run, after: &Run) {
    // A suite that it did not reach has been reported as missing.
    let lists_whole_suites = |run: &Run| run.planned_suites.is_some() && !run.suites.is_empty();
    let shows_its_reach =
        after.names_every_pass() || (lists_whole_suites(before) && lists_whole_suites(after));
    if after.ending != Ending::StoppedEarly || shows_its_reach || stops_alike(before, after) {
        return;
    }
    let asked = some_of(before.failing().map(|(name, _)| name).filter(|name| case.is_asked(name)));
    if !asked.is_empty() {
        let text = format!("{} stopped early, and may not have reached {asked}", label(after));
        findings.refuse(Verdict::Inconclusive, text).hint(format!(
            "let the run go on past a failure, or capture it with {}",
            after.runner.verbose_flag
        ));
    }
}

/// What ran before that stop in the first run has run before it again.
fn stops_alike(before: &Run, after: &Run) -> bool {
    let [first, second] = [before, after].map(|run| run.failing().last().map(|(name, _)| name));
    before.ending == Ending::StoppedEarly && first.is_some() && first == second
}
