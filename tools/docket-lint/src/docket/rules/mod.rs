//! The rules that need nothing but the docket.

mod blanks;
mod host;
mod promises;
mod reason;
mod repeats;
mod roles;
mod stage;

pub use host::is_production;
pub use stage::CLOSED_DOCKET;

use super::evidence;
use super::record::Record;
use crate::report::Report;
use crate::rule::{Finding, Rule};
use crate::secret;

/// In the order of their lines on stdout, where scripts expect the first four before any other.
pub static RULES: &[&Rule] = &[
    &blanks::MISSING_FIELD,
    &promises::SECRETS_PRESENT,
    &promises::STOP_RULE_DRIFTED,
    &roles::AUTHOR_IS_CLERK,
    &blanks::PLACEHOLDER_VALUE,
    &reason::VAGUE_REASON,
    &reason::EXPECTED_IS_ACTUAL,
    &repeats::DUPLICATE_KEY,
    &repeats::CONFLICT_MARKER,
    &repeats::TWO_DOCKETS,
    &secret::SECRET_VALUE,
    &roles::STEWARD_HAS_TWO_ROLES,
    &host::PRODUCTION_HOST,
    &stage::INVALID_VALUE,
    &stage::DRAFT_DOCKET,
    &stage::CLOSED_DOCKET,
    &stage::NO_REWRITE_PLAN,
    &stage::INCOMPLETE_CLOSE,
    &stage::CHECKOUT_NOT_REMOVED,
    &evidence::LOG_INCOMPLETE,
    &evidence::LOG_DID_NOT_FAIL,
    &evidence::COMMAND_DIFFERS,
    &evidence::CHECK_DID_NOT_FAIL,
    &evidence::TREE_DIFFERS,
    &evidence::WIKI_DISAGREES,
    &evidence::PROMPT_OMITS_FIELD,
    &evidence::HOST_NOT_LISTED,
    &evidence::NOT_REPRODUCED,
    &evidence::VERDICT_UNRELATED,
    &evidence::VERDICT_OTHER_RUN,
];

pub fn check(record: &Record) -> Vec<Finding> {
    let mut findings = secret::check(record.source).collect();
    for check in [
        blanks::check,
        promises::check,
        roles::check,
        reason::check,
        repeats::check,
        host::check,
        stage::check,
    ] {
        check(record, &mut findings);
    }
    findings
}

/// A line for each rule that stops the gate. A closed docket has done nothing wrong, and reads as its outcome.
pub fn rejections(report: &Report, record: &Record) -> Vec<String> {
    let lines = RULES.iter().filter_map(|rule| {
        let mut errors = report.errors().filter(|finding| finding.rule.name == rule.name).peekable();
        errors.peek()?;
        let keys = errors.filter_map(|finding| finding.key.as_deref()).collect::<Vec<_>>().join(", ");
        Some(if rule.name == blanks::MISSING_FIELD.name {
            format!("reject: missing {keys}")
        } else if rule.name == blanks::PLACEHOLDER_VALUE.name {
            format!("reject: placeholder in {keys}")
        } else if rule.name == stage::CLOSED_DOCKET.name {
            record.closed_line()
        } else {
            format!("reject: {}", rule.summary)
        })
    });
    lines.collect()
}
