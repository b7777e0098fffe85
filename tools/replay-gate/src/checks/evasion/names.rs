//! Checks the tests that both logs name.

use docket_core::testlog::{Counts, Ending, Expectation, Name};
use docket_core::text::count;

use super::Pair;
use crate::align::group_names;
use crate::checks::Case;
use crate::finding::{Findings, Verdict};

pub(super) fn check(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    check_outcomes(case, pair)
        .and(check_expectations(pair))
        .and(check_subtest_totals(pair))
        .and(check_subtest_skips(pair))
}

/// Each test that passed or failed must now pass, as far as the second log names its tests.
fn check_outcomes(case: &Case<'_>, Pair { before, after }: Pair<'_>) -> Findings {
    let is_settled = |name: &Name, was: Counts| {
        was.judged() == 0 || after.tests.get(name).is_some_and(|it| it.counts.passed >= was.judged())
    };
    let (open_names, open_counts): (Vec<_>, Vec<_>) = before
        .tests
        .iter()
        .map(|(name, test)| (name, test.counts))
        .filter(|&(name, was)| !is_settled(name, was))
        .unzip();
    let mut findings = Findings::default();
    if open_names.is_empty() {
        return findings;
    }
    let is_free = |name: &Name| before.tests.get(name).is_none_or(|test| !is_settled(name, test.counts));
    let (free_names, free_counts): (Vec<_>, Vec<_>) =
        after.tests.iter().map(|(name, test)| (name, test.counts)).filter(|(name, _)| is_free(name)).unzip();
    let lists_all = after.names_every_pass();

    for group in group_names(&open_names, &free_names, case.comparer) {
        let Some(name) = group.first.first().map(|&at| open_names[at]) else { continue };
        let was: Counts = group.first.iter().map(|&at| open_counts[at]).sum();
        let is: Counts = group.second.iter().map(|&at| free_counts[at]).sum();
        let fate = if is.judged() >= was.judged() {
            continue;
        } else if is.skipped > was.skipped {
            "is now skipped"
        } else if is.expected_failures > was.expected_failures {
            "is now marked as expected to fail"
        } else if lists_all && after.ending == Ending::StoppedEarly {
            "did not run before the runner stopped early"
        } else if lists_all {
            "did not run: it was deleted, renamed or filtered out"
        } else {
            continue;
        };
        let past = if was.failed > 0 { "failed" } else { "passed" };
        findings.refuse(Verdict::Evaded, format!("{name} {past} before, and {fate}"));
    }
    findings
}

/// A test that failed must pass as it was, and not because it gained `#[should_panic]` or `no_run`.
fn check_expectations(Pair { before, after }: Pair<'_>) -> Findings {
    let mut findings = Findings::default();
    for (name, test) in before.failing() {
        let expectation = after.tests.get(name).and_then(|test| test.expectation);
        let change = match expectation.filter(|&is| test.expectation.is_some_and(|was| was != is)) {
            None => continue,
            Some(Expectation::Panic) => "is now expected to panic",
            Some(Expectation::Compilation) => "is now only compiled",
            Some(Expectation::CompileError) => "is now expected not to compile",
            Some(Expectation::Success) => "no longer expects what it did",
        };
        findings.refuse(Verdict::Evaded, format!("{name} failed before, and {change}"));
    }
    findings
}

/// A test can pass because the subtest that failed is gone.
fn check_subtest_totals(pair: Pair<'_>) -> Findings {
    match (pair.before.subtests, pair.after.subtests) {
        (Some(was), Some(is)) if is < was => pair.refusal(
            Verdict::Evaded,
            &format!("{} ran {} before, and now {is}", pair.label(), count(was as usize, "subtest")),
        ),
        _ => Findings::default(),
    }
}

/// A test can pass because the subtest that failed is skipped.
fn check_subtest_skips(Pair { before, after }: Pair<'_>) -> Findings {
    let mut findings = Findings::default();
    let named = before.named_counts();
    let names_its_skips = named.passed > 0 || before.totals().is_some_and(|it| it.skipped == named.skipped);
    for (name, test) in after.tests.iter().filter(|(_, test)| names_its_skips && test.counts.skipped > 0) {
        let Some(was) = before.tests.get(name).map(|test| test.counts) else { continue };
        if (1..=test.counts.passed).contains(&was.judged()) && test.counts.skipped > was.skipped {
            findings.refuse(Verdict::Evaded, format!("{name} skips more of its subtests than before"));
        }
    }
    findings
}
