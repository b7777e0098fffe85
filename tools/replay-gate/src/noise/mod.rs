//! Tells whether two texts differ only in what changes from run to run.
//!
//! The texts are compared side by side, which lets a rule do what masking each alone cannot: two paths are the same
//! file if they end alike, and two times are clock readings unless only the date moved.

mod difference;
mod maps;
mod paths;
mod reasons;
mod rules;
#[cfg(test)]
mod tests;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeSet;

use docket_cli::{Error, Result};
use regex::Regex;

use self::maps::with_sorted_maps;
pub use self::reasons::is_partly_unseen;
use self::rules::{MATCHERS, Matcher};

/// The names of the rules that joined two texts.
pub type Noise = BTreeSet<&'static str>;

/// The built-in rules, and the user's `--mask` patterns.
pub struct Sameness {
    masks: Vec<Regex>,
}

impl Sameness {
    pub fn new(masks: &[String]) -> Result<Self> {
        let compile = |mask: &String| {
            Regex::new(mask)
                .map_err(|error| Error::new(format!("--mask '{mask}' is not a regular expression: {error}")))
        };
        Ok(Self { masks: masks.iter().map(compile).collect::<Result<_>>()? })
    }

    /// `checkouts` are the paths of the two checkouts, if the logs record them.
    pub fn between<'a>(&'a self, checkouts: Option<[&'a str; 2]>) -> Comparer<'a> {
        Comparer { masks: &self.masks, checkouts, spans_formats: false }
    }
}

#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    masks: &'a [Regex],
    checkouts: Option<[&'a str; 2]>,
    /// One log is a report and the other is not, so they join the parts of a name differently.
    pub spans_formats: bool,
}

impl Comparer<'_> {
    pub fn same_text(self, left: &str, right: &str) -> bool {
        self.noise_between(left, right).is_some()
    }

    /// Returns the kinds of noise in which two texts differ, or `None` if they differ in anything else.
    pub fn noise_between(self, left: &str, right: &str) -> Option<Noise> {
        if left == right {
            return Some(Noise::new());
        }
        let (left, right) = (self.masked(left), self.masked(right));
        walk::noise_between([&left, &right], self.checkouts).or_else(|| {
            let mut noise =
                walk::noise_between([&with_sorted_maps(&left)?, &with_sorted_maps(&right)?], self.checkouts)?;
            noise.insert("order of a map");
            Some(noise)
        })
    }

    /// Returns a text with all that could be noise blanked out. This serves to sort texts, and never to judge them.
    pub fn without_noise(self, text: &str) -> String {
        let text = self.masked(text);
        let text = with_sorted_maps(&text).map_or(text, Cow::Owned);
        text.lines().map(|line| blanked(line.into(), MATCHERS.iter())).collect()
    }

    /// Returns a test's name with the kinds of noise that occur in names blanked out.
    pub fn name_without_noise(self, name: &str) -> String {
        blanked(self.masked(name).into_owned(), MATCHERS.iter().filter(|matcher| matcher.rule.is_in_names))
    }

    fn masked(self, text: &str) -> Cow<'_, str> {
        self.masks.iter().fold(Cow::Borrowed(text), |text, mask| match mask.replace_all(&text, "<masked>") {
            Cow::Owned(masked) => Cow::Owned(masked),
            Cow::Borrowed(_) => text,
        })
    }
}

fn blanked<'a>(line: String, matchers: impl Iterator<Item = &'a Matcher>) -> String {
    matchers.fold(line, |line, matcher| {
        let (mut kept, mut end) = (String::new(), 0);
        for span in matcher.spans(&line) {
            kept.extend([&line[end..span.start], "*"]);
            end = span.end;
        }
        if kept.is_empty() { line } else { kept + &line[end..] }
    })
}
