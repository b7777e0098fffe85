//! One spelling for Elixir terms that are printed in several.

/// Deeper terms are left as they are, which bounds the copying.
const DEEPEST: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Map,
    Tuple,
    List,
    Other,
}

/// The text with each map's entries in order, since from OTP 26 on their order differs from one run to the next,
/// and with `[{:a, 1}]`, as a diff in colour can have it, shortened to `[a: 1]`.
pub(super) fn normalised(text: &str) -> String {
    // Each open bracket, with its entries so far. The first stands for the whole text.
    let mut open = vec![(Bracket::Other, vec![String::new()])];
    let (mut in_string, mut is_escaped) = (false, false);
    for character in text.chars() {
        let is_syntax = !in_string;
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if is_syntax && "}])".contains(character) && open.len() > 1 {
            close(&mut open, character);
            continue;
        }
        let depth = open.len();
        let Some((bracket, entries)) = open.last_mut() else { break };
        let Some(entry) = entries.last_mut() else { break };
        match character {
            ',' if is_syntax && matches!(bracket, Bracket::Map | Bracket::Tuple) => {
                entries.push(String::new())
            }
            '{' | '[' | '(' if is_syntax => {
                let name = entry.trim_end_matches(|it: char| it.is_alphanumeric() || it == '.' || it == '_');
                let bracket = match character {
                    '{' if name.ends_with('%') => Bracket::Map,
                    '{' => Bracket::Tuple,
                    '[' => Bracket::List,
                    _ => Bracket::Other,
                };
                entry.push(character);
                if depth == DEEPEST {
                    return text.into();
                }
                open.push((bracket, vec![String::new()]));
            }
            _ => entry.push(character),
        }
    }
    match open.as_mut_slice() {
        [(_, whole)] => whole.concat(),
        _ => text.into(),
    }
}

fn close(open: &mut Vec<(Bracket, Vec<String>)>, closer: char) {
    let Some((bracket, mut entries)) = open.pop() else { return };
    let Some((outer_bracket, outer)) = open.last_mut() else { return };
    let Some(outer) = outer.last_mut() else { return };
    if let (Bracket::List, Bracket::Tuple, [key, value]) = (*outer_bracket, bracket, &entries[..])
        && let Some(key) = key.strip_prefix(':')
    {
        outer.pop();
        return outer.extend([key, ":", value]);
    }
    if bracket == Bracket::Map {
        entries.iter_mut().for_each(|entry| *entry = entry.trim().into());
        entries.sort_unstable();
    }
    outer.push_str(&entries.join(if bracket == Bracket::Map { ", " } else { "," }));
    outer.push(closer);
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_maps_are_put_in_order() {
        for (text, sorted) in [
            ("%{b: [2, 1], a: %Fee{d: 1, c: {4, 3}}}", "%{a: %Fee{c: {4, 3}, d: 1}, b: [2, 1]}"),
            (r#"%{b: "z, \"}", a: 1}"#, r#"%{a: 1, b: "z, \"}"}"#),
            ("%{b: 1, a: (", "%{b: 1, a: ("),
            ("1) b, a", "1) b, a"),
        ] {
            assert_eq!(super::normalised(text), sorted);
        }
    }

    #[test]
    fn only_a_lists_pairs_with_an_atom_first_are_shortened() {
        assert_eq!(super::normalised("[{:b, [{:c, 1}]}, {:a, {1, 2}}]"), "[b: [c: 1], a: {1, 2}]");
        for text in ["{:ok, 1}", "[{:a, 1, 2}]", r#"[{"a", 1}]"#, r#""[{:a, 1}]""#] {
            assert_eq!(super::normalised(text), text);
        }
    }
}
