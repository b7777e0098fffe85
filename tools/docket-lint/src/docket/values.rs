//! Reading and comparing the values of a docket's fields.

use docket_core::manifest::Fingerprint;
use docket_core::shell::same_command;

use super::syntax::{Key, Outcome, Stage};
use crate::people::same_people;
use crate::words::words;

pub const STOP_RULE: &str = "one-second-pass-then-human";
/// The one value of `scratch_checkout`, for a docket that was closed before any replay.
pub const NEVER_MADE: &str = "never-made";

/// Whether two copies of a field say the same, allowing for how each was typed.
pub fn same_value(key: Key, left: &str, right: &str) -> bool {
    fn both<T: PartialEq>(read: impl Fn(&str) -> Option<T>, left: &str, right: &str) -> bool {
        read(left).is_some_and(|left| Some(left) == read(right))
    }
    left == right
        || match key {
            Key::PatchAuthor | Key::Clerk | Key::Steward => same_people(left, right),
            Key::FirstCommand => same_command(left, right),
            Key::StopRule => is_stop_rule(left) && is_stop_rule(right),
            Key::SecretsPresent => words(left) == words(right),
            Key::PracticeHost | Key::DocketId | Key::Supersedes => left.eq_ignore_ascii_case(right),
            Key::Status => both(Stage::read, left, right),
            Key::Outcome => both(Outcome::read, left, right),
            Key::TreeFingerprint => Fingerprint::parse(left)
                .zip(Fingerprint::parse(right))
                .is_some_and(|(left, right)| left.matches(&right)),
            _ => key.holds_prose() && same_sentence(left, right),
        }
}

/// Whether two sentences differ only in a capital at the start, a full stop at the end, typographic quotes,
/// or being all capitals.
pub fn same_sentence(left: &str, right: &str) -> bool {
    let plain = |text: &str| {
        let text =
            text.trim_end_matches('.').replace('`', "").replace(['“', '”'], "\"").replace(['‘', '’'], "'");
        let mut characters = text.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect::<String>()
    };
    let (left, right) = (plain(left), plain(right));
    let is_shouted =
        left.split(' ').count() > 3 && (left == right.to_uppercase() || right == left.to_uppercase());
    left == right || is_shouted
}

/// Whether `value` says "one second pass, then a human". Any further word, such as "unless", makes it another rule.
pub fn is_stop_rule(value: &str) -> bool {
    const FILLERS: &[&str] =
        &["a", "the", "and", "only", "exactly", "just", "to", "hand", "over", "off", "it"];
    let words = words(&value.replace("->", " then ").replace('→', " then "));
    let words: Vec<&str> = words.split(' ').filter(|word| !FILLERS.contains(word)).collect();
    let (["one" | "1" | "single", "second" | "2nd", "pass", rest @ ..]
    | ["one" | "1" | "single", "retry", rest @ ..]) = &words[..]
    else {
        return false;
    };
    matches!(
        rest,
        ["then", "human" | "person"] | ["then", "human" | "person", "rewrite" | "rewrites" | "takes"]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stop_rule_may_be_reworded_but_not_softened() {
        for same in [
            STOP_RULE,
            "ONE_SECOND_PASS_THEN_HUMAN",
            "One second pass; then a human takes over.",
            "1 second pass -> human",
            "a single retry, then a person",
        ] {
            assert!(is_stop_rule(same), "{same}");
        }
        for softer in [
            "two-second-passes-then-human",
            "one second pass",
            "one second pass, then a human if needed",
            "not one second pass then human",
            "one second pass, then another, then a human",
            "a second pass then human",
        ] {
            assert!(!is_stop_rule(softer), "{softer}");
        }
    }
}
