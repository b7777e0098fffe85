//! Comparing text word by word.

/// The words of `text` in lower case, separated by single spaces.
pub fn words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `text` has `words`, and not merely as part of a longer name.
pub fn mentions(text: &str, words: &str) -> bool {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(words).any(|(start, _)| {
        let runs_in = words.starts_with(is_name) && text[..start].ends_with(is_name);
        let runs_on = words.ends_with(is_name) && text[start + words.len()..].starts_with(is_name);
        !runs_in && !runs_on
    })
}
