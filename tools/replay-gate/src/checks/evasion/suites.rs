//! Checks the files or classes that both logs list.

use docket_core::testlog::Name;
use docket_core::text::count;

use super::Pair;
use super::counts::rises;
use crate::checks::quotes::listed_as_failed;
use crate::finding::{Findings, Verdict};

/// Each suite that ran must run again, with no fewer tests.
pub(super) fn check(Pair { before, after }: Pair<'_>) -> Findings {
    let mut findings = Findings::default();
    if after.suites.is_empty() {
        return findings;
    }
    let mut failed: Vec<_> = before.failing().map(|(name, _)| name.as_str()).collect();
    failed.sort_unstable();
    // Such a suite is one of CTest's entries, which can hold any number of cases.
    let has_failed_as_a_whole =
        |suite: &str| before.tests.get(&Name::new(suite)).is_some_and(|it| it.counts.failed > 0);
    for (suite, was) in &before.suites {
        let text = match (was, after.suites.get(suite)) {
            (Some(was), None) if was.judged() == 0 => continue,
            (_, None) => format!("{suite} did not run"),
            (Some(was), Some(Some(is))) if is.judged() < was.judged() => {
                format!(
                    "{suite} ran {} before, and now {}{}",
                    count(was.judged() as usize, "test"),
                    is.judged(),
                    rises(*was, *is)
                )
            }
            (None, _) | (_, Some(None)) if has_failed_as_a_whole(suite) && after.totals().is_some() => {
                findings.skip(format!("the cases inside {suite} (not counted in both logs)"));
                continue;
            }
            _ => continue,
        };
        let from_here = &failed[failed.partition_point(|name| *name < suite.as_str())..];
        findings.refuse(
            Verdict::Evaded,
            text + &listed_as_failed(from_here.iter().take_while(|name| name.starts_with(suite))),
        );
    }
    findings
}
