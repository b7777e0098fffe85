//! Finding the line of a second pass that nearly answers a claim, so that a person can judge it.

use std::collections::HashSet;

use super::claims::Claim;
use super::ids::Ids;
use super::sentences::without_marker;
use crate::rule::quote;
use crate::words::{mentions, words};

/// The share of a claim's first sentence that a line must have, in percent of its words.
const SIMILAR: usize = 70;
const FEWEST_WORDS: usize = 3;

/// Says which line of `pass` comes near to answering a claim, and why it does not count.
pub fn find(pass: &str, name: &str, claim: &Claim) -> Option<String> {
    let (id, number, first_sentence) = (claim.id(), claim.number, words(&claim.lead()));
    let sought: HashSet<&str> = first_sentence.split(' ').collect();
    let starts_with_id = |line: &str| {
        let names_it = |ids: Ids| {
            ids.0
                .iter()
                .any(|range| range.contains(&number) || [range.start(), range.end()].contains(&&number))
        };
        Ids::split_from(without_marker(line)).is_some_and(|(ids, _)| names_it(ids))
    };
    let starts_with_number = |line: &str| words(line).split(' ').next() == Some(&id[1..]);
    let is_similar = |line: &str| {
        let said = words(line);
        let shared = said.split(' ').filter(|word| sought.contains(word)).collect::<HashSet<_>>().len();
        shared >= FEWEST_WORDS && shared * 100 >= sought.len() * SIMILAR
    };
    let first = |is_near: &dyn Fn(&str) -> bool, flaw| {
        // A client may echo the brief, which asks for each answer in this form.
        let mut lines = pass.lines().zip(1..).filter(|(line, _)| !line.contains("stands|resolved|disputed"));
        lines.find(|(text, _)| is_near(text)).map(|(text, line)| {
            format!("line {line} of {name}, {}, nearly answers it, but {flaw}", quote(text.trim()))
        })
    };
    first(&starts_with_id, "it does not go on with stands, resolved or disputed, or its range runs backwards")
        .or_else(|| first(&|line| mentions(line, &id), "the id does not start the line"))
        .or_else(|| first(&is_similar, "it has only some of the claim's words, and no id"))
        .or_else(|| first(&starts_with_number, "its number has no C, and may be the model's own"))
}
