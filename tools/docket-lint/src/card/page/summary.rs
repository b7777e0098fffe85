//! What the formats have in common: why the owner cannot approve yet, and the card's facts and lists.

use std::collections::HashSet;

use crate::card::claims::Claim;
use crate::card::decisions::{Basis, Ruling};
use crate::card::record::{Card, Field};
use crate::card::review::Review;
use crate::report::Report;

/// Why the owner cannot approve yet, a sentence each.
pub fn obstacles(review: &Review, report: &Report) -> Vec<String> {
    // A dropped greeting goes after a dropped objection.
    let asides: HashSet<String> =
        review.claims.iter().filter(|claim| !claim.is_objection()).map(Claim::id).collect();
    let mut errors: Vec<_> = report.errors().collect();
    errors.sort_by_key(|finding| finding.key.as_ref().is_some_and(|key| asides.contains(key)));
    let mut obstacles: Vec<_> = errors.iter().map(|finding| sentence(&finding.message)).collect();
    let (kept, unruled): (Vec<&Claim>, _) = review.open_claims().partition(|claim| claim.ruling.is_some());
    obstacles.extend(kept.iter().map(|claim| format!("The owner has kept {}: {}", claim.id(), claim.lead())));
    if let Some((last, others)) = unruled.split_last() {
        let others: Vec<_> = others.iter().map(|claim| claim.id()).collect();
        let or = if others.is_empty() { "" } else { " or " };
        obstacles.push(format!("The owner has not ruled on {}{or}{}.", others.join(", "), last.id()));
    }
    obstacles
}

/// A message as prose. One that starts with a key or a file's name keeps its case.
pub fn sentence(message: &str) -> String {
    let (first, rest) = message.split_once(' ').unwrap_or((message, ""));
    let stop = if message.ends_with(".'") { "" } else { "." };
    match first.split_at_checked(1).filter(|_| first.bytes().all(|byte| byte.is_ascii_lowercase())) {
        Some((initial, tail)) => format!("{}{tail} {rest}{stop}", initial.to_uppercase()),
        None => format!("{message}{stop}"),
    }
}

pub fn facts<'a>(card: &'a Card) -> [(&'static str, &'a Option<Field>); 4] {
    [
        ("Owner", &card.owner),
        ("User's moment", &card.user_moment),
        ("Harm if wrong", &card.harm_if_wrong),
        ("Reversible until", &card.reversible_until),
    ]
}

/// Each list's title, what belongs in it, and its items.
pub fn lists<'a>(card: &'a Card) -> [(&'static str, &'static str, &'a [Field]); 4] {
    [
        ("Evidence", "What was observed", &card.evidence),
        ("Hypotheses", "What is only believed", &card.hypotheses),
        ("Stops", "What the team agreed would block approval", &card.stops),
        ("Noise", "What the team agreed to ignore", &card.noise),
    ]
}

/// A line for each time that the card was handed back under a name.
pub fn hand_backs(card: &Card) -> impl Iterator<Item = String> {
    card.decisions.iter().filter(|it| it.is_hand_back).map(|it| format!("Handed back by {}", it.signature()))
}

/// A claim's ruling on one line, with its basis and who gave it.
pub fn ruling_line(claim: &Claim) -> Option<String> {
    let words: Vec<_> =
        claim.ruling.map(Ruling::name).into_iter().chain(claim.basis().map(Basis::name)).collect();
    let marking = || claim.decisions.last().filter(|it| it.ruling.is_none());
    let signature = claim.signed_ruling().or_else(marking).map(|it| format!(" ({})", it.signature()));
    (!words.is_empty()).then(|| words.join(", ") + &signature.unwrap_or_default())
}
