//! Comparing text word by word.

/// The words of `text` in lower case, separated by single spaces.
pub fn words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `text` has `words`, and not merely as part of a longer name.
pub fn mentions(text: &str, words: &str) -> bool {
    whole_word_matches(text, words).next().is_some()
}

/// Each offset at which `text` has `words`, other than as part of a longer name.
pub fn whole_word_matches(text: &str, words: &str) -> impl Iterator<Item = usize> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(words).map(|(start, _)| start).filter(move |&start| {
        let runs_in = words.starts_with(is_name) && text[..start].ends_with(is_name);
        let runs_on = words.ends_with(is_name) && text[start + words.len()..].starts_with(is_name);
        !runs_in && !runs_on
    })
}
