//! Two packages can each have a test of one name. If a log does not name packages, their other tests tell them apart.

use std::collections::HashMap;

use docket_core::testlog::Run;

use super::{Case, Match};
use crate::align::fingerprints;
use crate::finding::{Findings, Verdict, some_of};
use crate::side::Side;

/// A run that failed in one log must not have passed in the other.
pub fn check(case: &Case<'_>) -> Findings {
    if case.question.matching == Match::Any && case.question.tests.is_empty() {
        return Findings::default();
    }
    check_side(case, case.first, case.second).and_then(|| check_side(case, case.second, case.first))
}

fn check_side(case: &Case<'_>, side: &Side, other: &Side) -> Findings {
    // A retry or a matrix runs the same tests several times, and any of those runs can be the one that failed.
    let mut has_failed = HashMap::<_, bool>::new();
    for run in other.reading.distinct_runs().filter(|_| other.reading.runs.len() > 1) {
        fingerprints(run).for_each(|fingerprint| *has_failed.entry(fingerprint).or_default() |= run.is_red());
    }
    let has_passed =
        |run: &&Run| run.is_red() && fingerprints(run).any(|it| has_failed.get(&it) == Some(&false));
    let failing = side.reading.distinct_runs().filter(has_passed).flat_map(Run::failing);
    let names = some_of(failing.map(|(name, _)| name).filter(|name| case.is_asked(name)));
    if names.is_empty() {
        return Findings::default();
    }
    let (here, there) = (&side.name, &other.name);
    let text = format!("{names} failed in another package or run: its run in {here} passed in {there}");
    Findings::refusal(Verdict::DifferentFailure, text)
}
