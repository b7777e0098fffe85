//! Reading the lines of a second pass that answer claims by their ids. Nothing here guesses at meaning.

use docket_core::named_enum;

use super::ids::Ids;
use super::sentences::without_marker;

/// Words that may come before a stance without changing it, as in `both still stand`. `not` and `partly` would.
const FILLERS: &[&str] = &[
    "all", "also", "are", "been", "both", "each", "fully", "has", "have", "is", "it", "now", "remain",
    "remains", "status", "still", "these", "they", "this",
];

named_enum! {
    pub enum Stance {
        Stands = "stands",
        Resolved = "resolved",
        Disputed = "disputed",
    }
}

/// A line such as `C2: stands - why`, with the lines that run on from it.
pub struct Answer {
    pub ids: Ids,
    pub stance: Stance,
    pub why: String,
    pub line: usize,
}

pub fn answers(text: &str) -> Vec<Answer> {
    let mut answers: Vec<Answer> = Vec::new();
    let mut runs_on = false;
    for (text, line) in text.lines().map(without_marker).zip(1..) {
        match (Ids::split_from(text), answers.last_mut()) {
            (Some((ids, rest)), _) => {
                let answer = stance_after_note(rest).map(|(stance, why)| Answer {
                    ids,
                    stance,
                    why: why.into(),
                    line,
                });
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

/// The stance that follows a claim's id, and the reason after it. A note in brackets may come first.
fn stance_after_note(text: &str) -> Option<(Stance, &str)> {
    stance(text).or_else(|| stance(text.trim_start_matches(['*', ' ']).strip_prefix('(')?.split_once(')')?.1))
}

fn stance(text: &str) -> Option<(Stance, &str)> {
    fn first_word(mut text: &str) -> (Option<Stance>, &str) {
        loop {
            text =
                text.trim_start_matches(|character: char| !character.is_alphanumeric() && character != '~');
            let (word, rest) =
                text.split_at(text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len()));
            match &*word.to_lowercase() {
                filler if FILLERS.contains(&filler) => text = rest,
                "stand" | "standing" => return (Some(Stance::Stands), rest),
                word => return (Stance::from_name(word), rest),
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let each = |it: &Answer| {
            it.ids.within(99).map(|number| format!("{number} {} {}", it.stance, it.why)).collect::<Vec<_>>()
        };
        answers(text).iter().flat_map(each).collect()
    }

    #[test]
    fn an_answer_is_read_however_a_model_dresses_it() {
        for text in [
            "C12: stands - no undo",
            "- **C12:** Stands — no undo",
            "3. `C12`: **STANDS**. no undo",
            "**Claim 12 (the undo): ✅ it still stands** - no undo",
            "| C12 | stands | no undo |",
            "[c12] stands: no\n  undo\n\nThanks!",
            "### C12 - stands\r\nno undo\r\nC13: unsure\r\nof this",
        ] {
            assert_eq!(read(text), ["12 stands no undo"], "{text}");
        }
    }

    #[test]
    fn one_line_may_answer_several_claims() {
        assert_eq!(
            read("C1-C2 and C4 all stand: no undo"),
            ["1 stands no undo", "2 stands no undo", "4 stands no undo"]
        );
    }

    #[test]
    fn a_mention_is_not_an_answer() {
        for text in [
            "C2: stands|resolved|disputed - why",
            "C2: not resolved",
            "C2: unresolved",
            "C2: no longer stands",
            "C2-C4: partly resolved",
            "C2: standstill",
            "C2",
            "C2x: stands",
            "I skip C2: resolved or not",
            "C99999999999999999999999: stands",
        ] {
            assert_eq!(read(text), [""; 0], "{text}");
        }
    }
}
