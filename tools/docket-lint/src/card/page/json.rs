//! The keys that `--format json` has only for a card.

use serde_json::{Map, Value, json};

use super::summary::obstacles;
use crate::card::decisions::{Basis, Ruling};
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
            "basis": claim.basis().map(Basis::name),
            "why": claim.signed_ruling().map(|it| &it.why),
            "by": claim.signed_ruling().map(|it| &it.by),
            "date": claim.signed_ruling().map(|it| &it.date),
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
