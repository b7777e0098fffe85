//! The stops, and keeping evidence apart from hunches and noise.

use std::collections::HashSet;

use docket_core::text::count;

use crate::card::review::Review;
use crate::placeholder::is_placeholder;
use crate::rule::{Finding, MOST_SHOWN, Rule, Severity, quote};
use crate::words::{mentions, words};

const FEWEST_STOPS: usize = 3;
/// Reasons to give up that lie with the team, and not in the refusal or the retry.
#[rustfmt::skip]
const EXCUSES: &[&str] = &[
    "deadline", "deadlines", "due date", "out of time", "no time", "time runs out", "time is up", "boredom", "bored",
    "boring", "curiosity", "curious",
];
/// A stop with one of these names a gap, even if that gap is about a deadline: "the retry drops the deadline".
#[rustfmt::skip]
const GAPS: &[&str] = &[
    "refusal", "claim", "objection", "drop", "drops", "dropped", "omit", "omits", "omitted", "hide", "hides", "hidden",
    "missing", "show", "shows", "shown", "state", "states", "stated", "mention", "mentions", "mentioned", "user", "users",
];

pub static TOO_FEW_STOPS: Rule = Rule {
    name: "too-few-stops",
    severity: Severity::Error,
    summary: "fewer than three real stops",
    explanation: "\
The stops say, before any retry, what would block approval. A card needs three. Blanks, placeholders and \
repeats do not count. Nor does a deadline, boredom or curiosity: a stop names a gap in the refusal or the retry.",
    wrong: r#""stops": ["no named owner", "No named owner.", "TBD"]"#,
    right: r#""stops": ["no named owner", "refusal not stored", "retry drops the undo"]"#,
};

pub static EMPTY_EVIDENCE: Rule = Rule {
    name: "empty-evidence",
    severity: Severity::Warning,
    summary: "the card lists no evidence",
    explanation: "\
evidence is absent, empty or only placeholders. The owner would then weigh the refusal against nothing but what the \
team believes.",
    wrong: r#""evidence": []"#,
    right: r#""evidence": ["the stored first pass", "support tickets from March"]"#,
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
    let (excuses, stops): (Vec<_>, Vec<_>) = stops.partition(|stop| is_excuse(&stop.text));
    let real_stops = stops.iter().map(|stop| words(&stop.text)).collect::<HashSet<_>>().len();
    if !card.stops.is_empty() && real_stops < FEWEST_STOPS {
        let mut message =
            format!("the card has {}, and needs {FEWEST_STOPS}", count(real_stops, "real stop"));
        if let Some(excuse) = excuses.first() {
            message += &format!(
                "; {} is no stop, since it names no gap in the refusal or the retry",
                quote(&excuse.text)
            );
        }
        findings.push(card.point(
            TOO_FEW_STOPS.finding(message, "list three different things that would stop approval"),
            "stops",
        ));
    }

    let is_malformed = card.malformed.iter().any(|field| field.key == "evidence");
    if !is_malformed && card.evidence.iter().all(|item| is_placeholder(item.text.trim())) {
        findings.push(card.point(
            EMPTY_EVIDENCE.finding("the card lists no evidence", "list what was observed"),
            "evidence",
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

fn is_excuse(stop: &str) -> bool {
    let words = words(stop);
    let has_any = |list: &[&str]| list.iter().any(|phrase| mentions(&words, phrase));
    has_any(EXCUSES) && !has_any(GAPS)
}
