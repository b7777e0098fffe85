//! What pytest prints while the tests run: a letter each, or with `-v` a line each.

use std::borrow::Cow;
use std::collections::HashSet;

use super::crash::Crash;
use crate::testlog::clean::counted;
use crate::testlog::{Counts, Ending, Map, Name, Outcome, Run};

#[derive(Default)]
pub(super) struct Listing {
    /// The node ids that were listed as failed. They count only if the summary agrees.
    pub(super) failed: Vec<String>,
    pub(super) was_interrupted: bool,
    /// How many results the banner says there will be.
    pub(super) selected: Option<u32>,
    /// A test whose line was split by its own output, under `-s` or live logging.
    running: Option<String>,
    letters: Vec<Outcome>,
    totals: Counts,
    files: Map<String, Counts>,
    file: Option<String>,
    is_at_end: bool,
    is_shuffled: bool,
    /// Other text has come among the letters, as under `-s`, so some may have been missed.
    is_garbled: bool,
    pub(super) crash: Crash,
    /// The tests that pytest-rerunfailures tried again.
    rerun: HashSet<String>,
    /// Whether the letters show a pass straight after a rerun.
    has_letters_of_flake: bool,
}

impl Listing {
    pub(super) fn read(&mut self, line: &str, run: &mut Run) {
        let (line, percentage) = without_progress(line);
        self.is_at_end |= percentage == Some("100%");
        if let Some(result) = line.strip_prefix("[gw").and_then(|rest| rest.split_once("] ")) {
            // xdist: `[gw0] [ 50%] PASSED id`.
            let result =
                result.1.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(result.1, |it| it.1);
            if let Some((outcome, id)) = split_outcome_word(result) {
                self.record(split_node_id(id, " <- ").0, outcome, run);
            } else {
                self.read_rerun(result);
            }
        } else if starts_with_node_id(line) {
            let (id, result) = split_node_id(line, " ");
            // `-vv` adds the file that an inherited test is defined in.
            let result =
                result.strip_prefix("<- ").and_then(|rest| rest.split_once(' ')).map_or(result, |it| it.1);
            self.running = None;
            // A parameter can close a bracket that it did not open.
            let past_stray_bracket = || {
                let (rest, result) = result.rsplit_once("] ").filter(|_| id.ends_with(']'))?;
                Some((line.get(..id.len() + rest.len() + 2)?, result_of(result)?))
            };
            match result_of(result).map(|outcome| (id, outcome)).or_else(past_stray_bracket) {
                Some((id, outcome)) => self.record(id, outcome, run),
                None => {
                    self.running = Some(id.into());
                    self.crash.read(result);
                }
            }
            if result == "RERUN" {
                self.rerun.insert(id.into());
            }
        } else if line == "RERUN" {
            self.rerun.extend(self.running.clone());
        } else if let Some((outcome, id)) = result_of(line).and_then(|it| Some((it, self.running.take()?))) {
            self.record(&id, outcome, run);
        } else if let Some(items) =
            line.strip_prefix("collecting ... ").unwrap_or(line).strip_prefix("collected ")
        {
            self.selected = selected(items);
        } else if line.starts_with("bringing up nodes")
            || line.starts_with("Using --random")
            || line.starts_with("created: ")
        {
            self.is_shuffled = true;
        } else {
            let was_alive = self.crash.is_alive();
            let letters = self.crash.read(line).unwrap_or(line);
            self.is_garbled |= !self.read_letters(letters) && was_alive && self.selected.is_some();
        }
    }

    /// Reads `RERUN test_fee.py::test_fee`, which xdist and `-rR` print.
    pub(super) fn read_rerun(&mut self, line: &str) {
        self.rerun.extend(line.strip_prefix("RERUN ").map(String::from));
    }

    /// Marks the tests that were tried again and did not fail in the end. A quiet log only counts its `reruns`.
    pub(super) fn mark_retries(&self, run: &mut Run, reruns: u32) {
        for name in self.rerun.iter().map(|id| node_name(id)) {
            if run.tests.get(&name).is_none_or(|test| test.outcome() == Outcome::Passed) {
                run.pass_on_retry(name);
            }
        }
        if let Some(counts) = run.counts.as_mut().filter(|_| reruns > 0 && self.rerun.is_empty()) {
            counts.passed_on_retry = u32::from(counts.failed == 0 || self.has_letters_of_flake);
        }
    }

    fn record(&mut self, id: &str, outcome: Outcome, run: &mut Run) {
        if outcome == Outcome::Failed {
            self.failed.push(id.into());
        } else {
            run.record(node_name(id), outcome);
        }
    }

    /// `tests/test_a.py ..F.`, or more letters for the file before. Says whether the line is only that.
    fn read_letters(&mut self, line: &str) -> bool {
        let (start, letters) = line.split_at(line.len() - line.bytes().rev().take_while(is_letter).count());
        match start.strip_suffix(' ') {
            // `--setup-show` indents a line for each test, which ends in its letter.
            Some(file) if !letters.is_empty() && file.contains('.') && !file.starts_with(' ') => {
                self.file = Some(file.replace('\\', "/"));
            }
            _ if start.is_empty() => {}
            file => return file.is_some_and(|file| file.ends_with(".py") && !file.contains(' ')),
        }
        self.has_letters_of_flake |= letters.contains("R.");
        let mut counts = Counts::default();
        for letter in letters.bytes() {
            let outcome = match letter {
                b'.' => Outcome::Passed,
                b'F' | b'E' => Outcome::Failed,
                b's' => Outcome::Skipped,
                b'x' | b'X' => Outcome::ExpectedFailure,
                _ => continue,
            };
            counts.add(outcome, 1);
            self.letters.push(outcome);
        }
        self.totals += counts;
        if let Some(file) = &self.file {
            *self.files.entry(file.clone()).or_default() += counts;
        }
        true
    }

    pub(super) fn totals(&self) -> Counts {
        self.totals
    }

    /// Whether a summary that counts so few comes while a test is printing.
    pub(super) fn is_amid_a_test(&self, counts: Counts) -> bool {
        self.running.is_some() && counts.failed == 0 && self.selected.is_some_and(|it| counts.total() < it)
    }

    /// Whether a test has started and not ended, and the line names no other.
    #[inline(always)]
    pub(super) fn is_amid_output(&self, line: &str) -> bool {
        self.running.is_some() && !line.ends_with(']') && !starts_with_node_id(line)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_at_end
    }

    /// Letters are handed on only if they add up to the summary: printed text can break their lines.
    pub(super) fn finish(mut self, run: &mut Run, is_a_letter_a_test: bool) {
        if self.was_interrupted {
            run.ending = Ending::CutOff;
        } else if run.ending == Ending::CutOff {
            run.running = self.running.as_deref().map(node_name);
            let has_only_letters = self.selected.is_some() && run.running.is_none() && run.tests.is_empty();
            let fatal = self.crash.reason();
            if fatal.is_some() && has_only_letters {
                // The test that crashed got no letter, and must come back too.
                self.letters.push(Outcome::Failed);
                self.totals.add(Outcome::Failed, 1);
                run.counts = Some(self.totals);
                if self.is_garbled {
                    // No summary checks the letters, and a lost one would put the crash at an earlier test.
                    self.letters.clear();
                }
            }
            fatal.into_iter().for_each(|reason| run.crash(reason));
        }
        run.planned = self.selected.filter(|_| matches!(run.ending, Ending::StoppedEarly | Ending::CutOff));
        if is_a_letter_a_test && run.counts.is_some_and(|counts| counts.passed == self.totals.passed) {
            if run.counts.is_some_and(|counts| counts.failed == self.totals.failed) {
                run.suites = self.files.into_iter().map(|(file, counts)| (file, Some(counts))).collect();
            }
            if !self.is_shuffled {
                run.progress = self.letters;
            }
        }
    }
}

/// The number of results in `9 items / 2 deselected / 1 skipped / 7 selected`. A skipped file is not an item.
fn selected(items: &str) -> Option<u32> {
    items.split(" / ").filter_map(counted).try_fold(0_u32, |sum, (number, kind)| match kind {
        "item" | "items" | "skipped" => sum.checked_add(number),
        "deselected" => sum.checked_sub(number),
        _ => Some(sum),
    })
}

/// `..F.   [100%]`, which is how `pytest -q` starts.
pub(super) fn is_quiet_progress(line: &str) -> bool {
    matches!(without_progress(line), (letters, Some(_)) if letters.as_bytes().iter().all(is_letter))
}

#[inline]
fn is_letter(byte: &u8) -> bool {
    matches!(byte, b'.' | b'F' | b'E' | b's' | b'x' | b'X' | b'R' | b'u' | b',' | b'-' | b'y')
}

/// Takes `[ 50%]` or `[3/6]` off the end of a line.
#[inline(always)]
fn without_progress(line: &str) -> (&str, Option<&str>) {
    if let [.., b']'] = line.as_bytes() { without_brackets(line) } else { (line, None) }
}

fn without_brackets(line: &str) -> (&str, Option<&str>) {
    let inside = &line[..line.len() - 1];
    let length =
        inside.bytes().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'%' | b'/')).count();
    let (rest, progress) = inside.split_at(inside.len() - length);
    match rest.strip_suffix(" [").filter(|_| progress.ends_with('%') || progress.contains('/')) {
        Some(rest) => (rest.trim_ascii_end(), Some(progress)),
        None => (line, None),
    }
}

#[inline(always)]
fn starts_with_node_id(line: &str) -> bool {
    let bytes = line.as_bytes();
    memchr::memchr2(b':', b' ', bytes)
        .is_some_and(|at| bytes[at..].starts_with(b"::") && bytes[..at].contains(&b'.'))
}

/// Splits a node id from what follows `separator`, which the id's `[parameters]` may hold too.
pub(super) fn split_node_id<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    let mut depth = 0_usize;
    for at in memchr::memchr3_iter(b'[', b']', b' ', text.as_bytes()) {
        match text.as_bytes()[at] {
            b'[' => depth += 1,
            b']' => depth = depth.saturating_sub(1),
            _ if depth == 0 && text[at..].starts_with(separator) => {
                return (&text[..at], &text[at + separator.len()..]);
            }
            _ => {}
        }
    }
    // Parameters need not balance their brackets.
    match (depth > 0).then(|| text.rfind(&format!("]{separator}"))).flatten() {
        Some(at) => (&text[..=at], &text[at + 1 + separator.len()..]),
        None => (text, ""),
    }
}

pub(super) fn node_name(id: &str) -> Name {
    match id.split_once("::") {
        Some((file, title)) if file.contains('\\') => {
            Name::within(&file.replace('\\', "/"), "::", &without_instances(title))
        }
        Some((file, title)) => Name::within(file, "::", &without_instances(title)),
        None => Name::new(&id.replace('\\', "/")),
    }
}

/// Before version 4, the short summary has `TestCart::()::test_a`, and the listing has no `()`.
pub(super) fn without_instances(title: &str) -> Cow<'_, str> {
    if title.contains("()::") { title.replace("::()::", "::").into() } else { title.into() }
}

/// The outcome that a line starts with, and the rest.
pub(super) fn split_outcome_word(line: &str) -> Option<(Outcome, &str)> {
    if !matches!(line.as_bytes().first()?, b'P' | b'F' | b'E' | b'S' | b'X' | b'x') {
        return None;
    }
    if line.starts_with("SUBFAIL") {
        // The subtest's description comes between the word and the id.
        let id =
            line.match_indices(' ').map(|(at, _)| &line[at + 1..]).find(|rest| starts_with_node_id(rest));
        return Some((Outcome::Failed, id?));
    }
    let (word, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_alphabetic).count());
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    let outcome = match word {
        "PASSED" => Outcome::Passed,
        "FAILED" | "ERROR" | "FAIL" => Outcome::Failed,
        "SKIPPED" => Outcome::Skipped,
        "XFAIL" | "XPASS" | "xfail" => Outcome::ExpectedFailure,
        _ => return None,
    };
    Some((outcome, rest))
}

/// An outcome with nothing after it but its `(reason)` or duration.
fn result_of(text: &str) -> Option<Outcome> {
    let (outcome, rest) = split_outcome_word(text)?;
    let rest = rest.trim_ascii_start();
    (rest.is_empty() || rest.starts_with('(') || (rest.ends_with('s') && rest.starts_with(char::is_numeric)))
        .then_some(outcome)
}
