//! What nose does differently: it lists tests that have no unittest id, and heads errors in its own words.

use super::line::{dotted_length, shows_failure};
use crate::testlog::search::Search;
use crate::testlog::{Counts, Name, Outcome, Run};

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
        let title = line.cut_last(" ... ").map(|(title, _)| title).or(line.strip_suffix(" ..."));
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
        && path.cut_last(".").is_some_and(|(_, function)| function.has_any(&["test", "Test"]))
}

/// Whether a heading is that of a module that did not load. It holds the error, and not the module.
pub(super) fn is_unloaded(title: &str) -> bool {
    let error = title.strip_prefix("Failure: ").and_then(|rest| rest.cut(" ("));
    error.is_some_and(|(kind, _)| !kind.has(" "))
}

/// Whose fixture failed, in `test suite for <class 'shop.Db'>` or `<module 'shop' from '/src/shop.py'>`.
pub(super) fn suite_in(title: &str) -> Option<&str> {
    let (_, rest) = title.strip_prefix("test suite for <")?.cut(" ")?;
    rest.trim_start_matches('\'').split(['\'', ' ', '>']).next()
}

#[cfg(test)]
mod tests {
    use crate::testlog::readers::account::account;

    fn log(listing: &str, block: Option<(&str, &str)>, ran: u32) -> String {
        let [double, single] = ["=", "-"].map(|rule| rule.repeat(70));
        let (block, verdict) = block.map_or((String::new(), "OK"), |(title, body)| {
            (format!("{double}\nERROR: {title}\n{single}\n{body}\n\n"), "FAILED (errors=1)")
        });
        format!("{listing}\n\n{block}{single}\nRan {ran} tests in 1s\n\n{verdict}\n")
    }

    #[test]
    fn a_broken_module_or_fixture_is_no_test() {
        let tear_down = "  File \"site-packages/nose/suite.py\", line 9, in teardownContext\nOSError: 1";
        for (title, body, ran, error) in [
            ("Failure: OSError (1)", "OSError: 1", 2, "unittest (Load): OSError: 1"),
            ("test suite for <class 'shop.Db'>", "OSError: 1", 1, "shop.Db (Load): OSError: 1"),
            ("test suite for <class shop.Db at 0x7f00>", "OSError: 1", 1, "shop.Db (Load): OSError: 1"),
            ("test suite for <module 'shop' from '/a/shop.pyc'>", tear_down, 1, "shop (Other): OSError: 1"),
        ] {
            assert_eq!(account(&log(".E", Some((title, body)), ran)), ["unittest [] Finished 1/0/0", error]);
        }
    }

    #[test]
    fn endless_results_are_not_all_held() {
        let (mut listing, line) = (super::Listing::default(), "x".repeat(1 << 20) + " ... ok");
        (0..20).for_each(|_| listing.read(&line, Some(crate::testlog::Outcome::Passed)));
        assert_eq!(listing.results.len(), 15);
    }

    #[test]
    fn results_without_an_id_count_only_if_they_add_up() {
        let passes = |listing, ran| {
            let reading = crate::testlog::read(log(listing, None, ran).as_bytes()).unwrap();
            reading.runs[0].tests.keys().map(ToString::to_string).collect::<Vec<_>>()
        };
        let listing = "shop.test_c ... ok\nshop.test_a(array([1,\n  2]),) ... ok\nAdds up ... warning\nok\ntest_b (shop.B) ... ok";
        assert_eq!(passes(listing, 4), ["shop.B.test_b", "shop.test_c", "shop.test_a(array([1,", "Adds up"]);
        assert_eq!(passes(listing, 3), ["shop.B.test_b"]);
        assert_eq!(passes("test_b (shop.B) ... ok\nloading ... ok", 2), ["shop.B.test_b"]);
    }
}
