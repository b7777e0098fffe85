//! A practice host that is not for practice.

use crate::docket::record::{Record, wanted};
use crate::docket::syntax::Key;
use crate::rule::{Finding, Rule, Severity, quote};

pub static PRODUCTION_HOST: Rule = Rule {
    name: "production-host",
    severity: Severity::Error,
    summary: "the practice host is production",
    explanation: "\
An unreviewed patch runs on the practice host. A name with prod, prd or production as a word of its own, \
such as prod-eu-1 or db.prod2.example.com, is refused. non-prod, preprod and product-sandbox are fine. A \
name proves little: --hosts holds it against a list.",
    wrong: "practice_host: prod-eu-1",
    right: "practice_host: scratch-2",
};

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    if let Some(field) = record.written(Key::PracticeHost).filter(|field| is_production(&field.value)) {
        let message = format!("{} names production", quote(&field.value));
        findings.push(record.finding(
            &PRODUCTION_HOST,
            field,
            message,
            format!("write {}", wanted(field.key)),
        ));
    }
}

pub fn is_production(host: &str) -> bool {
    let mut spaced = String::new();
    for character in host.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
    }
    let mut previous = String::new();
    spaced.to_lowercase().split_whitespace().filter(|word| !matches!(*word, "a" | "the" | "in")).any(|word| {
        let is_denied =
            matches!(&*std::mem::replace(&mut previous, word.into()), "non" | "not" | "pre" | "never");
        matches!(word, "prod" | "prd" | "production") && !is_denied
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn production_must_be_a_word_of_its_own() {
        for host in [
            "prod",
            "PROD-eu-1",
            "prod2",
            "db.prd.example.com",
            "euProd",
            "eu_production",
            "non-prod, then prod",
        ] {
            assert!(is_production(host), "{host}");
        }
        for host in [
            "non-prod-3",
            "nonprod",
            "NonProd",
            "pre-production",
            "product-sandbox",
            "reproduce-1",
            "scratch (not in production)",
        ] {
            assert!(!is_production(host), "{host}");
        }
    }
}
