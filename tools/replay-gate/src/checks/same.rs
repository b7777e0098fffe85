//! Whether the second log has the same failures as the first.

use docket_core::testlog::{Counting, Run, State};
use docket_core::text::count;

use super::{Case, Match, generic, hints, quotes, tasks};
use crate::align::{FIRST, FailurePair, Like, Likes, SECOND, pair_failures};
use crate::finding::{Findings, Verdict, some_of};
use crate::noise::{Noise, is_partly_unseen};

pub fn check(case: &Case<'_>) -> Findings {
    let (first, second) = (case.first, case.second);
    match (&first.reading.state, &second.reading.state) {
        (_, State::Green) => {
            Findings::refusal(Verdict::NotReproduced, format!("nothing failed in {}", second.name))
        }
        _ if case.question.matching == Match::Any && case.question.tests.is_empty() => Findings {
            waived: vec!["which tests failed, and why (--match any)".into()],
            ..Findings::default()
        },
        (State::CommandFailed, State::CommandFailed) => {
            tasks::check_same(case).and(generic::check_same(case))
        }
        (State::CommandFailed, _) | (_, State::CommandFailed) => check_one_without_tests(case),
        _ => check_tests(case).and_then(|| check_totals(case)).and(tasks::check_same(case)),
    }
}

/// One log names failing tests, and no runner reports any in the other.
fn check_one_without_tests(case: &Case<'_>) -> Findings {
    let (tests, other) =
        if case.first.failures.is_empty() { (case.second, case.first) } else { (case.first, case.second) };
    let findings = if other.reading.excerpt.results.counts.is_some_and(|counts| counts.failed > 0) {
        let text = format!("{} names its failing tests, and {} only counts them", tests.name, other.name);
        Findings::refusal(Verdict::Inconclusive, text).with_hint(hints::SAME_REPORTER)
    } else {
        let text = format!("{} failed outside any test, and {} in its tests", other.name, tests.name);
        Findings::refusal(Verdict::DifferentFailure, text)
    };
    findings.with_quotes(case.sides().map(quotes::summary))
}

/// What the failures of one name have in common. The worst comes last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    /// The reasons agree as far as the logs show them.
    PartlyUnseen,
    TooManyToTell,
    OtherReason,
    OnlyIn(usize),
}

fn check_tests(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let pairs = pair_failures(case.sides(), case.tasks, case.comparer);
    let is_asked = |pair: &&FailurePair<'_>| pair.failures.iter().flatten().any(|it| case.is_asked(&it.name));
    let mut unseen = Vec::new();
    for pair in pairs.iter().filter(is_asked) {
        let name = || quotes::name(pair);
        let (verdict, text, hint) = match compare(case, pair, &mut findings.noise) {
            Likeness::Same => continue,
            Likeness::PartlyUnseen => {
                unseen.push(name());
                continue;
            }
            Likeness::TooManyToTell => (
                Verdict::Inconclusive,
                format!("{} has too many reasons that differ to compare", name()),
                Some(hints::MASK),
            ),
            Likeness::OtherReason => (
                Verdict::DifferentFailure,
                format!("{} failed for another reason", name()),
                Some(hints::MASK),
            ),
            Likeness::OnlyIn(side) => (
                Verdict::DifferentFailure,
                format!("{} failed only in {}", name(), case.sides()[side].name),
                None,
            ),
        };
        let finding = findings.refuse(verdict, text);
        finding.quotes = quotes::reasons(pair);
        finding.hint =
            if case.comparer.spans_formats { Some(hints::SAME_REPORTER) } else { hint }.map(String::from);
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
    let unasked = some_of(
        pairs.iter().filter(|pair| !is_asked(pair)).map(quotes::name).filter(|name| !name.is_empty()),
    );
    if !unasked.is_empty() {
        findings.waive(format!("other failures (--test): {unasked}"));
    }
    findings
}

/// Each reason in either log must have its like in the other. The noise between them is added to `all_noise`.
fn compare(case: &Case<'_>, pair: &FailurePair<'_>, all_noise: &mut Noise) -> Likeness {
    if let Some(side) = pair.failures.iter().position(Vec::is_empty) {
        return Likeness::OnlyIn(1 - side);
    }
    if case.question.matching != Match::Reason {
        return Likeness::Same;
    }
    let reasons =
        pair.failures.each_ref().map(|failures| failures.iter().flat_map(|it| &it.reasons).collect());
    let likes = Likes::new(reasons, case.comparer);
    // One reason in each log needs only one comparison.
    let sides = if likes.lists.iter().all(|list| list.len() == 1) { FIRST..=FIRST } else { FIRST..=SECOND };
    let reasons = sides.flat_map(|side| (0..likes.lists[side].len()).map(move |at| (side, at)));
    let likeness = |(side, at): (usize, usize)| match likes.find(side, at) {
        Like::At(like, noise) => {
            all_noise.extend(noise);
            let is_unseen = is_partly_unseen(likes.lists[side][at], likes.lists[1 - side][like]);
            if is_unseen { Likeness::PartlyUnseen } else { Likeness::Same }
        }
        Like::Unknown => Likeness::TooManyToTell,
        Like::Missing => Likeness::OtherReason,
    };
    reasons.map(likeness).max().unwrap_or(Likeness::Same)
}

/// Some reporters count failures that they do not name.
fn check_totals(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    if !case.question.tests.is_empty() {
        return findings;
    }
    let unread =
        case.sides().map(|side| side.reading.distinct_runs().map(failures_beyond_the_named).sum::<usize>());
    if let unread @ 1.. = unread[FIRST].max(unread[SECOND]) {
        findings.skip(format!("{} that the totals count beyond those named", count(unread, "failure")));
    }
    let [first, second] = case.sides().map(|side| side.reading.unnamed_failures());
    if first + second > 0 {
        let verdict = if first == second { Verdict::Inconclusive } else { Verdict::DifferentFailure };
        let (tests, [here, there]) = (count(first, "test"), case.sides().map(|side| &side.name));
        let text = format!("{tests} failed in {here} without being named, and {second} in {there}");
        findings.refuse(verdict, text).hint(hints::NAME_FAILURES);
    }
    findings
}

/// If a run names fewer failures than it counts, its reader may have missed one.
fn failures_beyond_the_named(run: &Run) -> usize {
    let named: usize =
        run.tests.values().map(|test| test.reasons.len().max(test.counts.failed as usize)).sum();
    // The tests that an error kept from running can count as failed.
    let has_exact_totals = run.errors.is_empty() && run.counting != Counting::WithParents;
    run.counts
        .filter(|_| named > 0 && has_exact_totals)
        .map_or(0, |it| (it.failed as usize).saturating_sub(named))
}
