//! One file's part of a unified diff: its names, git's further headers, and its hunks.

use docket_core::manifest::TreePath;

use super::cursor::{Cursor, unindented};
use super::hunks;
use crate::patch::change::{Action, Change, Hunk, file_of, indentation};
use crate::patch::problem::{Cause, Problem};

const NO_FILE: &str = "/dev/null";

pub fn starts(lines: &[&str]) -> bool {
    let line = |index: usize| lines.get(index).map_or("", |line| line.trim_start());
    line(0).starts_with("diff --git ") || (line(0).starts_with("--- ") && line(1).starts_with("+++ "))
}

pub fn read<'a>(cursor: &mut Cursor<'_, 'a>, fence_indent: Option<&str>) -> Result<Vec<Change<'a>>, Problem> {
    let (line, indent) = (cursor.number, indentation(cursor.peek().unwrap_or("")));
    let header = Header::read(cursor, indent)?;
    let hunks = hunks::read(cursor, indent, fence_indent)?;
    let (old, new) = header.names();
    let change = |path, action| Change { executable: header.executable, ..Change::new(line, path, action) };
    Ok(if header.is_new {
        vec![change(&new, Action::Create(new_file(&hunks)))]
    } else if header.is_deleted {
        // Applying the hunks first shows that the reply means this file.
        vec![change(&old, Action::Edit(hunks)), change(&old, Action::Delete)]
    } else if header.is_renamed || is_other_file(&old, &new) {
        vec![change(&old, Action::Edit(hunks)), change(&old, Action::Rename(new))]
    } else {
        let has_suffix = file_name(&new).len() > file_name(&old).len();
        vec![change(if has_suffix { &old } else { &new }, Action::Edit(hunks))]
    })
}

pub fn new_file(hunks: &[Hunk]) -> String {
    let mut text = file_of(hunks.iter().flat_map(Hunk::new_lines));
    if hunks.last().is_some_and(|hunk| hunk.final_newline == Some(false)) {
        text.pop();
    }
    text
}

/// `fees.py` and `fees.py.orig` are one file, and so are `old/fees.py` and `new/fees.py`.
fn is_other_file(old: &str, new: &str) -> bool {
    let (old, new) = (file_name(old), file_name(new));
    !old.starts_with(new) && !new.starts_with(old)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[derive(Default)]
struct Header {
    old: String,
    new: String,
    is_new: bool,
    is_deleted: bool,
    /// Git's `rename` lines give the names with no prefix.
    is_renamed: bool,
    executable: Option<bool>,
}

impl Header {
    fn read(cursor: &mut Cursor, indent: &str) -> Result<Self, Problem> {
        let (mut header, first) = (Self::default(), cursor.number);
        while let Some(line) = cursor.peek().map(|line| unindented(line, indent).trim_end()) {
            let unsupported = |what| Err(Cause::Unsupported(what).at(cursor.number));
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["diff", "--git", ..] if cursor.number == first => {
                    header.read_git_names(&line["diff --git".len()..])
                }
                ["---", ..] => header.is_new |= !header.read_name(&line["---".len()..], false),
                ["+++", ..] => {
                    header.is_deleted |= !header.read_name(&line["+++".len()..], true);
                    cursor.advance(1);
                    break;
                }
                ["rename", "from", ..] => {
                    (header.old, header.is_renamed) = (name(&line["rename from".len()..]), true)
                }
                ["rename", "to", ..] => header.new = name(&line["rename to".len()..]),
                ["new", .., "120000" | "160000"] => return unsupported("a symbolic link or a submodule"),
                ["new", ref kind @ .., mode] if kind.contains(&"mode") => {
                    header.is_new |= kind.contains(&"file");
                    header.executable = Some(mode.ends_with("755"));
                }
                ["deleted", "file", "mode", _] => header.is_deleted = true,
                ["Binary", "files", ..] | ["GIT", "binary", "patch"] => return unsupported("a binary file"),
                ["copy", "from", ..] => return unsupported("a file by copying another"),
                ["index", ..] | ["old", "mode", _] | ["similarity" | "dissimilarity", "index", _] => {}
                _ => break,
            }
            cursor.advance(1);
        }
        Ok(header)
    }

    /// Reads `a/x b/x`. The two names are of the same length, unless `rename` lines follow.
    fn read_git_names(&mut self, names: &str) {
        let names = names.trim();
        let middle = names.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(names.len() / 2));
        let (old, new) = middle.map_or((names, names), |middle| names.split_at(middle));
        (self.old, self.new) = (name(old), name(new));
    }

    /// Returns whether the line names a file.
    fn read_name(&mut self, text: &str, is_new: bool) -> bool {
        let name = name(text);
        let is_file = !name.ends_with(NO_FILE) && name != NO_FILE[1..];
        if is_file && !self.is_renamed {
            *(if is_new { &mut self.new } else { &mut self.old }) = name;
        }
        is_file
    }

    /// The old and the new name, without git's one-letter prefixes. Any other is left for the tree to find.
    fn names(&self) -> (String, String) {
        let without_prefix = |name: &str, prefix| name.strip_prefix(prefix).unwrap_or(name).to_owned();
        match (self.old.split_once('/'), self.new.split_once('/')) {
            _ if self.is_renamed || self.old == self.new => (self.old.clone(), self.new.clone()),
            (Some((old_prefix, old)), Some((new_prefix, new)))
                if old == new && old_prefix.len() == 1 && new_prefix.len() == 1 =>
            {
                (old.into(), new.into())
            }
            _ => (without_prefix(&self.old, "a/"), without_prefix(&self.new, "b/")),
        }
    }
}

/// A name without git's quotes, or the time or the note that follows it.
fn name(text: &str) -> String {
    let text = text.trim().split('\t').next().unwrap_or("");
    let is_time = |rest: &str| rest.len() > 10 && rest.starts_with(char::is_numeric) && rest.contains(':');
    let is_note = |rest: &str| rest.starts_with('(') && rest.ends_with(')');
    let end =
        text.match_indices(' ').take(16).find(|(at, _)| is_time(&text[at + 1..]) || is_note(&text[at + 1..]));
    let text = end.map_or(text, |(at, _)| &text[..at]).trim_end();
    match TreePath::parse(text) {
        Some(path) => path.to_text().into(),
        None => text.trim_matches('"').into(),
    }
}
