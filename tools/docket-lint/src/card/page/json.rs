//! The keys that `--format json` has only for a card.

use serde_json::{Map, Value, json};

use super::summary::obstacles;
use crate::card::claims::Ruling;
use crate::card::review::Review;
use crate::report::Report;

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
