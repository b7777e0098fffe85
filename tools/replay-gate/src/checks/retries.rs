//! A test that passed only when the runner tried it again has not been fixed.

use docket_core::testlog::{Name, Outcome, Run};
use docket_core::text::count;

use super::{Case, hints};
use crate::align::group_names;
use crate::finding::{Findings, Verdict, some_of};

pub fn check(case: &Case<'_>) -> Findings {
    let runs = || case.second.reading.distinct_runs();
    let tests =
        runs().flat_map(|run| &run.tests).filter(|(_, test)| test.outcome() == Outcome::PassedOnRetry);
    let retried: Vec<_> = tests.map(|(name, _)| name).collect();
    check_named(case, &retried).and(runs().map(check_unnamed).collect())
}

fn check_named(case: &Case<'_>, retried: &[&Name]) -> Findings {
    let mut findings = Findings::default();
    let failed: Vec<_> = case.asked_failures().iter().map(|failure| &failure.name).collect();
    let mut others = Vec::new();
    for group in group_names(&failed, retried, case.comparer) {
        match (group.first.first(), group.second.first()) {
            (Some(&at), Some(_)) => {
                let text = format!("{} failed again, and passed only when it was retried", failed[at]);
                findings.refuse(Verdict::StillFailing, text);
            }
            (None, Some(&at)) => others.push(retried[at]),
            (_, None) => {}
        }
    }
    if !others.is_empty() {
        findings.skip(format!("why {} passed only on a retry", some_of(others)));
    }
    findings
}

/// Totals do not say whether the test that needed a retry is the one that failed before.
fn check_unnamed(run: &Run) -> Findings {
    let mut findings = Findings::default();
    let counted = run.totals().map_or(0, |totals| totals.passed_on_retry);
    let unnamed = counted.saturating_sub(run.named_counts().passed_on_retry) as usize;
    if unnamed > 0 {
        let (tests, runner) = (count(unnamed, "test"), run.runner);
        findings
            .refuse(
                Verdict::Inconclusive,
                format!("{tests} passed only on a retry, and {} does not say which", runner.name),
            )
            .hint(hints::verbose(runner));
    }
    findings
}
