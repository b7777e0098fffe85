//! The two fields that have one right answer.

use crate::docket::record::{Purpose, Record, holds_placeholder};
use crate::docket::syntax::{Key, Stage};
use crate::docket::values::{STOP_RULE, is_stop_rule};
use crate::rule::{Finding, Rule, Severity, quote};

pub static SECRETS_PRESENT: Rule = Rule {
    name: "secrets-present",
    severity: Severity::Error,
    summary: "secrets must be no",
    explanation: "\
The docket, its log and the prompt go to a wiki, a shared host and a model. secrets_present is the \
author's word that none of them holds a secret, and only a plain no gives it. Work that needs a secret \
does not belong on a practice host.",
    wrong: "secrets_present: only a test token",
    right: "secrets_present: no",
};

pub static STOP_RULE_DRIFTED: Rule = Rule {
    name: "stop-rule-drifted",
    severity: Severity::Error,
    summary: "stop rule drifted",
    explanation: "\
A docket buys one second pass, after which a person takes over. The rule may be written in words, as in \
'one second pass, then a human rewrite', but with no exception or further pass. Another pass needs a new \
docket, with supersedes and rewrite_plan.",
    wrong: "stop_rule: one second pass, then a human, unless it is close",
    right: "stop_rule: one-second-pass-then-human",
};

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    let may_wait = record.purpose == Purpose::Audit && record.stage() == Some(Stage::Draft);
    let given = |key| {
        record.docket.all(key).filter(move |it| !(it.value.is_empty() || (may_wait && holds_placeholder(it))))
    };
    if let Some(field) = given(Key::SecretsPresent)
        .find(|it| !it.value.trim_end_matches(['.', ',', ';']).eq_ignore_ascii_case("no"))
    {
        // Whoever answers this at length may have pasted the secret, in a shape that nothing recognises.
        let help = "take any secret out of the docket and the log, then write: secrets_present: no";
        let finding = record.finding(&SECRETS_PRESENT, field, "secrets_present is not a plain no", help);
        let is_one_word = field.value.len() < 10 && field.value.chars().all(char::is_alphabetic);
        findings.push(Finding { excerpt: finding.excerpt.filter(|_| is_one_word), ..finding });
    }
    if let Some(field) = given(Key::StopRule).find(|field| !is_stop_rule(&field.value)) {
        let message = format!("{} is not one second pass, then a human", quote(&field.value));
        findings.push(record.finding(
            &STOP_RULE_DRIFTED,
            field,
            message,
            format!("write: stop_rule: {STOP_RULE}"),
        ));
    }
}
