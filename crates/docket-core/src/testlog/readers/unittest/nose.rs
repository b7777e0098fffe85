//! What nose does differently: it lists tests that have no unittest id, and heads errors in its own words.

use super::line::{dotted_length, shows_failure};
use crate::testlog::{Counts, Name, Outcome, Run};
use crate::text::AnyOf;

/// Build noise can say `... ok` without end. Results past this are dropped, and the run is known by its totals.
const MOST_BYTES: usize = 16 * 1024 * 1024;

/// The results of functions (`shop.test_a ... ok`), and of tests that go by their docstring alone.
#[derive(Default)]
pub(super) struct Listing {
    results: Vec<(Name, Outcome)>,
    bytes: usize,
    running: Option<Name>,
    has_function: bool,
}

impl Listing {
    pub(super) fn read(&mut self, line: &str, outcome: Option<Outcome>) {
        let title = line.rsplit_once(" ... ").map(|(title, _)| title).or(line.strip_suffix(" ..."));
        if starts_with_function(line) {
            self.has_function = true;
            // A generator's arguments can span lines. A failure is then known by the first.
            self.running = Some(Name::new(title.unwrap_or(line)));
        } else if self.running.is_none() {
            self.running = title.map(Name::new);
        }
        match outcome {
            Some(outcome) => self.end_test(outcome),
            None if shows_failure(line) => self.running = None,
            None => {}
        }
    }

    fn end_test(&mut self, outcome: Outcome) {
        let Some(name) = self.running.take() else { return };
        self.bytes = self.bytes.saturating_add(size_of::<(Name, Outcome)>() + name.as_str().len());
        if self.bytes <= MOST_BYTES {
            self.results.push((name, outcome));
        }
    }

    /// Any program can print `... ok`, so the results count only if they make the totals add up.
    pub(super) fn add_to(self, run: &mut Run, totals: Counts) {
        let mut named = run.named_counts();
        self.results.iter().for_each(|(_, outcome)| named.add(*outcome, 1));
        if self.has_function && self.bytes <= MOST_BYTES && named.passed == totals.passed {
            self.results.into_iter().for_each(|(name, outcome)| run.record(name, outcome));
        }
    }
}

/// `tests.test_shop.test_rate`, alone or with a generator's arguments.
pub(super) fn starts_with_function(line: &str) -> bool {
    let (path, rest) = line.split_at(dotted_length(line));
    (rest.starts_with('(') || rest.starts_with(" ..."))
        && path.rsplit_once('.').is_some_and(|(_, function)| function.contains_any(&["test", "Test"]))
}

/// Whether a heading is that of a module that did not load. It holds the error, and not the module.
pub(super) fn is_unloaded(title: &str) -> bool {
    let error = title.strip_prefix("Failure: ").and_then(|rest| rest.split_once(" ("));
    error.is_some_and(|(kind, _)| !kind.contains(' '))
}

/// Whose fixture failed, in `test suite for <class 'shop.Db'>` or `<module 'shop' from '/src/shop.py'>`.
pub(super) fn suite_in(title: &str) -> Option<&str> {
    let (_, rest) = title.strip_prefix("test suite for <")?.split_once(' ')?;
    rest.trim_start_matches('\'').split(['\'', ' ', '>']).next()
}
