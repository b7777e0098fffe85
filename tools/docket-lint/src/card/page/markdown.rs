//! The card as a wiki or pull-request page.

use docket_core::text::{for_markdown, markdown_fence};

use super::summary::{facts, hand_backs, lists, obstacles, ruling_line};
use crate::card::record::real;
use crate::card::review::Review;
use crate::render;
use crate::report::Report;

pub fn markdown(review: &Review, report: &Report) -> String {
    let card = &review.card;
    let title = for_markdown(real(&card.decision_id).unwrap_or(&report.name));
    let mut page = format!("## Review card {title}\n\n{}", render::markdown::verdict(report));
    let refusal = markdown_fence("text", review.refusal().unwrap_or("(none is recorded)"));
    page.push_str(&format!(
        "### Refusal\n\n{refusal}\n| Claim | First pass | Second pass | Ruling |\n|---|---|---|---|\n"
    ));
    for claim in &review.claims {
        let replies: Vec<_> =
            review.replies(claim).iter().map(|reply| for_markdown(&reply.to_string())).collect();
        let replies = match (replies.is_empty(), review.has_reply) {
            (false, _) => replies.join(" / "),
            (true, true) => "**no answer**".into(),
            (true, false) => "*none yet*".into(),
        };
        let ruling = ruling_line(claim).map_or("*none yet*".into(), |line| for_markdown(&line));
        page.push_str(&format!(
            "| {} | {} | {replies} | {ruling} |\n",
            claim.id(),
            for_markdown(&claim.text)
        ));
    }

    page.push_str("\n### Decision\n\n");
    for (label, field) in [("Proposal", &card.proposed_action)].into_iter().chain(facts(card)) {
        page.push_str(&format!(
            "- **{label}:** {}\n",
            real(field).map_or("*not recorded*".into(), for_markdown)
        ));
    }
    page.extend(hand_backs(card).map(|line| format!("- {}\n", for_markdown(&line))));
    let obstacles = obstacles(review, report);
    page.push_str(&match (obstacles.is_empty(), card.retry_allowed) {
        (false, _) => format!("\n**Not ready for approval.** {}\n", for_markdown(&obstacles.join(" "))),
        (true, false) => {
            "\n**Ready for approval.** The owner sets `retry_allowed` to `true` by hand.\n".into()
        }
        (true, true) => "\n**Approved:** `retry_allowed` is `true`.\n".into(),
    });
    for (title, _, items) in lists(card).into_iter().filter(|(.., items)| !items.is_empty()) {
        page.push_str(&format!("\n### {title}\n\n"));
        page.extend(items.iter().map(|item| format!("- {}\n", for_markdown(&item.text))));
    }
    page
}
