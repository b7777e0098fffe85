//! Finding Python's doctests: the docstring of the module, and of each class and function.

use super::inline::{Keys, Slot, SlotKind};
use super::{Kind, Token, skip_group};

pub(super) fn slots(text: &str, tokens: &[Token<'_>]) -> Vec<Slot> {
    let first_statement = tokens.iter().position(|token| !token.text.starts_with("#!"));
    let mut slots: Vec<_> =
        first_statement.and_then(|at| docstring(text, tokens, at, String::new())).into_iter().collect();
    let mut keys = Keys::default();
    // The indentation and key of each definition that encloses the present token.
    let mut enclosing: Vec<(usize, String)> = Vec::new();
    let mut at = 0;
    while let [keyword, name, ..] = &tokens[at..] {
        at += 1;
        if !matches!(keyword.text, "def" | "class") {
            continue;
        }
        let before = &text[..keyword.start];
        let before = before.strip_suffix("async ").unwrap_or(before);
        let indentation = before.len() - before.trim_end_matches([' ', '\t']).len();
        enclosing.retain(|(outer, _)| *outer < indentation);
        let outer = enclosing.last().map_or("", |(_, key)| key);
        let key = keys.unique(format!("{outer}.{}", name.text));
        while tokens.get(at).is_some_and(|token| token.text != ":") {
            at = skip_group(tokens, at);
        }
        slots.extend(docstring(text, tokens, at + 1, key.clone()));
        enclosing.push((indentation, key));
    }
    slots
}

/// The slot at the start of a body, unless the body shares a line with its heading.
fn docstring(text: &str, tokens: &[Token<'_>], at: usize, key: String) -> Option<Slot> {
    let first = tokens.get(at)?;
    let before = &text[..first.start];
    let unindented = before.trim_end_matches([' ', '\t']);
    if !(unindented.ends_with(['\n', '\u{FEFF}']) || unindented.is_empty()) {
        return None;
    }
    let stands_alone = tokens.get(at + 1).is_none_or(|next| text[first.end()..next.start].contains('\n'));
    let docstring = if first.kind == Kind::Text && stands_alone { first.text } else { "" };
    Some(Slot {
        key,
        range: first.start..first.start + docstring.len(),
        tests: examples(docstring),
        kind: SlotKind::Documentation {
            separator: format!("\n{}", &before[unindented.len()..]),
            blank: "\"\"",
        },
    })
}

/// An example runs from a line with `>>>` to the next blank line.
fn examples(docstring: &str) -> Vec<String> {
    let closing_quote = docstring.get(docstring.len().saturating_sub(3)..).unwrap_or_default();
    let body = docstring.strip_suffix(closing_quote).unwrap_or_default();
    let mut is_in_example = false;
    let lines = body.lines().map(str::trim).filter(|line| {
        is_in_example = line.contains(">>>") || (is_in_example && !line.is_empty());
        is_in_example
    });
    lines.map(String::from).collect()
}
