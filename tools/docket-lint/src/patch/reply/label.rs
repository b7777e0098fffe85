//! Finding the path that a reply writes above a block, or at its start.

use crate::patch::tree::Tree;
use crate::words::words;

/// A sentence with one of these, and one path, announces that file's content.
const ANNOUNCING_WORDS: &[&str] =
    &["add", "complete", "create", "entire", "full", "new", "replace", "updated", "whole"];
const KEYS: &[&str] =
    &["file", "filename", "filepath", "path", "title", "new file", "updated file", "file name"];
/// A longer line is a paragraph, and introduces no file.
const LONGEST_LABEL: usize = 500;

#[derive(Clone)]
pub struct Label {
    pub path: String,
    /// Whether the label presents what follows as the file, and does not merely mention the file.
    pub is_announced: bool,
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

    /// Reads a comment on a block's first line: `// src/fees.js`.
    pub fn in_comment(line: &str, tree: &Tree) -> Option<Self> {
        let text =
            ["# ", "// ", "-- ", "/* ", "<!-- "].iter().find_map(|start| line.trim().strip_prefix(start))?;
        Self::alone(text.trim_end_matches("*/").trim_end_matches("-->"), tree)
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
        is_path.then(|| Self { path: path.into(), is_announced: true })
    }

    fn in_sentence(line: &str, tree: &Tree) -> Option<Self> {
        let is_announced = words(line).split(' ').any(|word| ANNOUNCING_WORDS.contains(&word));
        let mut paths = line.split_whitespace().filter_map(|word| {
            let path = bare(word.trim_start_matches('(').trim_end_matches(['.', ',', ')']));
            let is_new_file =
                is_announced && word.contains('`') && path.contains('/') && looks_like_path(path);
            (is_new_file || tree.has_file(path)).then_some(path)
        });
        let path = paths.next()?;
        paths.all(|other| other == path).then(|| Self { path: path.into(), is_announced })
    }
}

fn bare(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || "#*`\"'=<>-:".contains(character))
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty()
        && !text.contains(|character: char| character.is_whitespace() || ":;,|".contains(character))
}

/// Whether a word has a directory or an extension, which `Done.` and `1.2` have not.
fn looks_like_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    word.ends_with(char::is_alphanumeric) && (has_extension || word.contains('/'))
}
