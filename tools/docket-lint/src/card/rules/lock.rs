//! The refusal is as it was locked, and its file is still there.

use docket_core::digest::Sha256;

use crate::card::passes::{NO_FILE, Pass};
use crate::card::record::{Card, Lock};
use crate::card::review::Review;
use crate::card::sentences::sentences;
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
    // Masking a secret changes the text, and the secret stops the card by itself.
    let is_masked = !card.source.secrets.is_empty() || !card.escaped_secrets.is_empty();
    let lock = card.lock.as_ref().filter(|_| !is_masked);
    if let Some((key, message)) = lock.and_then(|lock| damage(card, lock)) {
        let help = "restore the card from version control; to disagree with a claim, rule it rejected";
        findings.push(card.point(BROKEN_LOCK.finding(message, help), key));
    } else if let (Some(_), Some(text), Some(pass)) = (lock, &card.text, Pass::found(&review.first_pass))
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

/// The key at fault in a lock, and what is wrong with it.
fn damage(card: &Card, lock: &Lock) -> Option<(&'static str, String)> {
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
    // Where the cuts fall is not checked, so a card outlives a better way of finding sentences.
    let mut claimed = lock.claims.as_ref()?.iter().flat_map(|claim| ink(&claim.text));
    let lost = sentences.iter().find(|sentence| !ink(sentence).all(|letter| claimed.next() == Some(letter)));
    let message = match lost {
        Some(sentence) => format!("the claims leave out or reword {}", quote(sentence)),
        None => claimed.next().map(|_| "the claims say more than the text does".into())?,
    };
    Some(("first_refusal.claims", message))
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
