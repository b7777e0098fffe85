//! What every card must say.

use crate::card::record::{Card, real};
use crate::card::review::Review;
use crate::rule::{Finding, Rule, Severity, quote};

pub static INCOMPLETE_CARD: Rule = Rule {
    name: "incomplete-card",
    severity: Severity::Error,
    summary: "a required field is missing",
    explanation: "\
A card needs owner, harm_if_wrong, reversible_until, first_refusal and stops. A blank, or a placeholder \
such as TBD, counts as missing. A decision that has no owner, or whose harm nobody can name, is not ready \
for a second opinion.",
    wrong: r#""owner": "TBD""#,
    right: r#""owner": "design-lead""#,
};

pub static OVERWRITABLE_REFUSAL: Rule = Rule {
    name: "overwritable-refusal",
    severity: Severity::Error,
    summary: "the first refusal may be overwritten",
    explanation: "\
first_refusal.overwritable must be false. Null, or no such key, promises nothing. The stop line calls this \
locked_first_refusal.",
    wrong: r#""overwritable": null"#,
    right: r#""overwritable": false"#,
};

pub static PARAPHRASED_REFUSAL: Rule = Rule {
    name: "paraphrased-refusal",
    severity: Severity::Error,
    summary: "the first refusal is not kept verbatim",
    explanation: "\
first_refusal.kept_verbatim must be true. Each retelling of an objection is a little milder than the last.",
    wrong: r#""kept_verbatim": false"#,
    right: r#""kept_verbatim": true"#,
};

pub static WORDLESS_REFUSAL: Rule = Rule {
    name: "wordless-refusal",
    severity: Severity::Error,
    summary: "the first refusal has no text",
    explanation: "\
first_refusal needs its text, or at least a summary. Without words there are no claims, and any second pass \
would seem to answer them all.",
    wrong: r#""summary": """#,
    right: r#""summary": "The dialog offers no way back.""#,
};

pub static MALFORMED_FIELD: Rule = Rule {
    name: "malformed-field",
    severity: Severity::Error,
    summary: "a field holds the wrong sort of value",
    explanation: "\
A field that docket-lint knows holds, say, a string where a list belongs. Nothing is converted, since other \
readers would differ: to most scripts the string \"false\" is true. Unknown keys may hold anything.",
    wrong: r#""retry_allowed": "false""#,
    right: r#""retry_allowed": false"#,
};

pub static MISSING_CONTEXT: Rule = Rule {
    name: "missing-context",
    severity: Severity::Warning,
    summary: "the card does not say what is being decided",
    explanation: "\
decision_id, user_moment and proposed_action let a stranger follow the card, and the brief is built from them.",
    wrong: r#""proposed_action": """#,
    right: r#""proposed_action": "shorten the warning to one word""#,
};

pub fn check(review: &Review, findings: &mut Vec<Finding>) {
    let card = &review.card;
    for (rule, key, field, wanted) in [
        (&INCOMPLETE_CARD, "owner", &card.owner, "the person who decides"),
        (&INCOMPLETE_CARD, "harm_if_wrong", &card.harm_if_wrong, "what happens to a user if this is wrong"),
        (
            &INCOMPLETE_CARD,
            "reversible_until",
            &card.reversible_until,
            "the last point at which it can be undone",
        ),
        (&MISSING_CONTEXT, "decision_id", &card.decision_id, "a name that a ticket can cite"),
        (&MISSING_CONTEXT, "user_moment", &card.user_moment, "what the user is doing at the time"),
        (&MISSING_CONTEXT, "proposed_action", &card.proposed_action, "the change, in one sentence"),
    ] {
        let message = match field.as_ref().map(|field| field.text.trim()) {
            _ if real(field).is_some() => continue,
            None => format!("the card has no {key}"),
            Some("") => format!("{key} is blank"),
            Some(text) => format!("{key} is only a placeholder, {}", quote(text)),
        };
        findings.push(card.point(rule.finding(message, format!("write {wanted}")), key));
    }
    check_refusal(review, findings);
    if card.stops.is_empty() {
        let finding =
            INCOMPLETE_CARD.finding("the card has no stops", "list three things that would stop approval");
        findings.push(card.point(finding, "stops"));
    }
    check_sorts(card, findings);
}

fn check_refusal(review: &Review, findings: &mut Vec<Finding>) {
    let card = &review.card;
    let mut report = |rule: &'static Rule, key, message: &str, help: &str| {
        findings.push(card.point(rule.finding(message, help), key));
    };
    let lock_it = "lock the first pass with: docket-lint --new card --from FILE";
    if card.raw("first_refusal").and_then(|value| value.as_object()).is_none_or(<[_]>::is_empty) {
        report(&INCOMPLETE_CARD, "first_refusal", "the card records no first_refusal", lock_it);
    } else {
        if card.kept_verbatim != Some(true) {
            report(&PARAPHRASED_REFUSAL, "first_refusal.kept_verbatim", "kept_verbatim is not true", lock_it);
        }
        if review.claims.is_empty() && card.lock.is_none() {
            report(
                &WORDLESS_REFUSAL,
                "first_refusal.summary",
                "first_refusal has no text or summary",
                lock_it,
            );
        }
    }
    if card.overwritable != Some(false) {
        let (message, help) =
            ("the first refusal is not marked as final", "write \"overwritable\": false in it");
        report(&OVERWRITABLE_REFUSAL, "first_refusal.overwritable", message, help);
    }
}

fn check_sorts(card: &Card, findings: &mut Vec<Finding>) {
    for field in &card.malformed {
        let finding = MALFORMED_FIELD
            .finding(format!("{} is {}", field.key, field.found), format!("write {}", field.wanted));
        findings.push(card.point(finding, field.key));
    }
}
