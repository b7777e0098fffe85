//! `--rule` and `--hand-back`: the only writes to a card. Neither can set `retry_allowed` to true.

use std::collections::BTreeMap;

use docket_cli::files::Locked;
use docket_cli::{Error, Input, RECORD_LIMIT, Result, Status, output, secrets};
use docket_core::json::Value;
use docket_core::text::Encoding;

use super::claims::claims;
use super::decisions::{Basis, Decision, Ruling};
use super::ids::Ids;
use super::record::{self, Card, real};
use super::rules::lock_damage;
use super::splice::Splices;
use crate::dates::today;
use crate::flags::Options;
use crate::kind::is_card;
use crate::people::share_a_person;
use crate::placeholder::is_placeholder;
use crate::rule::quote;
use crate::source::Source;

/// A card is handed back whatever its rules say, since a stopped card is the usual one to hand back.
pub fn decide(input: &Input, options: &Options) -> Result<Status> {
    let flag = if options.rulings.is_empty() { "--hand-back" } else { "--rule" };
    let path =
        input.path().ok_or_else(|| Error::usage(format!("{flag} edits a file, so it cannot take -")))?;
    let mut file = Locked::open(path)?;
    let bytes = file.read(RECORD_LIMIT)?;
    let (encoding, name) = (Encoding::of(&bytes), input.to_string());
    let text = encoding.decode(&bytes);

    // A freeze has a `retry_allowed` too.
    let has_card_key =
        |root: &Value| ["first_refusal", "harm_if_wrong", "stops"].iter().any(|key| root.get(key).is_some());
    if !is_card(&text) || !has_card_key(&record::parse(&text, &name)?) {
        return Err(Error::new(format!("{flag} is for a card, and {input} is not one")));
    }
    let decisions = match &options.actor {
        Some(actor) => signed_decisions(&Card::read(&Source::new(input, &text))?, actor, options)?,
        None => Vec::new(),
    };
    let edited = with_decisions(&text, &name, &decisions, options.hand_back)?;
    if edited != text {
        if encoding.encode(&text) != bytes {
            return Err(Error::new(format!("{input} mixes encodings, so an edit would change other bytes"))
                .hint("save it as UTF-8"));
        }
        file.replace(&encoding.encode(&edited))?;
    }
    let rulings =
        decisions.iter().filter(|it| !it.is_hand_back).map(|it| format!("{}: {}\n", it.claim, it.what()));
    let hand_back = options.hand_back.then(|| "handed back: retry_allowed is false\n".to_owned());
    output::print(rulings.chain(hand_back).collect::<String>()).map(|()| Status::YES)
}

fn signed_decisions(card: &Card, actor: &str, options: &Options) -> Result<Vec<Decision>> {
    for (flag, value) in [("--as", Some(actor)), ("--why", options.why.as_deref())] {
        let Some(value) = value else { continue };
        if let Some(refusal) = secrets::refusal(&secrets::search(flag, value.as_bytes())) {
            return Err(refusal);
        }
        if is_placeholder(value.trim()) {
            return Err(Error::new(format!("{flag} is blank or a placeholder, {}", quote(value))));
        }
    }
    if let Some(owner) = real(&card.owner).filter(|owner| !share_a_person(owner, actor)) {
        output::warn(format_args!("the card's owner is {}, not {}", quote(owner), quote(actor)));
    }
    let why = options.why.as_deref().unwrap_or("").trim().into();
    let signed = Decision { why, by: actor.trim().into(), date: today(), ..Decision::default() };
    let mut decisions =
        if options.rulings.is_empty() { Vec::new() } else { rulings(card, &options.rulings, &signed)? };
    if card.retry_allowed && !options.hand_back && decisions.iter().any(|it| it.ruling == Some(Ruling::Kept))
    {
        output::warn("retry_allowed is still true; --hand-back sets it to false");
    }
    decisions.extend(options.hand_back.then_some(Decision { is_hand_back: true, ..signed }));
    Ok(decisions)
}

/// Reads arguments such as `C2=kept,evidence` and `C5-C7=no-objection`, into one decision for each claim.
fn rulings(card: &Card, arguments: &[String], signed: &Decision) -> Result<Vec<Decision>> {
    if let Some((_, damage)) = lock_damage(card) {
        return Err(Error::new(format!("cannot rule on {}: {damage}", card.source.name))
            .hint("restore the card from version control"));
    }
    let count = claims(card)?.len();
    let mut decisions: BTreeMap<usize, Decision> = BTreeMap::new();
    for argument in arguments {
        let mistake = |what: &str| Error::new(format!("--rule {}: {what}", quote(argument)));
        let (ids, words) = Ids::split_from(argument)
            .and_then(|(ids, rest)| Some((ids, rest.trim_start().strip_prefix('=')?.to_lowercase())))
            .filter(|(ids, _)| ids.0.iter().all(|range| !range.is_empty()))
            .ok_or_else(|| mistake("write a claim and a ruling, as in C2=rejected"))?;
        if let Some(number) = ids.outside(count) {
            return Err(mistake(&format!("there is no claim C{number}; the card has {count}")));
        }
        for (number, word) in
            ids.within(count).flat_map(|number| words.split(',').map(move |word| (number, word)))
        {
            let decision = decisions
                .entry(number)
                .or_insert_with(|| Decision { claim: format!("C{number}"), ..signed.clone() });
            let name = word.trim().replace([' ', '_'], "-");
            let is_consistent = match (Ruling::from_name(&name), Basis::from_name(&name)) {
                (Some(ruling), _) => *decision.ruling.get_or_insert(ruling) == ruling,
                (_, Some(basis)) => *decision.basis.get_or_insert(basis) == basis,
                _ => {
                    return Err(mistake(&format!(
                        "write one of {}",
                        [Ruling::NAMES, Basis::NAMES].concat().join(", ")
                    )));
                }
            };
            if !is_consistent {
                return Err(mistake(&format!("C{number} is already given as {}", decision.what())));
            }
        }
    }
    Ok(decisions.into_values().collect())
}

fn with_decisions(text: &str, name: &str, decisions: &[Decision], hands_back: bool) -> Result<String> {
    let ruled: Vec<(&str, String)> =
        decisions.iter().filter_map(|it| Some((&*it.claim, format!("\"{}\"", it.ruling?)))).collect();

    // First the keys of the card itself, so that the second pass has somewhere to add.
    let (root, mut splices) = (record::parse(text, name)?, Splices::new(text));
    for (key, empty, is_needed) in
        [("rulings", "{}", !ruled.is_empty()), ("decisions", "[]", !decisions.is_empty())]
    {
        match root.get(key).filter(|value| !value.is_null()) {
            None if is_needed => splices.set(&root, key, empty),
            Some(value) if is_needed && !text[value.span.clone()].starts_with(&empty[..1]) => {
                return Err(Error::new(format!("{name}, line {}: {key} is {}", value.line, value.sort()))
                    .hint(format!("write {empty} there")));
            }
            _ => {}
        }
    }
    if hands_back {
        splices.set(&root, "retry_allowed", "false");
    }

    let text = splices.finish();
    let (root, mut splices) = (record::parse(&text, name)?, Splices::new(&text));
    if let Some(rulings) = root.get("rulings") {
        let mut added = Vec::new();
        for (claim, ruling) in &ruled {
            match rulings.get(claim) {
                Some(earlier) => splices.replace(earlier, ruling),
                None => added.push(format!("\"{claim}\": {ruling}")),
            }
        }
        splices.append(rulings, &added);
    }
    if let Some(list) = root.get("decisions") {
        splices.append(list, &decisions.iter().map(Decision::to_json).collect::<Vec<_>>());
    }
    Ok(splices.finish())
}
