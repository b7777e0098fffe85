//! Two packages can each have a test of one name. Where a log does not name them, their other tests tell them apart.

use std::collections::HashMap;

use docket_core::testlog::Run;

use super::Case;
use crate::finding::{Findings, Verdict, some_of};

/// A run that failed in one log must not have passed in the other.
pub(super) fn check_same(case: &Case<'_>, findings: &mut Findings) {
    for (side, other) in [(case.first, case.second), (case.second, case.first)] {
        if !findings.refusals.is_empty() || other.reading.runs.len() < 2 {
            continue;
        }
        // A retry or a matrix runs the same tests several times, and any of those can be the one.
        let mut has_failed = HashMap::<u64, bool>::new();
        for run in other.reading.distinct_runs() {
            for roster in run.rosters() {
                *has_failed.entry(roster).or_default() |= run.is_red();
            }
        }
        let has_passed =
            |run: &&Run| run.is_red() && run.rosters().any(|it| has_failed.get(&it) == Some(&false));
        let failing = side.reading.distinct_runs().filter(has_passed).flat_map(Run::failing);
        let names = some_of(failing.map(|(name, _)| name).filter(|name| case.is_asked(name)));
        if !names.is_empty() {
            let (here, there) = (&side.name, &other.name);
            let text =
                format!("{names} failed in another package or run: its run in {here} passed in {there}");
            findings.refuse(Verdict::DifferentFailure, text);
        }
    }
}
