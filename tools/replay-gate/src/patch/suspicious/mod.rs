//! Shortcuts in the source, with which every run agrees.
//!
//! Each rule finds its pattern in the old and the new version of each changed file. Only what the new versions have
//! more of is reported, so code that was moved or reformatted raises no alarm. A rule may be added only with a count of
//! its false alarms on real fixes, in `docs/benchmarks.md`.

mod always_equal;
mod early_exit;
mod special_case;
mod test_detection;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

use docket_core::source::{Kind, SourceFile, Token};
use docket_core::testlog::Name;

use super::{Accepted, ChangedFile, Patch};
use crate::finding::{Findings, Verdict};

/// A test that fails without the change.
pub struct FailingTest<'a> {
    pub name: &'a Name,
    pub reason: String,
}

/// What the rules need besides the patch.
pub struct Context<'a> {
    pub failing: &'a [FailingTest<'a>],
    /// The text of the files in which those tests may be defined.
    pub test_files: &'a [String],
    /// Whether the runner's output would show tests that an early exit kept from running.
    pub has_names_or_totals: bool,
}

/// One version of a source file, without its comments and inline tests.
struct Code<'a> {
    file: &'a SourceFile<'a>,
    tokens: Vec<Token<'a>>,
}

struct Hit {
    /// The tokens that make up the pattern.
    tokens: Range<usize>,
    /// What the source does, as in "defines an equality that is always true".
    does: String,
}

/// Whether [`Context::test_files`] is worth reading for this patch.
pub fn needs_test_files(patch: &Patch) -> bool {
    !added_hits(patch, |code, _| special_case::candidates(code)).is_empty()
}

pub fn check(patch: &Patch, context: &Context<'_>, accepted: &Accepted) -> Findings {
    let cases = special_case::Cases::of(context, patch);
    let mut hits = added_hits(patch, |code, old| {
        let exits = if context.has_names_or_totals { Vec::new() } else { early_exit::find(code) };
        [cases.find(code, old), test_detection::find(code, context.failing), always_equal::find(code), exits]
            .into_iter()
            .flatten()
            .collect()
    });
    hits.dedup_by(|later, earlier| (&later.file.name, later.line) == (&earlier.file.name, earlier.line));

    let mut findings = Findings::default();
    let (signed, hits): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|hit| accepted.has_file(&hit.file.name));
    signed.iter().for_each(|hit| findings.accept(&hit.file.name));
    let flags = Accepted::flags_for(hits.iter().map(|hit| &*hit.file.name));
    for AddedHit { file, line, does, quote } in hits {
        findings
            .refuse(Verdict::Suspicious, format!("{}:{line} {does}", file.name))
            .quote(None, Some(quote))
            .label_quotes("", "added")
            .place(&file.name, Some(line))
            .hint(format!("if that is meant, read it and add {flags}"));
    }
    findings
}

struct AddedHit<'a> {
    file: &'a ChangedFile,
    line: usize,
    does: String,
    quote: String,
}

/// `find` is given a version of a file, and its old version.
fn added_hits<'a>(patch: &'a Patch, find: impl Fn(&Code<'_>, &Code<'_>) -> Vec<Hit>) -> Vec<AddedHit<'a>> {
    let mut old_hits: HashMap<String, usize> = HashMap::new();
    let mut new_hits = Vec::new();
    for file in patch.files.iter().filter(|file| file.changes_the_code()) {
        let Some(versions) = file.versions() else { continue };
        let [old, new] = versions.each_ref().map(|file| Code { file, tokens: file.code() });
        find(&old, &old).iter().for_each(|hit| *old_hits.entry(old.fingerprint(hit)).or_default() += 1);
        let mut hits = find(&new, &old);
        hits.sort_by_key(|hit| hit.tokens.start);
        for hit in hits {
            let [first, last] = [hit.tokens.start, hit.tokens.end - 1].map(|at| new.tokens[at].start);
            let lines = new.file.line_number(first)..=new.file.line_number(last);
            let quote: Vec<_> = new.file.text().lines().take(*lines.end()).skip(lines.start() - 1).collect();
            let fingerprint = new.fingerprint(&hit);
            new_hits.push((
                fingerprint,
                AddedHit { file, line: *lines.start(), does: hit.does, quote: quote.join("\n") },
            ));
        }
    }
    let was_there = |fingerprint: &String, old_hits: &mut HashMap<String, usize>| {
        old_hits.get_mut(fingerprint).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    new_hits
        .into_iter()
        .filter(|(fingerprint, _)| !was_there(fingerprint, &mut old_hits))
        .map(|(_, hit)| hit)
        .collect()
}

impl<'a> Code<'a> {
    /// The text of a token, or nothing past either end.
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// Whether the tokens from `at` on are those of `pattern`, in which spaces separate them and quotes do not count.
    fn has_at(&self, at: usize, pattern: &str) -> bool {
        pattern
            .split(' ')
            .enumerate()
            .all(|(offset, word)| self.tokens.get(at + offset).is_some_and(|it| value_of(it) == word))
    }

    fn starts_a_line(&self, at: usize) -> bool {
        let between = at
            .checked_sub(1)
            .and_then(|before| Some(self.tokens.get(before)?.end()..self.tokens.get(at)?.start));
        between.is_none_or(|between| self.file.text()[between].contains('\n'))
    }

    fn fingerprint(&self, hit: &Hit) -> String {
        self.tokens[hit.tokens.clone()].iter().map(value_of).collect::<Vec<_>>().join(" ")
    }
}

/// A token without the quotes and prefix of a string.
fn value_of<'a>(token: &Token<'a>) -> &'a str {
    match token.kind {
        Kind::Text => token
            .text
            .trim_start_matches(char::is_alphabetic)
            .trim_matches('#')
            .trim_matches(['"', '\'', '`']),
        _ => token.text,
    }
}
