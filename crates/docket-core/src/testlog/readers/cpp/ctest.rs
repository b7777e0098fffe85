//! CTest. One of its entries can be a single test, or a program that holds thousands.
//!
//! So entries are suites, none of which may vanish, and the tests are the GoogleTest cases that their output
//! shows. An entry stands as a test only where no case accounts for its failure, or `-V` shows all of it.

use super::google_test::{Cases, Postscript};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::plain;
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{Counts, Detail, Ending, Map, Name, Outcome, Place, Reason, Run, Runner};

const RUNNER: Runner = Runner::new("CTest", "-V");

#[derive(Default)]
pub(crate) struct CTest {
    is_open: bool,
    /// By number. With `--repeat`, the last attempt stands.
    running: Map<u32, Entry>,
    ended: Map<u32, Ended>,
    /// The entry whose output `--output-on-failure` puts after its result.
    failed: Option<(u32, Entry, String)>,
    /// `--progress` on a terminal announces no entry, and draws over those that pass.
    announces: bool,
    /// The 5 in `2/5 Test #2`.
    planned: Option<u32>,
}

#[derive(Default)]
struct Entry {
    name: String,
    is_verbose: bool,
    cases: Cases,
    runs: Vec<Run>,
    /// The end of the output.
    output: String,
}

struct Ended {
    name: String,
    outcome: Outcome,
    is_verbose: bool,
    runs: Vec<Run>,
    /// What a program of another framework says of its cases.
    totals: Option<Counts>,
    /// Why it failed, unless its cases say so.
    reason: Option<Reason>,
}

impl Reader for CTest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("Test project ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if !self.is_open {
            self.is_open = line.text.starts_with("Test project ");
        } else if let Some((entry, text)) = self.speaker(line.text) {
            entry.is_verbose = true;
            entry.read(text);
        } else if let Some((number, name)) = announcement(line.trimmed) {
            self.end_output();
            self.announces = true;
            self.running.insert(number, Entry { name: name.into(), ..Entry::default() });
        } else if let Some((number, name, status)) =
            result(line.trimmed).filter(|(number, ..)| !self.announces || self.running.contains_key(number))
        {
            self.planned = planned(line.trimmed).or(self.planned);
            self.read_result(number, name, status);
        } else if let Some(counts) = summary(line.text).filter(|counts| self.agrees_with(*counts)) {
            self.end_output();
            runs.close(std::mem::take(self).into_run(Some(counts)));
        } else if let Some((_, entry, _)) = &mut self.failed {
            entry.read(line.text);
        } else if line.text.starts_with("Total Tests: ") && !self.announces {
            // `-N` only lists the entries.
            *self = Self::default();
        }
        match self.is_open {
            true if self.announces || self.failed.is_some() || !self.ended.is_empty() => Claim::Sure,
            true => Claim::Maybe,
            false => Claim::None,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.end_output();
        if self.announces || !self.ended.is_empty() {
            runs.close(std::mem::take(self).into_run(None));
        }
    }
}

impl CTest {
    /// `-V` puts the entry's number in front of each line of its output.
    fn speaker<'a>(&mut self, text: &'a str) -> Option<(&mut Entry, &'a str)> {
        let (number, rest) = numbered(text)?;
        let entry = self.running.get_mut(&number)?;
        (entry.is_verbose || rest.starts_with("Test command: ")).then_some((entry, rest))
    }

    fn read_result(&mut self, number: u32, name: &str, status: &str) {
        self.end_output();
        let entry = self
            .running
            .swap_remove(&number)
            .unwrap_or_else(|| Entry { name: name.into(), ..Entry::default() });
        let has_failed_before = self.ended.get(&number).is_some_and(|it| it.outcome == Outcome::Failed);
        let outcome = match status {
            "Passed" if has_failed_before => Outcome::PassedOnRetry,
            "Passed" => Outcome::Passed,
            "Skipped" | "Not Run (Disabled)" => Outcome::Skipped,
            _ if entry.is_verbose => Outcome::Failed,
            _ => return self.failed = Some((number, entry, status.into())),
        };
        self.ended.insert(number, entry.end(outcome, status));
    }

    fn end_output(&mut self) {
        if let Some((number, entry, status)) = self.failed.take() {
            self.ended.insert(number, entry.end(Outcome::Failed, &status));
        }
    }

    /// A failing entry can print a summary of its own.
    fn agrees_with(&self, counts: Counts) -> bool {
        let is_failed = |(number, entry): &(&u32, &Ended)| {
            entry.outcome == Outcome::Failed && self.failed.as_ref().is_none_or(|(last, ..)| last != *number)
        };
        self.failed.is_none()
            || self.running.is_empty() && self.ended.iter().filter(is_failed).count() < counts.failed as usize
    }

    fn into_run(self, summary: Option<Counts>) -> Run {
        let has_unreached = self.announces && self.planned.is_some_and(|it| self.ended.len() < it as usize);
        let ending = match summary {
            Some(counts) if counts.failed > 0 && has_unreached => Ending::StoppedEarly,
            Some(_) => Ending::Finished,
            None => Ending::CutOff,
        };
        let mut run = Run { ending, planned_suites: self.planned, ..Run::new(&RUNNER) };
        let is_listed = summary.is_none_or(|counts| self.ended.len() >= counts.total() as usize);
        let skipped = self.ended.values().filter(|entry| entry.outcome == Outcome::Skipped).count();
        for entry in self.ended.into_values().filter(|entry| entry.outcome != Outcome::Skipped) {
            let mut totals = None;
            for cases in entry.runs {
                if let Some(counts) = cases.totals() {
                    *totals.get_or_insert_default() += counts;
                }
                run.add_results(cases.tests, cases.errors);
            }
            if let Some(reason) = entry.reason {
                run.explain(Name::new(&entry.name), reason);
            } else if entry.outcome == Outcome::PassedOnRetry {
                run.pass_on_retry(Name::new(&entry.name));
            } else if entry.is_verbose && entry.outcome == Outcome::Passed && totals.is_none() {
                run.record(Name::new(&entry.name), Outcome::Passed);
            } else if entry.is_verbose && entry.outcome == Outcome::Passed {
                // A log without `-V` knows it by this name alone.
                let test = run.tests.entry(Name::new(&entry.name)).or_default();
                test.counts.passed = u32::from(test.counts.skipped == 0).max(test.counts.passed);
            }
            run.suites.insert(entry.name, totals.or(entry.totals));
        }
        if !is_listed {
            (run.counts, run.suites) = (summary, Map::default());
        } else if run.suites.is_empty() {
            run.counts =
                Some(Counts { skipped: skipped.try_into().unwrap_or(u32::MAX), ..Counts::default() });
        }
        run
    }
}

impl Entry {
    fn read(&mut self, text: &str) {
        const MOST_BYTES: usize = 256 * 1024;
        if text.starts_with("Test timeout computed to be: ") {
            // Up to here, `-V` has described the command.
            return self.output.clear();
        }
        self.runs.extend(self.cases.read(text));
        if let Some((postscript, run)) = Postscript::parse(text).zip(self.runs.last_mut()) {
            postscript.amend(run);
        }
        if self.output.len() > 2 * MOST_BYTES {
            self.output.drain(..self.output.ceil_char_boundary(self.output.len() - MOST_BYTES));
        }
        self.output.extend([text, "\n"]);
    }

    fn end(mut self, outcome: Outcome, status: &str) -> Ended {
        let has_failed = outcome == Outcome::Failed;
        let death = match status {
            "Exception: SegFault" => "Segmentation fault",
            "Exception: Illegal" => "Illegal instruction",
            "Exception: Numerical" => "Floating point exception",
            "Exception:" | "Exception: Child aborted" | "Exception: Other" => "Aborted",
            "Failed" => "the test binary exited",
            other => other,
        };
        // A program that a signal stops had no time for a word about it.
        let last_line = self
            .output
            .trim_end()
            .lines()
            .next_back()
            .filter(|_| matches!(death, "Aborted" | "the test binary exited"));
        self.runs.extend(self.cases.unfinished(has_failed.then_some(death), last_line.unwrap_or_default()));
        // `WILL_FAIL` turns an entry's result around.
        self.runs.retain(|run| has_failed || !run.is_red());
        let output: Vec<_> = self.output.lines().collect();
        let is_explained =
            self.runs.iter().any(|run| run.failing().next().is_some() || !run.errors.is_empty());
        let reason = (has_failed && !is_explained).then(|| {
            let printed = plain::reason(&output);
            let mut reason = if status == "Failed" { printed.clone() } else { Reason::new(death) };
            // How far a program gets before it times out is chance.
            if !matches!(status, "Failed" | "Timeout") && !printed.is_unseen() {
                printed.message().lines().for_each(|text| reason.push_detail(Detail::Output, text));
            }
            // Without its output, an entry that failed is still not one that timed out or crashed.
            reason
                .push_place(Place::Ending, if status == "Failed" { "it exited" } else { "it did not exit" });
            reason
        });
        let totals = self.runs.is_empty().then(|| plain::totals(&output, Counts::default())).flatten();
        Ended { totals, name: self.name, outcome, is_verbose: self.is_verbose, runs: self.runs, reason }
    }
}

/// `Start 12: name`.
fn announcement(trimmed: &str) -> Option<(u32, &str)> {
    numbered(trimmed.strip_prefix("Start ")?.trim_ascii_start())
}

/// The two parts of `12: text`.
fn numbered(text: &str) -> Option<(u32, &str)> {
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let rest = rest.strip_prefix(':')?;
    Some((number.parse().ok()?, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// The number, name and status in `1/3 Test #1: unit ......***Failed    0.02 sec`.
fn result(trimmed: &str) -> Option<(u32, &str, &str)> {
    let rest = trimmed.trim_start_matches(|it: char| it.is_ascii_digit() || it == '/' || it == ' ');
    let rest = rest.strip_prefix("Test ").or_else(|| rest.strip_prefix("MemCheck "))?;
    let (number, rest) = numbered(rest.trim_ascii_start().strip_prefix('#')?)?;
    let before_time = rest
        .trim_end_matches(" sec")
        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.' || it == ' ');
    let (name, status) = match before_time.strip_suffix("   Passed") {
        Some(name) => (name, "Passed"),
        None => {
            let (before, status) = rest.rsplit_once("***")?;
            (before.rsplit_once("..")?.0, status.split("  ").next()?)
        }
    };
    // The time of a long test leaves a single space.
    let status = status.strip_suffix(" sec").and_then(|it| it.rsplit_once(' ')).map_or(status, |it| it.0);
    Some((number, name.trim_end_matches(['.', ' ']), status))
}

fn planned(result: &str) -> Option<u32> {
    result.split_once(' ')?.0.split_once('/')?.1.parse().ok()
}

/// `50% tests passed, 1 tests failed out of 2`. Newer versions leave out a zero.
fn summary(text: &str) -> Option<Counts> {
    if text.starts_with("No tests were found!!!") {
        return Some(Counts::default());
    }
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix("% tests passed")?;
    let (failed, total) = rest.rsplit_once(" out of ")?;
    let failed = counted(failed.trim_start_matches(',')).map_or(0, |(failed, _)| failed);
    Some(Counts { passed: total.parse::<u32>().ok()?.saturating_sub(failed), failed, ..Counts::default() })
}
