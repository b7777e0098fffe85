//! `--prompt`: the second pass must be told what failed and what to leave alone.

use crate::docket::record::Record;
use crate::docket::syntax::Key;
use crate::rule::{Finding, Rule, Severity};
use crate::source::Source;
use crate::words::mentions;

pub static PROMPT_OMITS_FIELD: Rule = Rule {
    name: "prompt-omits-field",
    severity: Severity::Error,
    summary: "the prompt does not cite the docket",
    explanation: "\
The prompt given to --prompt must hold the failing check's name and the must_stay line, word for word. \
Line breaks, backticks and the case of must_stay do not matter. --format brief writes such a prompt.",
    wrong: "The totals are off, please fix them.",
    right: "Make test_gross_includes_vat pass. Keep the signature of gross(net, country).",
};

pub fn check(record: &Record, prompt: &Source, findings: &mut Vec<Finding>) {
    let text = plain(&prompt.text);
    let cites = |key, value: &str| match key {
        Key::MustStay => mentions(&text.to_lowercase(), plain(value).to_lowercase().trim_end_matches('.')),
        _ => mentions(&text, &plain(value)),
    };
    for field in [Key::FailingCheck, Key::MustStay].into_iter().filter_map(|key| record.written(key)) {
        if !cites(field.key, &field.value) {
            let message = format!("{} does not cite {}", prompt.name, field.key);
            let help = "copy these words into the prompt, or write it with --format brief";
            findings.push(record.finding(&PROMPT_OMITS_FIELD, field, message, help));
        }
    }
}

/// Without what wrapping and Markdown add.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '`' | '\\' => {}
            '“' | '”' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            _ if character.is_whitespace() && plain.ends_with(' ') => {}
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain
}
