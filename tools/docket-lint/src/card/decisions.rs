//! What the owner decides: rulings, and the signed entries of a card's `decisions`.

use docket_core::named_enum;

named_enum! {
    pub enum Ruling {
        Kept = "kept",
        Resolved = "resolved",
        Rejected = "rejected",
        /// The claim is a greeting, a suggestion or the like.
        NoObjection = "no-objection",
    }
}

named_enum! {
    /// What a claim rests on.
    pub enum Basis {
        Evidence = "evidence",
        Hypothesis = "hypothesis",
    }
}

/// One entry of `decisions`. Entries are only added, so a changed ruling leaves the earlier one on the card.
#[derive(Clone, Default)]
pub struct Decision {
    /// Empty for a hand-back.
    pub claim: String,
    pub ruling: Option<Ruling>,
    pub basis: Option<Basis>,
    pub is_hand_back: bool,
    pub why: String,
    pub by: String,
    pub date: String,
}

impl Decision {
    /// What was decided, as in `kept, evidence`.
    pub fn what(&self) -> String {
        let hand_back = self.is_hand_back.then_some("handed back");
        let words = [self.ruling.map(Ruling::name), self.basis.map(Basis::name), hand_back];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Who decided and when, then why.
    pub fn signature(&self) -> String {
        let why = if self.why.is_empty() { String::new() } else { format!(": {}", self.why) };
        format!("{}, {}{why}", self.by, self.date)
    }

    /// The entry as one line of JSON.
    pub fn to_json(&self) -> String {
        let members = [
            ("claim", &*self.claim),
            ("ruling", self.ruling.map_or("", Ruling::name)),
            ("basis", self.basis.map_or("", Basis::name)),
            ("action", if self.is_hand_back { HAND_BACK } else { "" }),
            ("why", &self.why),
            ("by", &self.by),
            ("date", &self.date),
        ];
        let members = members.iter().filter(|(_, value)| !value.is_empty());
        let members = members.map(|(key, value)| format!("\"{key}\": {}", serde_json::Value::from(*value)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
    }

    /// Reads an entry. `text` gives the value of each of its keys, or an empty string.
    pub fn read(mut text: impl FnMut(&str) -> String) -> Self {
        Self {
            claim: text("claim"),
            ruling: Ruling::from_name(&text("ruling")),
            basis: Basis::from_name(&text("basis")),
            is_hand_back: text("action") == HAND_BACK,
            why: text("why"),
            by: text("by"),
            date: text("date"),
        }
    }
}

const HAND_BACK: &str = "hand-back";
