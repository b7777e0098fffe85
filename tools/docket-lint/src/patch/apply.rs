//! Applying a reply's changes to copies of the files in memory.

use std::collections::BTreeMap;

use super::block::Block;
use super::change::{Action, Change, Hunk, Intent};
use super::edit::{self, line_end};
use super::problem::{Cause, Problem};
use super::tree::{File, Spelling, Tree};

/// A file before and after the reply. `None` is no file.
pub struct Versions<'a> {
    pub old: Option<File>,
    pub new: Option<File>,
    /// Hunks that are still to be applied to `new`. They wait so that one pass over the file places them all.
    pending: Vec<Hunk<'a>>,
}

pub struct Applied<'a> {
    /// By their paths from the root.
    pub files: BTreeMap<String, Versions<'a>>,
    /// The lines of the reply at which code blocks start that were not taken as changes.
    pub unused_blocks: Vec<usize>,
}

pub fn apply<'a>(changes: Vec<Change<'a>>, tree: &Tree) -> Result<Applied<'a>, Problem> {
    // A new file's path is spelled as the reply spells those of existing files.
    let edited =
        changes.iter().find_map(|change| tree.existing(&change.path, has_old_lines(change), |_| false));
    let spelling = edited.map(|(_, spelling)| spelling).unwrap_or_default();
    let mut work =
        Work { tree, spelling, applied: Applied { files: BTreeMap::new(), unused_blocks: Vec::new() } };

    // Blocks go last, since one may only show the result of a diff further down.
    let (blocks, edits): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|it| matches!(it.action, Action::Block { .. }));
    for change in edits.into_iter().chain(blocks) {
        work.apply(change)?;
    }
    for (path, versions) in &mut work.applied.files {
        versions.settle(path)?;
    }
    let files = &work.applied.files;
    let is_file = |path: &str| files.get(path).is_some_and(|versions| versions.new.is_some());
    let mut directories = files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    if let Some(path) = directories.find(|path| is_file(path)) {
        let cause =
            Cause::Unreadable { path: path.into(), why: "it would be both a file and a directory".into() };
        return Err(Problem { line: None, cause });
    }
    Ok(work.applied)
}

fn has_old_lines(change: &Change) -> bool {
    matches!(&change.action, Action::Edit(hunks) if hunks.iter().any(|hunk| hunk.old_lines().next().is_some()))
}

struct Work<'t, 'a> {
    tree: &'t Tree,
    spelling: Spelling,
    applied: Applied<'a>,
}

impl<'a> Work<'_, 'a> {
    fn apply(&mut self, change: Change<'a>) -> Result<(), Problem> {
        let at = |cause: Cause| cause.at(change.line);
        if change.path.is_empty() && matches!(change.action, Action::Block { .. }) {
            self.applied.unused_blocks.push(change.line);
            return Ok(());
        }
        let (path, has_old_lines) = (self.path_of(&change).map_err(at)?, has_old_lines(&change));
        let versions = self.open(&path).map_err(at)?;
        if !matches!(change.action, Action::Edit(_)) {
            versions.settle(&path)?;
        }
        let absent = || at(Cause::NoSuchFile(path.clone()));
        match change.action {
            Action::Edit(hunks) => {
                if versions.new.is_none() && (has_old_lines || hunks.is_empty()) {
                    return Err(absent());
                }
                versions.new.get_or_insert_with(|| File::new(String::new()));
                versions.pending.extend(hunks);
            }
            Action::Create(text) => versions.create(&path, File::new(text)).map_err(at)?,
            Action::Delete => _ = versions.new.take().ok_or_else(absent)?,
            Action::Rename(to) => {
                let file = versions.new.take().ok_or_else(absent)?;
                let to = self.tree.path(&to, &self.spelling).map_err(at)?;
                return self.open(&to).and_then(|versions| versions.create(&to, file)).map_err(at);
            }
            Action::Block { text, intent } => {
                if versions.take_block(&path, &text, intent).map_err(at)? == Block::Unrelated {
                    self.applied.unused_blocks.push(change.line);
                }
                return Ok(());
            }
        }
        if let Some((file, is_executable)) = versions.new.as_mut().zip(change.executable) {
            file.is_executable = is_executable;
        }
        Ok(())
    }

    fn path_of(&self, change: &Change) -> Result<String, Cause> {
        let is_made =
            |path: &str| self.applied.files.get(path).is_some_and(|versions| versions.new.is_some());
        let existing = self.tree.existing(&change.path, has_old_lines(change), is_made);
        match existing.filter(|_| !matches!(change.action, Action::Create(_))) {
            Some((path, _)) => Ok(path),
            None => self.tree.path(&change.path, &self.spelling),
        }
    }

    fn open(&mut self, path: &str) -> Result<&mut Versions<'a>, Cause> {
        let files = &mut self.applied.files;
        let old = if files.contains_key(path) { None } else { self.tree.read(path)? };
        Ok(files.entry(path.into()).or_insert_with(|| Versions {
            new: old.clone(),
            old,
            pending: Vec::new(),
        }))
    }
}

impl Versions<'_> {
    fn settle(&mut self, path: &str) -> Result<(), Problem> {
        if let Some(file) = self.new.as_mut().filter(|_| !self.pending.is_empty()) {
            file.text = edit::apply(path, &file.text, &std::mem::take(&mut self.pending))?;
        }
        Ok(())
    }

    fn create(&mut self, path: &str, file: File) -> Result<(), Cause> {
        if self.new.as_ref().is_some_and(|there| !there.text.is_empty() && there.text != file.text) {
            return Err(Cause::AlreadyExists(path.into()));
        }
        self.new = Some(file);
        Ok(())
    }

    /// Makes a code block the file's content, if it is that, and returns what it was.
    fn take_block(&mut self, path: &str, text: &str, intent: Intent) -> Result<Block, Cause> {
        let judge = |file: &Option<File>, intent| {
            Block::judge(text, file.as_ref().map_or("", |file| &file.text), intent)
        };
        let (block, is_changed) = (judge(&self.new, intent), self.old != self.new);
        match block {
            Block::Quotation | Block::Unrelated => {}
            _ if is_changed
                && [&self.old, &self.new]
                    .iter()
                    .any(|file| judge(file, Intent::Mention) == Block::Quotation) => {}
            _ if is_changed && intent == Intent::Mention => return Ok(Block::Unrelated),
            _ if is_changed => return Err(Cause::TwoVersions(path.into())),
            Block::Part => return Err(Cause::PartOfFile(path.into())),
            Block::Whole => {
                let file = self.new.get_or_insert_with(|| File::new(String::new()));
                let lacks_newline = !file.text.is_empty() && !file.text.ends_with('\n');
                let text = text.strip_suffix('\n').filter(|_| lacks_newline).unwrap_or(text);
                file.text = text.replace('\n', line_end(&file.text));
            }
        }
        Ok(block)
    }
}
