//! A failure that is not described.

use crate::docket::record::{Record, wanted};
use crate::docket::syntax::Key;
use crate::docket::values::same_sentence;
use crate::rule::{Finding, Rule, Severity, quote};
use crate::words::words;

pub static VAGUE_REASON: Rule = Rule {
    name: "vague-reason",
    severity: Severity::Error,
    summary: "the reason is vague",
    explanation: "\
The whole of a field is a stock phrase such as 'try again', 'it fails', 'fix it' or 'does not work'. A \
second pass that is told nothing new only rewords the first. The list is short and fixed, and a phrase \
inside a longer sentence is fine: nothing here judges prose.",
    wrong: "must_change: try again",
    right: "must_change: apply the country rate in gross()",
};

pub static EXPECTED_IS_ACTUAL: Rule = Rule {
    name: "expected-is-actual",
    severity: Severity::Error,
    summary: "expected equals actual",
    explanation: "\
If the check got what it wanted, the docket describes no failure. Most often one line was copied over the \
other. Values that differ only in case or in quotes, such as \"1\" and 1, do differ.",
    wrong: "expected: gross is 1.19\nactual: gross is 1.19",
    right: "expected: gross is 1.19\nactual: gross is 1.00",
};

/// As they read without [`PADDING`].
#[rustfmt::skip]
const STOCK_PHRASES: &[&str] = &[
    "try again", "try harder", "retry", "redo", "regenerate", "do better", "fix", "fix bug", "fix test",
    "make work", "make pass", "make test pass", "make tests pass", "fails", "failed", "failing",
    "test fails", "tests fail", "test failed", "tests failed", "broken", "broke", "wrong", "not working",
    "does not work", "doesn t work", "doesnt work", "did not work", "didn t work", "works", "should work",
];
const PADDING: &[&str] = &["it", "its", "s", "is", "this", "the", "please", "pls", "just", "still"];

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    let keys = [Key::FailingCheck, Key::Expected, Key::Actual, Key::MustChange, Key::MustStay];
    for field in keys.into_iter().filter_map(|key| record.written(key)).filter(|it| is_vague(&it.value)) {
        // One bare word can be a test's name or a status that the test wants.
        let may_be_literal =
            matches!(field.key, Key::FailingCheck | Key::Expected) && !field.value.contains(' ');
        if !may_be_literal {
            let message = format!("{} tells the second pass nothing", quote(&field.value));
            findings.push(record.finding(
                &VAGUE_REASON,
                field,
                message,
                format!("write {}", wanted(field.key)),
            ));
        }
    }
    if let (Some(expected), Some(actual)) = (record.written(Key::Expected), record.written(Key::Actual)) {
        let is_literal = !expected.value.contains(' ');
        let is_same = match is_literal {
            true => (&expected.value, expected.quoted) == (&actual.value, actual.quoted),
            false => same_sentence(&expected.value, &actual.value),
        };
        if is_same {
            let message = format!("actual is the same as expected, on line {}", expected.line);
            findings.push(record.finding(
                &EXPECTED_IS_ACTUAL,
                actual,
                message,
                format!("write {}", wanted(Key::Actual)),
            ));
        }
    }
}

pub fn is_vague(value: &str) -> bool {
    let words = words(value);
    let kept: Vec<&str> = words.split(' ').filter(|word| !PADDING.contains(word)).collect();
    STOCK_PHRASES.contains(&&*kept.join(" "))
}
