//! Checks the totals of a green run against those of the red one, which may not have reached every test.

use docket_core::testlog::{Counting, Counts, EarlyStop, Ending, ErrorKind, Outcome, Run};
use docket_core::text::count;

use super::Pair;
use crate::checks::{Case, hints};
use crate::finding::{Findings, Verdict, some_of};

pub(super) fn check(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    let Some([was, mut is]) = comparable_totals(pair) else { return Findings::default() };
    let (Pair { before, after }, label) = (pair, pair.label());
    let loaded = Loaded::new(pair, case.changed.is_some());
    let mut findings = Findings::default();
    if (loaded.explains_new_skips || goes_past_the_stop(before, after)) && !rises(was, is).is_empty() {
        findings.skip(format!(
            "whether the tests that {label} skips were skipped before (the first run did not get that far)"
        ));
        is = Counts { passed: is.passed, failed: is.failed, ..was };
    }
    if before.ending == Ending::Finished
        && loaded.subjects.is_empty()
        && before.names_every_pass()
        && after.names_every_pass()
    {
        // Every test that ran before has been found by name, so any more deselected tests are new ones.
        is.deselected = is.deselected.min(was.deselected);
    }
    findings.and(check_no_fewer(pair, was, is)).and_then(|| loaded.check(pair, was, is)).and_then(|| {
        match rises(was, is) {
            rises if rises.is_empty() => Findings::default(),
            rises if before.ending == Ending::StoppedEarly && before.failing().next().is_none() => {
                let text = format!(
                    "{label} leaves tests out{rises}, and the first run died before it could count those"
                );
                pair.refusal(Verdict::Inconclusive, &text).with_hint(hints::SINCE)
            }
            rises => refusal(pair, &format!("{label} leaves out more tests than before{rises}")),
        }
    })
}

/// If a run's skips include subtests, its passes are not known. Then both totals count skipped tests as passed too.
fn comparable_totals(Pair { before, after }: Pair<'_>) -> Option<[Counts; 2]> {
    let totals = |run: &Run| {
        let mut totals = run.totals()?;
        if !skips_subtests(run) && (skips_subtests(before) || skips_subtests(after)) {
            totals.add(Outcome::Passed, totals.skipped);
        }
        Some(totals)
    };
    Some([totals(before)?, totals(after)?])
}

fn skips_subtests(run: &Run) -> bool {
    run.counting == Counting::WithSkippedSubtests
}

fn check_no_fewer(pair: Pair<'_>, was: Counts, is: Counts) -> Findings {
    let (label, rises) = (pair.label(), rises(was, is));
    if is.total() == 0 && (was.judged() > 0 || pair.before.is_red()) {
        refusal(pair, &format!("{label} ran no tests{rises}"))
    } else if is.judged() < was.judged() {
        refusal(
            pair,
            &format!(
                "{label} ran {} before, and now {}{rises}",
                count(was.judged() as usize, "test"),
                is.judged()
            ),
        )
    } else if skips_subtests(pair.before) || skips_subtests(pair.after) {
        Findings::default()
    } else {
        check_planned(pair)
    }
}

/// The tests that a failure kept from running, by stopping the run or by being their prerequisite, must not pass in
/// place of a deleted one.
pub(super) fn check_planned(pair: Pair<'_>) -> Findings {
    let Pair { before, after } = pair;
    let total = |run: &Run| run.totals().map(|totals| totals.total());
    // Names would show that what is gone had been skipped.
    let had = before.planned.or_else(|| total(before).filter(|_| !after.names_every_pass()));
    match had.zip(after.planned.or_else(|| total(after))) {
        Some((had, has)) if has < had => refusal(
            pair,
            &format!("{} had {} before, and now {has}", pair.label(), count(had as usize, "test")),
        ),
        _ => Findings::default(),
    }
}

fn refusal(pair: Pair<'_>, text: &str) -> Findings {
    let findings = pair.refusal(Verdict::Evaded, text);
    match pair.after.runner.verbose_flag {
        flag if !flag.is_empty() && !pair.after.names_every_pass() => {
            findings.with_hint(hints::see_which(flag))
        }
        _ => findings,
    }
}

/// The files that could not load before and have no error now.
struct Loaded<'a> {
    subjects: Vec<&'a str>,
    /// The subjects that the second log does not list, although it lists its files.
    missing: Vec<&'a str>,
    /// A file that failed to load does not show which of its tests are normally skipped.
    explains_new_skips: bool,
}

impl<'a> Loaded<'a> {
    fn new(Pair { before, after }: Pair<'a>, has_manifests: bool) -> Self {
        let unloaded = before
            .errors
            .iter()
            .filter(|error| error.kind == ErrorKind::Load)
            .map(|error| error.subject.as_str());
        let subjects: Vec<_> =
            unloaded.filter(|subject| !after.errors.iter().any(|error| error.subject == *subject)).collect();
        let scopes = if subjects.is_empty() { Vec::new() } else { scopes(after) };
        // Where files are not listed, manifests can vouch for them. So can the totals, unless a load error stopped
        // the whole run, in which case the tests that pass now could all be other files'.
        let went_on =
            before.totals().is_some_and(|it| it.judged() > 0) || before.ending != Ending::StoppedEarly;
        let are_back =
            subjects.iter().all(|subject| has_run(subject, &scopes).unwrap_or(has_manifests || went_on));
        let hides_no_failure = before.failing().next().is_none() || after.names_every_pass();
        Self {
            missing: subjects
                .iter()
                .copied()
                .filter(|it| !has_manifests && has_run(it, &scopes) == Some(false))
                .collect(),
            explains_new_skips: !subjects.is_empty()
                && are_back
                && hides_no_failure
                && !skips_subtests(after),
            subjects,
        }
    }

    /// A file that loads again must bring its tests.
    fn check(&self, pair: Pair<'_>, was: Counts, is: Counts) -> Findings {
        let (label, rises) = (pair.label(), rises(was, is));
        let subjects = some_of(self.subjects.iter().map(|it| if it.is_empty() { label } else { it }));
        if self.subjects.is_empty() {
            Findings::default()
        } else if !self.missing.is_empty() {
            pair.refusal(
                Verdict::Evaded,
                &format!("{} could not load before, and ran no tests now", some_of(&self.missing)),
            )
        } else if !rises.is_empty() && was.judged() == 0 && is.judged() > 0 {
            let text = format!("{label} leaves tests out{rises}, and they may be those that could not load");
            pair.refusal(Verdict::Inconclusive, &text).with_hint(hints::SINCE)
        } else if rises.is_empty() && is.judged() == was.judged() {
            refusal(
                pair,
                &format!("{subjects} could not load before, and {label} runs no more tests now than then"),
            )
        } else {
            Findings::gap(format!("that no test is missing from {subjects} (none ran before)"))
        }
    }
}

/// Tests that the first run never reached may always have been skipped. That can be believed where the progress
/// line shows them past that point, or where every test that it did reach is named as passed.
fn goes_past_the_stop(before: &Run, after: &Run) -> bool {
    let reached = before.progress.len();
    let is_shown = reached > 0
        && after.progress.len() >= reached
        && before.progress.iter().zip(&after.progress).all(|(was, is)| was == is || *is == Outcome::Passed);
    let is_named = after.names_every_pass() && before.names_every_pass() && before.failing().next().is_some();
    let is_at_first_failure =
        before.runner.early_stop == EarlyStop::Silent && before.named_counts().failed == 1;
    (before.ending == Ending::StoppedEarly || is_at_first_failure) && (is_shown || is_named)
}

/// Returns the files, or other scopes, that a run lists, and whether a test passed in each.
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

/// Returns " (1 more skipped, 2 more deselected)", or nothing.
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
