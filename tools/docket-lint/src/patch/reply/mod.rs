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

use super::change::{Action, Change, Intent, file_of, indentation};
use super::problem::{Cause, Problem};
use super::tree::Tree;

/// The changes in the order of the reply. A code block with no path is among them, with an empty one.
pub fn changes<'a>(reply: &'a str, tree: &Tree) -> Result<Vec<Change<'a>>, Problem> {
    let line_end = if reply.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<&str> = reply.split_terminator(line_end).map(|line| line.trim_end_matches('\r')).collect();
    let cursor = Cursor::new(&lines);
    let mut reader =
        Reader { cursor, tree, changes: Vec::new(), label: None, fence_indent: None, has_diff: false };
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
    /// The indentation of the fence around a patch, while it is open.
    fence_indent: Option<&'a str>,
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
            self.changes.extend(unified::read(&mut self.cursor, self.fence_indent)?);
            (self.label, self.has_diff) = (None, true);
        } else if hunks::starts(line) {
            self.read_bare_hunks(indentation(line))?;
        } else if search_replace::starts(line) {
            let hunk = search_replace::read(&mut self.cursor)?;
            self.push_labelled(number, Action::Edit(vec![hunk]));
        } else if let Some(fence) = Fence::read_in_prose(line) {
            self.cursor.advance(1);
            if self.fence_indent.take().is_none() || !fence.info.is_empty() {
                self.read_fenced(number, fence)?;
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
            (None, Some(earlier)) if !line.trim().is_empty() => earlier.intent = Intent::Mention,
            (None, _) => {}
        }
    }

    /// Reads hunks that have no `---` and `+++` lines.
    fn read_bare_hunks(&mut self, indent: &str) -> Result<(), Problem> {
        let number = self.cursor.number;
        let hunks = hunks::read(&mut self.cursor, indent, self.fence_indent)?;
        self.has_diff = true;
        self.push_labelled(number, Action::Edit(hunks));
        Ok(())
    }

    /// Reads on from the opening fence at line `number`.
    fn read_fenced(&mut self, number: usize, fence: Fence<'a>) -> Result<(), Problem> {
        self.label = Label::in_fence_info(fence.info, self.tree).or(self.label.take());
        let rest = self.cursor.rest();
        let inside = &rest[..rest.iter().take_while(|line| Fence::read(line).is_none()).count()];
        // A whole file may have a sample diff in it, further down.
        let is_content = self.label.as_ref().is_some_and(|label| label.intent == Intent::Content);
        if (0..inside.len())
            .take(if is_content { 4 } else { usize::MAX })
            .any(|at| starts_patch(&inside[at..]))
        {
            self.fence_indent = Some(fence.indent);
            return Ok(());
        }
        let first_line = inside.first().map_or("", |line| unindented(line, fence.indent));
        if let Some(label) = Label::on_first_line(first_line, self.tree)
            .filter(|it| self.label.as_ref().is_none_or(|above| !is_content || above.path == it.path))
        {
            self.cursor.advance(usize::from(!self.tree.starts_with_line(&label.path, first_line)));
            self.label = Some(label);
        }
        let lines = || inside.iter().map(|line| unindented(line, fence.indent));
        let is_diff = lines().all(|line| line.is_empty() || line.starts_with([' ', '+', '-']))
            && lines().any(|line| line.starts_with('+'));
        if is_diff || matches!(fence.info, "diff" | "patch") {
            self.fence_indent = Some(fence.indent);
            return self.read_bare_hunks(fence.indent);
        }
        self.read_code_block(number, &fence, first_line.starts_with("cat > "))
    }

    fn read_code_block(
        &mut self,
        number: usize,
        fence: &Fence,
        is_here_document: bool,
    ) -> Result<(), Problem> {
        let is_markdown = self.label.as_ref().is_some_and(|label| label.path.ends_with(".md"));
        let length = match block_length(self.cursor.rest(), fence, is_markdown) {
            None if self.label.is_some() => return Err(Cause::CutOff.at(number)),
            length => length.unwrap_or(usize::MAX),
        };
        let mut lines: Vec<&str> =
            self.cursor.advance(length).iter().map(|line| unindented(line, fence.indent)).collect();
        self.cursor.advance(1);
        if is_here_document {
            lines.truncate(lines.iter().position(|line| *line == "EOF").ok_or(Cause::CutOff.at(number))?);
        }
        // A block of a line or two that names its own file is a command that runs it.
        let is_command = |label: &&Label| {
            lines.len() <= 2 && lines.iter().any(|line| line.contains(&format!(" {}", label.path)))
        };
        let intent = self
            .label
            .as_ref()
            .filter(|label| !is_command(label))
            .map_or(Intent::Mention, |label| label.intent);
        self.push_labelled(number, Action::Block { text: file_of(lines), intent });
        Ok(())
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
        || hunks::starts(first)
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
