//! Judging output that no reader knows, by its exit code and its excerpt.

use std::collections::HashSet;

use docket_core::testlog::{CUT, Excerpt, State, Totals};

use super::excerpts::{self, Likeness, shape};
use super::{Case, Match};
use crate::finding::{Findings, Verdict};
use crate::side::Side;

const NO_SINGLE_TESTS: &str = "single tests (no test runner reports this failure)";

pub(super) fn check_same(case: &Case<'_>, findings: &mut Findings) {
    let (first, second) = (case.first, case.second);
    findings.skip(NO_SINGLE_TESTS);
    let exits = first.reading.header().zip(second.reading.header()).and_then(|(a, b)| a.exit.zip(b.exit));
    if let Some((before, after)) = exits.filter(|(before, after)| before != after) {
        findings
            .refuse(Verdict::DifferentFailure, format!("the exit code was {before}, and then {after}"))
            .quote(Some(first.excerpt_text()), Some(second.excerpt_text()));
        return;
    }
    if case.question.matching == Match::Test {
        findings.refuse(
            Verdict::Inconclusive,
            "neither log names its tests, so --match test has nothing to compare",
        );
        return;
    }
    let excerpts = [first, second].map(|side| &side.reading.excerpt);
    if excerpts.iter().all(|it| it.reported_exit.is_some() && it.telling().next().is_none()) {
        findings.refuse(Verdict::Inconclusive, "the steps that failed printed nothing to compare");
        return;
    }
    if [first, second]
        .iter()
        .all(|it| !it.reading.runs.is_empty() && it.reading.excerpt.is_only_a_surrender())
    {
        findings
            .refuse(
                Verdict::Inconclusive,
                "the tests pass, and nothing after them says why the command failed",
            )
            .hint("capture the step that fails by itself, or stop at the first failure");
        return;
    }
    match excerpts::compare(excerpts, case.comparer) {
        Likeness::Differs([only_first, only_second]) => {
            findings
                .refuse(Verdict::DifferentFailure, "the errors, or the lines around them, differ")
                .quote(only_first, only_second)
                .hint("if what differs is only noise, hide it with --mask REGEX");
        }
        Likeness::TooMany => {
            findings
                .refuse(Verdict::Inconclusive, "too many lines differ to tell whether it is only noise")
                .hint("capture fewer tests, or run them in the same order");
        }
        Likeness::Same if excerpts.into_iter().all(only_counts_failures) => {
            findings
                .refuse(Verdict::Inconclusive, "the logs count failures, but say neither which nor why")
                .hint("run the tests with a reporter that names failures");
        }
        Likeness::Same if excerpts.iter().any(|excerpt| excerpt.is_partial) => {
            findings.skip("some of the errors (there are too many, or they are too long)");
        }
        Likeness::Same => {}
    }
}

fn only_counts_failures(excerpt: &Excerpt) -> bool {
    let is_total =
        |line: &str| matches!(Totals::in_line(line), Totals { tests: Some(_), failed: Some(1..), .. });
    // Around TestNG's totals, there is only the name of the suite.
    let is_testng = excerpt.errors().all(|line| line.starts_with("Total tests run: "));
    let mut lines = excerpt.lines.iter().filter(|line| !line.is_epilogue());
    excerpt.errors().any(is_total) && (is_testng || lines.all(|line| is_total(&line.text)))
}

/// A harness such as `prove` hides its runner's results unless it is verbose, but ends with the same report.
/// Says whether the `quiet` log has that report, and every reason that the `verbose` one gives.
pub(super) fn check_same_under_a_harness(
    case: &Case<'_>,
    findings: &mut Findings,
    verbose: &Side,
    quiet: &Side,
) -> bool {
    let [report, output] = [verbose, quiet].map(|side| &side.reading.excerpt);
    let printed: HashSet<_> =
        output.lines.iter().map(|line| line.text.trim_start_matches(['#', ' '])).collect();
    let is_printed = |line: &str| {
        // The TAP reader's reason for a result that has no diagnostics, so there is nothing to find.
        line == "not ok"
            || printed.contains(line)
            || printed.iter().any(|it| case.comparer.same_text(line, it))
    };
    let mut reasons = verbose.failures.iter().flat_map(|failure| &failure.reasons);
    let is_same = case.question.tests.is_empty()
        && have_totals([report, output])
        && report.errors().next().is_some()
        && excerpts::recurs([report, output], case.comparer)
        && output.errors().rev().zip(report.errors().rev()).all(|(a, b)| case.comparer.same_text(a, b))
        && reasons.all(|it| !it.message().contains(CUT) && it.message().lines().all(is_printed));
    if is_same {
        findings.skip(format!("single tests (no test runner reports them in {})", quiet.name));
    }
    is_same
}

/// Whether both end by counting their tests.
pub(super) fn have_totals(excerpts: [&Excerpt; 2]) -> bool {
    excerpts.iter().all(|excerpt| Totals::of(excerpt).tests.is_some())
}

pub(super) fn check_gone(case: &Case<'_>, findings: &mut Findings) {
    let (first, second) = (case.first, case.second);
    let (before, after) = (&first.reading.excerpt, &second.reading.excerpt);
    let quotes = || (Some(first.excerpt_text()), Some(second.excerpt_text()));
    let (verdict, text) = if second.reading.state == State::Green {
        findings.skip(NO_SINGLE_TESTS);
        if !hides_failure(case, before, after) {
            return;
        }
        (
            Verdict::StillFailing,
            format!("{} exits with 0, but its output still shows the failure", second.name),
        )
    } else if has_new_startup_error(before, after) || has_lost_its_results(before, after) {
        (Verdict::DifferentFailure, format!("{} failed before its checks could run", second.name))
    } else if is_same_complaint(before, after) {
        (Verdict::StillFailing, "the command still fails".into())
    } else {
        (Verdict::Regressed, "the command now fails with another error".into())
    };
    let (before, after) = quotes();
    findings.refuse(verdict, text).quote(before, after);
}

/// Some runners word a failed check like a compile error. Their totals show that the tests ran.
fn has_new_startup_error(before: &Excerpt, after: &Excerpt) -> bool {
    let known: HashSet<_> = before.startup_errors().map(shape).collect();
    after.startup_errors().any(|error| !known.contains(&shape(error)))
        && (known.is_empty() || Totals::of(after).tests.is_none())
}

/// An error that no check has reported before, with neither totals nor a check's result around it.
fn has_lost_its_results(before: &Excerpt, after: &Excerpt) -> bool {
    let has_no_results = |lines: &Vec<(Option<_>, _)>| lines.iter().all(|(outcome, _)| outcome.is_none());
    Totals::of(before).tests.is_some()
        && Totals::of(after).tests.is_none()
        && after.listing.as_ref().is_some_and(has_no_results)
        && !is_same_complaint(before, after)
}

/// `|| true` hides the exit code, but not the failure.
fn hides_failure(case: &Case<'_>, before: &Excerpt, after: &Excerpt) -> bool {
    if let (Some(1..), Some(failed)) = (Totals::of(before).failed, Totals::of(after).failed) {
        return failed > 0;
    }
    let known: HashSet<_> = failed_checks(before).collect();
    if Totals::of(after).failed != Some(0) && failed_checks(after).any(|line| known.contains(line)) {
        return true;
    }
    let last = before.telling().next_back();
    let ends_alike =
        last.zip(after.telling().next_back()).is_some_and(|(a, b)| case.comparer.same_text(a, b));
    let ends_with_error = last.is_some() && before.errors().next_back() == last;
    let has_errors = before.errors().next().is_some();
    (ends_alike && ends_with_error)
        || ((ends_alike || has_errors) && excerpts::recurs([before, after], case.comparer))
}

/// The lines that report a check as failed. A passing one may print `FAILED to connect`, or an error that it expects.
fn failed_checks(excerpt: &Excerpt) -> impl Iterator<Item = &str> {
    let lines = excerpt.lines.iter().filter(|line| line.is_failure()).map(|line| &*line.text);
    lines.filter(|line| {
        !Totals::are_in(line) && !["FAILED ", "AssertionError", "TODO"].iter().any(|it| line.contains(it))
    })
}

/// Whether two failures seem to be of one check, whatever its values. Either answer leads to a no.
fn is_same_complaint(before: &Excerpt, after: &Excerpt) -> bool {
    let complaints = |excerpt: &Excerpt| -> HashSet<_> {
        let errors: HashSet<_> = excerpt.errors().map(shape).collect();
        if errors.is_empty() {
            excerpt.telling().next_back().map(shape).into_iter().collect()
        } else {
            errors
        }
    };
    // The same words around each failure prove little, if the names among them have been replaced.
    let subjects = |excerpt: &Excerpt| -> HashSet<_> {
        let is_value = |line: &str| ["xpected", "ctual", "got"].iter().any(|word| line.contains(word));
        excerpt.telling().filter(|line| !is_value(line) && !Totals::are_in(line)).map(shape).collect()
    };
    let (was, is) = (subjects(before), subjects(after));
    !complaints(before).is_disjoint(&complaints(after)) && (is.is_subset(&was) || was.is_subset(&is))
}
