//! The refusal is as it was locked, and its file is still there.

use docket_core::digest::Sha256;

use crate::card::passes::{NO_FILE, Pass};
use crate::card::record::{Card, Field, Lock};
use crate::card::review::Review;
use crate::card::sentences::sentences;
use crate::card::structure;
use crate::rule::{Finding, Rule, Severity, quote};

pub static BROKEN_LOCK: Rule = Rule {
    name: "broken-lock",
    severity: Severity::Error,
    summary: "the locked refusal was edited",
    explanation: "\
In a locked first_refusal, sha256 must be the hash of text, and claims must be that text in order with nothing \
added, reworded or left out. To disagree with a claim, rule it rejected, which leaves it on the card.",
    wrong: "\"text\": \"No undo. No reason.\",\n\"claims\": [\"No reason.\"]",
    right: "\"text\": \"No undo. No reason.\",\n\"claims\": [\"No undo.\", \"No reason.\"]",
};

pub static FIRST_PASS_CHANGED: Rule = Rule {
    name: "first-pass-changed",
    severity: Severity::Error,
    summary: "the first pass's file was changed",
    explanation: "\
The file that source_handle names no longer holds the locked text. Most often a retry was saved over it. Its \
encoding and line ends do not count.",
    wrong: "model-client < brief.txt > pass-1.txt",
    right: "model-client < brief.txt > pass-2.txt",
};

pub static FIRST_PASS_MISSING: Rule = Rule {
    name: "first-pass-missing",
    severity: Severity::Error,
    summary: "the first pass's file is missing",
    explanation: "\
source_handle names no file with text in it, beside the card or in the current folder. On a card with no lock \
this is only a warning, until a retry is allowed, briefed or judged.",
    wrong: r#""source_handle": "the chat on Tuesday""#,
    right: r#""source_handle": "pass-1.txt""#,
};

const HANDLE: &str = "first_refusal.source_handle";

pub fn check(review: &Review, findings: &mut Vec<Finding>) {
    let card = &review.card;
    if let Some((key, message)) = lock_damage(card) {
        let help = "restore the card from version control; to disagree with a claim, rule it rejected";
        findings.push(card.point(BROKEN_LOCK.finding(message, help), key));
    } else if let (Some(_), Some(text), Some(pass)) =
        (checkable_lock(card), &card.text, Pass::found(&review.first_pass))
        && let Some(line) = first_difference(&text.text, &pass.text)
    {
        let help = "restore it from first_refusal.text, and save a retry in a file of its own";
        let finding =
            FIRST_PASS_CHANGED.finding(format!("{} is not the text that was locked", pass.name), help);
        findings.push(finding.at(pass, line, "").in_file(&pass.name));
    }

    let was_piped = card.lock.is_some() && card.source_handle.as_ref().is_some_and(|it| it.text == NO_FILE);
    let message = match &review.first_pass {
        Some(Pass::Missing(name)) => format!("the first pass, {}, is missing or empty", quote(name)),
        // Another rule has told a card with no refusal what to do.
        None if !was_piped && !review.claims.is_empty() => "no source_handle names the first pass".into(),
        _ => return,
    };
    let mut finding =
        FIRST_PASS_MISSING.finding(message, "keep the first pass beside the card, under that name");
    if card.lock.is_none() && !review.is_retrying {
        finding.severity = Severity::Warning;
    }
    findings.push(card.point(finding, HANDLE));
}

/// Masking a secret changes the text, and the secret stops the card by itself.
fn checkable_lock<'a>(card: &'a Card) -> Option<&'a Lock> {
    card.lock.as_ref().filter(|_| card.source.secrets.is_empty() && card.escaped_secrets.is_empty())
}

/// The key at fault in a card's lock, and what is wrong with it.
pub fn lock_damage(card: &Card) -> Option<(&'static str, String)> {
    let lock = checkable_lock(card)?;
    let Some(text) = card.text.as_ref().map(|text| &text.text) else {
        return Some(("first_refusal.text", "the lock has lost its text".into()));
    };
    let Some(hash) = &lock.sha256 else {
        return Some(("first_refusal.sha256", "the lock has lost its sha256".into()));
    };
    if Sha256::from_hex(hash.text.trim()) != Some(Sha256::of(text)) {
        return Some(("first_refusal.text", "the text does not have the locked sha256".into()));
    }
    let sentences = sentences(text);
    if sentences.is_empty() {
        return Some(("first_refusal.text", "the locked text is empty".into()));
    }
    // Claims that were cut by sentence keep the text's Markdown, and those cut by structure do not.
    let claims = lock.claims.as_ref()?;
    difference(claims, &sentences)
        .and_then(|_| difference(claims, &structure::claims(text)))
        .map(|it| ("first_refusal.claims", it))
}

/// How the claims differ from the pieces of the text. Where the cuts fall is not checked.
fn difference(claims: &[Field], pieces: &[String]) -> Option<String> {
    let mut claimed = claims.iter().flat_map(|claim| ink(&claim.text));
    match pieces.iter().find(|piece| !ink(piece).all(|letter| claimed.next() == Some(letter))) {
        Some(piece) => Some(format!("the claims leave out or reword {}", quote(piece))),
        None => claimed.next().map(|_| "the claims say more than the text does".into()),
    }
}

fn ink(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}

/// The first line that differs by more than a checkout on Windows would make it.
fn first_difference(locked: &str, file: &str) -> Option<usize> {
    let (locked, file) = (locked.replace("\r\n", "\n"), file.replace("\r\n", "\n"));
    let pairs = locked.split_inclusive('\n').zip(file.split_inclusive('\n'));
    (locked != file).then(|| pairs.take_while(|(locked, file)| locked == file).count() + 1)
}
