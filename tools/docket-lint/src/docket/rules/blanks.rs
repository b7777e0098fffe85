//! Required fields that nobody has written.

use crate::docket::record::{Purpose, Record, holds_placeholder, wanted};
use crate::docket::syntax::{Key, Stage};
use crate::rule::{Finding, Rule, Severity, quote};

pub static MISSING_FIELD: Rule = Rule {
    name: "missing-field",
    severity: Severity::Error,
    summary: "a required field is missing or blank",
    explanation: "\
A docket needs all thirteen of docket_id, patch_author, failing_check, first_command, expected, actual, \
must_change, must_stay, secrets_present, practice_host, stop_rule, clerk and steward. Each is a decision \
that a cheap retry would otherwise skip. A line that is commented out or struck through does not count. \
With --audit, a docket marked as a draft may have gaps.",
    wrong: "clerk:",
    right: "clerk: dev.b",
};

pub static PLACEHOLDER_VALUE: Rule = Rule {
    name: "placeholder-value",
    severity: Severity::Error,
    summary: "a required field holds a placeholder",
    explanation: "\
TBD, n/a, ???, <name>, an issue form's No response and their like fill a line and decide nothing. In \
expected and actual, what a program could return is a real value: None, null, [] or <nil>.",
    wrong: "failing_check: TBD",
    right: "failing_check: test_gross_includes_vat",
};

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    if record.purpose == Purpose::Audit && record.stage() == Some(Stage::Draft) {
        return;
    }
    for key in Key::required() {
        let help = || format!("write {}", wanted(key));
        match (record.docket.get(key), record.docket.all(key).next()) {
            // Each of these two has one right value, and a rule that asks for it.
            (Some(_), _) if matches!(key, Key::SecretsPresent | Key::StopRule) => {}
            (Some(field), _) if holds_placeholder(field) => {
                let message = format!("{key} is a placeholder, {}", quote(&field.value));
                findings.push(record.finding(&PLACEHOLDER_VALUE, field, message, help()));
            }
            (Some(_), _) => {}
            (None, Some(blank)) => {
                findings.push(record.finding(&MISSING_FIELD, blank, format!("{key} is blank"), help()));
            }
            (None, None) => findings.push(absent(record, key)),
        }
    }
}

fn absent(record: &Record, key: Key) -> Finding {
    let message = format!("there is no {key}");
    let finding = match record.docket.near_misses.iter().find(|(missed, _)| *missed == key) {
        Some(&(_, line)) => MISSING_FIELD
            .finding(message, format!("this line is commented out or misspelled; start it with '{key}:'"))
            .at(record.source, line, ""),
        None => MISSING_FIELD.finding(message, format!("add a line '{key}:' and write {}", wanted(key))),
    };
    finding.about(key)
}
