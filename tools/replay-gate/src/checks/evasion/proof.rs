//! Whether the second log shows that the failed tests ran and passed: by names, by totals, or by manifests.

use std::collections::HashSet;

use docket_core::testlog::{Ending, Listing, Name, Reading, Run, Verbosity};

use super::Pair;
use crate::checks::{Case, hints};
use crate::finding::{Findings, Verdict};

pub(super) fn check(case: &Case<'_>, pair: Pair<'_>) -> Findings {
    let (Pair { before, after }, label) = (pair, pair.label());
    let (runner, flag) = (after.runner.name, after.runner.verbose_flag);
    let is_cached = after.ending == Ending::Cached;
    let [first, second] = case.sides().map(|side| &side.name);
    match after.totals() {
        Some(_) if before.is_red() && before.errors.is_empty() && before.failing().next().is_none() => {
            Findings::gap(format!("that the very tests that failed still run ({first} does not name them)"))
        }
        Some(_) if after.names_every_pass() || is_cached => Findings::default(),
        Some(_) => {
            Findings::gap(format!("tests by name ({runner} printed only totals, which add up; use {flag})"))
        }
        None if is_cached && !before.is_red() => Findings::default(),
        None if !is_cached && after.suites.is_empty() && would_show_passes(before) => {
            let text = format!("{first} has names or totals for {label}, and {second} has neither");
            Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::verbose(after.runner))
        }
        None if !before.is_red() || lists_failures_as_suites(pair) || case.changed.is_some() => {
            Findings::gap(format!("single tests ({runner} printed neither names nor totals; use {flag})"))
        }
        None => require_manifests(
            case,
            &format!("{second} has neither names nor totals for {label}"),
            &hints::verbose(after.runner),
        ),
    }
}

/// Where a log cannot show that its tests ran, manifests can show that the tests are unchanged.
/// `lack` says what the log does not show.
pub(super) fn require_manifests(case: &Case<'_>, lack: &str, hint: &str) -> Findings {
    match case.changed {
        Some(_) => Findings::gap(format!("that the same tests ran ({lack})")),
        None => Findings::refusal(Verdict::Inconclusive, format!("{lack}, and there are no manifests"))
            .with_hint(hint),
    }
}

/// Whether the reporter of this run names or counts its tests when they pass too.
fn would_show_passes(run: &Run) -> bool {
    let counts_always = run.runner.listing == Listing::AllOrNone && run.verbosity == Verbosity::Normal;
    run.named_counts().passed > 0 || (counts_always && run.counts.is_some())
}

/// CTest lists its entries even where it shows nothing of the cases inside them.
fn lists_failures_as_suites(Pair { before, after }: Pair<'_>) -> bool {
    let is_listed = |(name, _): (&Name, _)| after.suites.contains_key(name.as_str());
    before.errors.is_empty() && !after.suites.is_empty() && before.failing().all(is_listed)
}

/// Returns the runners that name the passing tests of some target in this log, or that the command told to.
pub(super) fn naming_runners(reading: &Reading) -> HashSet<&'static str> {
    let has_flag = |flag: &str| reading.header().is_some_and(|it| it.cmd.split(' ').any(|word| word == flag));
    let is_naming = |run: &&Run| run.named_counts().passed > 0 || has_flag(run.runner.verbose_flag);
    reading.distinct_runs().filter(is_naming).map(|run| run.runner.name).collect()
}

/// If a runner names its tests, a target of which it says nothing has run none.
pub(super) fn check_not_silent(pair: Pair<'_>, naming_runners: &HashSet<&str>) -> Findings {
    let Pair { before, after } = pair;
    let is_silent = after.ending == Ending::Finished
        && after.totals().is_none()
        && after.runner.listing == Listing::AllOrNone;
    if is_silent && naming_runners.contains(after.runner.name) && before.names_every_pass() {
        return pair.refusal(Verdict::Evaded, &format!("{} ran no tests", after.label()));
    }
    Findings::default()
}
