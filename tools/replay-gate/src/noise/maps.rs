//! Hash maps and sets print their entries in an order that depends on a seed.

/// Returns the text with the entries of each innermost `{key: value, ...}` or `{"a", "b"}` in order, if it has any.
/// `{ 1, 2 }` can be a C array, and stays.
pub(super) fn with_sorted_maps(text: &str) -> Option<String> {
    let mut sorted = String::new();
    // Rust has no other use for numbers between braces. In Elixir they are a tuple.
    let is_rust = text.contains("`left == right`") || text.contains("`(left == right)`");
    for piece in text.split_inclusive('}') {
        let split = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
        let Some((before, inside)) = split else {
            sorted.push_str(piece);
            continue;
        };
        let mut entries: Vec<_> = inside.split(", ").collect();
        let is_entry = |entry: &&str| entry.contains([':', '=']) || entry.starts_with(['"', '\'', '<']);
        // In Python, one string is enough to shuffle a set.
        let is_python = text.starts_with("assert ") && entries.iter().any(is_entry);
        if (is_rust || is_python || entries.iter().all(is_entry))
            && !inside.starts_with(' ')
            && !inside.contains(['[', '('])
        {
            entries.sort_unstable();
        }
        sorted.extend([before, "{", &entries.join(", "), "}"]);
    }
    text.contains('{').then_some(sorted)
}
