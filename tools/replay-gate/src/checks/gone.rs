//! Whether anything still fails in the second log.

use docket_core::testlog::{ErrorKind, State};
use docket_core::text::count;

use super::{Case, generic, quotes};
use crate::align::pair_failures;
use crate::finding::{Findings, Verdict, some_of};

pub fn check(case: &Case<'_>) -> Findings {
    match (&case.first.reading.state, &case.second.reading.state) {
        (State::CommandFailed, State::Green) => generic::check_not_hidden(case),
        (State::CommandFailed, State::CommandFailed) => generic::describe_new_failure(case),
        (_, State::Green) => Findings::default(),
        (_, State::CommandFailed) => describe_failed_command(case),
        _ => check_tests(case),
    }
}

fn describe_failed_command(case: &Case<'_>) -> Findings {
    let (name, reading) = (&case.second.name, &case.second.reading);
    let findings = if reading.excerpt.results.counts.is_some_and(|counts| counts.failed > 0) {
        Findings::refusal(Verdict::StillFailing, format!("{name} still counts failures"))
    } else if reading.runs.is_empty() || reading.excerpt.startup_errors().next().is_some() {
        Findings::refusal(Verdict::DifferentFailure, format!("{name} failed before its tests could run"))
    } else {
        Findings::refusal(Verdict::Regressed, format!("no test failed in {name}, but its command did"))
    };
    findings.with_quotes([None, quotes::summary(case.second)])
}

fn check_tests(case: &Case<'_>) -> Findings {
    let (mut findings, mut unasked) = (Findings::default(), Vec::new());
    let had_tests = case.first.failures.iter().any(|failure| failure.error.is_none());
    for pair in pair_failures(case.sides(), case.tasks, case.comparer) {
        let [before, after] = &pair.failures;
        let Some(failure) = after.first() else { continue };
        let name = quotes::name(&pair);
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
        let [before, after] = quotes::reasons(&pair);
        findings.refuse(verdict, text).quote(before.filter(|before| Some(before) != after.as_ref()), after);
    }
    if !unasked.is_empty() {
        findings.waive(format!("other failures, as before (--test): {}", some_of(unasked)));
    }
    if let unnamed @ 1.. = case.second.reading.unnamed_failures() {
        findings.refuse(
            Verdict::StillFailing,
            format!("{} failed in {}", count(unnamed, "test"), case.second.name),
        );
    }
    findings
}
