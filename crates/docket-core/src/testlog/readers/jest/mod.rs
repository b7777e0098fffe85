//! Jest.
//!
//! Known limits: An `afterAll` that throws from a helper reads as a file that did not load. Jest does not name a test
//! that calls `process.exit`.

mod failure;
mod json;

use std::collections::HashSet;

pub(super) use self::json::JestJson;

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::{
    Crash, Outline, is_script, split_duration, split_suite, suite_error_kind,
};
use crate::testlog::{Counts, Ending, ErrorKind, Map, Name, Outcome, Place, Reason, Run, Runner};
use crate::text::AnyOf;

const RUNNER: Runner = Runner::new("Jest", "--verbose");
const SEPARATOR: &str = " › ";
const NOT_RUN: &str = "Test suite failed to run";
/// Heads the errors of a test's earlier attempts, with `logErrorsBeforeRetry`.
const RETRY: &str = "LOGGING RETRY ERRORS ";
const LONGEST_TITLE: usize = 4096;

#[derive(Default)]
pub(super) struct Jest(Option<Session>);

struct Session {
    run: Run,
    is_sure: bool,
    /// On a terminal the summary is redrawn as the run goes, so it does not mark the end.
    is_live: bool,
    /// The file under whose `PASS` or `FAIL` the present lines are.
    file: String,
    file_failed: bool,
    /// Jest gives no totals for a file.
    files: Map<String, Option<Counts>>,
    section: Section,
    /// From `Test Suites:`, and how many more files there were to run.
    suites: Option<(Counts, u32)>,
    missed_coverage: Reason,
    crash: Crash,
    /// The titles of the tests that were tried again, each with its suites, joined by spaces.
    retried: HashSet<String>,
}

enum Section {
    Other,
    /// What `--verbose` prints under a file.
    Listing(Outline),
    /// A `●` heading and its lines.
    Failure(String, Block),
}

impl Reader for Jest {
    fn cues(&self) -> &'static [Cue] {
        use Cue::Start;
        &[
            Start(RETRY),
            Start("PASS "),
            Start("FAIL "),
            Start("RUNS "),
            Start("Test Suites:"),
            Start("No tests found"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.0.is_none() {
            if finds_no_tests(line.text) {
                runs.add(Run {
                    ending: Ending::Finished,
                    counts: Some(Counts::default()),
                    ..Run::new(&RUNNER)
                });
            }
            if heading(line).is_none() && !line.trimmed.starts_with_any(&["Test Suites: ", RETRY]) {
                return Claim::None;
            }
        }
        let session = self.0.get_or_insert_with(Session::new);
        if session.read(line) {
            self.finish(runs);
            return Claim::None;
        }
        if session.is_sure { Claim::Sure } else { Claim::Maybe }
    }

    fn finish(&mut self, runs: &mut Runs) {
        let Some(session) = self.0.take().filter(|session| session.is_sure) else { return };
        let is_repeat = session.files.is_empty() && session.run.is_red();
        let run = session.into_run();
        // `--bail` can print the summary twice.
        let first =
            runs.reopen_if(|first| is_repeat && first.runner == &RUNNER && first.counts == run.counts);
        runs.close(first.unwrap_or(run));
    }
}

impl Session {
    fn new() -> Self {
        Self {
            run: Run::new(&RUNNER),
            is_sure: false,
            is_live: false,
            file: String::new(),
            file_failed: false,
            files: Map::default(),
            section: Section::Other,
            suites: None,
            missed_coverage: Reason::default(),
            crash: Crash::default(),
            retried: HashSet::new(),
        }
    }

    /// Says whether the run is over.
    fn read(&mut self, line: &Line<'_>) -> bool {
        match &mut self.section {
            Section::Listing(_) if line.indent() >= 2 && !line.trimmed.starts_with("● ") => self.list(line),
            // The rest of a title that spans lines.
            Section::Listing(_) if line.indent() == 0 && !is_own(line) => {}
            Section::Failure(_, block) if line.indent() >= 4 || line.text.is_empty() => block.push(line.text),
            Section::Failure(title, block) if block.is_empty() && !is_own(line) => {
                if title.len() < LONGEST_TITLE {
                    title.extend(["\n", line.text]);
                }
            }
            _ => {
                self.end_section();
                return self.read_outside_sections(line);
            }
        }
        false
    }

    fn read_outside_sections(&mut self, line: &Line<'_>) -> bool {
        let text = line.text;
        if let Some((word, file)) = heading(line) {
            self.start_file(word, file);
        } else if let Some(title) = line.trimmed.strip_prefix(RETRY) {
            self.retried.insert(title.trim_start().into());
        } else if let Some(file) = github_group(text) {
            self.start_file("FAIL", file);
        } else if let Some(title) = text.strip_prefix("  ● ") {
            if self.file_failed && !self.is_warning(title) {
                self.section = Section::Failure(title.into(), Block::default());
                self.is_sure = true;
            }
        } else if let Some(totals) = text.strip_prefix("Test Suites: ") {
            self.suites = totals_in(totals);
        } else if let Some(totals) = text.strip_prefix("Tests: ") {
            if line.recent.iter().take(4).any(|previous| previous.starts_with("Test Suites: ")) {
                self.summarise(totals);
            }
        } else if text.starts_with("Jest: ") && text.contains("threshold") {
            self.missed_coverage.push(text);
        } else if self.run.ending == Ending::CutOff {
            self.crash.read(text, line.recent);
        } else {
            // `--silent` leaves out the closing line. A summary that a test prints does not fit the files.
            let is_credible = !self.is_live && !self.files.is_empty() && self.lists_every_file();
            return text.starts_with("Ran all test suites") || (text.starts_with("Time: ") && is_credible);
        }
        false
    }

    /// Warnings have a second space after the bullet, and so has a title that starts with one.
    fn is_warning(&self, title: &str) -> bool {
        let may_be_open_handle = self.run.ending != Ending::CutOff && title.starts_with(' ');
        may_be_open_handle || title.starts_with_any(&[" Cannot log after tests", " process.exit called"])
    }

    fn start_file(&mut self, word: &str, file: &str) {
        (self.run.ending, self.run.counts, self.crash) = Default::default();
        self.is_sure |= [".test.", ".spec.", "__tests__"].iter().any(|mark| file.contains(mark));
        self.is_live |= word == "RUNS";
        if word != "RUNS" {
            self.file = file.split_whitespace().collect::<Vec<_>>().join(" ").replace('\\', "/");
            self.file_failed = word == "FAIL";
            self.files.insert(self.file.clone(), None);
            self.section = Section::Listing(Outline::default());
        }
    }

    fn list(&mut self, line: &Line<'_>) {
        let Section::Listing(outline) = &mut self.section else { return };
        let (outcome, title) = match line.trimmed.split_once(' ') {
            Some(("✓" | "√", title)) => (Outcome::Passed, split_duration(title).0),
            Some(("○" | "✎", words)) => {
                (Outcome::Skipped, words.split_once(' ').map_or(words, |it| it.1))
            }
            // Failures are taken from their blocks, which every reporter prints.
            Some(("✕" | "×", _)) => return,
            _ => {
                let (depth, title) = split_suite(line.text);
                return outline.enter(depth, SEPARATOR, title);
            }
        };
        let name = match outline.around(line.indent()) {
            "" => Name::within(&self.file, SEPARATOR, title),
            suites => Name::within(&self.file, SEPARATOR, &[suites, SEPARATOR, title].concat()),
        };
        self.run.record(name, outcome);
    }

    fn end_section(&mut self) {
        let Section::Failure(title, block) = std::mem::replace(&mut self.section, Section::Other) else {
            return;
        };
        let opens_with = |word| block.lines().map(str::trim).find(|it| !it.is_empty()).is_some_and(word);
        if title == "Console" && opens_with(|line: &str| line.starts_with("console.")) {
            return;
        }
        let mut reason = block.reason(failure::reason);
        // A listing gives only the first line of a title, so that is the name.
        let (title, rest) = title.split_once('\n').unwrap_or((&title, ""));
        reason.push_place(Place::RestOfTitle, rest);
        if title == NOT_RUN {
            self.run.add_error(suite_error_kind(block.lines()), &self.file, reason);
        } else {
            self.run.explain(Name::within(&self.file, SEPARATOR, title), reason);
        }
    }

    fn summarise(&mut self, totals: &str) {
        let (Some((suites, remaining)), Some((tests, _))) = (self.suites, totals_in(totals)) else { return };
        self.is_sure = true;
        self.run.counts = Some(tests);
        self.run.planned_suites = Some(suites.total().saturating_add(remaining));
        self.run.ending = match (remaining, suites.failed) {
            (0, _) => Ending::Finished,
            (_, 1..) if !self.is_live || suites.judged() as usize == self.files.len() => Ending::StoppedEarly,
            _ => Ending::CutOff,
        };
    }

    fn lists_every_file(&self) -> bool {
        self.suites.is_some_and(|(suites, _)| suites.judged() as usize == self.files.len())
    }

    /// Marks the tests that were tried again and did not fail in the end.
    fn mark_retries(&mut self) {
        let mut unlisted = self.retried.clone();
        for (name, test) in self.run.tests.iter_mut().filter(|_| !self.retried.is_empty()) {
            let title = name.title().replace(SEPARATOR, " ");
            if self.retried.contains(&title) {
                test.counts.passed_on_retry = test.counts.passed;
                unlisted.remove(&title);
            }
        }
        // Without `--verbose` the passing tests have no names, and these titles lack their files.
        if let Some(counts) = &mut self.run.counts {
            counts.passed_on_retry = unlisted.len() as u32;
        }
    }

    fn into_run(mut self) -> Run {
        self.end_section();
        self.mark_retries();
        self.crash.take().into_iter().for_each(|reason| self.run.crash(reason));
        if self.lists_every_file() {
            self.run.suites = self.files;
        }
        if !self.run.is_red() && self.suites.is_some_and(|(suites, _)| suites.failed > 0) {
            self.run.add_error(ErrorKind::Other, "", Reason::unseen());
        } else if !self.run.is_red() && !self.missed_coverage.is_empty() {
            self.run.add_error(ErrorKind::Other, "coverage", self.missed_coverage);
        }
        self.run
    }
}

/// The word and the file in `FAIL test/cart.test.js (5.1 s)`. In colour the word is padded.
fn heading<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (word, rest) = line.trimmed.split_at_checked(4).filter(|_| line.indent() <= 1)?;
    let rest = rest.strip_prefix(' ').filter(|_| matches!(word, "PASS" | "FAIL" | "RUNS"))?.trim_start();
    let file = rest.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).map_or(rest, |(file, _)| file);
    // Vitest has the same word before `file > test`.
    (is_script(file) && !file.contains(" > ")).then_some((word, file))
}

/// The file whose failures the `github-actions` reporter is about to repeat.
fn github_group(line: &str) -> Option<&str> {
    line.strip_prefix("::group::").or(line.strip_prefix("##[group]"))?.strip_prefix("Errors thrown in ")
}

/// Whether Jest itself starts something new with this line.
fn is_own(line: &Line<'_>) -> bool {
    line.text.is_empty()
        || line.text.starts_with("Test Suites: ")
        || line.text.starts_with("  ● ")
        || heading(line).is_some()
}

fn finds_no_tests(line: &str) -> bool {
    line.strip_prefix("No tests found")
        .is_some_and(|rest| rest.starts_with(", exiting with code") || rest.starts_with(" related to files"))
}

/// The counts in `1 failed, 2 passed, 3 of 5 total`, and how many of the total they leave out.
fn totals_in(text: &str) -> Option<(Counts, u32)> {
    let (mut counts, mut total) = (Counts::default(), None);
    for part in text.split(',') {
        match counted(part.rsplit(" of ").next()?)? {
            (number, "passed") => counts.passed = number,
            (number, "failed") => counts.failed = number,
            (number, "skipped" | "todo") => counts.add(Outcome::Skipped, number),
            (number, "total") => total = Some(number),
            _ => {}
        }
    }
    Some((counts, total?.saturating_sub(counts.total())))
}
