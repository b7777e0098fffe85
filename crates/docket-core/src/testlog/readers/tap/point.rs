//! The result lines and plans of TAP.

use std::borrow::Cow;

use super::bats::without_timing;
use crate::testlog::Outcome;
use crate::testlog::clean::after_space;

/// `not ok 3 - adds up # TODO soon`.
pub(super) struct Point<'a> {
    pub(super) outcome: Outcome,
    pub(super) number: Option<u32>,
    pub(super) title: Cow<'a, str>,
    /// tape, bats and Mocha have no dash before the title, and escape nothing in it.
    pub(super) has_dash: bool,
    /// It ends in `# time=`, as Vitest's and node-tap's do.
    pub(super) is_timed: bool,
    /// Its subtests follow, up to a closing brace.
    pub(super) opens_brace: bool,
}

impl<'a> Point<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (outcome, rest) = match line.strip_prefix("ok") {
            Some(rest) => (Outcome::Passed, rest),
            None => (Outcome::Failed, line.strip_prefix("not ok")?),
        };
        let rest = after_space(rest)?;
        let (digits, text) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (number, text) = after_space(text).map_or((None, rest), |text| (digits.parse().ok(), text));
        let dashed = text.strip_prefix('-').and_then(after_space);
        let text = dashed.unwrap_or(text);

        let (title, directive) = split_directive(text);
        let outcome = match directive.get(..4) {
            Some(word) if word.eq_ignore_ascii_case("skip") => Outcome::Skipped,
            Some(word) if word.eq_ignore_ascii_case("todo") => Outcome::ExpectedFailure,
            _ => outcome,
        };
        Some(Self {
            outcome,
            number,
            title: if dashed.is_some() { unescape(title) } else { without_timing(title).into() },
            has_dash: dashed.is_some(),
            is_timed: directive.starts_with("time="),
            opens_brace: dashed.is_some() && directive.ends_with(" {"),
        })
    }
}

/// Not every producer escapes a `#` in a title, so only the known words after one start a directive.
fn split_directive(text: &str) -> (&str, &str) {
    let directives = memchr::memchr_iter(b'#', text.as_bytes())
        .filter_map(|at| Some((&text[..at], after_hash(&text[at + 1..])?)))
        .filter(|(title, _)| title.is_empty() || title.ends_with(' '))
        .find(|(_, rest)| {
            ["skip", "todo", "time=", "timeout after"]
                .iter()
                .any(|word| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
        });
    directives.map_or((text, ""), |(title, directive)| (title.trim_ascii_end(), directive))
}

/// The space after a directive's `#` may be missing, but `#skip()` in a title names a method.
fn after_hash(text: &str) -> Option<&str> {
    text.strip_prefix(' ').or(text.get(4..).and_then(after_space).and(Some(text)))
}

/// Returns the reason in `Bail out! no disk`.
pub(super) fn bail_out(line: &str) -> Option<&str> {
    let (start, why) = line.split_at_checked("Bail out!".len())?;
    start.eq_ignore_ascii_case("Bail out!").then_some(why)
}

pub(super) fn unescape(title: &str) -> Cow<'_, str> {
    if title.contains('\\') { title.replace("\\#", "#").replace("\\\\", "\\").into() } else { title.into() }
}

/// The number in `1..6` or `1..0 # SKIP no database`.
pub(super) fn plan(line: &str) -> Option<u32> {
    line.strip_prefix("1..")?.split('#').next()?.trim_ascii_end().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_and_outcomes_are_told_from_directives() {
        for (line, title, outcome) in [
            ("ok", "", Outcome::Passed),
            ("ok 3 # skip no network", "", Outcome::Skipped),
            ("not ok 3 - issue #12 # TODO", "issue #12", Outcome::ExpectedFailure),
            ("not ok 3 - a \\# SKIP", "a # SKIP", Outcome::Failed),
            (r"ok 3 - splits \\host", r"splits \host", Outcome::Passed),
            (r"ok 3 splits \\host", r"splits \\host", Outcome::Passed),
            ("ok 3 Array #skip() works", "Array #skip() works", Outcome::Passed),
            ("not ok 3 adds in 12ms # timeout after 1s", "adds", Outcome::Failed),
            ("ok 3 - adds #SKIP", "adds", Outcome::Skipped),
            ("ok 404s are logged", "404s are logged", Outcome::Passed),
        ] {
            let point = Point::parse(line).unwrap();
            assert_eq!((&*point.title, point.outcome), (title, outcome), "{line}");
        }
        assert!(Point::parse("okay").is_none());
    }
}
