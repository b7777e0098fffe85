//! Finding what a second pass says of each claim: by its number, or by its very words. Never by its meaning.

use std::collections::HashSet;

use docket_core::named_enum;

use super::sentences::{sentences, without_marker};
use crate::words::words;

/// Fewer words than this turn up by chance inside other sentences.
const DISTINCTIVE_WORDS: usize = 3;

named_enum! {
    pub enum Stance {
        Stands = "stands",
        Resolved = "resolved",
        Disputed = "disputed",
    }
}

/// A line such as `C2: stands - why`, with the lines that run on from it.
pub struct Answer {
    /// The claim's number, from 1.
    pub number: usize,
    pub stance: Stance,
    pub why: String,
    pub line: usize,
}

pub fn answers(text: &str) -> Vec<Answer> {
    let mut answers: Vec<Answer> = Vec::new();
    let mut runs_on = false;
    for (text, line) in text.lines().map(without_marker).zip(1..) {
        match (numbered(text), answers.last_mut()) {
            (Some((number, rest)), _) => {
                let answer =
                    stance(rest).map(|(stance, why)| Answer { number, stance, why: why.into(), line });
                runs_on = answer.is_some();
                answers.extend(answer);
            }
            (None, Some(answer)) if runs_on && !text.is_empty() && !text.starts_with("```") => {
                answer.why.extend([if answer.why.is_empty() { "" } else { " " }, text]);
            }
            (None, _) => runs_on = false,
        }
    }
    answers
}

/// The number in a claim's name, `C2`, and what follows it.
pub fn numbered(text: &str) -> Option<(usize, &str)> {
    let digits = text.trim_start_matches(is_decoration).strip_prefix(['C', 'c'])?;
    let rest = digits.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = digits[..digits.len() - rest.len()].parse().ok()?;
    (!rest.starts_with(char::is_alphanumeric)).then_some((number, rest))
}

fn stance(text: &str) -> Option<(Stance, &str)> {
    fn first_word(text: &str) -> (Option<Stance>, &str) {
        let text = text.trim_start_matches(is_decoration);
        let (word, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len()));
        (Stance::from_name(&word.to_lowercase()), rest)
    }
    let (stance, rest) = first_word(text);
    // `stands|resolved|disputed` is the question copied out.
    if rest.trim_start().strip_prefix(['|', '/']).is_some_and(|other| first_word(other).0.is_some()) {
        return None;
    }
    let why =
        rest.trim_start_matches(['*', '_', '`', ']']).trim_start_matches(|it| " \t:.,;|-–—".contains(it));
    Some((stance?, why.trim_end_matches(['|', ' '])))
}

fn is_decoration(character: char) -> bool {
    character.is_whitespace() || "*_`|[]():：.-–—".contains(character)
}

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

    fn read(text: &str) -> Vec<String> {
        answers(text).iter().map(|it| format!("{} {} {}", it.number, it.stance, it.why)).collect()
    }

    #[test]
    fn an_answer_is_read_however_a_model_dresses_it() {
        for text in [
            "C12: stands - no undo",
            "- **C12:** Stands — no undo",
            "3. `C12`: **STANDS**. no undo",
            "| C12 | stands | no undo |",
            "[c12] stands: no\n  undo\n\nThanks!",
            "### C12 - stands\r\nno undo\r\nC13: unsure\r\nof this",
        ] {
            assert_eq!(read(text), ["12 stands no undo"], "{text}");
        }
    }

    #[test]
    fn a_mention_is_not_an_answer() {
        for text in [
            "C2: stands|resolved|disputed - why",
            "C2: not resolved",
            "C2: unresolved",
            "C2: standstill",
            "C2",
            "C2x: stands",
            "I skip C2: resolved or not",
            "C99999999999999999999999: stands",
        ] {
            assert_eq!(read(text), [""; 0], "{text}");
        }
    }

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
