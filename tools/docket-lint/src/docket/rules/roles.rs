//! One person in two roles.

use crate::docket::record::{Record, wanted};
use crate::docket::syntax::Key;
use crate::people::share_a_person;
use crate::rule::{Finding, Rule, Severity, quote};
use crate::words::words;

pub static AUTHOR_IS_CLERK: Rule = Rule {
    name: "author-is-clerk",
    severity: Severity::Error,
    summary: "author cannot clerk their own docket",
    explanation: "\
The clerk is the one person who can refuse the retry, so it cannot be someone who wants it. Names are \
compared without case, accents, punctuation, an @, a mail domain or a note in brackets, and every \
co-author counts.",
    wrong: "patch_author: dev.a\nclerk: @Dev.A (covering)",
    right: "patch_author: dev.a\nclerk: dev.b",
};

pub static STEWARD_HAS_TWO_ROLES: Rule = Rule {
    name: "steward-has-two-roles",
    severity: Severity::Warning,
    summary: "the steward holds a second role",
    explanation: "\
The steward replays the failure and returns logs, with no stake in the answer. A team of two has to \
double up, so this stops the gate only with --strict.",
    wrong: "patch_author: dev.a\nsteward: dev.a",
    right: "patch_author: dev.a\nsteward: dev.c",
};

#[rustfmt::skip]
const THE_AUTHOR: &[&str] = &[
    "me", "myself", "self", "same", "author", "the author", "patch author", "same as author",
    "same as patch author",
];

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    let [author, clerk, steward] =
        [Key::PatchAuthor, Key::Clerk, Key::Steward].map(|key| record.written(key));
    if let (Some(author), Some(clerk)) = (author, clerk)
        && (share_a_person(&author.value, &clerk.value) || THE_AUTHOR.contains(&&*words(&clerk.value)))
    {
        let message =
            format!("the clerk is an author of the patch, {} on line {}", quote(&author.value), author.line);
        findings.push(record.finding(
            &AUTHOR_IS_CLERK,
            clerk,
            message,
            format!("write {}", wanted(Key::Clerk)),
        ));
    }
    if let Some(steward) = steward
        && let Some(other) =
            [author, clerk].into_iter().flatten().find(|it| share_a_person(&it.value, &steward.value))
    {
        let message = format!("the steward is also the {}, on line {}", other.key, other.line);
        findings.push(record.finding(
            &STEWARD_HAS_TWO_ROLES,
            steward,
            message,
            "name a third person, if the team has one",
        ));
    }
}
