//! The second pass is a new text, and leaves no claim unanswered.

use std::collections::HashMap;

use crate::card::answers::Answer;
use crate::card::passes::Pass;
use crate::card::review::Review;
use crate::rule::{Finding, MOST_SHOWN, Rule, Severity, quote};

pub static SECOND_PASS_MISSING: Rule = Rule {
    name: "second-pass-missing",
    severity: Severity::Error,
    summary: "the second pass is missing",
    explanation: "\
The file given to --second-pass is absent or empty. A retry that said nothing has answered nothing, whatever \
the rulings are.",
    wrong: "docket-lint card.json --second-pass /dev/null",
    right: "docket-lint card.json --second-pass pass-2.txt",
};

pub static SECOND_PASS_IS_A_COPY: Rule = Rule {
    name: "second-pass-is-a-copy",
    severity: Severity::Error,
    summary: "the second pass is the first pass, or the brief",
    explanation: "\
The file has the very words of the first pass or of the brief. Either repeats every claim, and would pass \
without any second look having been taken.",
    wrong: "docket-lint card.json --second-pass pass-1.txt",
    right: "docket-lint card.json --second-pass pass-2.txt",
};

pub static DROPPED_CLAIM: Rule = Rule {
    name: "dropped-claim",
    severity: Severity::Error,
    summary: "the second pass drops a claim",
    explanation: "\
Each claim needs an answer: a line that starts with its id, or a range or list of ids, and stands, resolved or disputed; or the claim \
repeated word for word; or the owner's ruling. A paraphrase does not count, since nothing here guesses at \
meaning. An answer only keeps the claim in view, and it stays open until the owner rules.",
    wrong: "C1: resolved - the dialog now gives a reason\nIt reads well now.",
    right: "C1: resolved - the dialog now gives a reason\nC2: stands - there is still no undo",
};

pub static UNCLEAR_ANSWER: Rule = Rule {
    name: "unclear-answer",
    severity: Severity::Warning,
    summary: "an answer in the second pass is unclear",
    explanation: "\
An answer gives no reason, contradicts an earlier one, or is to a claim that the card does not have, which \
suggests that the model numbered the claims its own way.",
    wrong: "C2: resolved",
    right: "C2: resolved - an Undo button stays for ten seconds",
};

pub fn check(review: &Review, findings: &mut Vec<Finding>) {
    let run_it = "give the model what --format brief prints, and save its reply in a new file";
    let pass = match &review.second_pass {
        None => return,
        Some(Pass::Missing(name)) => {
            return findings.push(SECOND_PASS_MISSING.finding(format!("{name} is missing or empty"), run_it));
        }
        Some(Pass::Found(pass)) if !review.has_reply => {
            let message = format!("{} is the first pass or the brief over again", pass.name);
            return findings.push(SECOND_PASS_IS_A_COPY.finding(message, run_it));
        }
        Some(Pass::Found(pass)) => pass,
    };
    for claim in review.claims.iter().filter(|claim| review.is_dropped(claim)) {
        let id = claim.id();
        let near_miss =
            claim.near_miss.as_ref().map(|near_miss| format!("{near_miss}; ")).unwrap_or_default();
        let finding = DROPPED_CLAIM.finding(
            format!("the second pass drops {id}, {}", quote(&claim.lead())),
            format!("{near_miss}the owner hands the card back, or rules on {id}"),
        );
        findings.push(finding.about(id).at(review.card.source, claim.line, &claim.text));
    }

    let (mut first_stances, count) = (HashMap::new(), review.claims.len());
    let unclear = review.answers.iter().filter_map(|answer @ Answer { ids, stance, why, .. }| {
        let firsts: Vec<_> = ids
            .within(count)
            .map(|number| (number, *first_stances.entry(number).or_insert(stance)))
            .collect();
        let message = if let Some(number) = ids.outside(count) {
            format!("the card has no claim C{number}")
        } else if let Some((number, first)) = firsts.iter().find(|(_, first)| *first != stance) {
            format!("C{number} is called both '{first}' and '{stance}'")
        } else if why.is_empty() {
            format!("the answer to C{} gives no reason", firsts.first()?.0)
        } else {
            return None;
        };
        let finding = UNCLEAR_ANSWER.finding(message, "read the whole second pass before ruling");
        Some(finding.at(pass, answer.line, "").in_file(&pass.name))
    });
    findings.extend(unclear.take(MOST_SHOWN));
}
