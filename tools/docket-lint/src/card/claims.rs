//! A card's numbered claims, with the owner's ruling on each.

use docket_cli::{Error, Result};
use docket_core::named_enum;

use super::answers::numbered;
use super::record::{Card, Field, real};
use super::sentences::sentences;

/// Far more than anyone would rule on, and few enough that seeking each in a second pass is quick.
pub const CLAIM_LIMIT: usize = 1000;

named_enum! {
    pub enum Ruling {
        Kept = "kept",
        Resolved = "resolved",
        Rejected = "rejected",
    }
}

pub struct Claim {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// Its line in the card.
    pub line: usize,
    /// The sentence of the second pass that repeats it.
    pub repeat: Option<String>,
    pub ruling: Option<Ruling>,
}

impl Claim {
    pub fn id(&self) -> String {
        format!("C{}", self.number)
    }
}

/// The claim that a key of `rulings` names. Only one spelling counts, so that no claim has two rulings.
pub fn ruled_number(key: &str) -> Option<usize> {
    numbered(key).map(|(number, _)| number).filter(|number| key == format!("C{number}"))
}

pub fn ruling(value: &Field) -> Option<Ruling> {
    Ruling::from_name(&value.text.trim().to_lowercase())
}

pub fn claims(card: &Card) -> Result<Vec<Claim>> {
    let cut = |field: &Option<Field>| {
        let (text, line) = (real(field)?, field.as_ref()?.line);
        Some(sentences(text).into_iter().map(|text| Field { text, line }).collect())
    };
    let fields: Option<Vec<Field>> = match &card.lock {
        Some(lock) => lock.claims.clone().or_else(|| cut(&card.text)),
        None => cut(&card.summary).or_else(|| cut(&card.text)),
    };
    let fields = fields.unwrap_or_default();
    if fields.len() > CLAIM_LIMIT {
        return Err(too_many_claims(&card.source.name));
    }
    let claims = fields.into_iter().zip(1..);
    let mut claims: Vec<_> = claims
        .map(|(Field { text, line }, number)| Claim { number, text, line, repeat: None, ruling: None })
        .collect();
    for (key, value) in &card.rulings {
        if let Some(claim) = ruled_number(key).and_then(|number| claims.get_mut(number.checked_sub(1)?)) {
            claim.ruling = ruling(value);
        }
    }
    Ok(claims)
}

pub fn too_many_claims(name: &str) -> Error {
    Error::new(format!("the refusal in {name} has more sentences than the limit of {CLAIM_LIMIT}"))
        .hint("lock the model's reply alone, not the whole conversation")
}
