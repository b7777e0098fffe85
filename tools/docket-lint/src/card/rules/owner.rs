//! What only the owner writes: the rulings, and `retry_allowed`.

use crate::card::claims::{Claim, ruled_number, ruling};
use crate::card::review::Review;
use crate::rule::{Finding, MOST_SHOWN, Rule, Severity, quote};

pub static INVALID_RULING: Rule = Rule {
    name: "invalid-ruling",
    severity: Severity::Error,
    summary: "a ruling cannot be read",
    explanation: "\
Each key of rulings is one of the card's claims, such as C2, and each value is kept (the objection holds), \
resolved (the design now meets it), rejected (the owner overrules it) or no-objection (it is a greeting or the like).",
    wrong: r#""rulings": {"C2": "fine"}"#,
    right: r#""rulings": {"C2": "resolved"}"#,
};

pub static RETRY_WITHOUT_EVIDENCE: Rule = Rule {
    name: "retry-without-evidence",
    severity: Severity::Error,
    summary: "retry allowed while evidence is missing",
    explanation: "\
retry_allowed is true on a card that something else stops. Whoever reads only that flag would go ahead. \
--hand-back sets it to false; no option sets it to true.",
    wrong: "\"harm_if_wrong\": \"\",\n\"retry_allowed\": true",
    right: "\"harm_if_wrong\": \"\",\n\"retry_allowed\": false",
};

pub static RETRY_OVER_OPEN_CLAIM: Rule = Rule {
    name: "retry-over-open-claim",
    severity: Severity::Warning,
    summary: "retry allowed while a claim is open",
    explanation: "\
retry_allowed is true while a claim has no ruling, or is kept. The owner may mean that, but the card does not \
show that the objection was weighed.",
    wrong: "\"rulings\": {},\n\"retry_allowed\": true",
    right: "\"rulings\": {\"C1\": \"rejected\"},\n\"retry_allowed\": true",
};

pub fn check(review: &Review, findings: &mut Vec<Finding>) {
    let (card, last) = (&review.card, review.claims.len());
    let invalid = card.rulings.iter().filter_map(|(key, value)| {
        let finding = if !ruled_number(key).is_some_and(|number| (1..=last).contains(&number)) {
            let help = format!("name claims as C1 and so on; this card has {last}");
            INVALID_RULING.finding(format!("there is no claim {}", quote(key)), help)
        } else if ruling(value).is_none() {
            let message = format!("{} is no ruling for {key}", quote(&value.text));
            INVALID_RULING.finding(message, "write kept, resolved, rejected or no-objection")
        } else {
            return None;
        };
        Some(finding.about("rulings").at(card.source, value.line, key))
    });
    findings.extend(invalid.take(MOST_SHOWN));

    if !card.retry_allowed {
        return;
    }
    let open: Vec<_> = review.open_claims().map(Claim::id).collect();
    let finding = if findings.iter().any(|finding| finding.severity == Severity::Error) {
        RETRY_WITHOUT_EVIDENCE
            .finding("retry_allowed is true on a card that is stopped", "hand it back with --hand-back")
    } else if !open.is_empty() {
        let message = format!("retry_allowed is true with {} unruled or kept", open.join(", "));
        RETRY_OVER_OPEN_CLAIM.finding(message, "rule on each claim, or hand the card back with --hand-back")
    } else {
        return;
    };
    findings.push(card.point(finding, "retry_allowed"));
}
