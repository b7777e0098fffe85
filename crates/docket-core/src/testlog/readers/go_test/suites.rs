//! Ginkgo, gocheck and GoConvey. Each runs a whole suite inside one Go test, and prints its failures itself.

use super::message::is_goroutine;
use crate::testlog::Reason;
use crate::testlog::readers::counted;
use crate::testlog::search::Search;

/// Later failures are added to the last, so that memory stays bounded.
const MOST_FAILURES: usize = 100;

/// What a suite has printed of its failures.
#[derive(Clone, Default)]
pub(super) struct Suite {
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
    pub(super) fn read(&mut self, text: &str, above: &str) {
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

    pub(super) fn is_open(&self) -> bool {
        self.part != Part::Between
    }

    fn push(&mut self, text: &str) {
        self.failures.last_mut().into_iter().for_each(|failure| failure.push(text));
    }

    pub(super) fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// The failures in an order of their own, since Ginkgo shuffles its specs.
    pub(super) fn failures(&self) -> String {
        let mut messages: Vec<_> = self.failures.iter().map(Reason::message).collect();
        messages.sort_unstable();
        messages.join("\n")
    }
}

/// The words that belong to the failure, if the line starts one.
fn opening<'a>(text: &'a str, above: &str) -> Option<&'a str> {
    const GINKGO: [&str; 6] = ["Failure ", "Panic ", "Timeout ", "[FAILED]", "[PANICKED]", "[TIMEDOUT]"];
    if text.ends_with(" seconds]") {
        return (text.has_any(&GINKGO) && !text.has("FLAKEY")).then_some("");
    }
    if let Some(rest) = text.strip_prefix("Line ") {
        let is_file = above.trim_ascii_start().starts_with("* ") && above.ends_with(".go");
        return rest.cut(":").map(|(_, rest)| rest).filter(|_| is_file);
    }
    let rest = text.strip_prefix("FAIL: ").or_else(|| text.strip_prefix("PANIC: "))?;
    rest.cut(": ").filter(|(place, _)| place.has(".go:")).map(|(_, test)| test)
}

fn ends_failure(text: &str) -> bool {
    text.starts_with_any(&["------------------------------", "Full Stack Trace", "OOPS: ", "Summarizing "])
        || is_goroutine(text)
        || text.has(" total assertion")
}

/// `/srv/shop/fee_test.go:12`, or the same after `In [It] at: ` and with the time.
fn is_place(text: &str) -> bool {
    let has_line = |(_, line): (&str, &str)| line.parse::<u32>().is_ok();
    (text.starts_with("In [") && text.has("] at: "))
        || (!text.has(" ") && text.cut(".go:").is_some_and(has_line))
}

/// How many specs passed or failed, from `FAIL! -- 4 Passed | 1 Failed | 0 Pending` or `OOPS: 4 passed, 1 FAILED`.
pub(super) fn judged(text: &str) -> Option<u32> {
    let totals =
        ["SUCCESS! -- ", "FAIL! -- ", "OK: ", "OOPS: "].iter().find_map(|start| text.strip_prefix(start))?;
    let is_judged = |word: &str| matches!(word, "Passed" | "Failed" | "passed" | "FAILED" | "PANICKED");
    let numbers = totals.split(['|', ',']).filter_map(counted).filter(|(_, word)| is_judged(word));
    numbers.map(|(number, _)| number).reduce(u32::saturating_add)
}

#[cfg(test)]
mod tests {
    use crate::testlog::readers::account::account;

    fn failure(report: &str) -> String {
        account(&format!("{report}--- FAIL: TestShop (0.01s)\nFAIL\nFAIL\tshop\t0.02s\n")).remove(1)
    }

    #[test]
    fn ginkgo_2_is_read_without_its_order_times_or_timeline() {
        let rule = "-".repeat(30);
        let spec = |name: &str, said: &str| {
            format!(
                "{rule}\n• [FAILED] [0.004 seconds]\nfees [It] {name}\n/src/fee_test.go:8\n\n  Timeline >>\n  \
                 STEP: paying @ 01/02/26 09:00:01.2\n  << Timeline\n\n  [FAILED] {said}\n  \
                 In [It] at: /src/fee_test.go:9 @ 01/02/26 09:00:01.3\n{rule}\n••\n"
            )
        };
        let (adds, caps) = (spec("adds", "4 is not 3"), spec("caps", "no cap"));
        let wanted = "shop.TestShop: fees [It] adds\n[FAILED] 4 is not 3\nfees [It] caps\n[FAILED] no cap";
        assert_eq!(failure(&format!("{adds}{caps}")), wanted);
        assert_eq!(failure(&format!("{caps}{adds}")), wanted);
    }

    #[test]
    fn every_failure_of_gocheck_counts() {
        let check = |name: &str| {
            format!("{}\nFAIL: a_test.go:3: S.{name}\n\n... obtained int = 2\n\n", "-".repeat(70))
        };
        assert_eq!(
            failure(&format!("{}{}OOPS: 1 passed, 2 FAILED\n", check("TestA"), check("TestB"))),
            "shop.TestShop: S.TestA\n... obtained int = 2\nS.TestB\n... obtained int = 2"
        );
    }

    #[test]
    fn only_specs_that_ran_are_counted() {
        assert_eq!(super::judged("FAIL! -- 4 Passed | 1 Failed | 2 Flaked | 3 Pending | 9 Skipped"), Some(5));
        assert_eq!(super::judged("OK: 2 passed, 1 skipped"), Some(2));
        assert_eq!(super::judged("OK: connected"), None);
    }
}
