//! Ginkgo, gocheck and GoConvey. Each runs a whole suite inside one Go test, and prints its failures itself.
//!
//! Known limit: A skipped spec of Ginkgo or gocheck shows only with `-v`, and one of GoConvey never does.

use super::message::is_goroutine;
use crate::testlog::Reason;
use crate::testlog::clean::counted;
use crate::text::AnyOf;

/// Later failures are added to the last, so that memory stays bounded.
const MOST_FAILURES: usize = 100;

/// What a suite has printed of its failures.
#[derive(Clone, Default)]
pub(crate) struct Suite {
    failures: Vec<Reason>,
    part: Part,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Between,
    Failure,
    /// What a spec logged, which Ginkgo quotes inside its failure.
    Timeline,
}

impl Suite {
    /// Takes a line, and the one above it.
    pub(crate) fn read(&mut self, text: &str, above: &str) {
        if let Some(first) = opening(text, above) {
            if self.failures.len() < MOST_FAILURES {
                self.failures.push(Reason::default());
            }
            self.part = Part::Failure;
            return self.push(first);
        }
        match self.part {
            Part::Between => {}
            _ if ends_failure(text) => self.part = Part::Between,
            Part::Timeline if text.starts_with("<< ") => self.part = Part::Failure,
            Part::Timeline => {}
            Part::Failure if text.ends_with(" >>") => self.part = Part::Timeline,
            Part::Failure if is_place(text) => {}
            Part::Failure => self.push(text),
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.part != Part::Between
    }

    fn push(&mut self, text: &str) {
        self.failures.last_mut().into_iter().for_each(|failure| failure.push(text));
    }

    pub(crate) fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// The failures in an order of their own, since Ginkgo shuffles its specs.
    pub(crate) fn failures(&self) -> String {
        let mut messages: Vec<_> = self.failures.iter().map(Reason::message).collect();
        messages.sort_unstable();
        messages.join("\n")
    }
}

/// The words that belong to the failure, if the line starts one.
fn opening<'a>(text: &'a str, above: &str) -> Option<&'a str> {
    const GINKGO: [&str; 6] = ["Failure ", "Panic ", "Timeout ", "[FAILED]", "[PANICKED]", "[TIMEDOUT]"];
    if text.ends_with(" seconds]") {
        return (text.contains_any(&GINKGO) && !text.contains("FLAKEY")).then_some("");
    }
    if let Some(rest) = text.strip_prefix("Line ") {
        let is_file = above.trim_ascii_start().starts_with("* ") && above.ends_with(".go");
        return rest.split_once(':').map(|(_, rest)| rest).filter(|_| is_file);
    }
    let rest = text.strip_prefix("FAIL: ").or_else(|| text.strip_prefix("PANIC: "))?;
    rest.split_once(": ").filter(|(place, _)| place.contains(".go:")).map(|(_, test)| test)
}

fn ends_failure(text: &str) -> bool {
    text.starts_with_any(&["------------------------------", "Full Stack Trace", "OOPS: ", "Summarizing "])
        || is_goroutine(text)
        || text.contains(" total assertion")
}

/// `/srv/shop/fee_test.go:12`, or the same after `In [It] at: ` and with the time.
fn is_place(text: &str) -> bool {
    let has_line = |(_, line): (&str, &str)| line.parse::<u32>().is_ok();
    (text.starts_with("In [") && text.contains("] at: "))
        || (!text.contains(' ') && text.split_once(".go:").is_some_and(has_line))
}

/// How many specs passed or failed, from `FAIL! -- 4 Passed | 1 Failed | 0 Pending` or `OOPS: 4 passed, 1 FAILED`.
pub(crate) fn judged(text: &str) -> Option<u32> {
    let totals =
        ["SUCCESS! -- ", "FAIL! -- ", "OK: ", "OOPS: "].iter().find_map(|start| text.strip_prefix(start))?;
    let is_judged = |word: &str| matches!(word, "Passed" | "Failed" | "passed" | "FAILED" | "PANICKED");
    let numbers = totals.split(['|', ',']).filter_map(counted).filter(|(_, word)| is_judged(word));
    numbers.map(|(number, _)| number).reduce(u32::saturating_add)
}
