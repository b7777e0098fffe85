//! Cutting text into sentences, with no word left out.
//!
//! Stored cards are numbered by these cuts, so they must not change.

use docket_core::testlog::draw;

use crate::visible::physical_lines;

const ABBREVIATIONS: &[&str] =
    &["approx.", "cf.", "dr.", "e.g.", "fig.", "i.e.", "mr.", "mrs.", "ms.", "vs."];
/// A line this long that stops mid-sentence was wrapped, even if the next starts with a capital.
const WRAPPED_WIDTH: usize = 60;
/// A quotation mark with no partner this near is taken for a stray one.
const LONGEST_QUOTATION: usize = 40;

pub fn sentences(text: &str) -> Vec<String> {
    let mut sentences: Vec<_> = blocks(&as_shown(text)).iter().flat_map(|block| split(block)).collect();
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    sentences
}

/// A pass without the colours that a model's client printed it in. Every line keeps its number.
pub fn as_shown(text: &str) -> String {
    let (mut shown, mut drawn) = (String::new(), String::new());
    for line in physical_lines(text) {
        draw(line, &mut drawn);
        shown.extend([&drawn, "\n"]);
    }
    shown
}

/// A line without the bullet, number, heading or quote marks that it starts with.
pub fn without_marker(line: &str) -> &str {
    let line = line.trim().trim_start_matches(['>', ' ']);
    let is_marker = |word: &str| match word.strip_suffix(['.', ')']) {
        Some(number) => (1..=2).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit()),
        None => matches!(word, "-" | "*" | "+" | "•" | "–") || word.bytes().all(|byte| byte == b'#'),
    };
    match line.split_once([' ', '\t']) {
        Some((first, rest)) if is_marker(first) => rest.trim_start(),
        _ => line,
    }
}

/// The words of each paragraph, list item and heading.
fn blocks(text: &str) -> Vec<Vec<&str>> {
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    let mut previous = "";
    for line in text.lines().map(str::trim) {
        let is_fence = line.strip_prefix("```").is_some_and(|language| !language.contains([' ', '`']));
        let line = if is_fence { "" } else { line };
        let content = without_marker(line);
        let has_marker = content != line.trim_start_matches(['>', ' ']) || line.starts_with('|');
        let runs_on = content.starts_with(char::is_lowercase) || previous.chars().count() >= WRAPPED_WIDTH;
        match blocks.last_mut() {
            Some(block) if runs_on && !has_marker && !previous.is_empty() => {
                block.extend(content.split_whitespace())
            }
            _ => blocks.push(content.split_whitespace().collect()),
        }
        previous = if line.starts_with('#') { "" } else { content };
    }
    blocks
}

fn split(words: &[&str]) -> Vec<String> {
    let (mut sentences, mut start, mut is_quoted) = (Vec::new(), 0, false);
    let flips_quote = |word: &&str| word.matches(['"', '“', '”', '`']).count() % 2 == 1;
    for (index, word) in words.iter().enumerate() {
        let rest = &words[index + 1..];
        if flips_quote(word) {
            is_quoted = !is_quoted && rest.iter().take(LONGEST_QUOTATION).any(flips_quote);
        }
        if rest.first().is_none_or(|next| !is_quoted && ends_sentence(word, next)) {
            // These stops take no space after them.
            let sentence = words[start..=index].join(" ");
            sentences.extend(sentence.split_inclusive(['。', '！', '？']).map(|part| part.trim().to_owned()));
            start = index + 1;
        }
    }
    sentences
}

fn ends_sentence(word: &str, next: &str) -> bool {
    let bare = word.trim_end_matches(['"', '”', '\'', '’', ')', '*', '_', '`']);
    let lower = bare.trim_start_matches('(').to_lowercase();
    // `"All set!" reads as success` is one sentence.
    let may_go_on = bare != word || lower == "etc." || bare.ends_with("..");
    bare.ends_with(['.', '!', '?'])
        && !ABBREVIATIONS.contains(&&*lower)
        && !(may_go_on && next.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_cut_where_a_reader_would_cut_it() {
        for (text, expected) in [
            ("No undo. Why not? it is gone!", "No undo.|Why not?|it is gone!"),
            (
                "Contrast is 2.5 in a.css, e.g. On Hover. Fix it.",
                "Contrast is 2.5 in a.css, e.g. On Hover.|Fix it.",
            ),
            (
                "\"All set!\" reads as success. “Done. Go on.” Is worse.",
                "\"All set!\" reads as success.|“Done. Go on.”|Is worse.",
            ),
            ("A 5\" screen hides it. No undo.", "A 5\" screen hides it.|No undo."),
            ("The label is\r\nwrapped here.\r\n\r\nNext.", "The label is wrapped here.|Next."),
            (
                "# No undo\nreally\n\n1. first\n2) second\n- third\n  goes on\n---",
                "No undo|really|first|second|third goes on",
            ),
            ("\x1b[31mNo undo.\x1b[0m\rNo reason.", "No undo.|No reason."),
            ("Undo missing\nReason missing", "Undo missing|Reason missing"),
            ("> Quoted and\n> wrapped.\n```css\ncolor: red\n```", "Quoted and wrapped.|color: red"),
            ("元に戻せません。理由がありません。", "元に戻せません。|理由がありません。"),
        ] {
            assert_eq!(sentences(text).join("|"), expected);
        }
    }

    #[test]
    fn no_letter_is_ever_lost() {
        let pieces = ["a", "É", " ", "\n", "\r", ".", "\"", "# ", "- ", "> ", "。", "e.g.", "|", "`` "];
        let letters = |text: &str| text.chars().filter(|it| it.is_alphabetic()).collect::<String>();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(letters(&sentences(&text).concat()), letters(&text), "{text:?}");
        }
    }
}
