//! Playwright's list, line and dot reporters. All three print the same failures and the same summary.

use std::collections::HashSet;

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::{split_duration, thrown, without_call_log};
use crate::testlog::{Counts, Detail, Ending, ErrorKind, Name, Outcome, Reason, Run, Runner};
use crate::text::AnyOf;

const RUNNER: Runner = Runner::new("Playwright", "--reporter list");
const SEPARATOR: &str = " › ";
const POSTSCRIPT: &str = "not a part of any test, see above for details";

#[derive(Default)]
pub(super) struct Playwright(Option<Session>);

/// A test is known here by its printed title, which has the line of its definition.
#[derive(Default)]
struct Session {
    planned: u32,
    /// What the list reporter has shown. A cross is also the mark of a test that is expected to fail.
    listed: Vec<(String, Outcome)>,
    /// The heading of each failure, with the errors of its first attempt.
    failures: Vec<(String, Block)>,
    is_in_errors: bool,
    summary: Summary,
}

#[derive(Default)]
struct Summary {
    counts: Counts,
    /// The tests that were interrupted or did not run.
    unfinished: u32,
    /// The failed and flaky tests.
    named: Vec<(String, Outcome)>,
    /// How many more titles are to follow the last count, and their outcome.
    awaited: (u32, Option<Outcome>),
}

impl Reader for Playwright {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("Running 0"), Cue::End(POSTSCRIPT)]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let Some(session) = &mut self.0 else {
            if line.text.ends_with(POSTSCRIPT)
                && let Some(mut run) = runs.reopen_if(|run| run.runner == &RUNNER && !run.is_red())
            {
                run.add_error(ErrorKind::Other, "", Reason::unseen());
                runs.add(run);
            }
            self.0 = planned(line.text).map(|planned| Session { planned, ..Session::default() });
            return if self.0.is_some() { Claim::Sure } else { Claim::None };
        };
        session.read(line);
        if !session.is_over() {
            return Claim::Sure;
        }
        self.finish(runs);
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.0.take().into_iter().for_each(|session| runs.close(session.into_run()));
    }
}

impl Session {
    fn read(&mut self, line: &Line<'_>) {
        if self.summary.read(line) {
            self.is_in_errors = false;
        } else if let Some(title) = heading(line) {
            self.failures.push((title.into(), Block::default()));
            self.is_in_errors = true;
        } else if let Some((title, outcome)) = result(line) {
            self.listed.push((title.into(), outcome));
        } else if let Some((_, errors)) = self.failures.last_mut().filter(|_| self.is_in_errors) {
            self.is_in_errors = (line.text.is_empty() || line.indent() >= 4)
                && !line.trimmed.starts_with_any(&["Retry #", "attachment #", "Error Context: "]);
            errors.push(if self.is_in_errors { line.text } else { "" });
        }
    }

    /// No line closes the summary, so it is whole once it accounts for every test.
    fn is_over(&self) -> bool {
        let Summary { counts, unfinished, awaited, .. } = &self.summary;
        awaited.0 == 0 && counts.total().saturating_add(*unfinished) >= self.planned.max(1)
    }

    fn into_run(self) -> Run {
        let (is_over, Summary { mut counts, unfinished, named, .. }) = (self.is_over(), self.summary);
        let mut run = Run::new(&RUNNER);
        named.iter().for_each(|(title, outcome)| run.record(test_name(title), *outcome));
        let failed: HashSet<_> =
            named.iter().filter(|it| it.1 == Outcome::Failed).map(|it| it.0.as_str()).collect();
        for (heading, errors) in &self.failures {
            // A heading goes on with the steps that the failure was in.
            let mut titles = heading.rmatch_indices(SEPARATOR).map(|(at, _)| &heading[..at]);
            if let Some(title) =
                failed.get(heading.as_str()).copied().or_else(|| titles.find(|it| failed.contains(it)))
            {
                run.explain(test_name(title), errors.reason(reason));
            }
        }
        let settled: HashSet<_> = named.iter().map(|(title, _)| title.as_str()).collect();
        let others: Vec<_> =
            self.listed.iter().filter(|(title, _)| !settled.contains(title.as_str())).collect();
        // On a narrow terminal titles are cut short, and the listing then does not match the summary.
        let passes = others.iter().filter(|(_, outcome)| *outcome != Outcome::Skipped).count();
        if passes == counts.passed.saturating_sub(counts.passed_on_retry) as usize {
            others.into_iter().for_each(|(title, outcome)| run.record(test_name(title), *outcome));
            counts.expected_failures = run.named_counts().expected_failures;
            counts.passed = counts.passed.saturating_sub(counts.expected_failures);
        }
        let ending = match unfinished {
            0 if is_over => Ending::Finished,
            _ if is_over && counts.failed > 0 => Ending::StoppedEarly,
            _ => Ending::CutOff,
        };
        Run { ending, counts: Some(counts), planned: Some(self.planned).filter(|_| unfinished > 0), ..run }
    }
}

impl Summary {
    /// Returns whether the line is part of the summary. Any other line shows that a test printed what came before.
    fn read(&mut self, line: &Line<'_>) -> bool {
        if let (awaited @ 1.., outcome) = &mut self.awaited
            && line.indent() == 4
        {
            *awaited -= 1;
            self.named.extend(outcome.map(|outcome| (without_rule(line.trimmed).into(), outcome)));
            return true;
        }
        let Some((number, words)) = counted(line.text).filter(|_| line.indent() == 2) else {
            *self = Self::default();
            return false;
        };
        match words {
            "failed" => self.add_list(number, Outcome::Failed),
            "flaky" => self.add_list(number, Outcome::PassedOnRetry),
            "interrupted" => {
                (self.unfinished, self.awaited) = (self.unfinished.saturating_add(number), (number, None))
            }
            "did not run" => self.unfinished = self.unfinished.saturating_add(number),
            "skipped" => self.counts.add(Outcome::Skipped, number),
            _ if words.starts_with("passed (") => self.counts.add(Outcome::Passed, number),
            _ => return false,
        }
        true
    }

    fn add_list(&mut self, number: u32, outcome: Outcome) {
        self.counts.add(outcome, number);
        self.awaited = (number, Some(outcome));
    }
}

/// Reads `Running 5 tests using 1 worker`.
fn planned(text: &str) -> Option<u32> {
    let (number, words) = counted(text.strip_prefix("Running ")?)?;
    (words.starts_with("test") && words.contains(" using ") && words.contains(" worker")).then_some(number)
}

/// Returns the title in `  1) fee.spec.js:4:1 › is free ────`.
fn heading<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (number, title) = line.trimmed.split_once(") ").filter(|_| line.indent() == 2)?;
    (number.parse::<u32>().is_ok() && title.contains(SEPARATOR)).then(|| without_rule(title))
}

fn without_rule(text: &str) -> &str {
    text.trim_end_matches(['─', '=']).trim_end()
}

/// Reads `  ✓  3 fee.spec.js:4:1 › is free (18ms)`. Windows has letters for its marks.
fn result<'a>(line: &Line<'a>) -> Option<(&'a str, Outcome)> {
    let (mark, rest) = line.trimmed.split_once(' ').filter(|_| line.indent() == 2)?;
    let outcome = match mark {
        "✓" | "ok" => Outcome::Passed,
        "✘" | "x" => Outcome::ExpectedFailure,
        "-" => Outcome::Skipped,
        _ => return None,
    };
    let (title, _) = split_duration(counted(rest)?.1);
    let is_retry = title.ends_with(')') && title.contains(" (retry #");
    (title.contains(SEPARATOR) && !is_retry).then_some((title, outcome))
}

/// Returns the name in `[chromium] › fee.spec.js:4:1 › fees › is free`, without the line, which moves with any edit.
fn test_name(title: &str) -> Name {
    let parts = title.split_inclusive(SEPARATOR).take(if title.starts_with('[') { 2 } else { 1 });
    let (scope, title) = title.split_at(parts.map(str::len).sum());
    let scope =
        scope.trim_end_matches(SEPARATOR).trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
    Name::within(&scope.replace('\\', "/"), SEPARATOR, title)
}

fn reason(lines: &[&str]) -> Reason {
    thrown(&without_call_log(lines), |line| line.starts_with("[cause]").then_some(Detail::Cause)).or_unseen()
}
