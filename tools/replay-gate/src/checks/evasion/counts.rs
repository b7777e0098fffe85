//! Holding the totals of a green run against those of the red one, which may not have reached every test.

use docket_core::testlog::{Counts, Ending, ErrorKind, Outcome, Run};
use docket_core::text::count;

use super::{label, what_failed};
use crate::finding::{Findings, Verdict, some_of};

pub(super) fn check(
    findings: &mut Findings,
    [before, after]: [&Run; 2],
    (mut was, mut is): (Counts, Counts),
    is_patch_known: bool,
) {
    let label = label(if before.target.is_empty() { after } else { before });
    let is_loaded = |subject: &&str| !after.errors.iter().any(|error| error.subject == *subject);
    let unloaded = before.errors.iter().filter(|error| error.kind == ErrorKind::Load);
    let loaded: Vec<_> = unloaded.map(|error| error.subject.as_str()).filter(is_loaded).collect();

    let scopes = if loaded.is_empty() { Vec::new() } else { scopes(after) };
    // Where files are not listed, the scope check may vouch for them. So may the totals, unless a load error
    // stopped the whole run, in which case the tests that pass now could all be other files'.

    let went_on = was.judged() > 0 || before.ending != Ending::StoppedEarly;
    let is_accounted_for = |subject: &&str| has_run(subject, &scopes).unwrap_or(is_patch_known || went_on);
    let hides_no_failure = before.failing().next().is_none() || after.names_every_pass();
    let missing = if before.has_more_skips_than_tests || after.has_more_skips_than_tests {
        // How many passed is unknown. As many must run, and no more be skipped.
        for (run, counts) in [(before, &mut was), (after, &mut is)] {
            if !run.has_more_skips_than_tests {
                counts.add(Outcome::Passed, counts.skipped);
            }
        }
        None
    } else {
        missing_tests(label, before, after)
    };
    let has_loaded_more = !loaded.is_empty()
        && hides_no_failure
        && !after.has_more_skips_than_tests
        && loaded.iter().all(is_accounted_for);
    if (has_loaded_more || goes_past_the_stop(before, after)) && !rises(was, is).is_empty() {
        findings.skip(format!(
            "whether the tests that {label} skips were skipped before (the first run did not get that far)"
        ));
        is = Counts { passed: is.passed, failed: is.failed, ..was };
    }

    if before.ending == Ending::Finished
        && loaded.is_empty()
        && before.names_every_pass()
        && after.names_every_pass()
    {
        // Every test that ran before has been found by name, so these are new ones, as in another shard.
        is.deselected = is.deselected.min(was.deselected);
    }

    let gone =
        some_of(loaded.iter().filter(|subject| !is_patch_known && has_run(subject, &scopes) == Some(false)));
    let mut verdict = Verdict::Evaded;
    let text = if is.total() == 0 && (was.judged() > 0 || before.is_red()) {
        format!("{label} ran no tests{}", rises(was, is))
    } else if is.judged() < was.judged() {
        format!(
            "{label} ran {} before, and now {}{}",
            count(was.judged() as usize, "test"),
            is.judged(),
            rises(was, is)
        )
    } else if let Some(text) = missing {
        text
    } else if !gone.is_empty() {
        format!("{gone} could not load before, and ran no tests now")
    } else if !rises(was, is).is_empty() && !loaded.is_empty() && was.judged() == 0 && is.judged() > 0 {
        verdict = Verdict::Inconclusive;
        format!("{label} leaves tests out{}, and they may be those that could not load", rises(was, is))
    } else if !rises(was, is).is_empty() {
        format!("{label} leaves out more tests than before{}", rises(was, is))
    } else if !loaded.is_empty() && is.judged() == was.judged() {
        format!("{} could not load before, and {label} runs no more tests now than then", some_of(&loaded))
    } else {
        if !loaded.is_empty() {
            let subjects = some_of(loaded.iter().map(|it| if it.is_empty() { label } else { it }));
            findings.skip(format!("that no test is missing from {subjects} (none ran before)"));
        }
        return;
    };
    let finding = findings.refuse(verdict, text + &what_failed(before));
    if verdict == Verdict::Inconclusive {
        finding.hint("capture both runs with log-capture, which shows whether a test file changed");
    } else if !after.names_every_pass() && gone.is_empty() {
        finding.hint(format!("to see which, capture both runs with {}", after.runner.verbose_flag));
    }
}

/// How many tests there were and are, if some are gone. Those that a failure kept from running, by stopping the run
/// or by being their prerequisite, would otherwise pass in place of a deleted one.
pub(super) fn missing_tests(label: &str, before: &Run, after: &Run) -> Option<String> {
    let had = match before.planned {
        Some(planned) => planned,
        // Names show that what is gone had been skipped.
        None if after.names_every_pass() => return None,
        None => before.totals()?.total(),
    };
    let has = after.planned.or_else(|| Some(after.totals()?.total()))?;
    (has < had).then(|| format!("{label} had {} before, and now {has}", count(had as usize, "test")))
}

/// Tests that the first run never reached may always have been skipped. That can be believed where the progress
/// line shows them past that point, or where every test that it did reach is named as passed.
fn goes_past_the_stop(before: &Run, after: &Run) -> bool {
    let reached = before.progress.len();
    let is_shown = reached > 0
        && after.progress.len() >= reached
        && before.progress.iter().zip(&after.progress).all(|(was, is)| was == is || *is == Outcome::Passed);
    let is_named = after.names_every_pass() && before.names_every_pass() && before.failing().next().is_some();
    let is_at_first_failure = before.may_stop_silently && before.named_counts().failed == 1;
    (before.ending == Ending::StoppedEarly || is_at_first_failure) && (is_shown || is_named)
}

/// The files, or other scopes, that a run lists, and whether a test passed in each.
fn scopes(run: &Run) -> Vec<(&str, bool)> {
    let suites = run.suites.iter().map(|(suite, counts)| (&**suite, counts.is_none_or(|it| it.passed > 0)));
    let mut scopes: Vec<_> = suites.collect();
    if run.names_every_pass() {
        scopes.extend(run.tests.iter().map(|(name, test)| (name.scope(), test.counts.passed > 0)));
    }
    scopes.dedup();
    scopes
}

/// Whether a test of this file passed, if such files are listed.
fn has_run(subject: &str, scopes: &[(&str, bool)]) -> Option<bool> {
    let file = subject.rsplit('/').next()?;
    // A `conftest.py` holds no tests.
    let extension = &file[file.rfind('.').filter(|_| file != "conftest.py")?..];
    let are_listed = scopes.iter().any(|(scope, _)| scope.contains(extension));
    are_listed.then(|| scopes.iter().any(|(scope, has_passed)| *has_passed && scope.contains(file)))
}

/// " (1 more skipped, 2 more deselected)", or nothing.
pub(super) fn rises(was: Counts, is: Counts) -> String {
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
