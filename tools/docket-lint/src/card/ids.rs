//! Claim ids as people and models write them: `C2`, `C1-C4`, `C1, C3 and C5`, `claims 1 to 3`.

use std::ops::RangeInclusive;

/// Claim numbers, which start at 1. A range that runs backwards is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ids(pub Vec<RangeInclusive<usize>>);

impl Ids {
    /// The ids that `text` starts with, and what follows them.
    pub fn split_from(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start_matches(|character| is_markup(character) || "|[(".contains(character));
        let after_word = ["claims ", "claim "].iter().find_map(|word| after(text, word));
        let (first, mut rest) = id(after_word.unwrap_or(text), after_word.is_some())?;
        let (mut ranges, mut start, mut end) = (Vec::new(), first, first);
        loop {
            let text = rest.trim_start_matches(is_markup);
            // In `C2 - 24 hours is too long` the number is no id.
            let dash = ["-", "–", "—", "...", "..", "…"].iter().find_map(|dash| after(text, dash));
            let range_end = dash.and_then(|after_dash| {
                id(after_dash, !after_dash.starts_with(' ') && !rest.starts_with(' '))
            });
            let range_end = range_end.or_else(|| {
                ["to ", "through ", "thru "].iter().find_map(|word| id(after(text, word)?, true))
            });
            let separators = [", and ", ",", "and ", "&", "/", "+", ";"];
            let next = || {
                separators.iter().find_map(|mark| id(after(text, mark)?, true)).or_else(|| id(text, false))
            };
            if let Some(found) = range_end {
                (end, rest) = found;
                continue;
            }
            ranges.push(start..=end);
            let Some(found) = next() else { return Some((Self(ranges), rest)) };
            (start, rest) = found;
            end = start;
        }
    }

    /// The numbers that are among a card's `count` claims.
    pub fn within(&self, count: usize) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(move |range| (*range.start()).max(1)..=(*range.end()).min(count))
    }

    /// A number that is not among a card's `count` claims.
    pub fn outside(&self, count: usize) -> Option<usize> {
        self.0
            .iter()
            .flat_map(|range| [*range.start(), *range.end()])
            .find(|number| !(1..=count).contains(number))
    }
}

/// The number in `C2`, or with `may_be_bare` in `2`, and what follows it.
fn id(text: &str, may_be_bare: bool) -> Option<(usize, &str)> {
    let text = text.trim_start_matches(is_markup);
    let digits = text.strip_prefix(['C', 'c']).or(may_be_bare.then_some(text))?;
    let rest = digits.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = digits[..digits.len() - rest.len()].parse().ok()?;
    (!rest.starts_with(char::is_alphanumeric)).then_some((number, rest))
}

/// `text` without `start`, whatever its case.
fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_at_checked(start.len())
        .filter(|(found, _)| found.eq_ignore_ascii_case(start))
        .map(|(_, rest)| rest)
}

fn is_markup(character: char) -> bool {
    character.is_whitespace() || "*_`".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_lists_are_read() {
        for (text, expected) in [
            ("C2 - 24 hours", &[2][..]),
            ("C2 to be seen", &[2]),
            ("**C1**–**C3**:", &[1, 2, 3]),
            ("c1-3", &[1, 2, 3]),
            ("C1 through C3", &[1, 2, 3]),
            ("Claims 1, 3 and 4", &[1, 3, 4]),
            ("C1/C2 & C4..C99999", &[1, 2, 4, 5]),
            ("C3-C1", &[]),
        ] {
            assert_eq!(Ids::split_from(text).unwrap().0.within(5).collect::<Vec<_>>(), expected, "{text}");
        }
    }
}
