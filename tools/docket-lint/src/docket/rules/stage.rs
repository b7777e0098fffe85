//! Where a docket is in its life, and what each stage asks of it.

use docket_core::manifest::Fingerprint;

use super::reason::is_vague;
use crate::dates::day;
use crate::docket::record::{Purpose, Record};
use crate::docket::syntax::{Field, Key, Outcome, Stage};
use crate::docket::values::NEVER_MADE;
use crate::rule::{Finding, Rule, Severity, quote};

pub static INVALID_VALUE: Rule = Rule {
    name: "invalid-value",
    severity: Severity::Error,
    summary: "a field holds a value that it cannot have",
    explanation: "\
status is draft, complete or closed. outcome is fixed, still-failing or human-rewrite. tree_fingerprint is \
what tree-fp prints. closed_at and checkout_removed start with a date such as 2026-10-13. Anything else \
could mean either yes or no, so it is not guessed at.",
    wrong: "status: nearly there",
    right: "status: complete",
};

pub static DRAFT_DOCKET: Rule = Rule {
    name: "draft-docket",
    severity: Severity::Error,
    summary: "the docket is a draft",
    explanation: "\
A draft waits for its clerk, however full it looks. A docket with no status is judged by its fields alone. \
--audit lets a draft through.",
    wrong: "status: draft",
    right: "status: complete",
};

pub static CLOSED_DOCKET: Rule = Rule {
    name: "closed-docket",
    severity: Severity::Error,
    summary: "the docket is closed",
    explanation: "\
A docket with an outcome, a closed_at or the status closed has had its one second pass. Another needs a \
new docket that names this one in supersedes. --audit checks closed dockets.",
    wrong: "docket_id: RD-14\noutcome: still-failing",
    right: "docket_id: RD-15\nsupersedes: RD-14\nrewrite_plan: dev.a splits the rate lookup out by hand first",
};

pub static NO_REWRITE_PLAN: Rule = Rule {
    name: "no-rewrite-plan",
    severity: Severity::Error,
    summary: "supersedes needs a rewrite_plan",
    explanation: "\
A docket that follows another is a third pass at the same failure. Without a person's plan for what will \
be different, a chain of dockets is the endless retry that the stop rule forbids.",
    wrong: "supersedes: RD-14",
    right: "supersedes: RD-14\nrewrite_plan: dev.a splits the rate lookup out by hand first",
};

pub static INCOMPLETE_CLOSE: Rule = Rule {
    name: "incomplete-close",
    severity: Severity::Error,
    summary: "the docket is only half closed",
    explanation: "With --audit, a closed docket must say both how it ended and when. --close writes both.",
    wrong: "status: closed",
    right: "outcome: fixed\nclosed_at: 2026-10-13T16:00:00Z",
};

pub static CHECKOUT_NOT_REMOVED: Rule = Rule {
    name: "checkout-not-removed",
    severity: Severity::Error,
    summary: "the practice checkout was not removed on the day of closing",
    explanation: "\
A checkout left on a shared host outlives its purpose and taints the next replay. With --audit, a closed \
docket's checkout_removed must be the day of its closed_at. --checkout-removed records today, in UTC as \
closed_at is. A docket that never had a checkout says scratch_checkout: never-made.",
    wrong: "closed_at: 2026-10-13T16:00:00Z\ncheckout_removed: 2026-10-20",
    right: "closed_at: 2026-10-13T16:00:00Z\ncheckout_removed: 2026-10-13",
};

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    findings.extend(record.fields().filter_map(|field| invalid(record, field)));
    if record.purpose == Purpose::Audit {
        match record.closing_field() {
            Some(closing) => audit_close(record, closing, findings),
            None if record.stage() == Some(Stage::Draft) => return,
            None => {}
        }
    } else if let Some(field) = record.closing_field() {
        let help = "for another pass, open a new docket with supersedes and rewrite_plan";
        findings.push(record.finding(&CLOSED_DOCKET, field, "this docket has had its second pass", help));
    } else if let Some(field) =
        record.docket.get(Key::Status).filter(|_| record.stage() == Some(Stage::Draft))
    {
        let help = "once the clerk has read it, write: status: complete";
        findings.push(record.finding(&DRAFT_DOCKET, field, "the docket is still a draft", help));
    }

    if let Some(field) = record.written(Key::Supersedes)
        && record.written(Key::RewritePlan).is_none_or(|plan| is_vague(&plan.value))
    {
        let message = format!("this docket follows {} with no plan", quote(&field.value));
        let help = "add a line 'rewrite_plan:' and write what a person will do differently this time";
        findings.push(record.finding(&NO_REWRITE_PLAN, field, message, help));
    }
}

fn invalid(record: &Record, field: &Field) -> Option<Finding> {
    let value = &*field.value;
    let wanted = match field.key {
        // An issue form prints these for a choice that was not made.
        Key::Status if matches!(value, "No response" | "None") => return None,
        Key::Status if Stage::read(value).is_none() => "draft, complete or closed",
        // In the other fields a placeholder means that there is nothing to say yet.
        _ if record.written(field.key).is_none() => return None,
        Key::Outcome if Outcome::read(value).is_none() => "fixed, still-failing or human-rewrite",
        Key::TreeFingerprint if Fingerprint::parse(value).is_none() => "all that tree-fp prints after the =",
        Key::ClosedAt | Key::CheckoutRemoved if day(value).is_none() => "a date such as 2026-10-13",
        _ => return None,
    };
    let message = format!("{} cannot be {}", field.key, quote(value));
    Some(record.finding(&INVALID_VALUE, field, message, format!("write {wanted}")))
}

fn audit_close(record: &Record, closing: &Field, findings: &mut Vec<Finding>) {
    for key in [Key::Outcome, Key::ClosedAt].into_iter().filter(|&key| record.written(key).is_none()) {
        let message = format!("the docket is closed, and has no {key}");
        findings.push(
            record.finding(&INCOMPLETE_CLOSE, closing, message, format!("add a line '{key}:'")).about(key),
        );
    }
    let closed = day(record.text(Key::ClosedAt));
    match record.written(Key::CheckoutRemoved) {
        None if record.text(Key::ScratchCheckout) == NEVER_MADE => {}
        None => {
            let message = "the docket is closed, and has no checkout_removed";
            let help = "remove the practice checkout, then run docket-lint --checkout-removed on this docket";
            findings.push(
                record.finding(&CHECKOUT_NOT_REMOVED, closing, message, help).about(Key::CheckoutRemoved),
            );
        }
        Some(field) => {
            if let Some((closed, removed)) =
                closed.zip(day(&field.value)).filter(|(closed, removed)| closed != removed)
            {
                let message = format!("the docket closed on {closed}, and the checkout went on {removed}");
                let help =
                    "correct the date if it is wrong; a checkout must go on the day that its docket closes";
                findings.push(record.finding(&CHECKOUT_NOT_REMOVED, field, message, help));
            }
        }
    }
}
