//! Whether a green run is green because tests were deleted, skipped or never run.

mod counts;
mod formats;
mod listing;
mod narration;
mod roll_call;
mod stops;
mod tables;

use std::collections::HashSet;

use docket_core::classify::{Role, role_of_path};
use docket_core::manifest::{Change, ChangeKind};
use docket_core::testlog::{Counts, Demand, Ending, Name, Run, State, in_task};
use docket_core::text::count;

use self::counts::rises;
use super::{Case, generic};
use crate::align::{group_names, pair_runs};
use crate::finding::{Findings, Verdict, some_of};

pub fn check(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let changed = case.changed.as_deref();
    let (first, second) = (&case.first.reading, &case.second.reading);
    // A harness that was verbose only once, such as `prove`, is held to its own totals.
    if first.runs.is_empty() != second.runs.is_empty()
        && generic::have_totals([&first.excerpt, &second.excerpt])
    {
        listing::check(case, &mut findings);
        if second.runs.is_empty() {
            findings.skip(format!("single tests (no test runner reports them in {})", case.second.name));
            return findings;
        }
    }
    if second.runs.is_empty() {
        check_without_runs(case, &mut findings);
        return findings;
    }
    if first.runs.is_empty() {
        listing::check_against_runs(case, &mut findings);
    } else if !second.focus.is_empty() {
        listing::check(case, &mut findings);
    }
    let is_new_test = |change: &&Change| {
        change.kind == ChangeKind::Added && role_of_path(&change.path.to_text()) == Role::Test
    };
    let new_targets = changed.unwrap_or_default().iter().filter(is_new_test).count();
    let is_enough = |before: &Run, after: &Run| {
        before.totals().zip(after.totals()).is_none_or(|(a, b)| b.judged() >= a.judged())
    };
    // Where a runner names the tests of one target, or was told to, its silence is not that of a quiet mode.
    let naming: HashSet<_> = second
        .distinct_runs()
        .filter(|run| run.named_counts().passed > 0)
        .map(|run| run.runner.name)
        .collect();
    let has_flag = |flag: &str| second.header().is_some_and(|it| it.cmd.split(' ').any(|word| word == flag));
    let is_silent = |run: &Run| {
        run.ending == Ending::Finished
            && run.totals().is_none()
            && !run.may_hide_passes
            && (naming.contains(run.runner.name) || has_flag(run.runner.verbose_flag))
    };
    let tasks: HashSet<_> = second.runs.iter().map(|run| case.tasks.key(&run.task)).collect();
    let new_runner = formats::new_runner(case);
    let first_attempts = first.first_attempts();
    if first_attempts.len() < first.runs.len() {
        findings.skip(format!("the runs that {} repeats (taken for retries)", case.first.name));
    }
    for (before, after) in pair_runs(&first_attempts, &second.runs, case.tasks, new_targets, is_enough) {
        let (task, found) = (case.tasks.key(&before.task), findings.refusals.len());
        match after {
            Some(after) if is_silent(after) && before.names_every_pass() => {
                findings
                    .refuse(Verdict::Evaded, format!("{} ran no tests{}", label(after), what_failed(before)));
            }
            Some(after) => check_run(case, &mut findings, before, after, changed.is_some()),
            None if new_runner.is_some_and(|runner| formats::may_hide(runner, before)) => {
                formats::check(case, &mut findings, before, changed.is_some());
            }
            None => check_missing_run(&mut findings, before, !task.is_empty() && !tasks.contains(task)),
        }
        findings.refusals[found..].iter_mut().for_each(|finding| finding.text += &in_task(task));
    }
    if findings.refusals.is_empty() && !second.distinct_runs().any(Run::has_tested) {
        findings.refuse(Verdict::Evaded, format!("no test ran in {}", case.second.name));
    }
    findings
}

fn check_without_runs(case: &Case<'_>, findings: &mut Findings) {
    let (first, second) = (case.first, case.second);
    let is_blank = second.reading.excerpt.lines.is_empty();
    if first.reading.state == State::CommandFailed && first.reading.runs.is_empty() {
        listing::check(case, findings);
    } else if let Some(run) = first.reading.distinct_runs().find(|run| run.is_red() && !run.silent_when_green)
    {
        // Output that simply stops is what a test leaves when it exits the process.
        let verdict = if is_blank { Verdict::Inconclusive } else { Verdict::Evaded };
        findings
            .refuse(verdict, format!("{} reports no tests in {}", run.runner.name, second.name))
            .quote(None, (!is_blank).then(|| second.excerpt_text()));
    } else if let Some(run) = first.reading.runs.first() {
        if run.silent_when_green {
            findings.skip(format!(
                "single tests ({} prints nothing here; use {})",
                run.runner.name, run.runner.verbose_flag
            ));
        } else {
            findings
                .refuse(Verdict::Evaded, format!("{} reports no tests in {}", run.runner.name, second.name));
        }
    }
}

fn label(run: &Run) -> &str {
    if run.target.is_empty() { run.runner.name } else { &run.target }
}

/// "; what failed there: a, b", or nothing.
fn what_failed(run: &Run) -> String {
    let names = some_of(run.failing().map(|(name, _)| name));
    if names.is_empty() { names } else { format!("; what failed there: {names}") }
}

fn check_missing_run(findings: &mut Findings, before: &Run, is_task_gone: bool) {
    let was_only_a_build =
        before.target.is_empty() && before.tests.is_empty() && before.counts.is_none_or(|it| it.total() == 0);
    // A task that started a test runner must run tests now. One that only compiled may be a build.
    let is_untested = is_task_gone && (!before.runner.is_a_compiler() || before.task.contains("test"));
    if was_only_a_build && before.is_red() && !is_untested {
        findings.skip("that no test is missing (the build failed before, so none ran)");
    } else if before.has_tested() || before.is_red() {
        findings.refuse(Verdict::Evaded, format!("{} did not run{}", label(before), what_failed(before)));
    }
}

fn check_run(case: &Case<'_>, findings: &mut Findings, before: &Run, after: &Run, is_patch_known: bool) {
    let label = label(if before.target.is_empty() { after } else { before });
    match after.ending {
        Ending::NotRun(why) if before.has_tested() || before.is_red() => {
            findings.refuse(Verdict::Evaded, format!("{label} did not run ({why}){}", what_failed(before)));
            return;
        }
        Ending::NotRun(_) => return,
        // Whoever wrote the patch has usually run the tests already.
        Ending::Cached { is_proven_pass: true } if before.is_red() && is_patch_known => {
            findings.skip(format!("a fresh run of {label} (its pass on the patched code is a cached one)"));
        }
        Ending::Cached { .. } if before.is_red() => {
            findings.refuse(
                Verdict::Evaded,
                format!("{label} did not run: its result is a cached one{}", what_failed(before)),
            )
            .hint(
                "clear the runner's cache (go clean -testcache, gradle cleanTest) and capture the run again",
            );
            return;
        }
        _ => {}
    }
    let found = findings.refusals.len();
    check_names(case, findings, before, after);
    check_demands(findings, before, after);
    check_subtests(findings, before, after);
    if findings.refusals.len() == found {
        check_suites(findings, before, after);
    }
    if let (true, Some(totals)) = (findings.refusals.len() == found, before.totals().zip(after.totals())) {
        counts::check(findings, [before, after], totals, is_patch_known);
    }
    if findings.refusals.len() == found {
        stops::check(case, findings, before, after);
    }
    let (runner, flag) = (after.runner.name, after.runner.verbose_flag);
    let is_cached = matches!(after.ending, Ending::Cached { .. });
    if after.totals().is_none() && (!is_cached || before.is_red()) {
        findings.skip(format!("single tests ({runner} printed neither names nor totals; use {flag})"));
    } else if !after.names_every_pass() && !is_cached {
        findings.skip(format!("tests by name ({runner} printed only totals, which add up; use {flag})"));
    }
}

/// A test that failed must pass as it was, and not for `#[should_panic]` or `no_run`.
fn check_demands(findings: &mut Findings, before: &Run, after: &Run) {
    for (name, test) in before.failing() {
        let demand = after.tests.get(name).and_then(|test| test.demand);
        let change = match demand.filter(|&is| test.demand.is_some_and(|was| was != is)) {
            None => continue,
            Some(Demand::Panic) => "is now expected to panic",
            Some(Demand::Compilation) => "is now only compiled",
            Some(Demand::CompileError) => "is now expected not to compile",
            Some(Demand::Success) => "no longer expects what it did",
        };
        findings.refuse(Verdict::Evaded, format!("{name} failed before, and {change}"));
    }
}

/// A test can pass because the subtest that failed is skipped or gone.
fn check_subtests(findings: &mut Findings, before: &Run, after: &Run) {
    if let Some((was, is)) = before.subtests.zip(after.subtests).filter(|(was, is)| is < was) {
        let (label, was) = (label(after), count(was as usize, "subtest"));
        findings.refuse(
            Verdict::Evaded,
            format!("{label} ran {was} before, and now {is}{}", what_failed(before)),
        );
    }
    let named = before.named_counts();
    let names_its_skips = named.passed > 0 || before.totals().is_some_and(|it| it.skipped == named.skipped);
    if !names_its_skips {
        return;
    }
    for (name, test) in after.tests.iter().filter(|(_, test)| test.counts.skipped > 0) {
        let is = test.counts;
        let Some(was) = before.tests.get(name).map(|test| test.counts) else { continue };
        if (1..=is.passed).contains(&was.judged()) && is.skipped > was.skipped {
            findings.refuse(Verdict::Evaded, format!("{name} skips more of its subtests than before"));
        }
    }
}

/// Each test that passed or failed must now pass, as far as the second log names its tests.
fn check_names(case: &Case<'_>, findings: &mut Findings, before: &Run, after: &Run) {
    let lists_all = after.names_every_pass();
    let has_passed =
        |name: &Name, needed: u32| after.tests.get(name).is_some_and(|test| test.counts.passed >= needed);
    let doubtful: Vec<_> = before
        .tests
        .iter()
        .filter(|(name, test)| test.counts.judged() > 0 && !has_passed(name, test.counts.judged()))
        .collect();
    if doubtful.is_empty() {
        return;
    }
    let is_spoken_for = |name: &Name| {
        before
            .tests
            .get(name)
            .is_some_and(|test| test.counts.judged() == 0 || has_passed(name, test.counts.judged()))
    };
    let others: Vec<_> = after.tests.iter().filter(|(name, _)| !is_spoken_for(name)).collect();
    let [first_names, second_names] =
        [&doubtful, &others].map(|tests| tests.iter().map(|(name, _)| *name).collect::<Vec<_>>());

    for group in group_names(&first_names, &second_names, case.comparer) {
        let Some(name) = group.first.first().map(|&at| first_names[at]) else { continue };
        let (mut was, mut is) = (Counts::default(), Counts::default());
        group.first.iter().for_each(|&at| was += doubtful[at].1.counts);
        group.second.iter().for_each(|&at| is += others[at].1.counts);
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
}

fn check_suites(findings: &mut Findings, before: &Run, after: &Run) {
    if after.suites.is_empty() {
        return;
    }
    // One of CTest's entries, which can hold any number of cases.
    let has_failed_as_a_whole =
        |suite: &str| before.tests.get(&Name::new(suite)).is_some_and(|test| test.counts.failed > 0);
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
        let failed =
            some_of(before.failing().map(|(name, _)| name).filter(|name| name.as_str().starts_with(suite)));
        findings.refuse(
            Verdict::Evaded,
            if failed.is_empty() { text } else { format!("{text}; what failed there: {failed}") },
        );
    }
}
