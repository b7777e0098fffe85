//! The claims on the HTML page: the objections first, then whatever else the refusal said.

use super::draw::{draw, escape};
use super::summary::sentence;
use crate::card::claims::Claim;
use crate::card::decisions::Ruling;
use crate::card::review::Review;

pub fn list<'a>(review: &Review, claims: impl Iterator<Item = &'a Claim>) -> Option<String> {
    let items: String = claims.map(|claim| item(review, claim)).collect();
    (!items.is_empty()).then(|| format!("<ol class=\"claims\">\n{items}</ol>\n"))
}

fn item(review: &Review, claim: &Claim) -> String {
    let said = match &claim.part {
        Some(part) if part.heading.is_empty() => draw(&part.events),
        Some(part) => format!("<p class=\"note\">{}</p>{}", escape(&part.heading), draw(&part.events)),
        None => escape(&claim.text),
    };
    format!(
        "<li><h3>{}</h3><dl>\
         <div><dt>First pass</dt><dd class=\"said\" dir=\"auto\">{said}</dd></div>\
         <div><dt>Second pass</dt>{}</div>\
         <div><dt>Ruling</dt>{}</div></dl></li>\n",
        claim.id(),
        replies(review, claim),
        ruling(claim),
    )
}

fn replies(review: &Review, claim: &Claim) -> String {
    let replies = review.replies(claim);
    let replies =
        replies.iter().map(|it| format!("<dd><b>{}</b> <bdi>{}</bdi></dd>", it.label, escape(it.text)));
    match (replies.collect::<String>(), review.has_reply, claim.ruling) {
        (replies, ..) if !replies.is_empty() => replies,
        (_, true, None) => {
            let near_miss = claim
                .near_miss
                .as_ref()
                .map(|it| format!("<dd class=\"note\">{}</dd>", escape(&sentence(it))));
            format!("<dd><strong class=\"tag bad\">Dropped</strong></dd>{}", near_miss.unwrap_or_default())
        }
        (_, true, Some(_)) => "<dd class=\"note\">No answer</dd>".into(),
        (_, false, _) => "<dd class=\"note\">None yet</dd>".into(),
    }
}

fn ruling(claim: &Claim) -> String {
    let (tone, ruling) = match claim.ruling {
        None => ("open", "Open"),
        Some(Ruling::Kept) => ("bad", "Kept"),
        Some(Ruling::Resolved) => ("good", "Resolved"),
        Some(Ruling::Rejected) => ("plain", "Rejected"),
        Some(Ruling::NoObjection) => ("plain", "No objection"),
    };
    let basis =
        claim.basis().map(|basis| format!(" <span class=\"tag basis\">{basis}</span>")).unwrap_or_default();
    let decisions = claim.decisions.iter().rev().map(|decision| {
        let is_current = claim.signed_ruling().is_some_and(|current| std::ptr::eq(current, decision));
        let what = match decision.ruling {
            _ if is_current => String::new(),
            Some(_) => format!("Earlier {}, by ", decision.what()),
            None => format!("Marked {}, by ", decision.what()),
        };
        format!("<dd class=\"note\" dir=\"auto\">{what}{}</dd>", escape(&decision.signature()))
    });
    format!("<dd><strong class=\"tag {tone}\">{ruling}</strong>{basis}</dd>{}", decisions.collect::<String>())
}
