//! The reporters that name each test as it runs: `--testdox`, `--debug` and `--teamcity`.

use super::RUNNER;
use super::defect::{Message, test_name, test_without_data};
use crate::testlog::clean::Line;
use crate::testlog::languages::php::is_frame;
use crate::testlog::{Counts, ErrorKind, Name, Outcome, Reason, Run};

pub(super) struct Listing {
    run: Run,
    /// TestDox's heading, as a class's name.
    class: String,
    /// Under `--teamcity`, the test that has started and has had no other result.
    started: Option<Name>,
    failure: Option<(Name, Message)>,
    /// Whether the failure's lines have no gutter, and end only with the next event.
    is_event: bool,
}

impl Default for Listing {
    fn default() -> Self {
        Self { run: Run::new(&RUNNER), class: String::new(), started: None, failure: None, is_event: false }
    }
}

impl Listing {
    /// Returns whether the line is one of these reporters'.
    pub(super) fn read(&mut self, line: &Line<'_>) -> bool {
        let text = line.text;
        if let Some((_, message)) = &mut self.failure {
            let in_gutter = line.trimmed.strip_prefix(['│', '├', '┊', '╵', '┐', '┴']);
            match in_gutter {
                // In colour, TestDox makes the spaces in a diff visible.
                Some(rest) => message.read(&rest.replace('·', " ").replace('⟶', "\t")),
                None if self.is_event && !text.starts_with("Test ") && !text.starts_with("After ") => {
                    message.read(text)
                }
                None => self.end_failure(),
            }
            if self.failure.is_some() {
                return true;
            }
        }
        if line.indent() == 1 {
            self.read_testdox(line)
        } else if let Some(event) = text.strip_prefix("##teamcity[") {
            self.read_teamcity(event);
            true
        } else {
            self.read_debug(text)
        }
    }

    fn read_testdox(&mut self, line: &Line<'_>) -> bool {
        let Some((mark, sentence)) =
            line.trimmed.strip_prefix("[ ] ").map(|it| ("✘", it)).or_else(|| line.trimmed.split_once(' '))
        else {
            return false;
        };
        let outcome = match mark {
            "✔" | "✓" | "[x]" | "⚠" => Outcome::Passed,
            "✘" => Outcome::Failed,
            "↩" | "→" | "∅" | "☢" => Outcome::Skipped,
            _ => return false,
        };
        if let Some(class) = line.recent.iter().next().filter(|it| !it.starts_with(' ')).and_then(class_of) {
            self.class = class;
        }
        self.add(Name::within(&self.class, "::", &method_of(sentence)), outcome, false);
        true
    }

    fn read_debug(&mut self, text: &str) -> bool {
        let quoted = || text.strip_prefix("Starting test '")?.strip_suffix("'.");
        if let Some(title) =
            text.strip_prefix("Test '").and_then(|it| it.strip_suffix("' ended")).or_else(quoted)
        {
            // Whether it passed shows only in the lists and totals at the end.
            self.add(test_name(title), Outcome::Passed, false);
            return true;
        }
        let event = text.strip_prefix("Test ").and_then(|it| it.strip_suffix(')')?.split_once(" ("));
        let (title, outcome) = match event {
            Some(("Passed", title)) => (title, Outcome::Passed),
            Some(("Failed" | "Errored", title)) => (title, Outcome::Failed),
            Some(("Skipped" | "Marked Incomplete", title)) => (title, Outcome::Skipped),
            _ => return text.starts_with("Test '") || text.starts_with("Test Runner "),
        };
        self.add(test_name(title), outcome, true);
        true
    }

    fn read_teamcity(&mut self, event: &str) {
        let kind = event.split(' ').next().unwrap_or(event);
        if kind == "testStarted" {
            self.started =
                value(event, "locationHint").and_then(|hint| Some(test_name(hint.split_once("::\\")?.1)));
            return;
        }
        // A data provider that failed is a test that never starts.
        let unstarted = || event.starts_with("testFailed name='Error' ").then(|| Name::new("Error"));
        let Some(name) = self.started.take().or_else(unstarted) else { return };
        let text = value(event, "message").unwrap_or_default();
        if kind != "testFailed" || text.starts_with("This test did not perform") {
            return self.add(
                name,
                if kind == "testFinished" { Outcome::Passed } else { Outcome::Skipped },
                false,
            );
        }
        let mut message = Message::default();
        // An exception's type is followed by a stray space.
        let text = text
            .split_once(" : ")
            .filter(|(kind, _)| !kind.contains(' '))
            .map_or(text.clone(), |(kind, rest)| format!("{kind}: {rest}"));
        text.lines().for_each(|line| message.read(line));
        let values = value(event, "expected").zip(value(event, "actual"));
        if let Some((expected, actual)) = values.filter(|_| text.contains("Failed asserting that two ")) {
            diff(&expected, &actual).iter().for_each(|line| message.read(line));
        }
        let details = value(event, "details").unwrap_or_default();
        let trace = details.lines().map(str::trim).take_while(|line| !line.starts_with("Caused by"));
        trace.filter(|line| is_frame(line)).for_each(|line| message.read(line));
        self.explain(name, message.finish());
    }

    fn explain(&mut self, name: Name, reason: Reason) {
        match test_without_data(&reason) {
            Some(test) => {
                self.run.tests.shift_remove(&name);
                self.run.add_error(ErrorKind::Load, test, reason.clone());
            }
            None => self.run.explain(name, reason),
        }
    }

    fn add(&mut self, name: Name, outcome: Outcome, is_event: bool) {
        if outcome == Outcome::Failed {
            (self.failure, self.is_event) = (Some((name.clone(), Message::default())), is_event);
        }
        self.run.record(name, outcome);
    }

    fn end_failure(&mut self) {
        if let Some((name, message)) = self.failure.take() {
            self.explain(name, message.finish());
        }
    }

    pub(super) fn counts(&self) -> Counts {
        self.run.named_counts()
    }

    /// The numbered lists have the last word on the tests that they name, and the totals on whether any failed.
    pub(super) fn add_to(mut self, run: &mut Run, has_any_failed: bool) {
        self.end_failure();
        let takes_failures = has_any_failed && run.failing().next().is_none() && run.errors.is_empty();
        if takes_failures {
            run.errors = self.run.errors;
            let posing = run.errors.len() as u32;
            run.counts.iter_mut().for_each(|counts| counts.failed = counts.failed.saturating_sub(posing));
        } else {
            self.run.tests.retain(|_, test| test.counts.failed == 0);
        }
        let listed = std::mem::replace(&mut run.tests, self.run.tests);
        run.tests.extend(listed);
    }
}

/// `Cart (Shop\Cart)` is `Shop\CartTest`.
fn class_of(heading: &str) -> Option<String> {
    let bracketed = heading
        .strip_suffix(')')
        .and_then(|it| it.rsplit_once(" ("))
        .map(|(_, class)| class)
        .filter(|it| !it.contains(' '));
    let class = bracketed.map_or_else(|| heading.replace(' ', ""), Into::into);
    let is_class = class.starts_with(char::is_alphabetic)
        && class.chars().all(|it| it.is_alphanumeric() || it == '\\' || it == '_');
    is_class.then(|| if class.ends_with("Test") { class } else { class + "Test" })
}

/// Undoes TestDox's rewriting, as far as it can be: `Default currency` was most likely `testDefaultCurrency`.
fn method_of(sentence: &str) -> String {
    // `-v` adds the time.
    let timed = sentence.strip_suffix("ms]").or_else(|| sentence.strip_suffix("ms"));
    let untimed = timed
        .map(|it| it.trim_end().trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
        .filter(|it| it.ends_with(" [") || it.ends_with("  "));
    let sentence = untimed.map_or(sentence, |it| it.trim_end_matches([' ', '[']));
    let (words, data_set) =
        if sentence.contains(" with ") { split_data_set(sentence) } else { (sentence, String::new()) };
    if !words.bytes().all(|it| it.is_ascii_alphanumeric() || it == b' ') {
        return sentence.into();
    }
    let mut method = String::with_capacity("test".len() + sentence.len());
    method.push_str("test");
    for word in words.split_ascii_whitespace() {
        let start = method.len();
        method.push_str(word);
        method[start..=start].make_ascii_uppercase();
    }
    method + &data_set
}

/// The words of a sentence, and its data set as the other reporters spell it.
fn split_data_set(sentence: &str) -> (&str, String) {
    match sentence.split_once(" with data set ") {
        Some((words, set)) if set.starts_with(['#', '"']) => (words, format!(" with data set {set}")),
        Some((words, number)) => (words, format!(" with data set #{number}")),
        // In colour, a named set has dots for its spaces.
        None => match sentence.rsplit_once(" with ").filter(|(_, set)| set.contains('·')) {
            Some((words, set)) => (words, format!(" with data set \"{}\"", set.replace('·', " "))),
            None => (sentence, String::new()),
        },
    }
}

/// The diff that the other reporters show, exactly so where the values differ in one place.
fn diff(expected: &str, actual: &str) -> Vec<String> {
    const CONTEXT: usize = 3;
    let [old, new] = [expected, actual].map(|value| value.lines().collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let same_end =
        old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
    let parts: [(&str, &[&str]); 5] = [
        ("", &["--- Expected", "+++ Actual", "@@ @@"]),
        ("", &old[start.saturating_sub(CONTEXT)..start]),
        ("-", &old[start..old_end]),
        ("+", &new[start..new_end]),
        ("", &old[old_end..old_end + same_end.min(CONTEXT)]),
    ];
    parts.iter().flat_map(|(sign, lines)| lines.iter().map(move |line| [sign, *line].concat())).collect()
}

/// The value of `key='...'` in a TeamCity message, in which `|` escapes.
fn value(event: &str, key: &str) -> Option<String> {
    let mut characters = event.split_once(&format!(" {key}='"))?.1.chars();
    let mut value = String::new();
    loop {
        value.push(match characters.next()? {
            '\'' => return Some(value),
            '|' => characters.next().map(|it| if matches!(it, 'n' | 'r') { '\n' } else { it })?,
            other => other,
        });
    }
}
