//! Follows which package is being tested, where packages are tested one after another.
//!
//! Known limit: A shell's loop over packages prints no heading, so those packages are told apart only by their tests'
//! names.

use super::{Label, Meaning, Notice};
use crate::testlog::Heading;
use crate::text::AnyOf;

/// Directories are not nested deeper than this, unless `make` was killed before it left them.
const DEEPEST: usize = 32;

#[derive(Default)]
pub(crate) struct Headings {
    /// The directories that `make` has entered and not left.
    directories: Vec<String>,
}

impl Headings {
    /// Returns the heading that a line starts, if it is one. A script that tests nothing has no heading.
    pub(crate) fn name(notice: &Notice) -> Option<Option<Heading>> {
        let script = notice.value.split_once(' ').map_or("", |(_, script)| script);
        let is_build = script.contains_any(&["install", "prepare", "build"]);
        (notice.meaning == Meaning::Heading).then(|| (!is_build).then(|| Heading::Name(notice.value.clone())))
    }

    /// tox starts its heading with what looks like a label. `py312-unit` on one host is `py311-unit` on another.
    pub(crate) fn name_in_label(label: &Label<'_>) -> Option<Heading> {
        let environment =
            label.rest.starts_with("commands[").then(|| label.name.trim_end_matches(" run-test"))?;
        let name = environment.replace(|it: char| it.is_ascii_digit() || it == '.', "");
        Some(Heading::Name(name.trim_matches('-').into()))
    }

    /// Returns whether the line changes the directory.
    pub(crate) fn change_directory(&mut self, notice: &Notice) -> bool {
        match (notice.meaning, self.directories.iter().rposition(|it| *it == notice.value)) {
            (Meaning::LeavesDirectory, Some(at)) => _ = self.directories.remove(at),
            (Meaning::EntersDirectory, _) if self.directories.len() < DEEPEST => {
                self.directories.push(notice.value.clone())
            }
            _ => return false,
        }
        true
    }

    /// Returns the innermost directory. Under `make -j` several are open side by side, and a run may be in any.
    pub(crate) fn directory(&self) -> Option<Heading> {
        let is_nested = self.directories.is_sorted_by(|outer, inner| inner.starts_with(outer.as_str()));
        self.directories.last().filter(|_| is_nested).cloned().map(Heading::Directory)
    }
}
