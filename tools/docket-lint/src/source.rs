//! A file's text with its secrets masked, so that nothing read from it can echo one.

use std::collections::HashSet;

use docket_cli::{Input, RECORD_LIMIT, Result, secrets};
use docket_core::secrets::{Found, MASK_START, Sighting};
use docket_core::text;

use crate::visible::{as_seen, physical_lines};

pub struct Source {
    /// As messages call it.
    pub name: String,
    /// Decoded and masked. Every line keeps its number.
    pub text: String,
    /// Each line that held a secret.
    pub secrets: Vec<Sighting>,
}

impl Source {
    pub fn read(input: &Input) -> Result<Self> {
        Ok(Self::new(input, &text::decode(&input.read(RECORD_LIMIT)?)))
    }

    pub fn new(input: &Input, text: &str) -> Self {
        let mut source = Self::masked(input, text);
        // A wiki escapes the punctuation in a token as it does any other, and readers put it back together.
        let plain = ["\\_", "\\-", "\\."].iter().fold(as_seen(&source.text), |text, escape| {
            if text.contains(escape) { text.replace(escape, &escape[1..]).into() } else { text }
        });
        if plain != source.text {
            let plain = Self::masked(input, &plain);
            if !plain.secrets.is_empty() {
                source.text = plain.text;
                source.secrets.extend(plain.secrets);
            }
        }
        source
    }

    fn masked(input: &Input, text: &str) -> Self {
        let mut source = Self { name: input.to_string(), text: String::new(), secrets: Vec::new() };
        let (mut done, mut line) = (0, 1);
        for found in refused_secrets(&source.name, text) {
            let start = text.floor_char_boundary(found.range.start).max(done);
            let end = text.ceil_char_boundary(found.range.end).max(start);
            line += line_ends(&text[done..start]);
            source.secrets.push(Sighting { kind: found.kind, line: line as u64, count: 1 });
            let hidden_lines = line_ends(&text[start..end]);
            source.text.extend([&text[done..start], MASK_START, found.kind, "]", &"\n".repeat(hidden_lines)]);
            (done, line) = (end, line + hidden_lines);
        }
        source.text.push_str(&text[done..]);
        source
    }

    pub fn line(&self, number: usize) -> Option<&str> {
        physical_lines(&self.text).nth(number.checked_sub(1)?)
    }
}

/// The secrets that stop a record. A false alarm stays as it is, since a mask would change the record's meaning.
fn refused_secrets(name: &str, text: &str) -> Vec<Found> {
    let mut found = secrets::find(text.as_bytes());
    if !found.is_empty() {
        let refused: HashSet<u64> =
            secrets::search(name, text.as_bytes()).iter().map(|leak| leak.line).collect();
        let (mut done, mut line) = (0, 1);
        found.retain(|secret| {
            line += text.as_bytes()[done..secret.range.start].iter().filter(|&&byte| byte == b'\n').count()
                as u64;
            done = secret.range.start;
            refused.contains(&line)
        });
    }
    found
}

fn line_ends(text: &str) -> usize {
    physical_lines(&format!("{text}.")).count() - 1
}
