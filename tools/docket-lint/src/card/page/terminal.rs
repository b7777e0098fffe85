//! The claims and their answers, for a terminal.

use docket_core::text::for_terminal;

use super::summary::ruling_line;
use crate::card::review::Review;

/// Both passes' words, for a terminal. There is nothing to show without a second pass.
pub fn side_by_side(review: &Review) -> String {
    let mut lines = Vec::new();
    for claim in review.claims.iter().filter(|_| review.has_reply) {
        let mut rows = vec![("first pass", claim.text.clone())];
        let replies = review.replies(claim);
        rows.extend(replies.iter().map(|reply| ("second pass", reply.to_string())));
        rows.extend(replies.is_empty().then(|| ("second pass", "(no answer)".into())));
        rows.push(("ruling", ruling_line(claim).unwrap_or("(none yet)".into())));
        for (index, (label, text)) in rows.iter().enumerate() {
            let id = if index == 0 { claim.id() } else { String::new() };
            lines.push(format!("{id:<4} {label:<11}  {}\n", for_terminal(text)));
        }
    }
    if lines.is_empty() { String::new() } else { lines.concat() + "\n" }
}
