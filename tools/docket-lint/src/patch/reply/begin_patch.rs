//! The form that runs from `*** Begin Patch` to `*** End Patch`.

use super::cursor::Cursor;
use super::hunks;
use super::unified::new_file;
use crate::patch::change::{Action, Change, indentation};
use crate::patch::problem::{Cause, Problem};

/// The marker may follow a command, as in `apply_patch <<'EOF' *** Begin Patch`.
pub fn starts(line: &str) -> bool {
    line.trim_end_matches([' ', '*']).ends_with("*** Begin Patch")
}

pub fn read<'a>(cursor: &mut Cursor<'_, 'a>) -> Result<Vec<Change<'a>>, Problem> {
    let first = cursor.number;
    cursor.advance(1);
    let mut changes = Vec::new();
    loop {
        let line = cursor.number;
        let &[text] = cursor.advance(1) else { return Err(Cause::CutOff.at(first)) };
        let indent = indentation(text);
        let body = |cursor: &mut Cursor<'_, 'a>| hunks::read(cursor, indent, Some(""));
        match directive(text) {
            Some(("End Patch", _)) => return Ok(changes),
            Some(("Add File", path)) => {
                changes.push(Change::new(line, path, Action::Create(new_file(&body(cursor)?))))
            }
            Some(("Delete File", path)) => changes.push(Change::new(line, path, Action::Delete)),
            Some(("Update File", path)) => {
                let moved = cursor.peek().and_then(directive).filter(|(verb, _)| *verb == "Move to");
                cursor.advance(usize::from(moved.is_some()));
                changes.push(Change::new(line, path, Action::Edit(body(cursor)?)));
                changes.extend(moved.map(|(_, to)| Change::new(line, path, Action::Rename(to.into()))));
            }
            None if text.trim().is_empty() => {}
            _ if text.trim_start().starts_with("```") => return Err(Cause::CutOff.at(first)),
            _ => return Err(Cause::StrayLine.at(line)),
        }
    }
}

/// The verb and the path of `*** Update File: src/fees.py`.
fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim().strip_prefix("*** ")?.trim_end_matches(" ***");
    Some(text.split_once(':').map_or((text, ""), |(verb, path)| (verb, path.trim())))
}
