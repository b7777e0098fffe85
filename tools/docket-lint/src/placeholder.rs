//! Telling a value from something that only holds its place.

use crate::words::words;

/// Never anything but a promise to come back.
#[rustfmt::skip]
const PROMISES: &[&str] = &[
    "tbd", "tba", "tbc", "t b d", "todo", "to do", "fixme", "fix me", "wip", "n a", "na", "not applicable",
    "to be determined", "to be decided", "to be confirmed", "to be done", "to be filled in", "fill in",
    "fill me", "fill me in", "fill this in", "fill in later", "placeholder", "changeme", "change me",
    "replace me", "lorem ipsum", "unknown", "not sure", "idk", "later", "see above", "see below", "ditto",
];
/// No name, host or plan, though a program can well return one of them.
#[rustfmt::skip]
const NOTHINGS: &[&str] = &[
    "none", "null", "nil", "undefined", "nothing", "empty", "blank", "pending", "no response", "unassigned",
    "not set", "not yet", "none yet", "nobody", "no one", "someone", "somebody", "anyone", "name",
    "your name", "your name here", "name here",
];
/// What a template puts between brackets, where a program's output would not.
#[rustfmt::skip]
const TEMPLATE_WORDS: &[&str] = &[
    "actual", "describe", "description", "enter", "expected", "fill", "here", "insert", "name", "output",
    "result", "text", "value", "what", "your",
];

/// How programs start what they print between angle brackets.
const PRINTED_WORDS: &[&str] =
    &["anonymous", "class ", "empty", "function ", "missing", "no ", "object", "undefined"];

/// Whether `value` stands where a name, a host or a sentence should.
pub fn is_placeholder(value: &str) -> bool {
    let words = words(value);
    // `[dev.a, dev.b]` is a list, and `<dev.a@example.com>` an address.
    let is_template = |inner: &str| {
        let is_address = inner.contains('@') || inner.contains("://");
        !is_address
            && (!value.starts_with(['[', '(', '{']) || is_only_words(inner) || has_template_word(inner))
    };
    is_promise(value, &words)
        || words.is_empty()
        || NOTHINGS.contains(&&*words)
        || bracketed(value).is_some_and(is_template)
}

/// The same for what a program returned, where `None`, `[]` and `<nil>` are real values.
pub fn is_placeholder_result(value: &str) -> bool {
    let is_filler = value.chars().all(|character| "-–—_.…?* ".contains(character));
    let is_template = |inner: &str| {
        let is_printed = PRINTED_WORDS.iter().any(|word| inner.to_lowercase().starts_with(word));
        // A short word is more likely a tag, such as `<div>`.
        let is_request = value.starts_with('<') && inner.len() > 4;
        let is_words = is_only_words(&inner.replace([',', '.'], ""));
        is_words && !is_printed && (is_request || inner.contains("..") || has_template_word(inner))
    };
    // An issue form prints `No response` for a field left empty.
    is_promise(value, &words(value))
        || is_filler
        || value == "No response"
        || bracketed(value).is_some_and(is_template)
}

/// Whether a name or a command still has part of its template: `RD-XXXX`, `pytest <file>`.
pub fn has_gap(value: &str) -> bool {
    let mut slots = value.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    let has_slot =
        slots.any(|(inner, _)| !inner.starts_with(' ') && !inner.ends_with(' ') && is_only_words(inner));
    let is_stencil = |word: &str| {
        word.len() > 2 && ['X', 'N', 'Y'].iter().any(|&letter| word.trim_matches(letter).is_empty())
    };
    !value.contains(['"', '\'']) && (has_slot || (!value.contains(' ') && value.split('-').any(is_stencil)))
}

fn is_only_words(text: &str) -> bool {
    text.chars().all(|it| it.is_alphabetic() || " _-?'’".contains(it))
}

fn has_template_word(text: &str) -> bool {
    words(text).split(' ').any(|word| TEMPLATE_WORDS.contains(&word))
}

fn is_promise(value: &str, words: &str) -> bool {
    let (first, rest) = value.split_once(' ').unwrap_or((value, ""));
    // `TODO: ask dev.b` is a promise, and `todo list has two items` is not.
    let is_set_off = first.ends_with([':', ',', '.']) || rest.starts_with(['-', '–', '—', '(', '#']);
    let opens_with_one = match &*first.trim_end_matches([':', ',', '.']).to_lowercase() {
        "tbd" | "tba" | "tbc" | "e.g" => true,
        "todo" | "fixme" | "n/a" => is_set_off,
        _ => false,
    };
    opens_with_one || PROMISES.contains(&words) || (words.len() > 2 && words.bytes().all(|byte| byte == b'x'))
}

fn bracketed(value: &str) -> Option<&str> {
    let pairs = [("<", ">"), ("&lt;", "&gt;"), ("[", "]"), ("{{", "}}"), ("${", "}"), ("{", "}"), ("(", ")")];
    let value = value.trim_start_matches('@');
    pairs.iter().find_map(|(open, close)| {
        value.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_values_never_say_anything() {
        for value in [
            "TBD",
            "t.b.d.",
            "N/A",
            "???",
            "-",
            "…",
            "xxxx",
            "TODO: ask",
            "tbd by Friday",
            "<what happened>",
            "[fill in]",
            "<paste the failure>",
            "e.g. dev.b",
            "{{ value }}",
            "No response",
        ] {
            assert!(is_placeholder(value) && is_placeholder_result(value), "{value}");
        }
    }

    #[test]
    fn a_program_may_return_what_no_person_is_called() {
        for value in
            ["None", "null", "[]", "{}", "<nil>", "<Response [200]>", "<no value>", "pending", "no response"]
        {
            assert!(is_placeholder(value) && !is_placeholder_result(value), "{value}");
        }
    }

    #[test]
    fn a_gap_is_not_a_redirection() {
        assert!(["RD-YYYY-MM-DD-NNN", "scratch-<n>", "pytest <test file> -q"].into_iter().all(has_gap));
        assert!(
            !["RD-X-14", "sort < in > out", "sort <in >out", "jest -t '<Button>'"].into_iter().any(has_gap)
        );
    }

    #[test]
    fn real_values_may_look_a_little_like_placeholders() {
        for value in [
            "0",
            "todo list has two items",
            "todo::tests::adds",
            "<dev.a@example.com>",
            "[~dev.a]",
            "[dev.a, dev.b]",
            "(net, country)",
            "<b> stays <b>",
            "Nadia",
        ] {
            assert!(!is_placeholder(value) && !is_placeholder_result(value), "{value}");
        }
    }
}
