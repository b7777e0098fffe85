//! Telling a value from something that only holds its place.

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

/// Whether `value` stands where a name, a host or a sentence should.
pub fn is_placeholder(value: &str) -> bool {
    let words = words(value);
    let is_address = |inner: &str| inner.contains(['@', ':']) || inner.starts_with('~');
    is_promise(value, &words)
        || words.is_empty()
        || NOTHINGS.contains(&&*words)
        || bracketed(value).is_some_and(|inner| !is_address(inner))
}

/// The same for what a program returned, where `None`, `[]` and `<nil>` are real values.
pub fn is_placeholder_result(value: &str) -> bool {
    let is_filler = value.chars().all(|character| "-–—_.…?* ".contains(character));
    let is_template = |inner: &str| {
        inner.chars().all(|it| it.is_alphabetic() || " _-,?.".contains(it))
            && (inner.contains("..") || words(inner).split(' ').any(|word| TEMPLATE_WORDS.contains(&word)))
    };
    // An issue form prints `No response` for a field left empty.
    is_promise(value, &words(value))
        || is_filler
        || value == "No response"
        || bracketed(value).is_some_and(is_template)
}

/// The words in lower case, a space between each two.
pub fn words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_promise(value: &str, words: &str) -> bool {
    let (first, rest) = value.split_once(' ').unwrap_or((value, ""));
    // `TODO: ask dev.b` is a promise, and `todo list has two items` is not.
    let is_set_off = first.ends_with([':', ',', '.']) || rest.starts_with(['-', '–', '—', '(', '#']);
    let opens_with_one = match &*first.trim_end_matches([':', ',', '.']).to_lowercase() {
        "tbd" | "tba" | "tbc" => true,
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
            "{{ value }}",
            "No response",
        ] {
            assert!(is_placeholder(value) && is_placeholder_result(value), "{value}");
        }
    }

    #[test]
    fn a_program_may_return_what_no_person_is_called() {
        for value in
            ["None", "null", "[]", "{}", "<nil>", "<Response [200]>", "[1, 2]", "pending", "no response"]
        {
            assert!(is_placeholder(value) && !is_placeholder_result(value), "{value}");
        }
    }

    #[test]
    fn real_values_may_look_a_little_like_placeholders() {
        for value in [
            "0",
            "todo list has two items",
            "todo::tests::adds",
            "<dev.a@example.com>",
            "[~dev.a]",
            "<b> stays <b>",
            "Nadia",
        ] {
            assert!(!is_placeholder(value) && !is_placeholder_result(value), "{value}");
        }
    }
}
