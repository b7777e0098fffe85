//! The numbered lists of errors, failures and lesser defects that precede the summary.

use std::collections::HashSet;

use crate::testlog::clean::{Line, counted};
use crate::testlog::languages::origin::Origin;
use crate::testlog::languages::php::{add_frame, is_frame};
use crate::testlog::{Detail, ErrorKind, Name, Outcome, Reason, Run};

#[derive(Default)]
pub(super) struct Defects {
    /// The list that is being read, with the number of entries that it has had and is to have.
    list: Option<(Section, u32, u32)>,
    entries: Vec<(Section, String, Message)>,
    is_in_entry: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Failures,
    /// Since PHPUnit 10, what kept a test from being loaded.
    RunnerErrors,
    Skipped,
    Risky,
    Other,
}

impl Defects {
    pub(super) fn read(&mut self, line: &Line<'_>, is_verdict: bool) {
        let is_set_off =
            || line.recent.iter().next().is_some_and(str::is_empty) || line.recent.lacks_empty_lines();
        let is_list_whole = self.list.is_none_or(|(_, seen, all)| seen >= all);
        if let Some((section, all)) = heading(line.text).filter(|_| is_list_whole && is_set_off()) {
            (self.list, self.is_in_entry) = (Some((section, 0, all)), false);
        } else if let Some((section, seen, all)) = &mut self.list
            && (*seen < *all || (*section, *all) == (Section::Failures, 0))
            && let Some((number, title)) = line.text.split_once(") ")
            && number.parse() == Ok(*seen + 1)
            && (title.contains("::") || !title.contains(' '))
        {
            *seen += 1;
            self.is_in_entry = matches!(section, Section::Failures | Section::RunnerErrors);
            self.entries.push((*section, title.into(), Message::default()));
        } else if is_verdict || (line.text == "--" && is_list_whole) {
            self.is_in_entry = false;
        } else if let Some((_, _, message)) = self.entries.last_mut().filter(|_| self.is_in_entry) {
            message.read(line.text);
        }
    }

    pub(super) fn has_any(&self) -> bool {
        self.list.is_some()
    }

    pub(super) fn has_failures(&self) -> bool {
        self.entries
            .first()
            .is_some_and(|(section, ..)| matches!(section, Section::Failures | Section::RunnerErrors))
    }

    fn titles(&self, wanted: Section) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter(move |(section, ..)| *section == wanted)
            .map(|(_, title, _)| title.as_str())
    }

    pub(super) fn count(&self, section: Section) -> u32 {
        self.titles(section).count() as u32
    }

    /// Some versions count a test that throws before its first assertion as risky too.
    pub(super) fn risky_failures(&self) -> u32 {
        let failed: HashSet<_> = self.titles(Section::Failures).collect();
        self.titles(Section::Risky).filter(|title| failed.contains(title)).count() as u32
    }

    pub(super) fn add_to(self, run: &mut Run) {
        for (section, title, message) in self.entries {
            let (name, reason) = (test_name(&title), message.finish());
            match (section, non_test(&name, &reason)) {
                (Section::RunnerErrors, _) => run.add_error(ErrorKind::Load, &title, reason),
                (Section::Failures, Some((kind, subject))) => {
                    run.add_error(kind, &subject, reason);
                    run.counts.iter_mut().for_each(|counts| counts.failed = counts.failed.saturating_sub(1));
                }
                (Section::Failures, None) => run.explain(name, reason),
                _ if run.tests.contains_key(&name) => {}
                _ => run.record(name, Outcome::Skipped),
            }
        }
    }
}

/// What failed, if this entry only poses as a test.
fn non_test(name: &Name, reason: &Reason) -> Option<(ErrorKind, String)> {
    if let Some(test) = test_without_data(reason) {
        Some((ErrorKind::Load, test.into()))
    } else if name.title() == "setUpBeforeClass" {
        Some((ErrorKind::Load, name.scope().trim_end_matches(':').into()))
    } else if name.title() == "tearDownAfterClass" {
        Some((ErrorKind::Other, name.to_string()))
    } else {
        // Since PHPUnit 10, a class whose set-up failed is listed by its own name.
        (name.scope().is_empty() && !name.title().ends_with(".phpt"))
            .then(|| (ErrorKind::Load, name.to_string()))
    }
}

/// The test whose data provider failed, if that is the reason.
pub(super) fn test_without_data(reason: &Reason) -> Option<&str> {
    reason.message().strip_prefix("The data provider specified for ")?.split(' ').next()
}

/// `There were 3 failures:`, or `2 tests triggered 1 deprecation:`.
fn heading(line: &str) -> Option<(Section, u32)> {
    let line = line.strip_suffix(':')?;
    // TestDox does not say how many.
    if line.starts_with("These ") && line.contains("-test methods ") {
        return Some((Section::Failures, 0));
    }
    let rest = line.strip_prefix("There was ").or_else(|| line.strip_prefix("There were "));
    let (number, words) = counted(rest.or_else(|| Some(line.split_once(" triggered ")?.1))?)?;
    Some(match words.trim_end_matches('s') {
        "error" | "failure" if rest.is_some() => (Section::Failures, number),
        "PHPUnit error" => (Section::RunnerErrors, number),
        "skipped test" | "incomplete test" => (Section::Skipped, number),
        "risky test" => (Section::Risky, number),
        // Their entries are not read, so there is none to wait for.
        _ => (Section::Other, 0),
    })
}

/// `Shop\CartTest::testStatus with data set #1`, without the data, which only some reporters show.
pub(super) fn test_name(title: &str) -> Name {
    let Some((class, test)) = title.split_once("::") else {
        return Name::new(title.rsplit('/').next().unwrap_or(title));
    };
    let (method, rest) = test.split_at(test.find([' ', '#', '@']).unwrap_or(test.len()));
    let rest = rest.strip_prefix(" with data set ").unwrap_or(rest);
    let method = match rest.as_bytes().first() {
        Some(b'#') => format!("{method} with data set {}", rest.split(' ').next().unwrap_or(rest)),
        Some(b'"') => {
            format!("{method} with data set {}", rest.find("\" (").map_or(rest, |end| &rest[..=end]))
        }
        Some(b'@') => {
            format!("{method} with data set \"{}\"", rest[1..].split(" with data (").next().unwrap_or(rest))
        }
        _ => test.into(),
    };
    Name::within(class, "::", &method)
}

/// The text of a failure, without its frames.
#[derive(Default)]
pub(super) struct Message {
    reason: Reason,
    /// Only the default reporter shows an exception's causes.
    is_in_cause: bool,
    origin: Origin,
}

impl Message {
    pub(super) fn read(&mut self, line: &str) {
        let line = line.trim_ascii_start();
        self.is_in_cause |= line == "Caused by";
        if is_frame(line) {
            if !self.is_in_cause {
                add_frame(&mut self.origin, line);
            }
        } else if self.is_in_cause {
            self.reason.push_detail(Detail::Cause, line);
        } else {
            self.reason.push(line);
        }
    }

    pub(super) fn finish(mut self) -> Reason {
        self.origin.add_to(&mut self.reason);
        self.reason.or_unseen()
    }
}
