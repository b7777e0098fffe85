//! `--new card`: the first pass under lock, and blanks for what only a person can say.

use std::path::Path;

use docket_cli::{Error, Input, Result};
use docket_core::digest::Sha256;
use serde::Serialize;

use super::claims::{CLAIM_LIMIT, too_many_claims};
use super::passes::NO_FILE;
use super::record::FORMAT;
use super::structure::claims;
use crate::source::Source;

#[derive(Default, Serialize)]
struct Blank {
    format: &'static str,
    decision_id: &'static str,
    owner: &'static str,
    user_moment: &'static str,
    proposed_action: &'static str,
    harm_if_wrong: &'static str,
    reversible_until: &'static str,
    first_refusal: Refusal,
    stops: Vec<&'static str>,
    noise: Vec<&'static str>,
    evidence: Vec<&'static str>,
    hypotheses: Vec<&'static str>,
    rulings: serde_json::Map<String, serde_json::Value>,
    retry_allowed: bool,
}

#[derive(Default, Serialize)]
struct Refusal {
    kept_verbatim: bool,
    overwritable: bool,
    source_handle: String,
    #[serde(flatten)]
    words: Words,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Words {
    Locked { sha256: String, text: String, claims: Vec<String> },
    ToBeWritten { summary: &'static str },
}

impl Default for Words {
    fn default() -> Self {
        Self::ToBeWritten { summary: "" }
    }
}

pub fn new(from: Option<&Path>) -> Result<String> {
    let mut card = Blank { format: FORMAT, ..Blank::default() };
    card.first_refusal.kept_verbatim = true;
    if let Some(input) = from.map(Input::new) {
        card.first_refusal.words = lock(Source::read(&input)?)?;
        card.first_refusal.source_handle =
            input.path().map_or(NO_FILE.into(), |path| path.display().to_string());
        card.evidence.push("the stored first pass");
    }
    Ok(serde_json::to_string_pretty(&card).expect("every key is a string") + "\n")
}

fn lock(Source { name, text, secrets }: Source) -> Result<Words> {
    if let Some(secret) = secrets.first() {
        return Err(Error::new(format!(
            "{name}, line {}: this looks like a secret ({})",
            secret.line, secret.kind
        ))
        .hint("a card is shared, so redact the file first, and revoke the secret"));
    }
    // A client's colour codes and redraws are control characters too, but not these.
    if text.contains(|character| matches!(character, '\0'..='\x06' | '\x0E'..='\x1A')) {
        return Err(
            Error::new(format!("{name} is binary, not a refusal")).hint("give --from the first pass as text")
        );
    }
    match claims(&text) {
        claims if claims.is_empty() => Err(Error::new(format!("{name} holds no refusal to lock"))
            .hint("check whatever wrote the first pass")),
        claims if claims.len() > CLAIM_LIMIT => Err(too_many_claims(&name)),
        claims => Ok(Words::Locked { sha256: Sha256::of(&text).to_string(), text, claims }),
    }
}
