//! Turning a model's reply into a clean patch.
//!
//! `reply` finds the changes in whatever form they were written, `apply` makes them in memory, and `write` prints
//! the difference as git would. So the patch has every change or there is none, and it is known to apply.

mod apply;
mod block;
mod change;
mod edit;
mod indents;
mod locate;
mod problem;
mod reply;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use change::Action;
use docket_cli::{Input, RECORD_LIMIT, Result, output};
use docket_core::text::decode;
use problem::Cause;
pub use problem::Problem;
pub use tree::Tree;

use crate::rule::MOST_SHOWN;
use crate::visible::as_seen;

pub struct Patch {
    pub bytes: Vec<u8>,
    pub files: Vec<Changed>,
    /// The lines of the reply at which code blocks start that were not taken as changes.
    unused_blocks: Vec<usize>,
}

pub struct Changed {
    /// From the root.
    pub path: String,
    /// The text before and after. It is empty where there is no file.
    pub old: String,
    pub new: String,
}

impl Patch {
    fn from_reply(reply: &str, tree: &Tree) -> Result<Self, Problem> {
        let changes = reply::changes(reply, tree)?;
        let has_edits = changes.iter().any(|change| !matches!(change.action, Action::Block { .. }));
        let (count, applied) = (changes.len(), apply::apply(changes, tree)?);
        let mut patch = Self { bytes: Vec::new(), files: Vec::new(), unused_blocks: applied.unused_blocks };
        for (path, versions) in applied.files.into_iter().filter(|(_, it)| it.old != it.new) {
            patch.bytes.extend(write::diff(&path, versions.old.as_ref(), versions.new.as_ref()));
            let [old, new] =
                [versions.old, versions.new].map(|file| file.map(|file| file.text).unwrap_or_default());
            patch.files.push(Changed { path, old, new });
        }
        if !patch.files.is_empty() {
            return Ok(patch);
        }
        let cause =
            if has_edits || patch.unused_blocks.len() < count { Cause::NoChange } else { Cause::NoPatch };
        Err(Problem { line: None, cause })
    }

    /// Reads a reply and converts it, with a warning for each code block that is left out of the patch.
    pub fn read(reply: &Input, tree: &Tree) -> Result<Result<Self, Problem>> {
        let bytes = reply.read(RECORD_LIMIT)?;
        let text = decode(&bytes);
        // A client may colour its output. No line of a clean patch starts with an escape code.
        let is_coloured = text.lines().any(|line| line.starts_with('\x1b'));
        let patch = Self::from_reply(&if is_coloured { as_seen(&text) } else { text.as_ref().into() }, tree);
        for line in patch.iter().flat_map(|patch| &patch.unused_blocks).take(MOST_SHOWN) {
            output::warn(format_args!(
                "{reply}, line {line}: this code block is not a file under its path, and is left out"
            ));
        }
        Ok(patch)
    }
}
