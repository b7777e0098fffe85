//! Finding the changes in a model's reply, among its prose.
//!
//! The reply is read line by line, and not as Markdown: a diff of a Markdown file has fences of its own, at
//! which a Markdown parser would end the block and drop the rest.

mod begin_patch;
mod cursor;
mod hunks;
mod label;
mod search_replace;
mod unified;

use cursor::{Cursor, Fence, unindented};
use label::Label;

use super::change::{Action, Change, file_of, indentation};
use super::problem::{Cause, Problem};
use super::tree::Tree;

/// The changes in the order of the reply. A code block with no path is among them, with an empty one.
pub fn changes<'a>(reply: &'a str, tree: &Tree) -> Result<Vec<Change<'a>>, Problem> {
    let lines: Vec<&str> = reply.lines().map(|line| line.trim_end_matches('\r')).collect();
    let cursor = Cursor::new(&lines);
    let mut reader =
        Reader { cursor, tree, changes: Vec::new(), label: None, is_fenced: false, has_diff: false };
    reader.skip_reasoning();
    while let Some(line) = reader.cursor.peek() {
        reader.read_from(line)?;
    }
    name_unnamed_edits(&mut reader.changes);
    Ok(reader.changes)
}

struct Reader<'r, 'a> {
    cursor: Cursor<'r, 'a>,
    tree: &'r Tree,
    changes: Vec<Change<'a>>,
    /// The last path that the prose gave since the last change.
    label: Option<Label>,
    /// Whether a fence around a patch is open.
    is_fenced: bool,
    has_diff: bool,
}

impl<'a> Reader<'_, 'a> {
    /// Some models print their reasoning first, with drafts that they go on to discard.
    fn skip_reasoning(&mut self) {
        let lines = self.cursor.rest();
        if lines.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| line.starts_with("<think")) {
            self.cursor.advance(
                lines.iter().position(|line| line.contains("</think")).map_or(lines.len(), |at| at + 1),
            );
        }
    }

    /// Reads whatever starts at the cursor, where `line` is.
    fn read_from(&mut self, line: &'a str) -> Result<(), Problem> {
        let number = self.cursor.number;
        if begin_patch::starts(line) {
            self.changes.extend(begin_patch::read(&mut self.cursor)?);
            self.label = None;
        } else if unified::starts(self.cursor.rest()) {
            self.changes.extend(unified::read(&mut self.cursor, self.is_fenced)?);
            (self.label, self.has_diff) = (None, true);
        } else if line.trim_start().starts_with("@@") {
            self.read_bare_hunks(indentation(line))?;
        } else if search_replace::starts(line) {
            let hunk = search_replace::read(&mut self.cursor)?;
            self.push_labelled(number, Action::Edit(vec![hunk]));
        } else if let Some(fence) = Fence::read(line) {
            self.cursor.advance(1);
            match std::mem::take(&mut self.is_fenced) {
                true if fence.info.is_empty() => {}
                _ => self.read_fenced(number, &fence)?,
            }
        } else if self.has_diff && hunks::is_changed_line(line) {
            return Err(Cause::StrayLine.at(number));
        } else {
            self.cursor.advance(1);
            self.read_prose(line);
        }
        Ok(())
    }

    fn read_prose(&mut self, line: &str) {
        match (Label::read(line, self.tree), &mut self.label) {
            (Some(label), _) => self.label = Some(label),
            (None, Some(earlier)) if !line.trim().is_empty() => earlier.is_announced = false,
            (None, _) => {}
        }
        // Our prompt shows each file under `==> path <==` with no fence, and a model may answer in kind.
        let is_heading = |line: &str| line.starts_with("==> ") && line.ends_with(" <==");
        let rest = self.cursor.rest();
        let starts_patch =
            || (0..rest.len().min(2)).any(|at| starts_patch(&rest[at..]) || Fence::read(rest[at]).is_some());
        if is_heading(line) && !starts_patch() {
            let number = self.cursor.number;
            let ends_file = |line: &str| is_heading(line) || (self.is_fenced && line.starts_with("```"));
            let length = rest.iter().take_while(|line| !ends_file(line));
            let text = file_of(self.cursor.advance(length.count()).iter().copied());
            self.push_block(number, format!("{}\n", text.trim_end_matches('\n')));
        }
    }

    /// Reads hunks that have no `---` and `+++` lines.
    fn read_bare_hunks(&mut self, indent: &str) -> Result<(), Problem> {
        let number = self.cursor.number;
        let hunks = hunks::read(&mut self.cursor, indent, self.is_fenced)?;
        self.has_diff = true;
        self.push_labelled(number, Action::Edit(hunks));
        Ok(())
    }

    /// Reads on from the opening fence at line `number`.
    fn read_fenced(&mut self, number: usize, fence: &Fence) -> Result<(), Problem> {
        self.label = Label::in_fence_info(fence.info, self.tree).or(self.label.take());
        let rest = self.cursor.rest();
        let inside = &rest[..rest.iter().take_while(|line| Fence::read(line).is_none()).count()];
        // A whole file may have a sample diff in it, further down.
        let searched =
            if self.label.as_ref().is_some_and(|label| label.is_announced) { 4 } else { inside.len() };
        if (0..inside.len())
            .take(searched)
            .any(|at| starts_patch(&inside[at..]) || inside[at].starts_with("==> "))
        {
            self.is_fenced = true;
            return Ok(());
        }
        let unindented = |line: &&'a str| unindented(line, fence.indent);
        let is_diff =
            inside.iter().map(unindented).all(|line| line.is_empty() || line.starts_with([' ', '+', '-']))
                && inside.iter().map(unindented).any(|line| line.starts_with('+'));
        if is_diff || matches!(fence.info, "diff" | "patch") {
            self.is_fenced = true;
            return self.read_bare_hunks(fence.indent);
        }

        let is_markdown = self.label.as_ref().is_some_and(|label| label.path.ends_with(".md"));
        let length = block_length(rest, fence, is_markdown);
        let mut lines: Vec<&str> =
            self.cursor.advance(length.unwrap_or(rest.len())).iter().map(unindented).collect();
        self.cursor.advance(1);
        if let Some(label) = lines.first().and_then(|first| Label::in_comment(first, self.tree))
            && !self.label.as_ref().is_some_and(|label| label.is_announced)
        {
            if !self.tree.starts_with_line(&label.path, lines[0]) {
                lines.remove(0);
            }
            self.label = Some(label);
        }
        if length.is_none() && self.label.is_some() {
            return Err(Cause::CutOff.at(number));
        }
        self.push_block(number, file_of(lines));
        Ok(())
    }

    fn push_block(&mut self, number: usize, text: String) {
        // A block of a line or two that names its own file is a command that runs it.
        let is_command =
            |label: &Label| text.lines().count() <= 2 && text.contains(&format!(" {}", label.path));
        let is_announced = self.label.as_ref().is_some_and(|label| label.is_announced && !is_command(label));
        self.push_labelled(number, Action::Block { text, is_announced });
    }

    fn push_labelled(&mut self, number: usize, action: Action<'a>) {
        let path = self.label.take().map(|label| label.path).unwrap_or_default();
        self.changes.push(Change::new(number, &path, action));
    }
}

fn starts_patch(lines: &[&str]) -> bool {
    let first = lines.first().map_or("", |line| line.trim_start());
    unified::starts(lines)
        || begin_patch::starts(first)
        || search_replace::starts(first)
        || first.starts_with("@@")
}

/// How many of `lines` come before the fence that closes `opening`, if one does.
///
/// Models nest fences of the same length. An inner one opens if it has a language or, in a Markdown file, if
/// text follows it directly.
fn block_length(lines: &[&str], opening: &Fence, is_markdown: bool) -> Option<usize> {
    let mut is_nested = false;
    (0..lines.len()).find(|&index| {
        let Some(fence) = Fence::read(lines[index]).filter(|fence| opening.pairs_with(fence)) else {
            return false;
        };
        let precedes_text = is_markdown && lines.get(index + 1).is_some_and(|next| !next.trim().is_empty());
        let closes = !is_nested && fence.info.is_empty() && !precedes_text;
        is_nested = !is_nested;
        closes
    })
}

/// Gives an edit with no path that of the edit before it, or else of the first. Its lines must still match there.
fn name_unnamed_edits(changes: &mut [Change]) {
    let is_edit = |change: &Change| matches!(change.action, Action::Edit(_));
    let first = changes.iter().find(|change| is_edit(change) && !change.path.is_empty());
    let mut path = first.map(|change| change.path.clone()).unwrap_or_default();
    for change in changes.iter_mut().filter(|change| is_edit(change)) {
        if change.path.is_empty() {
            change.path.clone_from(&path);
        }
        path.clone_from(&change.path);
    }
}
