//! Telling whether a code block under a path is that file's whole new content.
//!
//! A model may show one function under its file's name. Taking that for the file would delete all the rest.

use std::collections::HashSet;

use super::change::Intent;
use crate::words::words;

/// What a comment says where it stands for code that was left out.
const OMISSIONS: &[&str] =
    &["rest of", "existing code", "unchanged", "remains the same", "same as before", "omitted"];

#[derive(PartialEq, Eq)]
pub enum Block {
    /// It shows lines that the file has, and changes nothing.
    Quotation,
    /// It is about something else, such as a command or its output.
    Unrelated,
    Part,
    Whole,
}

impl Block {
    pub fn judge(block: &str, file: &str, intent: Intent) -> Self {
        let (new, old) = (significant_lines(block), significant_lines(file));
        let known: HashSet<&str> = old.iter().copied().collect();
        let is_mostly_known = new.iter().filter(|line| known.contains(*line)).count() * 2 > new.len();
        let is_content = intent == Intent::Content;
        let has_both_ends = new.first() == old.first() && new.last() == old.last();
        let is_small = !has_both_ends
            && (!is_content || new.len() * 2 < old.len() || lost_at_ends(&new, &old) * 3 > old.len());
        let has_gap = new.iter().any(|line| !known.contains(line) && marks_omission(line));
        let is_part = is_small || has_gap || (starts_indented(block) && !starts_indented(file));
        let adds_nothing = new.iter().all(|line| known.contains(line) || marks_omission(line));
        if intent == Intent::Mention && !is_mostly_known {
            Self::Unrelated
        } else if block.lines().eq(file.lines()) || (adds_nothing && (is_part || !is_content)) {
            Self::Quotation
        } else if is_part {
            Self::Part
        } else {
            Self::Whole
        }
    }
}

/// How many of the file's lines lie before the block's first line and after its last.
fn lost_at_ends(block: &[&str], file: &[&str]) -> usize {
    let before = file.iter().position(|line| Some(line) == block.first());
    let after = file.iter().rev().position(|line| Some(line) == block.last());
    before.unwrap_or(0) + after.unwrap_or(0)
}

fn significant_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn starts_indented(text: &str) -> bool {
    text.trim_start_matches(['\r', '\n']).starts_with([' ', '\t'])
}

/// Whether a trimmed line is `...`, or a comment such as `# ... rest of the file`.
fn marks_omission(line: &str) -> bool {
    let text = line.trim_start_matches(|character: char| "#/*<!-;{([% ".contains(character));
    let is_comment = text.len() < line.len();
    let says_so = || OMISSIONS.iter().any(|omission| words(text).contains(omission));
    matches!(line, "..." | "…")
        || (is_comment && (text.starts_with("...") || text.starts_with('…') || says_so()))
}
