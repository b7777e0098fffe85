//! Setting the failures of one log against those of the other.

use std::collections::{HashMap, HashSet};

use docket_core::testlog::{ErrorKind, Failure, Name, Reason, Run, State, in_task};
use docket_core::text::count;

use super::{Case, Match, generic, namesakes, tasks};
use crate::align::{group_names, may_be_one_file};
use crate::finding::{Findings, Verdict, some_of};
use crate::noise::is_partly_unseen;
use crate::side::Side;

/// The failures that go by one name, in each log.
type Pair<'a> = [Vec<&'a Failure>; 2];

/// Is it the same failure?
pub fn check_same(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let (first, second) = (case.first, case.second);
    match (&first.reading.state, &second.reading.state) {
        (_, State::Green) => {
            _ = findings.refuse(Verdict::NotReproduced, format!("nothing failed in {}", second.name))
        }
        _ if case.question.matching == Match::Any && case.question.tests.is_empty() => {
            findings.waive("which tests failed, and why (--match any)");
        }
        (State::CommandFailed, State::CommandFailed) => {
            tasks::check_same(case, &mut findings);
            generic::check_same(case, &mut findings);
        }
        (State::CommandFailed, _) | (_, State::CommandFailed) => {
            let (tests, other) = if first.failures.is_empty() { (second, first) } else { (first, second) };
            if generic::check_same_under_a_harness(case, &mut findings, tests, other) {
                return findings;
            }
            let text = format!("{} failed outside any test, and {} in its tests", other.name, tests.name);
            findings
                .refuse(Verdict::DifferentFailure, text)
                .quote(Some(summary(first)), Some(summary(second)));
        }
        _ => {
            check_same_tests(case, &mut findings);
            tasks::check_same(case, &mut findings);
            namesakes::check_same(case, &mut findings);
        }
    }
    findings
}

fn check_same_tests(case: &Case<'_>, findings: &mut Findings) {
    let (first, second) = (case.first, case.second);
    let spans_formats = case.comparer.spans_formats;
    let (mut unseen, mut unasked) = (Vec::new(), Vec::new());
    for [before, after] in pair_failures(case) {
        let Some(failure) = before.first().or(after.first()) else { continue };
        let (name, quotes) = (name_of(case, failure), || (reasons_text(&before), reasons_text(&after)));
        let text = if !before.iter().chain(&after).any(|failure| case.is_asked(&failure.name)) {
            unasked.push(name);
            continue;
        } else if before.is_empty() || after.is_empty() {
            format!("{name} failed only in {}", if after.is_empty() { &first.name } else { &second.name })
        } else if case.question.matching != Match::Reason {
            continue;
        } else {
            match compare_reasons(case, &before, &after) {
                Some(Seen::Wholly) => continue,
                Some(Seen::Partly) => {
                    unseen.push(name);
                    continue;
                }
                None => format!("{name} failed for another reason"),
            }
        };
        let (left, right) = quotes();
        let finding = findings.refuse(Verdict::DifferentFailure, text).quote(left, right);
        if spans_formats {
            finding.hint(
                "a JUnit report and console output word things differently; compare two of a kind if you can",
            );
        } else if !before.is_empty() && !after.is_empty() {
            finding.hint("if what differs is only noise, hide it with --mask REGEX");
        }
    }
    if case.question.matching != Match::Reason {
        findings.waive(format!("why the tests failed (--match {})", case.question.matching));
    }
    if !unseen.is_empty() {
        findings.has_unseen_reasons = true;
        findings.skip(format!(
            "the whole reason for {} (the runner cuts it short or leaves it out)",
            some_of(unseen)
        ));
    }
    if !unasked.is_empty() {
        findings.waive(format!("other failures (--test): {}", some_of(unasked)));
    }
    if case.question.tests.is_empty() {
        check_counted_failures(case, findings);
    }
}

/// Some reporters count failures that they do not name, and twins share a name.
fn check_counted_failures(case: &Case<'_>, findings: &mut Findings) {
    let unread = unread_failures(case.first).max(unread_failures(case.second));
    if unread > 0 {
        findings.skip(format!("{} that the totals count beyond those named", count(unread, "failure")));
    }
    let [first, second] = [case.first, case.second].map(unnamed_failures);
    if !findings.refusals.is_empty() || first + second == 0 {
        return;
    }
    let text = format!(
        "{} failed in {} without being named, and {second} in {}",
        count(first, "test"),
        case.first.name,
        case.second.name
    );
    findings
        .refuse(if first == second { Verdict::Inconclusive } else { Verdict::DifferentFailure }, text)
        .hint("run the tests with a reporter that names failures");
}

fn unnamed_failures(side: &Side) -> usize {
    let is_silent = |run: &&Run| run.errors.is_empty() && run.failing().next().is_none();
    side.reading
        .distinct_runs()
        .filter(is_silent)
        .filter_map(|run| run.counts)
        .map(|it| it.failed as usize)
        .sum()
}

/// Where a run names fewer failures than it counts, its reader may have missed one.
fn unread_failures(side: &Side) -> usize {
    let unread = |run: &Run| {
        let named = run.tests.values().map(|test| test.reasons.len().max(test.counts.failed as usize));
        let named = named.sum::<usize>();
        run.counts.filter(|_| named > 0).map_or(0, |counts| (counts.failed as usize).saturating_sub(named))
    };
    // The tests that an error kept from running can count as failed.
    let has_exact_totals = |run: &&Run| run.errors.is_empty() && !run.counts_parents;
    side.reading.distinct_runs().filter(has_exact_totals).map(unread).sum()
}

enum Seen {
    Wholly,
    Partly,
}

/// Whether each reason on either side has its like on the other.
fn compare_reasons(case: &Case<'_>, before: &[&Failure], after: &[&Failure]) -> Option<Seen> {
    let [before, after] =
        [before, after].map(|failures| failures.iter().flat_map(|it| &it.reasons).collect::<Vec<_>>());
    let mut seen = Seen::Wholly;
    for (ours, theirs, is_reversed) in [(&before, &after, false), (&after, &before, true)] {
        for (at, &reason) in ours.iter().enumerate() {
            // Both lists are sorted, so the like is usually at the same place.
            let mut candidates = theirs.iter().cycle().skip(at % theirs.len().max(1)).take(theirs.len());
            let same = |other: &Reason| {
                let (left, right) = if is_reversed { (other, reason) } else { (reason, other) };
                case.comparer.same_reason(left, right)
            };
            if is_partly_unseen(reason, candidates.find(|other| same(other))?) {
                seen = Seen::Partly;
            }
        }
        if before.len() == 1 && after.len() == 1 {
            break;
        }
    }
    Some(seen)
}

/// Is anything red in the second log?
pub fn check_gone(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let (first, second) = (case.first, case.second);
    if unnamed_failures(first) > 0 {
        findings
            .skip(format!("that the very tests that failed still run ({} does not name them)", first.name));
    }
    let unread = some_of(first.reading.failed_tasks());
    if !unread.is_empty() {
        findings.skip(format!("that {unread} still does what it did (no test runner reports its failure)"));
    }
    match (&first.reading.state, &second.reading.state) {
        (State::CommandFailed, State::Green | State::CommandFailed) => {
            generic::check_gone(case, &mut findings)
        }
        (_, State::Green) => {}
        (_, State::CommandFailed) => {
            let (verdict, text) = match second.reading.runs.is_empty()
                || second.reading.excerpt.startup_errors().next().is_some()
            {
                true => {
                    (Verdict::DifferentFailure, format!("{} failed before its tests could run", second.name))
                }
                false => {
                    (Verdict::Regressed, format!("no test failed in {}, but its command did", second.name))
                }
            };
            findings.refuse(verdict, text).quote(None, Some(summary(second)));
        }
        (State::CommandFailed, _)
            if generic::check_same_under_a_harness(case, &mut findings, second, first) =>
        {
            findings.refuse(Verdict::StillFailing, format!("what failed still does: {}", summary(second)));
        }
        _ => check_tests_gone(case, &mut findings),
    }
    findings
}

fn check_tests_gone(case: &Case<'_>, findings: &mut Findings) {
    let mut unasked = Vec::new();
    let had_tests = case.first.failures.iter().any(|failure| failure.error.is_none());
    for [before, after] in pair_failures(case) {
        let Some(failure) = after.first() else { continue };
        let name = name_of(case, failure);
        let (verdict, text) = match (before.is_empty(), failure.error) {
            (false, _) if !before.iter().any(|failure| case.is_asked(&failure.name)) => {
                unasked.push(name);
                continue;
            }
            (false, _) => (Verdict::StillFailing, format!("{name} still fails")),
            (true, Some(ErrorKind::Load)) => {
                (Verdict::DifferentFailure, format!("{name} failed before its tests could run"))
            }
            (true, _) if !had_tests => {
                (Verdict::DifferentFailure, format!("the first error is gone, but {name} fails"))
            }
            (true, _) => (Verdict::Regressed, format!("{name} fails, and did not before")),
        };
        let (before, after) = (reasons_text(&before), reasons_text(&after));
        findings.refuse(verdict, text).quote(before.filter(|before| Some(before) != after.as_ref()), after);
    }
    if !unasked.is_empty() {
        findings.waive(format!("other failures, as before (--test): {}", some_of(unasked)));
    }
    let unnamed = unnamed_failures(case.second);
    if unnamed > 0 {
        findings.refuse(
            Verdict::StillFailing,
            format!("{} failed in {}", count(unnamed, "test"), case.second.name),
        );
    }
}

/// In each task, tests pair with tests, and errors with errors.
fn pair_failures<'a>(case: &Case<'a>) -> Vec<Pair<'a>> {
    let (mut kinds, mut places) = (Vec::<(bool, Pair<'a>)>::new(), HashMap::new());
    for is_error in [true, false] {
        for (at, side) in [case.first, case.second].into_iter().enumerate() {
            for failure in side.failures.iter().filter(|it| it.error.is_some() == is_error) {
                let place = *places.entry((is_error, case.tasks.key(&failure.task))).or_insert(kinds.len());
                if place == kinds.len() {
                    kinds.push((is_error, Pair::default()));
                }
                kinds[place].1[at].push(failure);
            }
        }
    }
    let mut pairs = Vec::new();
    for (is_error, [first, second]) in kinds {
        let [first_names, second_names] =
            [&first, &second].map(|it| it.iter().map(|it| &it.name).collect::<Vec<_>>());
        let mut groups: Vec<Pair<'a>> = group_names(&first_names, &second_names, case.comparer)
            .into_iter()
            .map(|group| {
                [
                    group.first.iter().map(|&at| first[at]).collect(),
                    group.second.iter().map(|&at| second[at]).collect(),
                ]
            })
            .collect();
        if is_error {
            join_errors_in_other_checkouts(case, &mut groups);
        } else {
            part_lookalikes(case, &mut groups);
        }
        pairs.append(&mut groups);
    }
    pairs
}

/// Names that differ in what looks like noise, such as a UUID, are two tests if one log has both.
fn part_lookalikes(case: &Case<'_>, pairs: &mut Vec<Pair<'_>>) {
    let is_mixed = |[before, after]: &Pair<'_>| {
        before.first().zip(after.first()).is_some_and(|(before, after)| before.name != after.name)
    };
    if !pairs.iter().any(is_mixed) {
        return;
    }
    let mut parted = Vec::new();
    for (side, other) in [case.second, case.first].into_iter().enumerate() {
        let tests = other.reading.distinct_runs().flat_map(|run| &run.tests);
        // Without its scope, a name can be that of several tests.
        let is_scoped = |name: &Name| !name.scope().is_empty();
        let unfailed: HashSet<_> = tests.filter(|it| it.1.counts.failed == 0).map(|it| it.0).collect();
        for pair in pairs.iter_mut().filter(|pair| is_mixed(pair)) {
            let is_like = is_scoped(&pair[0][0].name) == is_scoped(&pair[1][0].name);
            for failure in pair[side].extract_if(.., |it| is_like && unfailed.contains(&it.name)) {
                parted.push([0, 1].map(|at| if at == side { vec![failure] } else { Vec::new() }));
            }
        }
    }
    pairs.append(&mut parted);
}

/// An error's subject can be an absolute path, or a file in a folder that the log does not name.
fn join_errors_in_other_checkouts(case: &Case<'_>, pairs: &mut [Pair<'_>]) {
    const MOST: usize = 100;
    let alone = |side: usize| {
        (0..pairs.len()).filter(|&at| pairs[at][1 - side].is_empty()).take(MOST).collect::<Vec<_>>()
    };
    let (firsts, seconds) = (alone(0), alone(1));
    for at in firsts {
        let name = pairs[at][0].first().map_or("", |failure| failure.name.as_str());
        let is_same_file = |other: &str| case.comparer.same_text(name, other) || may_be_one_file(name, other);
        let is_same =
            |&&other: &&usize| pairs[other][1].first().is_some_and(|it| is_same_file(it.name.as_str()));
        if let Some(&other) = seconds.iter().find(is_same) {
            pairs[at][1] = std::mem::take(&mut pairs[other][1]);
        }
    }
}

fn name_of(case: &Case<'_>, failure: &Failure) -> String {
    format!("{}{}", failure.name, in_task(case.tasks.key(&failure.task)))
}

fn reasons_text(failures: &[&Failure]) -> Option<String> {
    let reasons: Vec<_> =
        failures.iter().flat_map(|failure| &failure.reasons).map(ToString::to_string).collect();
    (!failures.is_empty()).then(|| reasons.join("\n"))
}

/// What failed in a log, in brief.
fn summary(side: &Side) -> String {
    if side.failures.is_empty() {
        return side.excerpt_text();
    }
    some_of(side.failures.iter().map(|failure| &failure.name))
}
