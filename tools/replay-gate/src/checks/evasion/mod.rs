//! Whether a green run is green because tests were deleted, skipped or never run.

mod counts;
mod formats;
mod generic;
mod names;
mod proof;
mod stops;
mod suites;

use std::collections::HashSet;

use docket_core::classify::{Role, role_of_path};
use docket_core::manifest::{Change, ChangeKind};
use docket_core::testlog::{Ending, Run, RunnerKind, Verbosity, in_task};

use super::quotes::what_failed;
use super::{Case, hints};
use crate::align::{FIRST, SECOND, pair_runs, without_retries};
use crate::finding::{Findings, Verdict};

pub fn check(case: &Case<'_>) -> Findings {
    let runs = if case.second.reading.runs.is_empty() { check_no_runs(case) } else { check_runs(case) };
    runs.and_then(|| generic::check(case))
}

/// A run of the first log, and the run of the second log that stands for it.
#[derive(Clone, Copy)]
struct Pair<'a> {
    before: &'a Run,
    after: &'a Run,
}

impl Pair<'_> {
    fn label(&self) -> &str {
        if self.before.target.is_empty() { self.after.label() } else { self.before.label() }
    }

    /// Returns a refusal whose text ends with the names of the tests that failed before.
    fn refusal(&self, verdict: Verdict, text: &str) -> Findings {
        Findings::refusal(verdict, [text, &what_failed(self.before)].concat())
    }
}

/// No test runner reports anything in the second log.
fn check_no_runs(case: &Case<'_>) -> Findings {
    let (first, second) = (&case.first.reading, case.second);
    let is_loud = |run: &&Run| run.verbosity == Verbosity::Normal;
    let Some(run) =
        first.distinct_runs().filter(is_loud).find(|run| run.is_red()).or(first.distinct_runs().next())
    else {
        return Findings::default();
    };
    let text = format!("{} reports no tests in {}", run.runner.name, second.name);
    if run.verbosity == Verbosity::FailuresOnly {
        proof::require_manifests(case, &text, hints::SINCE)
    } else if second.reading.excerpt.results.totals().is_some() && first.excerpt.results.counts.is_some() {
        // A harness such as `prove` was verbose only once.
        Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::SAME_REPORTER)
    } else if second.reading.excerpt.lines.is_empty() && run.is_red() {
        // Output that simply stops is what a test leaves when it exits the process.
        Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::SINCE)
    } else {
        Findings::refusal(Verdict::Evaded, text).with_quotes([None, Some(second.excerpt_text())])
    }
}

fn check_runs(case: &Case<'_>) -> Findings {
    let (first, second) = (&case.first.reading, &case.second.reading);
    let mut findings = Findings::default();
    let first_attempts = without_retries(&first.runs);
    if first_attempts.len() < first.runs.len() {
        findings.skip(format!("the runs that {} repeats (taken for retries)", case.first.name));
    }
    let is_new_test = |change: &&Change| {
        change.kind == ChangeKind::Added && role_of_path(&change.path.to_text()) == Role::Test
    };
    let new_targets = case.changed.iter().flatten().filter(is_new_test).count();
    let tasks: HashSet<_> = second.runs.iter().map(|run| case.tasks.of_run(SECOND, run)).collect();
    let (naming_runners, new_runner) = (proof::naming_runners(second), formats::new_runner(case));

    for (before, after) in pair_runs(&first_attempts, &second.runs, case.tasks, new_targets) {
        let task = case.tasks.of_run(FIRST, before);
        let mut found = match after.map(|after| Pair { before, after }) {
            Some(pair) => proof::check_not_silent(pair, &naming_runners).and_then(|| check_pair(case, pair)),
            None if new_runner.is_some_and(|runner| formats::may_hide(runner, before)) => {
                formats::check(case, before)
            }
            None => check_missing_run(before, !task.is_empty() && !tasks.contains(task)),
        };
        found.refusals.iter_mut().for_each(|finding| finding.text += &in_task(task));
        findings = findings.and(found);
    }
    // A refusal that names no run can come from many of them.
    findings.refusals.dedup_by(|a, b| a.text == b.text);
    // What a log proves is beside the point if it shows an evasion.
    if findings.refusals.iter().any(|finding| finding.verdict == Verdict::Evaded) {
        findings.refusals.retain(|finding| finding.verdict != Verdict::Inconclusive);
    }
    findings.and_then(|| match second.distinct_runs().any(Run::has_tested) {
        true => Findings::default(),
        false => Findings::refusal(Verdict::Evaded, format!("no test ran in {}", case.second.name)),
    })
}

fn check_missing_run(before: &Run, is_task_gone: bool) -> Findings {
    let was_only_a_build =
        before.target.is_empty() && before.tests.is_empty() && before.counts.is_none_or(|it| it.total() == 0);
    // A task that started a test runner must run tests now. One that only compiled may be a build.
    let is_untested =
        is_task_gone && (before.runner.kind != RunnerKind::Compiler || before.task.contains("test"));
    if was_only_a_build && before.is_red() && !is_untested {
        Findings::gap("that no test is missing (the build failed before, so none ran)")
    } else if before.has_tested() || before.is_red() {
        Findings::refusal(Verdict::Evaded, format!("{} did not run{}", before.label(), what_failed(before)))
    } else {
        Findings::default()
    }
}

/// The checks go from the one that can say most about a missing test to the one that can say least.
fn check_pair(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    let (Pair { before, after }, label) = (pair, pair.label());
    let cached = match after.ending {
        Ending::NotRun(why) if before.has_tested() || before.is_red() => {
            return pair.refusal(Verdict::Evaded, &format!("{label} did not run ({why})"));
        }
        Ending::NotRun(_) => return Findings::default(),
        // Whoever wrote the patch has usually run the tests already.
        Ending::Cached if before.is_red() && case.changed.is_some() => {
            Findings::gap(format!("a fresh run of {label} (its pass on the patched code is a cached one)"))
        }
        Ending::Cached if before.is_red() => {
            let text = format!("{label} did not run: its result is a cached one");
            let hint = hints::uncached(after.runner, after.totals().is_some() || before.names_every_pass());
            return pair.refusal(Verdict::Evaded, &text).with_hint(hint);
        }
        _ => Findings::default(),
    };
    cached
        .and(names::check(case, pair))
        .and_then(|| suites::check(pair))
        .and_then(|| counts::check(case, pair))
        .and_then(|| stops::check(case, pair))
        .and_then(|| proof::check(case, pair))
}
