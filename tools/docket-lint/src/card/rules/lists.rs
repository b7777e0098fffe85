//! The stops, and keeping evidence apart from hunches and noise.

use std::collections::HashSet;

use docket_core::text::count;

use crate::card::review::Review;
use crate::placeholder::is_placeholder;
use crate::rule::{Finding, MOST_SHOWN, Rule, Severity, quote};
use crate::words::words;

const FEWEST_STOPS: usize = 3;

pub static TOO_FEW_STOPS: Rule = Rule {
    name: "too-few-stops",
    severity: Severity::Error,
    summary: "fewer than three real stops",
    explanation: "\
The stops say, before any retry, what would block approval. A card needs three. Blanks, placeholders and \
repeats do not count.",
    wrong: r#""stops": ["no named owner", "No named owner.", "TBD"]"#,
    right: r#""stops": ["no named owner", "refusal not stored", "retry drops the undo"]"#,
};

pub static HUNCH_AS_EVIDENCE: Rule = Rule {
    name: "hunch-as-evidence",
    severity: Severity::Error,
    summary: "a hypothesis is listed as evidence",
    explanation: "\
The same words, whatever their case and punctuation, are under both evidence and hypotheses. What the team \
believes may guide the next study, but cannot stand in for one.",
    wrong: "\"evidence\": [\"shorter reads faster\"],\n\"hypotheses\": [\"shorter reads faster\"]",
    right: "\"evidence\": [\"support tickets from March\"],\n\"hypotheses\": [\"shorter reads faster\"]",
};

pub static NOISE_AS_EVIDENCE: Rule = Rule {
    name: "noise-as-evidence",
    severity: Severity::Error,
    summary: "noise is listed as evidence",
    explanation: "\
The same words are under both evidence and noise. The team agreed to ignore this, and that holds when it \
turns out to favour the proposal.",
    wrong: "\"evidence\": [\"confidence score\"],\n\"noise\": [\"confidence score\"]",
    right: "\"evidence\": [\"support tickets from March\"],\n\"noise\": [\"confidence score\"]",
};

pub fn check(review: &Review, findings: &mut Vec<Finding>) {
    let card = &review.card;
    let stops = card.stops.iter().filter(|stop| !is_placeholder(stop.text.trim()));
    let real_stops = stops.map(|stop| words(&stop.text)).collect::<HashSet<_>>().len();
    if !card.stops.is_empty() && real_stops < FEWEST_STOPS {
        let message = format!("the card has {}, and needs {FEWEST_STOPS}", count(real_stops, "real stop"));
        findings.push(card.point(
            TOO_FEW_STOPS.finding(message, "list three different things that would stop approval"),
            "stops",
        ));
    }

    for (rule, name, list) in
        [(&HUNCH_AS_EVIDENCE, "a hypothesis", &card.hypotheses), (&NOISE_AS_EVIDENCE, "noise", &card.noise)]
    {
        let listed: HashSet<_> =
            list.iter().map(|item| words(&item.text)).filter(|it| !it.is_empty()).collect();
        for item in card.evidence.iter().filter(|item| listed.contains(&words(&item.text))).take(MOST_SHOWN) {
            let message = format!("{} is both evidence and {name}", quote(&item.text));
            let finding = rule.finding(message, "take it out of evidence, which is for what was observed");
            findings.push(finding.about("evidence").at(card.source, item.line, &item.text));
        }
    }
}
