//! Showing a review: each claim beside what the second pass said of it, and whether the owner can approve.

mod html;
mod markdown;

use docket_core::text::for_terminal;
pub use html::html;
pub use markdown::markdown;
use serde_json::{Map, Value, json};

use super::record::{Card, Field};
use super::review::{Claim, Review, Ruling};
use crate::report::Report;

/// Both passes' words, for a terminal. There is nothing to show without a second pass.
pub fn side_by_side(review: &Review) -> String {
    let mut lines = Vec::new();
    for claim in review.claims.iter().filter(|_| review.has_reply) {
        let mut rows = vec![("first pass", claim.text.clone())];
        let replies = review.replies(claim);
        rows.extend(replies.iter().map(|reply| ("second pass", reply.to_string())));
        rows.extend(replies.is_empty().then(|| ("second pass", "(no answer)".into())));
        rows.push(("ruling", claim.ruling.map_or("(none yet)", Ruling::name).into()));
        for (index, (label, text)) in rows.iter().enumerate() {
            let id = if index == 0 { claim.id() } else { String::new() };
            lines.push(format!("{id:<4} {label:<11}  {}\n", for_terminal(text)));
        }
    }
    if lines.is_empty() { String::new() } else { lines.concat() + "\n" }
}

pub fn json(review: &Review, report: &Report) -> Map<String, Value> {
    let claims = review.claims.iter().map(|claim| {
        let replies =
            review.replies(claim).into_iter().map(|it| json!({"answer": it.label, "text": it.text}));
        json!({
            "id": claim.id(),
            "text": claim.text,
            "second_pass": replies.collect::<Value>(),
            "ruling": claim.ruling.map(Ruling::name),
        })
    });
    let details = [
        ("refusal", json!(review.refusal())),
        ("claims", claims.collect()),
        ("retry_allowed", json!(review.card.retry_allowed)),
        ("can_approve", json!(obstacles(review, report).is_empty())),
    ];
    details.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Why the owner cannot approve yet, a sentence each.
fn obstacles(review: &Review, report: &Report) -> Vec<String> {
    let mut obstacles: Vec<_> = report.errors().map(|finding| sentence(&finding.message)).collect();
    let (kept, unruled): (Vec<&Claim>, _) = review.open_claims().partition(|claim| claim.ruling.is_some());
    obstacles.extend(kept.iter().map(|claim| format!("The owner has kept {}: {}", claim.id(), claim.text)));
    if let Some((last, others)) = unruled.split_last() {
        let others: Vec<_> = others.iter().map(|claim| claim.id()).collect();
        let or = if others.is_empty() { "" } else { " or " };
        obstacles.push(format!("The owner has not ruled on {}{or}{}.", others.join(", "), last.id()));
    }
    obstacles
}

/// A message as prose. One that starts with a key or a file's name keeps its case.
fn sentence(message: &str) -> String {
    let (first, rest) = message.split_once(' ').unwrap_or((message, ""));
    let stop = if message.ends_with(".'") { "" } else { "." };
    match first.split_at_checked(1).filter(|_| first.bytes().all(|byte| byte.is_ascii_lowercase())) {
        Some((initial, tail)) => format!("{}{tail} {rest}{stop}", initial.to_uppercase()),
        None => format!("{message}{stop}"),
    }
}

fn facts<'a>(card: &'a Card) -> [(&'static str, &'a Option<Field>); 4] {
    [
        ("Owner", &card.owner),
        ("User's moment", &card.user_moment),
        ("Harm if wrong", &card.harm_if_wrong),
        ("Reversible until", &card.reversible_until),
    ]
}

/// Each list's title, what belongs in it, and its items.
fn lists<'a>(card: &'a Card) -> [(&'static str, &'static str, &'a [Field]); 4] {
    [
        ("Evidence", "What was observed", &card.evidence),
        ("Hypotheses", "What is only believed", &card.hypotheses),
        ("Stops", "What the team agreed would block approval", &card.stops),
        ("Noise", "What the team agreed to ignore", &card.noise),
    ]
}
