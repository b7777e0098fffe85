//! What may differ between two runs of the same failure.

mod identities;
mod layout;
mod places;
mod times;

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::difference::Difference;

pub(super) struct Rule {
    /// What a report calls this kind of noise.
    pub(super) name: &'static str,
    /// The first group that matches, or else the whole match, is what may differ. Its classes are ASCII.
    pattern: &'static str,
    /// Decides on two matches that are at the same place in two texts.
    pub(super) is_noise: fn(&Difference<'_>) -> bool,
    /// Parametrised tests are named after their arguments, which can be objects or fresh ids.
    pub(super) is_in_names: bool,
    /// Two texts that this rule joins, and two that no rule may join. `«a|b»` is where they differ, `…` is a cut
    /// and `¶` is a line break.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests run the examples"))]
    pub(super) example: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests run the examples"))]
    pub(super) counterexample: &'static str,
}

/// A rule with its pattern, which is compiled on first use because most comparisons are of equal texts.
pub(super) struct Matcher {
    pub(super) rule: &'static Rule,
    regex: OnceLock<Regex>,
}

/// The first rule that accepts a difference is the one that is reported.
pub(super) static MATCHERS: LazyLock<Vec<Matcher>> = LazyLock::new(|| {
    let rules = [identities::RULES, places::RULES, times::RULES, layout::RULES].into_iter().flatten();
    rules.map(|rule| Matcher { rule, regex: OnceLock::new() }).collect()
});

impl Matcher {
    /// Returns the parts of a line that may differ under this rule.
    pub(super) fn spans(&self, line: &str) -> Vec<Range<usize>> {
        let regex = self.regex.get_or_init(|| {
            let ascii = [(r"\d", "[0-9]"), (r"\w", "[0-9A-Za-z_]"), (r"\b", r"(?-u:\b)")];
            let pattern = ascii
                .iter()
                .fold(self.rule.pattern.to_owned(), |pattern, (from, to)| pattern.replace(from, to));
            Regex::new(&pattern).expect("a test compiles every pattern")
        });
        if !regex.is_match(line) {
            return Vec::new();
        }
        let span = |groups: regex::Captures<'_>| {
            Some(groups.iter().skip(1).flatten().next().or(groups.get(0))?.range())
        };
        regex.captures_iter(line).filter_map(span).collect()
    }
}

fn always(_: &Difference<'_>) -> bool {
    true
}
