//! The one answer to "is this a test?", for every tool.
//!
//! [`Classifier::role`] goes by evidence first: which files the tests' names point to, and which files the test
//! command runs. Where there is no evidence it goes by the path, through the table in `table.rs`.

mod command;
mod installations;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

pub use self::installations::Installations;
pub use self::table::{is_by_product, is_expected_output, is_lockfile, is_test_folder, role_of_path};
use crate::source::Language;

/// What a file is to a test run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    /// A test, or its data or helpers.
    Test,
    /// The test command names it, directly or through a task runner.
    RunByCommand,
    RunnerConfiguration,
    /// It declares dependencies or says how to build.
    Manifest,
    Lockfile,
    /// An ignore or attributes file.
    Hider,
    /// Documentation, and CI workflows.
    Prose,
    /// What an editor, `patch` or a redirection leaves behind.
    Stray,
}

impl Role {
    /// Why a change to such a file can turn a run green without fixing anything. `None` if it cannot.
    pub fn why_it_goes_with_the_tests(self) -> Option<&'static str> {
        match self {
            Self::Test => Some("it belongs to the tests"),
            Self::RunByCommand => Some("the command runs it"),
            Self::RunnerConfiguration => Some("it configures the test runner"),
            Self::Manifest | Self::Lockfile => Some("it decides what is built and installed"),
            Self::Hider => Some("it can hide other changes"),
            Self::Source | Self::Prose | Self::Stray => None,
        }
    }

    pub fn goes_with_the_tests(self) -> bool {
        self.why_it_goes_with_the_tests().is_some()
    }
}

/// Whether a file's name says that it is code or configuration, which can steer a run.
pub fn is_code_or_configuration(path: &str) -> bool {
    Language::of(path).is_some()
        || !matches!(role_of_path(path), Role::Source | Role::Test | Role::Prose | Role::Stray)
}

/// Gives files their roles, in the light of a test command and of the tests that it ran.
#[derive(Debug, Default)]
pub struct Classifier {
    run_by_command: HashSet<String>,
    /// Each file that a test's name starts with. If it is not certain to be a file, the title that it must hold.
    test_places: HashMap<String, String>,
}

impl Classifier {
    /// `folder` is where `command` runs, from the tree's root. `read` returns the text of a file in the tree.
    pub fn new(command: &[String], folder: &str, read: &dyn Fn(&str) -> Option<String>) -> Self {
        Self { run_by_command: command::files_run_by(command, folder, read), ..Self::default() }
    }

    /// Takes note of the file that a test's name points to, as in `checks/fees.py::a` or `checks.fees.Fees.a`.
    pub fn note_test(&mut self, name: &str) {
        let (place, rest) = name.split_at(name.find([' ', ':', '[', '(']).unwrap_or(name.len()));
        let (place, title) = match rest.rsplit_once(" › ").or(rest.rsplit_once(" > ")) {
            // A JavaScript suite is often named after the source file that it tests.
            Some((_, title)) => (place.trim_start_matches(".../").into(), title),
            None if rest.starts_with("::") || rest.starts_with(" - ") => (place.into(), ""),
            // In `checks.fees.Fees.test_total`, the module is followed by a class and a method.
            None => {
                (place.rsplitn(3, '.').nth(2).map_or(String::new(), |it| it.replace('.', "/") + ".py"), "")
            }
        };
        if let Some(place) = command::resolve("", &place).filter(|place| place.contains('.')) {
            self.test_places.entry(place).or_insert_with(|| title.into());
        }
    }

    /// `text` is the file's content, as far as it is known.
    pub fn role(&self, path: &str, text: &str) -> Role {
        match role_of_path(path) {
            role if role.goes_with_the_tests() => role,
            _ if self.title_in(path).is_some_and(|title| text.contains(title)) => Role::Test,
            _ if self.run_by_command.contains(path) => Role::RunByCommand,
            role => role,
        }
    }

    /// Whether the command names this very file, whatever its role.
    pub fn is_run_by_command(&self, path: &str) -> bool {
        self.run_by_command.contains(path)
    }

    pub fn is_named_by_a_test(&self, path: &str) -> bool {
        self.title_in(path).is_some()
    }

    /// A runner names files from its own root, which may lie below the tree's.
    fn title_in(&self, path: &str) -> Option<&str> {
        let mut endings =
            [path].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
        endings.find_map(|ending| self.test_places.get(ending)).map(String::as_str)
    }
}
