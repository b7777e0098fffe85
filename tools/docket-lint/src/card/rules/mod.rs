//! The rules for a card, and the lines that they add up to.

mod fields;
mod lists;
mod lock;
mod owner;
mod second_pass;

pub use lock::{BROKEN_LOCK, lock_damage};

use super::passes::Pass;
use super::review::Review;
use crate::report::Report;
use crate::rule::{Finding, MOST_SHOWN, Rule};
use crate::secret::{self, SECRET_VALUE};

pub static RULES: &[&Rule] = &[
    &fields::INCOMPLETE_CARD,
    &fields::OVERWRITABLE_REFUSAL,
    &fields::PARAPHRASED_REFUSAL,
    &fields::WORDLESS_REFUSAL,
    &fields::MALFORMED_FIELD,
    &fields::MISSING_CONTEXT,
    &lists::TOO_FEW_STOPS,
    &lists::EMPTY_EVIDENCE,
    &lists::HUNCH_AS_EVIDENCE,
    &lists::NOISE_AS_EVIDENCE,
    &lock::BROKEN_LOCK,
    &lock::FIRST_PASS_CHANGED,
    &lock::FIRST_PASS_MISSING,
    &second_pass::SECOND_PASS_MISSING,
    &second_pass::SECOND_PASS_IS_A_COPY,
    &second_pass::DROPPED_CLAIM,
    &second_pass::UNCLEAR_ANSWER,
    &owner::INVALID_RULING,
    &owner::RETRY_WITHOUT_EVIDENCE,
    &owner::RETRY_OVER_OPEN_CLAIM,
    &SECRET_VALUE,
];

pub fn check(review: &Review) -> Vec<Finding> {
    let mut findings = Vec::new();
    // The owner's rules go last, since one of them depends on what the others found.
    for check in [fields::check, lists::check, lock::check, second_pass::check, owner::check] {
        check(review, &mut findings);
    }
    let card = &review.card;
    findings.extend(secret::check(card.source));
    for &(kind, line) in card.escaped_secrets.iter().take(MOST_SHOWN) {
        findings.push(Finding { line: Some(line), ..secret::finding(kind) });
    }
    for pass in [&review.first_pass, &review.second_pass].into_iter().filter_map(Pass::found) {
        findings.extend(secret::check(pass).map(|finding| finding.in_file(&pass.name)));
    }
    if !card.escaped_secrets.is_empty() {
        // The file's own line still shows what its escapes hid from the mask.
        findings.iter_mut().for_each(|finding| finding.excerpt = None);
    }
    findings
}

/// The lines that check_review_card.py prints, and then one for each other rule that stops the card.
pub fn verdict(report: &Report) -> Vec<String> {
    if report.passes() {
        return vec!["card has the minimum refusal record".into()];
    }
    let errors_of =
        |rule: &'static Rule| report.errors().filter(move |finding| finding.rule.name == rule.name);
    let keys_of = |rule| errors_of(rule).filter_map(|finding| finding.key.as_deref()).collect::<Vec<_>>();
    let is_broken = |rule| errors_of(rule).next().is_some();

    let mut lines = Vec::new();
    if is_broken(&owner::RETRY_WITHOUT_EVIDENCE) {
        lines.push(owner::RETRY_WITHOUT_EVIDENCE.summary.into());
    }
    let mut missing = keys_of(&fields::INCOMPLETE_CARD);
    missing.extend(is_broken(&fields::OVERWRITABLE_REFUSAL).then_some("locked_first_refusal"));
    if !missing.is_empty() {
        lines.push(format!("stop: {}", missing.join(", ")));
    }
    let said = [&fields::INCOMPLETE_CARD, &fields::OVERWRITABLE_REFUSAL, &owner::RETRY_WITHOUT_EVIDENCE];
    for rule in RULES.iter().filter(|rule| is_broken(rule) && said.iter().all(|it| it.name != rule.name)) {
        lines.push(if rule.name == second_pass::DROPPED_CLAIM.name {
            format!("stop: the second pass drops {}", keys_of(rule).join(", "))
        } else {
            format!("stop: {}", rule.summary)
        });
    }
    lines
}
