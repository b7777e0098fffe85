//! A card together with its two passes: each claim, what was said of it, and how the owner ruled.

use std::fmt;

use docket_cli::{Input, Result};

use super::answers::{Answer, answers};
use super::claims::{Claim, claims};
use super::passes::Pass;
use super::record::{Card, real};
use super::repeats::Repeats;
use super::sentences::as_shown;
use super::{brief, near_miss};
use crate::flags::{Format, Options};
use crate::rule::MOST_SHOWN;
use crate::source::Source;
use crate::words::words;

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
    /// For each claim, the indices of the first few answers to it.
    answered: Vec<Vec<usize>>,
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
            answered: vec![Vec::new(); claims.len()],
            claims,
            answers: Vec::new(),
        };
        if let Some(pass) = Pass::found(&review.second_pass).filter(|pass| !review.is_copy(pass)) {
            let (said, name) = (as_shown(&pass.text), pass.name.clone());
            review.read_reply(&said, &name);
        }
        Ok(review)
    }

    /// Finds what the second pass, the file `name`, says of each claim.
    fn read_reply(&mut self, said: &str, name: &str) {
        (self.has_reply, self.answers) = (true, answers(said));
        for (index, answer) in self.answers.iter().enumerate() {
            for number in answer.ids.within(self.claims.len()) {
                let answers = &mut self.answered[number - 1];
                answers.extend((answers.len() < MOST_SHOWN).then_some(index));
            }
        }
        // Some clients print their prompt before the reply, and the prompt repeats every claim.
        let repeats = Repeats::new(&said.replace(&self.brief(), ""));
        for (claim, _) in self.claims.iter_mut().zip(&self.answered).filter(|(_, answers)| answers.is_empty())
        {
            claim.repeat = repeats.find(&claim.body()).map(str::to_owned);
        }
        let dropped: Vec<usize> =
            (0..self.claims.len()).filter(|&index| self.is_dropped(&self.claims[index])).collect();
        for index in dropped.into_iter().take(MOST_SHOWN) {
            self.claims[index].near_miss = near_miss::find(said, name, &self.claims[index]);
        }
    }

    pub fn is_dropped(&self, claim: &Claim) -> bool {
        self.has_reply && claim.ruling.is_none() && self.replies(claim).is_empty()
    }

    /// The refusal in the fullest form that there is.
    pub fn refusal(&self) -> Option<&str> {
        self.verbatim().or(real(&self.card.summary))
    }

    pub fn verbatim(&self) -> Option<&str> {
        real(&self.card.text).or(Pass::found(&self.first_pass).map(|pass| pass.text.trim()))
    }

    /// The prompt for the second pass.
    pub fn brief(&self) -> String {
        brief::write(&self.card, self.refusal().unwrap_or_default(), &self.claims)
    }

    fn is_copy(&self, pass: &Source) -> bool {
        let first_file = Pass::found(&self.first_pass).map(|pass| &*pass.text);
        let brief = self.brief();
        let said = words(&as_shown(&pass.text));
        let mut copies = [self.verbatim(), first_file, Some(&brief)].into_iter().flatten();
        copies.any(|copy| words(&as_shown(copy)) == said)
    }

    pub fn replies<'r>(&'r self, claim: &'r Claim) -> Vec<Reply<'r>> {
        let answers = self.answered[claim.number - 1].iter().map(|&index| &self.answers[index]);
        let mut replies: Vec<_> =
            answers.map(|it| Reply { label: it.stance.name(), text: &it.why }).collect();
        if replies.is_empty() {
            replies.extend(claim.repeat.as_deref().map(|text| Reply { label: "repeated", text }));
        }
        replies
    }

    pub fn open_claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.is_open())
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.label, if self.text.is_empty() { "" } else { " - " }, self.text)
    }
}
