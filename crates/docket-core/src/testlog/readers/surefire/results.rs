//! The lists under `Results`. They shorten names and messages, so they serve only where the traces went to
//! files, as they did by default before Surefire 2.13. They also tell which failures passed when retried.

use super::execution::split_test;
use crate::testlog::languages::jvm;
use crate::testlog::{CUT, ErrorKind, Name, Reason, Run};

#[derive(Default)]
pub(super) struct Results {
    list: Option<List>,
    entries: Vec<Entry>,
    flakes: Vec<Name>,
    /// Whether lines that start no entry are the last one's message.
    is_in_message: bool,
    pub(super) has_retries: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Failures,
    Errors,
    Flakes,
}

struct Entry {
    class: String,
    method: String,
    reason: Reason,
}

const HEADINGS: [(&str, List); 6] = [
    ("Failures:", List::Failures),
    ("Failed tests:", List::Failures),
    ("Errors:", List::Errors),
    ("Tests in error:", List::Errors),
    ("Flakes:", List::Flakes),
    ("Flaked tests:", List::Flakes),
];

impl Results {
    pub(super) fn is_heading(text: &str) -> bool {
        HEADINGS.iter().any(|(heading, _)| text == *heading)
    }

    /// `is_own` is false for a line that can only be part of a message.
    pub(super) fn read(&mut self, is_own: bool, mut text: &str) {
        // Some versions put the first entry on the line of the heading.
        if let Some((rest, list)) =
            HEADINGS.iter().find_map(|(it, list)| Some((text.strip_prefix(it)?, *list))).filter(|_| is_own)
        {
            (text, self.list, self.is_in_message) = (rest, Some(list), false);
        }
        let Some(list) = self.list.filter(|_| !text.is_empty()) else { return };
        let is_attempt =
            text.strip_prefix("  Run ").is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()));
        if is_attempt {
            (self.has_retries, self.is_in_message) = (true, false);
            let first = text.strip_prefix("  Run 1: ").and_then(|it| Entry::shortened(it, list));
            if let Some((entry, first)) = self.entries.last_mut().zip(first).filter(|_| list != List::Flakes)
            {
                entry.reason = first.reason;
            }
        } else if let Some(entry) = is_own.then(|| Entry::parse(text, list)).flatten() {
            self.is_in_message = list != List::Flakes;
            if list == List::Flakes {
                self.flakes.push(entry.name());
            } else {
                self.entries.push(entry);
            }
        } else if let Some(entry) = self.entries.last_mut().filter(|_| self.is_in_message) {
            entry.reason.push(&mark_cut(text));
        }
    }

    /// Adds to `surplus` the number of entries that are not tests.
    pub(super) fn add_to(self, run: &mut Run, surplus: &mut u32) {
        self.flakes.into_iter().for_each(|name| run.pass_on_retry(name));
        if run.failing().next().is_some() || !run.errors.is_empty() {
            return;
        }
        for entry in self.entries {
            let name = entry.name();
            match jvm::class_failure(&entry.method).or(entry.method.is_empty().then_some(ErrorKind::Load)) {
                Some(kind) => {
                    *surplus = surplus.saturating_add(1);
                    if let Some(Some(counts)) = run.suites.get_mut(&entry.class) {
                        counts.failed = counts.failed.saturating_sub(1);
                    }
                    run.add_error(kind, &entry.class, entry.reason);
                }
                None => run.explain(name, entry.reason),
            }
        }
    }
}

impl Entry {
    fn parse(text: &str, list: List) -> Option<Self> {
        // A test with attempts under it is named in full, and is not indented.
        if !text.starts_with("  ") {
            return Self::whole(text, "").filter(|entry| entry.class.contains('.') || list == List::Flakes);
        }
        let text = text.trim_ascii_start();
        let has_line_number = text
            .split([' ', '['])
            .next()
            .and_then(|word| word.split_once(':'))
            .is_some_and(|(_, rest)| !rest.is_empty());
        let (test, message) = match text.split_once("):") {
            _ if has_line_number => return Self::shortened(text, list),
            Some((test, message)) => (&text[..=test.len()], message),
            None => text.split_once(':').filter(|(class, _)| jvm::is_class_name(class)).unwrap_or((text, "")),
        };
        let is_whole = |entry: &Self| {
            test.ends_with(&format!("({})", entry.class))
                || (entry.method.is_empty() && entry.class.contains('.'))
        };
        Self::whole(test, message).filter(is_whole).or_else(|| Self::shortened(text, list))
    }

    /// `total(shop.CartTest)`, and a message without its exception's type.
    fn whole(test: &str, message: &str) -> Option<Self> {
        let last = test.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or("", |(_, class)| class);
        let (class, method) = split_test(test, if test.contains('.') { "" } else { last });
        let reason = Reason::new(&format!("{CUT}{}", mark_cut(message.trim())));
        jvm::is_class_name(class).then(|| Self { class: class.into(), method: method.into(), reason })
    }

    /// `CartTest.total:9->check:20 message`, `CartTest>Base.total:9 » IllegalState mess...`
    fn shortened(text: &str, list: List) -> Option<Self> {
        let (place, message) = text.split_once(' ').unwrap_or((text, ""));
        let (classes, method) = place.split(':').next()?.rsplit_once('.')?;
        let class = classes
            .split('>')
            .next()
            .filter(|it| jvm::is_class_name(it) && it.starts_with(char::is_uppercase))?;
        let message = match message.trim_start_matches(['»', '?', ' ']) {
            // The type has lost its package and its `Exception`.
            error if list == List::Errors => {
                let (kind, message) = error.split_once(' ').unwrap_or((error, ""));
                format!("{CUT}{kind}{CUT}{}", mark_cut(message))
            }
            _ => format!("{CUT}{}", mark_cut(message)),
        };
        Some(Self { class: class.into(), method: method.into(), reason: Reason::new(&message) })
    }

    fn name(&self) -> Name {
        jvm::test_name(&self.class, ".", &self.method)
    }
}

fn mark_cut(message: &str) -> String {
    let start = message.strip_suffix("(..)").or_else(|| message.strip_suffix("..."));
    start.map_or_else(|| message.into(), |start| format!("{start}{CUT}"))
}
