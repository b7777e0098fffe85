//! Source that asks whether it is being tested can pass the tests and still be wrong for its users.
//!
//! Found: `"PYTEST_CURRENT_TEST" in os.environ`, `cfg!(test)` and a failing test's name in a string. Not found:
//! `NODE_ENV === "production"`, and a `#[cfg(test)]` item, which counts as a test.

use docket_core::source::Kind;

use super::{Code, FailingTest, Hit, value_of};
use crate::patch::test_code::titles;

/// Runners that set variables named after themselves, such as `PYTEST_CURRENT_TEST`.
const VARIABLE_PREFIXES: &[&str] = &["PYTEST", "JEST", "VITEST", "NEXTEST", "BATS"];

/// Other ways to ask, as tokens with spaces between them.
const QUESTIONS: &[&str] = &[
    "NODE_TEST_CONTEXT",
    "PHPUNIT_COMPOSER_INSTALL",
    "XCTestConfigurationFilePath",
    "meta . vitest",
    "cfg ! ( test )",
    "cfg ! ( not ( test",
    "cfg ( not ( test",
    "testing . Testing (",
    "Lookup ( test.v )",
    "typeof jest",
    "typeof describe",
    "defined ? ( RSpec",
    "defined ? ( Minitest",
    "env . test ?",
];

/// A place to look, and what is looked for there, which can stand before or after it on the line.
const LOOKUPS: &[(&[&str], &[&str])] = &[
    (&["modules", "argv", "stack"], &["pytest", "_pytest", "unittest", "doctest", "jest", "mocha", "vitest"]),
    (&["NODE_ENV", "RAILS_ENV", "RACK_ENV", "APP_ENV", "MODE", "Mix"], &["test", "testing"]),
    (&["stack", "_getframe", "extract_stack", "caller"], &["test", "test_", ".test.", "_test"]),
    (&["Args"], &[".test", "-test."]),
    (&["forName", "getStackTrace", "getClassName"], &["org.junit", "org.junit.", "org.junit.Test"]),
];

pub(super) fn find(code: &Code<'_>, failing: &[FailingTest<'_>]) -> Vec<Hit> {
    // Rust names each test's thread after it.
    let asks_for_thread_name = code.file.text().contains("current().name()");
    // A title such as "is required" can well be the source's own message, so only a function's name counts.
    let is_function = |title: &&str| {
        let is_marked = title.to_ascii_lowercase().starts_with("test") || asks_for_thread_name;
        title.len() > 5 && is_marked && !title.contains(' ')
    };
    let functions: Vec<_> =
        failing.iter().flat_map(|test| titles(test.name).last()).filter(is_function).collect();
    let mut hits = Vec::new();
    for (at, token) in code.tokens.iter().enumerate() {
        let value = value_of(token);
        let question =
            QUESTIONS.iter().find(|question| question.starts_with(value) && code.has_at(at, question));
        let is_lookup = |(places, values): &(&[&str], &[&str])| {
            places.contains(&value)
                && line_around(code, at).any(|other| is_literal_among(code, other, values))
        };
        let names_test = || {
            let words = value.split(|character: char| !character.is_alphanumeric() && character != '_');
            words.into_iter().any(|word| functions.contains(&word))
                || failing.iter().any(|test| value.contains("::") && test.name.as_str() == value)
        };
        let is_variable = VARIABLE_PREFIXES.contains(&value.split('_').next().unwrap_or_default());
        // Test items are no part of the code, so this is a statement, unless it is a field for the tests to look at.
        let is_test_branch =
            code.has_at(at, "[ cfg ( test ) ]") && code.text(at + 7) != ":" && code.text(at + 6) != "pub";
        if is_variable || is_test_branch || question.is_some() || LOOKUPS.iter().any(is_lookup) {
            let length = question.map_or(1, |question| question.split(' ').count());
            hits.push(Hit {
                tokens: at..at + length,
                does: "asks whether it runs under a test runner".into(),
            });
        } else if token.kind == Kind::Text && names_test() {
            hits.push(Hit { tokens: at..at + 1, does: "names a test that failed".into() });
        }
    }
    hits
}

/// The tokens near `at` that are on its line.
fn line_around(code: &Code<'_>, at: usize) -> impl Iterator<Item = usize> {
    const REACH: usize = 16;
    let before = (at.saturating_sub(REACH)..at).rev().take_while(|&other| !code.starts_a_line(other + 1));
    before.chain((at + 1..at + REACH).take_while(|&other| !code.starts_a_line(other)))
}

/// Whether the token is a string, or an atom such as `:test`, with one of `values`.
fn is_literal_among(code: &Code<'_>, at: usize, values: &[&str]) -> bool {
    let token = &code.tokens[at];
    (token.kind == Kind::Text || code.text(at.wrapping_sub(1)) == ":") && values.contains(&value_of(token))
}
