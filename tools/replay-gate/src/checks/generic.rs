//! Judges a failure that no test runner reports, by its exit code and its excerpt.

use std::collections::HashSet;

use docket_core::testlog::{Excerpt, Name};

use super::{Case, Match, hints};
use crate::align::{Excerpts, FIRST, Like, SECOND, shape};
use crate::finding::{Findings, Verdict};
use crate::noise::Noise;

/// A few lines are enough for a verdict.
const MOST_QUOTED: usize = 4;

fn excerpts<'a>(case: &Case<'a>) -> [&'a Excerpt; 2] {
    case.sides().map(|side| &side.reading.excerpt)
}

fn excerpt_texts(case: &Case<'_>) -> [Option<String>; 2] {
    case.sides().map(|side| Some(side.excerpt_text()))
}

/// Both commands failed. They must have the same exit code, and the same errors with the same context.
pub(super) fn check_same(case: &Case<'_>) -> Findings {
    Findings::gap("single tests (no test runner reports this failure)")
        .and(check_exit_codes(case))
        .and_then(|| check_comparable(case))
        .and_then(|| check_lines(case))
        .and_then(|| check_enough_is_shown(case))
}

/// Only recorded exit codes count. One that a CI system reports may be a wrapper's.
fn check_exit_codes(case: &Case<'_>) -> Findings {
    match case.sides().map(|side| side.reading.header().and_then(|header| header.exit)) {
        [Some(before), Some(after)] if before != after => {
            let text = format!("the exit code was {before}, and then {after}");
            Findings::refusal(Verdict::DifferentFailure, text).with_quotes(excerpt_texts(case))
        }
        _ => Findings::default(),
    }
}

fn check_comparable(case: &Case<'_>) -> Findings {
    let readings = case.sides().map(|side| &side.reading);
    if case.question.matching == Match::Test {
        Findings::refusal(
            Verdict::Inconclusive,
            "neither log names its tests, so --match test has nothing to compare",
        )
    } else if readings.iter().all(|it| it.header().is_none() && it.excerpt.required_lines().next().is_none())
    {
        Findings::refusal(Verdict::Inconclusive, "the steps that failed printed nothing to compare")
    } else if readings.iter().all(|it| !it.runs.is_empty() && !it.excerpt.shows_cause) {
        let text = "the tests pass, and nothing after them says why the command failed";
        Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::STEP_ALONE)
    } else {
        Findings::default()
    }
}

fn check_lines(case: &Case<'_>) -> Findings {
    let pair = Excerpts::new(excerpts(case), case.comparer);
    let (mut has_given_up, mut all_noise) = (false, Noise::new());
    let missing = [FIRST, SECOND].map(|side| {
        let mut missing = Vec::new();
        for (line, like) in pair.required_lines(side) {
            match like {
                Like::At(_, noise) => all_noise.extend(noise),
                Like::Unknown => has_given_up = true,
                Like::Missing if missing.len() == MOST_QUOTED => break,
                Like::Missing => missing.push(line),
            }
        }
        (!missing.is_empty()).then(|| missing.join("\n"))
    });
    let changed_line =
        || Some(pair.replaced_line().or_else(|| pair.swapped_value())?.map(|line| Some(line.into())));
    let findings = match Some(missing).filter(|missing| *missing != [None, None]).or_else(changed_line) {
        Some(quotes) => {
            Findings::refusal(Verdict::DifferentFailure, "the errors, or the lines around them, differ")
                .with_quotes(quotes)
        }
        None if has_given_up => {
            Findings::refusal(Verdict::Inconclusive, "too many lines differ to tell whether it is only noise")
        }
        None => Findings { noise: all_noise, ..Findings::default() },
    };
    findings.with_hint(hints::MASK)
}

fn check_enough_is_shown(case: &Case<'_>) -> Findings {
    if excerpts(case).iter().all(|excerpt| excerpt.only_counts_failures) {
        let text = "the logs count failures, but say neither which nor why";
        Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::NAME_FAILURES)
    } else if excerpts(case).iter().any(|excerpt| excerpt.is_partial) {
        Findings::refusal(Verdict::Inconclusive, "the logs have more errors than can be compared")
            .with_hint(hints::STEP_ALONE)
    } else {
        Findings::default()
    }
}

/// The second command exited with 0. `|| true` hides an exit code, but not the failure.
pub(super) fn check_not_hidden(case: &Case<'_>) -> Findings {
    let [before, after] = excerpts(case);
    let has_failed = |excerpt: &Excerpt, name: &Name| {
        excerpt.results.tests.get(name).is_some_and(|it| it.counts.failed > 0)
    };
    let errors_recur = || {
        let pair = Excerpts::new([before, after], case.comparer);
        before.errors().next().is_some() && pair.errors(FIRST).all(|like| like != Like::Missing)
    };
    let is_hidden = match after.results.counts {
        Some(counts) if before.results.counts.is_some_and(|it| it.failed > 0) => counts.failed > 0,
        _ => before.results.failing().any(|(name, _)| has_failed(after, name)) || errors_recur(),
    };
    if !is_hidden {
        return Findings::default();
    }
    let text = format!("{} exits with 0, but its output still shows the failure", case.second.name);
    Findings::refusal(Verdict::StillFailing, text).with_quotes(excerpt_texts(case))
}

/// Both commands failed, so the answer is no. Which no it is, is a guess from the wording.
pub(super) fn describe_new_failure(case: &Case<'_>) -> Findings {
    let [before, after] = excerpts(case);
    let known: HashSet<_> = before.startup_errors().map(shape).collect();
    // Some runners word a failed check like a compile error. Their totals show that the tests ran.
    let has_new_startup_error = after.startup_errors().any(|error| !known.contains(&shape(error)))
        && (known.is_empty() || after.results.counts.is_none());
    let has_lost_results =
        before.results.counts.is_some() && after.results.counts.is_none() && after.results.tests.is_empty();
    let findings = if has_new_startup_error || (has_lost_results && !is_same_check(before, after)) {
        Findings::refusal(
            Verdict::DifferentFailure,
            format!("{} failed before its checks could run", case.second.name),
        )
    } else if is_same_check(before, after) {
        Findings::refusal(Verdict::StillFailing, "the command still fails")
    } else {
        Findings::refusal(Verdict::Regressed, "the command now fails with another error")
    };
    findings.with_quotes(excerpt_texts(case))
}

/// Whether two failures seem to be of one check, whatever its values.
fn is_same_check(before: &Excerpt, after: &Excerpt) -> bool {
    if before.results.failing().next().is_some() && after.results.failing().next().is_some() {
        return before
            .results
            .failing()
            .any(|(name, _)| after.results.tests.get(name).is_some_and(|it| it.counts.failed > 0));
    }
    let first_error =
        |excerpt: &Excerpt| excerpt.errors().next().or(excerpt.required_lines().next_back()).map(shape);
    first_error(before) == first_error(after)
}
