//! Whether a green run is green because tests were deleted, skipped or never run.

use docket_core::manifest::{Change, ChangeKind};
use docket_core::run::{Counts, Ending, ErrorKind, Name, Outcome, Run, State};
use docket_core::text::count;

use super::pairing::{group_names, pair_runs};
use super::{Case, Verdict, generic, protected, some_of};

pub(super) fn check(case: &mut Case<'_>, changed: Option<&[Change]>) {
    let (first, second) = (&case.first.reading, &case.second.reading);
    if second.runs.is_empty() {
        return check_without_runs(case);
    }
    let is_new_test =
        |change: &&Change| change.kind == ChangeKind::Added && protected::is_test(&change.path.to_text());
    let new_targets = changed.unwrap_or_default().iter().filter(is_new_test).count();
    let is_enough = |before: &Run, after: &Run| {
        before.totals().zip(after.totals()).is_none_or(|(a, b)| b.judged() >= a.judged())
    };
    for (before, after) in pair_runs(&first.runs, &second.runs, new_targets, is_enough) {
        match after {
            Some(after) => check_run(case, before, after, changed.is_some()),
            None => check_missing_run(case, before),
        }
    }
    if case.findings.is_empty() && !second.distinct_runs().any(has_tested) {
        case.find(Verdict::Evaded, format!("no test ran in {}", case.second.name));
    }
}

fn has_tested(run: &Run) -> bool {
    !matches!(run.ending, Ending::NotRun(_)) && run.totals().is_none_or(|totals| totals.judged() > 0)
}

fn check_without_runs(case: &mut Case<'_>) {
    let (first, second) = (case.first, case.second);
    let is_blank = second.reading.excerpt.lines.is_empty();
    if first.reading.state == State::CommandFailed && first.reading.runs.is_empty() {
        generic::check_totals(case);
    } else if let Some(run) = first.reading.distinct_runs().find(|run| run.is_red() && !run.silent_when_green)
    {
        // Output that simply stops is what a test leaves when it exits the process.
        let verdict = if is_blank { Verdict::Inconclusive } else { Verdict::Evaded };
        case.find(verdict, format!("{} reports no tests in {}", run.runner.name, second.name))
            .quote(None, (!is_blank).then(|| second.excerpt_text()));
    } else if let Some(run) = first.reading.runs.first() {
        if run.silent_when_green {
            case.skip(format!(
                "single tests ({} prints nothing here; use {})",
                run.runner.name, run.runner.verbose_flag
            ));
        } else {
            case.find(Verdict::Evaded, format!("{} reports no tests in {}", run.runner.name, second.name));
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

fn check_missing_run(case: &mut Case<'_>, before: &Run) {
    let was_only_a_build =
        before.target.is_empty() && before.tests.is_empty() && before.counts.is_none_or(|it| it.total() == 0);
    if was_only_a_build && before.is_red() {
        case.skip("that no test is missing (the build failed before, so none ran)".into());
    } else if has_tested(before) || before.is_red() {
        case.find(Verdict::Evaded, format!("{} did not run{}", label(before), what_failed(before)));
    }
}

fn check_run(case: &mut Case<'_>, before: &Run, after: &Run, is_patch_known: bool) {
    let label = label(if before.target.is_empty() { after } else { before });
    match after.ending {
        Ending::NotRun(why) if has_tested(before) || before.is_red() => {
            case.find(Verdict::Evaded, format!("{label} did not run ({why}){}", what_failed(before)));
            return;
        }
        Ending::NotRun(_) => return,
        // Whoever wrote the patch has usually run the tests already.
        Ending::Cached { is_proven_pass: true } if before.is_red() && is_patch_known => {
            case.skip(format!("a fresh run of {label} (its pass on the patched code is a cached one)"));
        }
        Ending::Cached { .. } if before.is_red() => {
            case.find(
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
    let found = case.findings.len();
    check_names(case, before, after);
    if case.findings.len() == found {
        check_suites(case, before, after);
    }
    if let (true, Some(totals)) = (case.findings.len() == found, before.totals().zip(after.totals())) {
        check_totals(case, label, [before, after], totals, is_patch_known);
    }
    let (runner, flag) = (after.runner.name, after.runner.verbose_flag);
    let is_cached = matches!(after.ending, Ending::Cached { .. });
    if after.totals().is_none() && (!is_cached || before.is_red()) {
        case.skip(format!("single tests ({runner} printed neither names nor totals; use {flag})"));
    } else if !after.names_every_pass() && !is_cached {
        case.skip(format!("tests by name ({runner} printed only totals, which add up; use {flag})"));
    }
}

/// Each test that passed or failed must now pass, as far as the second log names its tests.
fn check_names(case: &mut Case<'_>, before: &Run, after: &Run) {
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
        } else if lists_all {
            "did not run: it was deleted, renamed or filtered out"
        } else {
            continue;
        };
        let past = if was.failed > 0 { "failed" } else { "passed" };
        case.find(Verdict::Evaded, format!("{name} {past} before, and {fate}"));
    }
}

fn check_suites(case: &mut Case<'_>, before: &Run, after: &Run) {
    if after.suites.is_empty() {
        return;
    }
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
            _ => continue,
        };
        let failed =
            some_of(before.failing().map(|(name, _)| name).filter(|name| name.as_str().starts_with(suite)));
        case.find(
            Verdict::Evaded,
            if failed.is_empty() { text } else { format!("{text}; what failed there: {failed}") },
        );
    }
}

fn check_totals(
    case: &mut Case<'_>,
    label: &str,
    [before, after]: [&Run; 2],
    (was, mut is): (Counts, Counts),
    is_patch_known: bool,
) {
    let unloaded: Vec<_> = before.errors.iter().filter(|error| error.kind == ErrorKind::Load).collect();
    let is_loaded = |subject: &str| !after.errors.iter().any(|error| error.subject == subject);
    let loaded: Vec<_> =
        unloaded.iter().map(|error| error.subject.as_str()).filter(|it| is_loaded(it)).collect();

    // Tests that the first run never reached may always have been skipped. That can be believed where the
    // progress line shows them past that point, or where no test ran and the test files are checked.
    let reached = before.progress.len();
    let is_past_the_stop = before.ending == Ending::StoppedEarly
        && reached > 0
        && after.progress.len() >= reached
        && before.progress.iter().zip(&after.progress).all(|(was, is)| was == is || *is == Outcome::Passed);
    let is_named_as_passed =
        after.names_every_pass() && before.names_every_pass() && before.failing().next().is_some();
    let was_partial = is_past_the_stop
        || (before.ending == Ending::StoppedEarly && is_named_as_passed)
        || (!unloaded.is_empty() && was.judged() == 0 && is_patch_known);
    if was_partial && !rises(was, is).is_empty() {
        case.skip(format!(
            "whether the tests that {label} skips were skipped before (the first run did not get that far)"
        ));
        is = Counts { passed: is.passed, failed: is.failed, ..was };
    }

    let text = if is.total() == 0 && (was.judged() > 0 || before.is_red()) {
        format!("{label} ran no tests{}", rises(was, is))
    } else if is.judged() < was.judged() {
        format!(
            "{label} ran {} before, and now {}{}",
            count(was.judged() as usize, "test"),
            is.judged(),
            rises(was, is)
        )
    } else if !rises(was, is).is_empty() {
        format!("{label} leaves out more tests than before{}", rises(was, is))
    } else if !loaded.is_empty() && is.judged() == was.judged() {
        format!("{} could not load before, and {label} runs no more tests now than then", some_of(&loaded))
    } else {
        if !loaded.is_empty() {
            case.skip(format!(
                "that no test is missing from {} (none ran before)",
                some_of(loaded.iter().map(|it| if it.is_empty() { label } else { it }))
            ));
        }
        return;
    };
    let finding = case.find(Verdict::Evaded, text + &what_failed(before));
    if !after.names_every_pass() {
        finding.hint(format!("to see which, capture both runs with {}", after.runner.verbose_flag));
    }
}

/// " (1 more skipped, 2 more deselected)", or nothing.
fn rises(was: Counts, is: Counts) -> String {
    let kinds = [
        (was.skipped, is.skipped, "skipped"),
        (was.expected_failures, is.expected_failures, "expected to fail"),
        (was.deselected, is.deselected, "deselected"),
    ];
    let rises: Vec<_> = kinds
        .iter()
        .filter(|(was, is, _)| is > was)
        .map(|(was, is, kind)| format!("{} more {kind}", is - was))
        .collect();
    if rises.is_empty() { String::new() } else { format!(" ({})", rises.join(", ")) }
}
