//! A card together with its two passes: each claim, what was said of it, and how the owner ruled.

use std::fmt;

use docket_cli::{Error, Input, Result};
use docket_core::named_enum;

use super::answers::{Answer, Repeats, answers, numbered};
use super::passes::Pass;
use super::record::{Card, Field, real};
use super::sentences::{as_shown, sentences};
use crate::flags::{Format, Options};
use crate::placeholder::words;
use crate::source::Source;

/// Far more than anyone would rule on, and few enough that seeking each in a second pass is quick.
pub const CLAIM_LIMIT: usize = 1000;

named_enum! {
    pub enum Ruling {
        Kept = "kept",
        Resolved = "resolved",
        Rejected = "rejected",
    }
}

pub struct Review<'a> {
    pub card: Card<'a>,
    pub first_pass: Option<Pass>,
    pub second_pass: Option<Pass>,
    /// Whether a retry is being allowed, briefed or judged, which needs the first pass at hand.
    pub is_retrying: bool,
    /// Whether there is a second pass that is more than the first pass or the brief over again.
    pub has_reply: bool,
    pub claims: Vec<Claim>,
    pub answers: Vec<Answer>,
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

/// Something that the second pass said of a claim.
pub struct Reply<'a> {
    /// A stance, or `repeated`. It is the model's word, and no ruling.
    pub label: &'static str,
    pub text: &'a str,
}

impl<'a> Review<'a> {
    pub fn gather(input: &Input, source: &'a Source, options: &Options) -> Result<Self> {
        let card = Card::read(source)?;
        let first_pass = Pass::first(&card, input)?;
        let second_pass = options.second_pass.as_ref().map(Pass::read).transpose()?;
        let is_retrying = card.retry_allowed || second_pass.is_some() || options.format == Format::Brief;
        let claims = claims(&card)?;
        let mut review = Self {
            card,
            first_pass,
            second_pass,
            is_retrying,
            has_reply: false,
            claims,
            answers: Vec::new(),
        };
        if let Some(pass) = Pass::found(&review.second_pass).filter(|pass| !review.is_copy(pass)) {
            let said = as_shown(&pass.text);
            // Some clients print their prompt before the reply, and the prompt repeats every claim.
            let repeats = Repeats::new(&said.replace(&super::brief::write(&review), ""));
            review.has_reply = true;
            review.answers = answers(&said);
            for claim in &mut review.claims {
                claim.repeat = repeats.find(&claim.text).map(str::to_owned);
            }
        }
        Ok(review)
    }

    /// The refusal in the fullest form that there is.
    pub fn refusal(&self) -> Option<&str> {
        self.verbatim().or(real(&self.card.summary))
    }

    pub fn verbatim(&self) -> Option<&str> {
        real(&self.card.text).or(Pass::found(&self.first_pass).map(|pass| pass.text.trim()))
    }

    fn is_copy(&self, pass: &Source) -> bool {
        let first_file = Pass::found(&self.first_pass).map(|pass| &*pass.text);
        let brief = super::brief::write(self);
        let said = words(&as_shown(&pass.text));
        let mut copies = [self.verbatim(), first_file, Some(&brief)].into_iter().flatten();
        copies.any(|copy| words(&as_shown(copy)) == said)
    }

    pub fn replies<'r>(&'r self, claim: &'r Claim) -> Vec<Reply<'r>> {
        let answers = self.answers.iter().filter(|answer| answer.number == claim.number);
        let mut replies: Vec<_> =
            answers.map(|it| Reply { label: it.stance.name(), text: &it.why }).collect();
        if replies.is_empty() {
            replies.extend(claim.repeat.as_deref().map(|text| Reply { label: "repeated", text }));
        }
        replies
    }

    /// The claims that stand in the way of approval. What a model said of them does not count.
    pub fn open_claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| matches!(claim.ruling, None | Some(Ruling::Kept)))
    }
}

impl Claim {
    pub fn id(&self) -> String {
        format!("C{}", self.number)
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.label, if self.text.is_empty() { "" } else { " - " }, self.text)
    }
}

/// The claim that a key of `rulings` names. Only one spelling counts, so that no claim has two rulings.
pub fn ruled_number(key: &str) -> Option<usize> {
    numbered(key).map(|(number, _)| number).filter(|number| key == format!("C{number}"))
}

pub fn ruling(value: &Field) -> Option<Ruling> {
    Ruling::from_name(&value.text.trim().to_lowercase())
}

fn claims(card: &Card) -> Result<Vec<Claim>> {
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
