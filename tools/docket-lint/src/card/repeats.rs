//! Finding the claims that a second pass repeats word for word.

use std::collections::HashSet;

use super::sentences::sentences;
use crate::words::words;

/// Fewer words than this turn up by chance inside other sentences.
const DISTINCTIVE_WORDS: usize = 3;

/// A second pass, made ready to be searched for claims that it repeats.
pub struct Repeats {
    sentences: Vec<(String, String)>,
    clauses: HashSet<String>,
    all_words: String,
}

impl Repeats {
    pub fn new(text: &str) -> Self {
        let sentences: Vec<_> =
            sentences(text).into_iter().map(|it| (format!(" {} ", words(&it)), it)).collect();
        let clauses = sentences.iter().flat_map(|(_, sentence)| {
            sentence.split([':', ';', ',', '"', '“', '”', '(', ')', '—', '：']).chain([&**sentence])
        });
        Self { clauses: clauses.map(words).collect(), all_words: format!(" {} ", words(text)), sentences }
    }

    /// The whole sentence that holds the claim's words, so that a reader sees a "not" before them.
    pub fn find<'a>(&'a self, claim: &'a str) -> Option<&'a str> {
        let sought = words(claim);
        let is_distinctive = sought.split(' ').count() >= DISTINCTIVE_WORDS || self.clauses.contains(&sought);
        if sought.is_empty() || !is_distinctive {
            return None;
        }
        let sought = format!(" {sought} ");
        let sentence = self.sentences.iter().find(|(words, _)| words.contains(&sought));
        // Wrapped otherwise, the same words can be cut into other sentences.
        sentence
            .map(|(_, sentence)| &**sentence)
            .or_else(|| self.all_words.contains(&sought).then_some(claim))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_has_the_same_words_in_the_same_order() {
        let repeats = Repeats::new(
            "As before, there is NO way\nback. Still true: reason missing. No icon missing now.",
        );
        assert_eq!(repeats.find("There is no way back."), Some("As before, there is NO way back."));
        assert!(repeats.find("Reason missing.").is_some());
        assert!(Repeats::new("It hides the\nUndo button.").find("It hides the Undo button.").is_some());
        for claim in ["There is no way.  Back off.", "Here is no way back.", "Icon missing.", "No.", "!"] {
            assert_eq!(repeats.find(claim), None, "{claim}");
        }
    }
}
