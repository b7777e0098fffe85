//! How Vitest names a test and words a failure, in its own reporters, in JSON and in TAP.

use super::{is_script, thrown};
use crate::testlog::{Detail, Name, Reason, Runner};

pub(crate) const RUNNER: Runner = Runner::new("Vitest", "--reporter=verbose");

/// The error's own words are the message. What the TAP reporter leaves out is detail.
pub(crate) fn reason(lines: &[&str]) -> Reason {
    thrown(lines, |line| match line.split(':').next()? {
        "Caused by" => Some(Detail::Cause),
        "Serialized Error" => Some(Detail::Properties),
        "Expected" => Some(Detail::Diff),
        _ => line.starts_with("- Expected").then_some(Detail::Diff),
    })
}

/// The name in `test/cart.test.js > cart > adds`. Some listings show only the last part.
pub(crate) fn test_name(printed: &str) -> Name {
    let Some((file, rest)) = printed.split_once(" > ") else { return Name::new(printed) };
    // `includeTaskLocation` adds a line and a column.
    let file = file.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
    if !is_script(file) {
        return Name::new(printed);
    }
    let (suites, title) = rest.rsplit_once(" > ").unwrap_or(("", rest));
    let mut scope = file_name(file);
    if !suites.is_empty() {
        scope.extend([" > ", suites]);
    }
    Name::within(&scope, " > ", title)
}

/// A project's name comes before a file as `|web| `, or padded with spaces when there is colour.
pub(crate) fn file_name(printed: &str) -> String {
    let words: Vec<_> = printed.split_whitespace().map(|word| word.trim_matches('|')).collect();
    words.join(" ")
}
