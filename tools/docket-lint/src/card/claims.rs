//! A card's numbered claims, with what the owner has decided on each.

use docket_cli::{Error, Result};

use super::decisions::{Basis, Decision, Ruling};
use super::record::{Card, Field, real};
use super::sentences::sentences;
use super::structure::{Part, parts};
use crate::words::words;

/// Far more than anyone would rule on, and few enough that seeking each in a second pass is quick.
pub const CLAIM_LIMIT: usize = 1000;

#[derive(Default)]
pub struct Claim {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// Its line in the card.
    pub line: usize,
    /// Its Markdown, if the claim is a whole part of the refusal's structure.
    pub part: Option<Part>,
    /// Whether it is one of the refusal's points, or lies within one. If there are no points, every claim is.
    pub is_point: bool,
    /// The sentence of the second pass that repeats it.
    pub repeat: Option<String>,
    /// If the second pass drops it, what is to be said of a line that nearly answers it.
    pub near_miss: Option<String>,
    pub ruling: Option<Ruling>,
    /// Oldest first.
    pub decisions: Vec<Decision>,
}

impl Claim {
    pub fn id(&self) -> String {
        format!("C{}", self.number)
    }

    /// The words without a heading that was put before them.
    pub fn body(&self) -> String {
        self.part.as_ref().map_or_else(|| self.text.clone(), Part::body)
    }

    /// The first sentence, which is enough to say which claim is meant.
    pub fn lead(&self) -> String {
        sentences(&self.body()).into_iter().next().unwrap_or_default()
    }

    /// Until the owner rules, the structure of the refusal is the only sign of what is an objection.
    pub fn is_objection(&self) -> bool {
        self.ruling.map_or(self.is_point, |ruling| ruling != Ruling::NoObjection)
    }

    /// Whether it stands in the way of approval. What a model said of it does not count.
    pub fn is_open(&self) -> bool {
        matches!(self.ruling, None | Some(Ruling::Kept))
    }

    pub fn basis(&self) -> Option<Basis> {
        self.decisions.iter().rev().find_map(|decision| decision.basis)
    }

    /// The decision behind the ruling. A ruling that was since edited by hand has none.
    pub fn signed_ruling(&self) -> Option<&Decision> {
        self.decisions.iter().rfind(|it| it.ruling.is_some()).filter(|it| it.ruling == self.ruling)
    }
}

/// The claim that a key of `rulings` names. Only one spelling counts, so that no claim has two rulings.
pub fn ruled_number(key: &str) -> Option<usize> {
    key.strip_prefix('C')?.parse().ok().filter(|number| key == format!("C{number}"))
}

pub fn ruling(value: &Field) -> Option<Ruling> {
    Ruling::from_name(&value.text.trim().to_lowercase())
}

pub fn claims(card: &Card) -> Result<Vec<Claim>> {
    let fields = numbered_texts(card);
    if fields.len() > CLAIM_LIMIT {
        return Err(too_many_claims(&card.source.name));
    }
    let numbered = fields.into_iter().zip(1..);
    let mut claims: Vec<_> = numbered
        .map(|(Field { text, line }, number)| Claim { number, text, line, ..Claim::default() })
        .collect();
    add_structure(&mut claims, real(&card.text).and_then(parts).unwrap_or_default());

    let index = |key: &str| ruled_number(key)?.checked_sub(1);
    for (key, value) in &card.rulings {
        if let Some(claim) = index(key).and_then(|index| claims.get_mut(index)) {
            claim.ruling = ruling(value);
        }
    }
    for decision in &card.decisions {
        if let Some(claim) = index(&decision.claim).and_then(|index| claims.get_mut(index)) {
            claim.decisions.push(decision.clone());
        }
    }
    Ok(claims)
}

/// A card that stores no claims has one for each sentence, whatever its Markdown: its rulings rely on those numbers.
fn numbered_texts(card: &Card) -> Vec<Field> {
    let cut = |field: &Option<Field>| {
        let (text, line) = (real(field)?, field.as_ref()?.line);
        Some(sentences(text).into_iter().map(|text| Field { text, line }).collect())
    };
    let fields = match &card.lock {
        Some(lock) => lock.claims.clone().or_else(|| cut(&card.text)),
        None => cut(&card.summary).or_else(|| cut(&card.text)),
    };
    fields.unwrap_or_default()
}

fn add_structure(claims: &mut [Claim], parts: Vec<Part>) {
    if parts.iter().map(Part::text).eq(claims.iter().map(|claim| &*claim.text)) {
        for (claim, part) in claims.iter_mut().zip(parts) {
            (claim.is_point, claim.part) = (part.is_point, Some(part));
        }
    } else {
        let points: String = parts
            .iter()
            .filter(|part| part.is_point)
            .map(|part| format!(" {} ", words(&part.body())))
            .collect();
        claims
            .iter_mut()
            .for_each(|claim| claim.is_point = points.contains(&format!(" {} ", words(&claim.text))));
    }
    if !claims.iter().any(|claim| claim.is_point) {
        claims.iter_mut().for_each(|claim| claim.is_point = true);
    }
}

pub fn too_many_claims(name: &str) -> Error {
    Error::new(format!("the refusal in {name} has more claims than the limit of {CLAIM_LIMIT}"))
        .hint("lock the model's reply alone, not the whole conversation")
}
