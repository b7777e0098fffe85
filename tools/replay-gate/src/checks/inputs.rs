//! Whether the two logs can be judged at all.

use docket_cli::evidence::LogManifest;
use docket_core::testlog::{Run, State};

use super::{Case, hints};
use crate::finding::{Findings, Verdict};

/// Both logs must be whole, and any manifest must be the one that its log recorded.
pub fn check_readable(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    for side in case.sides() {
        let name = &side.name;
        if let State::Unreadable(why) = &side.reading.state {
            findings
                .refuse(Verdict::Inconclusive, format!("cannot tell from {name}: {why}"))
                .hint(hints::CAPTURE_AGAIN);
        } else if matches!(side.manifest, LogManifest::Altered) {
            findings
                .refuse(
                    Verdict::Inconclusive,
                    format!("the manifest beside {name} is not the one it recorded"),
                )
                .hint(hints::KEEP_MANIFEST);
        }
    }
    findings
}

/// The first log must show a failure, and one for each `--test`.
pub fn check_first_is_red(case: &Case<'_>) -> Findings {
    let (mut findings, name, reading) = (Findings::default(), &case.first.name, &case.first.reading);
    if reading.state == State::Green {
        let ran_no_tests = !reading.runs.is_empty() && !reading.distinct_runs().any(Run::has_tested);
        let what = if ran_no_tests { "no test ran" } else { "nothing failed" };
        findings
            .refuse(Verdict::NothingToCompare, format!("{what} in {name}"))
            .hint(hints::FAILING_RUN_FIRST);
        return findings;
    }
    for test in &case.question.tests {
        if reading.state == State::CommandFailed {
            findings
                .refuse(Verdict::Inconclusive, format!("{name} names no tests, so it cannot show {test}"));
        } else if !case.first.failures.iter().any(|failure| failure.name.is_covered_by(test)) {
            findings
                .refuse(Verdict::NothingToCompare, format!("no test called {test} failed in {name}"))
                .hint(hints::show(name));
        }
    }
    findings
}
