//! Comparing people, however their names are spelled.

use std::collections::BTreeSet;

use crate::words::words;

/// Letters with accents, and Cyrillic ones that look Latin, after the letter that each passes for.
#[rustfmt::skip]
const LOOKALIKES: &[&str] = &[
    "aàáâãäåāăąа", "cçćčс", "dď", "eèéêëēėęěе", "gğ", "iìíîïīıі", "lł", "nñńň", "oòóôõöøōőо", "pр", "rř",
    "sśşš", "tť", "uùúûüūůű", "xх", "yýÿу", "zźżž",
];

/// Whether two lists of names have a person in common.
pub fn share_a_person(left: &str, right: &str) -> bool {
    // `Doe, Jane` and `Doe, John` are two people, not two lists with Doe in both.
    let is_surname_first = |value: &str| {
        let is_name =
            |word: &str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
        value
            .split_once(", ")
            .filter(|(last, first)| is_name(last) && is_name(first))
            .map(|(last, _)| last.to_owned())
    };
    if left != right && is_surname_first(left).is_some_and(|last| Some(last) == is_surname_first(right)) {
        return false;
    }
    let names =
        |value: &str| people(value).into_iter().flatten().chain(spellings(value)).collect::<BTreeSet<_>>();
    !names(left).is_disjoint(&names(right))
}

pub fn same_people(left: &str, right: &str) -> bool {
    let (left, right) = (people(left), people(right));
    left.len() == right.len() && left.iter().zip(&right).all(|(left, right)| !left.is_disjoint(right))
}

/// For each person in a list, every name that they are given.
fn people(value: &str) -> Vec<BTreeSet<String>> {
    let as_list =
        value.strip_prefix('[').and_then(|list| list.strip_suffix(']')).filter(|it| !it.contains(']'));
    // `dev.a (with dev.b)` names two people, where `dev.a (covering for dev.b)` names one.
    let notes = ["(with ", "(and ", "(paired with ", "(pairing with ", "(co-author ", "(co-author: "];
    let value =
        notes.iter().fold(as_list.unwrap_or(value).to_owned(), |value, note| value.replace(note, ", "));
    let (mut list, mut depth) = (String::new(), 0_usize);
    let mut characters = value.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // Jira mentions a person as `[~dev.a]`.
            '[' if characters.peek() == Some(&'~') => {}
            '(' | '[' | '<' => {
                depth += 1;
                list.push('\t');
            }
            ')' | ']' | '>' if depth > 0 => depth -= 1,
            ',' | ';' | '&' | '/' | '|' if depth == 0 => list.push('\n'),
            ' ' if depth > 0 => list.push('\u{A0}'),
            _ => list.push(character),
        }
    }
    let list = [" and ", " or ", " with ", " + "].iter().fold(list, |list, word| list.replace(word, "\n"));
    list.lines().map(names_of).filter(|names| !names.is_empty()).collect()
}

/// The names in `Dev A\tdev.a@example.com`: a person, then whatever stood in brackets.
fn names_of(person: &str) -> BTreeSet<String> {
    let is_handle = |word: &&str| {
        let word = word.trim_end_matches('.');
        !word.contains(['\u{A0}', '/']) && word.contains(['@', '.', '_'])
    };
    let mut parts = person.split('\t').map(str::trim).filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or("");
    let name = [" - ", " – ", " — ", " for "]
        .iter()
        .fold(name, |name, mark| name.split(mark).next().unwrap_or(name));
    let handles = name.split(' ').chain(parts).filter(is_handle);
    std::iter::once(name).chain(handles).flat_map(spellings).collect()
}

/// A name as bare letters, in the order given and with its words sorted.
fn spellings(name: &str) -> Vec<String> {
    let name = name.trim_start_matches('@');
    let name = name.rsplit('\\').next().unwrap_or(name);
    let name = match name.split_once('@') {
        // `dev.a+clerk@` is a tag on an address, and `123+dev.a@` a forge's private one.
        Some((mailbox, _)) => {
            mailbox.split('+').find(|part| part.contains(char::is_alphabetic)).unwrap_or(mailbox)
        }
        None => name,
    };
    let plain = |letter: char| {
        let family = LOOKALIKES.iter().find(|family| !letter.is_ascii() && family.contains(letter));
        family.and_then(|family| family.chars().next()).unwrap_or(letter)
    };
    let name: String =
        name.to_lowercase().chars().filter(|it| !('\u{300}'..='\u{36F}').contains(it)).map(plain).collect();
    let words = words(&name);
    let mut words: Vec<&str> = words.split(' ').collect();
    let in_order = words.concat();
    words.sort_unstable();
    if in_order.is_empty() { Vec::new() } else { vec![in_order, words.join(" ")] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_person_has_many_spellings() {
        for clerk in [
            "@Dev.A",
            "DEV_A",
            "Dev A",
            "dév.a",
            "dev.a.",
            "dev.a@example.com",
            "<dev.a@example.com>",
            "Ann <dev.a+x@example.com>",
            "Ann (@dev.a)",
            "dev.a (covering, for now)",
            "dev.a - covering",
            "dev.a covering today",
            "[~dev.a]",
            "CORP\\dev.a",
            "dev.b and dev.a",
            "dev.b/dev.a",
            "[dev.b, dev.a]",
            "dev.b (with dev.a)",
            "@dev.b @dev.a",
            "[dev.a](https://example.com/dev.a), dev.c",
            "A, Dev",
        ] {
            assert!(share_a_person("dev.a", clerk) && share_a_person(clerk, "dev.a"), "{clerk}");
        }
    }

    #[test]
    fn two_people_may_have_much_in_common() {
        for (author, clerk) in [
            ("dev.a", "dev.ab"),
            ("dev.a", "dev.a2"),
            ("dev.a", "dev.b (covering for dev.a)"),
            ("dev.a", "dev.b for dev.a"),
            ("dev.a (backend)", "dev.b (backend)"),
            ("a@example.com", "b@example.com"),
            ("Dev A", "Dev B"),
            ("Dev, Ann", "Dev, Bo"),
            ("Dr. Ann", "Dr. Bo"),
            ("开发甲", "开发乙"),
        ] {
            assert!(!share_a_person(author, clerk), "{author} and {clerk}");
        }
    }
}
