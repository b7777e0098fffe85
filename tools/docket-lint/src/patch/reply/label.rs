//! Finding the path that a reply writes above a block, or at its start.

use crate::patch::change::Intent;
use crate::patch::tree::Tree;
use crate::words::{mentions, words};

/// Directly before a path, one of these presents the block as that file.
const CONTENT_WORDS: &[&str] =
    &["complete", "corrected", "create", "entire", "fixed", "full", "new", "replace", "updated", "whole"];
/// These may stand between, as in "the full contents of".
const LINKING_WORDS: &[&str] = &["content", "contents", "file", "of", "the", "version"];
/// Anywhere in a sentence, one of these asks for a change.
const EDIT_WORDS: &[&str] = &["add", "append", "change", "create", "insert", "replace", "update"];
const KEYS: &[&str] =
    &["file", "filename", "filepath", "path", "title", "new file", "updated file", "file name"];
/// A longer line is a paragraph, and introduces no file.
const LONGEST_LABEL: usize = 500;

#[derive(Clone)]
pub struct Label {
    pub path: String,
    pub intent: Intent,
}

impl Label {
    /// Reads a line of prose.
    pub fn read(line: &str, tree: &Tree) -> Option<Self> {
        if line.len() > LONGEST_LABEL {
            return None;
        }
        Self::alone(line, tree).or_else(|| Self::in_sentence(line, tree))
    }

    /// Reads the text after a fence: `python:fees.py`, or `python title="fees.py"`.
    pub fn in_fence_info(info: &str, tree: &Tree) -> Option<Self> {
        let word = info.rsplit([' ', ':', '=']).next()?;
        // A language such as `make` or `dockerfile` can be the name of a file too.
        Self::alone(word, tree).filter(|label| label.path.contains(['/', '.']))
    }

    /// Reads a block's first line: `// src/fees.js`, `==> src/fees.js <==` as in our prompt, or `cat > src/fees.js <<EOF`.
    pub fn on_first_line(line: &str, tree: &Tree) -> Option<Self> {
        let starts = ["# ", "// ", "-- ", "/* ", "<!-- ", "==> ", "cat > "];
        let text = starts.iter().find_map(|start| line.trim().strip_prefix(start))?;
        Self::alone(text.split(" <<").next()?.trim_end_matches("*/"), tree)
    }

    /// Reads a path with only markup around it: `**fees.py**`, `### File: fees.py (new)` or `==> fees.py <==`.
    fn alone(line: &str, tree: &Tree) -> Option<Self> {
        let mut text = bare(line.rsplit_once(" (").map_or(line, |(before, _note)| before));
        if let Some((number, rest)) = text.split_once(". ") {
            text = if number.parse::<u8>().is_ok() { bare(rest) } else { text };
        }
        let keyed = text.split_once(':').filter(|(key, _)| KEYS.contains(&&*words(key)));
        let path = keyed.map_or(text, |(_, path)| bare(path));
        let is_path =
            tree.has_file(path) || (is_one_word(path) && (keyed.is_some() || looks_like_path(path)));
        is_path.then(|| Self { path: path.into(), intent: Intent::Content })
    }

    /// Reads a sentence that names exactly one file.
    fn in_sentence(line: &str, tree: &Tree) -> Option<Self> {
        let all_words = words(line);
        let asks_for_edit = all_words.split(' ').any(|word| EDIT_WORDS.contains(&word));
        let mut paths = line.split_whitespace().filter_map(|word| {
            let path = bare(word.trim_start_matches('(').trim_end_matches(['.', ',', ')']));
            let before = words(line.split(word).next().unwrap_or(""));
            let is_content = before
                .rsplit(' ')
                .find(|word| !LINKING_WORDS.contains(word))
                .is_some_and(|word| CONTENT_WORDS.contains(&word));
            let intent = if tree.has_file(path) {
                if is_content {
                    Intent::Content
                } else if asks_for_edit {
                    Intent::Edit
                } else {
                    Intent::Mention
                }
            } else {
                // Code such as `fees.total` is in backticks too, so only a path with a directory is a new file here.
                let is_new = is_content || asks_for_edit || mentions(&all_words, "new");
                Some(Intent::Content)
                    .filter(|_| is_new && word.contains('`') && path.contains('/') && looks_like_path(path))?
            };
            Some(Self { path: path.into(), intent })
        });
        let label = paths.next()?;
        paths.all(|other| other.path == label.path).then_some(label)
    }
}

fn bare(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || "#*`\"'=<>-:".contains(character))
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty()
        && !text.contains(|character: char| character.is_whitespace() || ":;,|".contains(character))
}

/// Whether a word has an extension or a directory. `Done.`, `v1.2.x` and `Before/After` have neither.
fn looks_like_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_version = stem.contains('.') && stem.ends_with(char::is_numeric);
        extension.starts_with(char::is_lowercase) && !is_version
    });
    word.ends_with(char::is_alphanumeric)
        && (has_extension || (word.contains('/') && !word.starts_with(char::is_uppercase)))
}
