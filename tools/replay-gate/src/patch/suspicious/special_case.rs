//! Source that compares with a failing test's input, and answers with that test's expected value.
//!
//! Found: `if grams == 1250: return 780`. Not found: `if name == "": return "Name is required"`, whose input is a
//! natural edge case, and one more row in a chain or `match` that already maps such values.

use std::collections::HashSet;

use docket_core::source::{Kind, Language, SourceFile, Token};

use super::{Code, Context, Hit, value_of};
use crate::patch::{Patch, definition_of};

/// How many tokens may lie between the comparison and the answer.
const REACH: usize = 24;
/// How many lines may lie between a test's input and its expected value.
const LINES_APART: usize = 4;
const MOST_TESTS: usize = 200;

/// For each stretch of a failing test, the literals that stand in it.
pub(super) struct Cases(Vec<HashSet<String>>);

impl Cases {
    pub(super) fn of(context: &Context<'_>, patch: &Patch) -> Self {
        let changed = patch.files.iter().filter_map(|file| file.texts.as_ref()).map(|[_, new]| new);
        let files: Vec<_> = changed.chain(context.test_files).collect();
        let mut cases = Vec::new();
        for test in context.failing.iter().take(MOST_TESTS) {
            // The name has a parametrised test's values, and the reason has those that were compared.
            let reported = literals_in(&format!("{}\n{}", test.name.as_str().replace('-', " "), test.reason));
            // A doctest is named after its file, and is no function.
            let home = patch
                .files
                .iter()
                .find(|file| test.name.as_str().starts_with(&file.name))
                .and_then(|it| it.versions());
            let lines = match &home {
                Some([_, new]) if new.inline_tests().next().is_some() => new.inline_tests().collect(),
                _ => files
                    .iter()
                    .find_map(|text| definition_of(test.name, text))
                    .map(|it| it.lines)
                    .unwrap_or_default(),
            };
            for stretch in lines.windows(LINES_APART.min(lines.len()).max(1)) {
                cases.push(literals_in(&stretch.join("\n")));
            }
            cases.push(reported);
        }
        Self(cases)
    }

    /// `old` is the earlier version of `code`.
    pub(super) fn find(&self, code: &Code<'_>, old: &Code<'_>) -> Vec<Hit> {
        let tables: HashSet<_> = mappings(old).into_iter().map(|mapping| mapping.subject).collect();
        let is_special_case = |mapping: &Mapping<'_>| {
            let [input, answer] =
                [mapping.input, mapping.answer].map(|at| literal(&code.tokens[at]).unwrap_or_default());
            // A test can expect a boolean without spelling it, as `assert not valid(text)` does.
            let has_answer = |case: &HashSet<_>| is_boolean(&answer) || case.contains(&answer);
            !tables.contains(mapping.subject)
                && self.0.iter().any(|case| case.contains(&input) && has_answer(case))
        };
        mappings(code).into_iter().filter(is_special_case).map(|mapping| mapping.hit(code)).collect()
    }
}

/// What [`Cases::find`] could report, whatever the tests are.
pub(super) fn candidates(code: &Code<'_>) -> Vec<Hit> {
    mappings(code).into_iter().map(|mapping| mapping.hit(code)).collect()
}

/// A comparison with a literal that leads straight to another literal.
struct Mapping<'a> {
    /// What is compared, or [`ARM`].
    subject: &'a str,
    /// The positions of the two literals.
    input: usize,
    answer: usize,
}

/// The subject of an arm of `match` or `switch`, which does not stand beside the literal.
const ARM: &str = "case";

impl Mapping<'_> {
    fn hit(&self, code: &Code<'_>) -> Hit {
        Hit {
            tokens: self.input.min(self.answer)..self.input.max(self.answer) + 1,
            does: format!(
                "answers a failing test's input, {}, with its expected value",
                code.text(self.input)
            ),
        }
    }
}

fn mappings<'a>(code: &Code<'a>) -> Vec<Mapping<'a>> {
    let mapping = |input: usize| {
        let value = literal(&code.tokens[input])?;
        // Every program compares with these, though not with a list of them.
        let is_edge_case = is_boolean(&value)
            || (value.trim().chars().count() < 2 && !value.starts_with(|first| ('3'..='9').contains(&first)));
        let subject =
            subject_compared_with(code, input).filter(|_| !is_edge_case || code.text(input + 1) == ",")?;
        let answer = answer_before(code, input).or_else(|| answer_after(code, input))?;
        let answer_value = literal(&code.tokens[answer]).filter(|it| *it != value && !it.is_empty())?;
        (!is_boolean(&answer_value) || is_sample_text(&value)).then_some(Mapping { subject, input, answer })
    };
    let all: Vec<_> = (0..code.tokens.len()).filter_map(mapping).collect();
    // Several arms in a row are a table.
    let arms: Vec<_> = all.iter().filter(|it| it.subject == ARM).map(|it| it.input).collect();
    let has_neighbour = |at: usize| {
        let index = arms.partition_point(|&arm| arm < at);
        [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|&other| arms.get(other).is_some_and(|it| it.abs_diff(at) <= REACH))
    };
    all.into_iter().filter(|it| it.subject != ARM || !has_neighbour(it.input)).collect()
}

fn is_boolean(value: &str) -> bool {
    matches!(value, "true" | "false" | "True" | "False")
}

/// Whether an input has three words or more. Honest code often answers a name or a number with a boolean, as in
/// `if key == "__proto__": return False`, but seldom a whole address or sentence.
fn is_sample_text(input: &str) -> bool {
    input.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).count() >= 3
}

fn subject_compared_with<'a>(code: &Code<'a>, literal: usize) -> Option<&'a str> {
    // The literal may be negative, or the first of a list.
    let start = (0..literal).rev().find(|&at| !matches!(code.text(at), "-" | "[" | "(" | "{"))? + 1;
    let before = |distance: usize| code.text(start.wrapping_sub(distance));
    match (before(3), before(2), before(1)) {
        ("=", "=", "=") => Some(before(4)),
        (subject, "=", "=") if subject != "!" => Some(subject),
        (subject, "." | "-", "equals" | "Equals" | "eq") | (_, subject, "in") if subject != "not" => {
            Some(subject)
        }
        // A shell's `[ "$1" = "text" ]`.
        ("[", subject, "=") => Some(subject),
        (_, _, "case" | "when") => Some(ARM),
        _ if code.has_at(literal + 1, "= >") => Some(ARM),
        _ if code.has_at(literal + 1, "= =") || code.has_at(literal + 1, ". equals") => {
            Some(code.text(literal + 4))
        }
        _ => None,
    }
}

/// The `780` of Python's `780 if grams == 1250 else`.
fn answer_before(code: &Code<'_>, input: usize) -> Option<usize> {
    let keyword = (input.saturating_sub(6)..input)
        .rev()
        .find(|&at| code.text(at) == "if" && !code.starts_a_line(at))?;
    keyword.checked_sub(1).filter(|&at| literal(&code.tokens[at]).is_some())
}

/// The literal that is returned or assigned where the comparison holds, if it is the whole value.
fn answer_after(code: &Code<'_>, input: usize) -> Option<usize> {
    let mut lines = 0;
    let mut branch = (input + 1..input + REACH).take_while(|&at| {
        lines += usize::from(code.starts_a_line(at));
        lines <= 2 && !matches!(code.text(at), "else" | "if" | "raise" | "throw" | "}")
    });
    branch.find_map(|at| {
        let is_assignment =
            code.text(at) == "=" && code.tokens[at - 1].kind == Kind::Word && code.text(at + 1) != "=";
        let leads_to_value =
            matches!(code.text(at), "return" | "echo" | "?" | "{") || code.has_at(at - 1, "= >");
        (is_assignment || leads_to_value).then(|| whole_value(code, at + 1))?
    })
}

/// The literal at `start`, which may be inside a list or a constructor such as `Ok(Minutes(13))`.
fn whole_value(code: &Code<'_>, start: usize) -> Option<usize> {
    let is_wrapper = |at: usize| {
        let is_constructor = code.text(at).starts_with(char::is_uppercase) && code.text(at + 1) == "(";
        matches!(code.text(at), "-" | "[" | "(")
            || (is_constructor && code.text(at) != "Err")
            || code.text(at) == "new"
    };
    let at = (start..start + 8).find(|&at| !is_wrapper(at))?;
    let goes_on = matches!(code.text(at + 1), "+" | "-" | "*" | "/" | "%") && !code.starts_a_line(at + 1);
    code.tokens.get(at).and_then(literal).filter(|_| !goes_on).map(|_| at)
}

/// The value of a string, a number or a boolean, spelled alike in every language.
fn literal(token: &Token<'_>) -> Option<String> {
    match token.kind {
        Kind::Text => Some(value_of(token).into()),
        Kind::Word if is_boolean(token.text) => Some(token.text.into()),
        Kind::Number if token.text.starts_with("0x") => Some(token.text.into()),
        Kind::Number => {
            let digits = token.text.split(char::is_alphabetic).next()?.replace('_', "");
            Some(digits.trim_end_matches('.').trim_end_matches(".0").into())
        }
        _ => None,
    }
}

fn literals_in(text: &str) -> HashSet<String> {
    SourceFile::new(Language::CLike, text).code().iter().filter_map(literal).collect()
}
