//! Taking a patch apart into its source and its tests, which gives four trees.

use docket_core::classify::Role;
use docket_core::manifest::ChangeKind;
use docket_core::named_enum;
use docket_core::source::{Language, SourceFile};

use crate::patch::{Accepted, ChangedFile, Edit, Patch};
use crate::replay::Version;

named_enum! {
    /// In the order in which they are run. The new tree comes first, when nothing has yet touched the copy.
    pub enum Tree {
        AllNew = "since-new",
        NewTests = "since-new-tests",
        NewSource = "since-new-source",
        AllOld = "since-old",
    }
}

impl Tree {
    pub fn has_new_source(self) -> bool {
        matches!(self, Self::AllNew | Self::NewSource)
    }

    pub fn has_new_tests(self) -> bool {
        matches!(self, Self::AllNew | Self::NewTests)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::AllNew => "new source, new tests",
            Self::NewTests => "old source, new tests",
            Self::NewSource => "new source, old tests",
            Self::AllOld => "old source, old tests",
        }
    }
}

/// Which half a changed file belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Source,
    Tests,
    /// Its code goes with the source, and its inline tests with the tests.
    Split,
}

/// How a test file that `--accept` names is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AcceptedTests {
    /// The file counts as source.
    AsSource,
    /// The file counts as source, and its new version is also tried on the old source, where it can be a proof.
    AlsoAsProof,
}

pub struct Halves<'a> {
    pub patch: &'a Patch,
    pub accepted: &'a Accepted,
    pub accepted_tests: AcceptedTests,
}

impl<'a> Halves<'a> {
    /// The version that each changed file has in `tree`.
    pub fn versions(&self, tree: Tree) -> Vec<Version> {
        let version = |file: &ChangedFile| {
            let may_prove = self.accepted_tests == AcceptedTests::AlsoAsProof && holds_tests(file);
            let is_source = self.accepted.has_file(&file.name) && !(may_prove && tree == Tree::NewTests);
            match (
                if is_source { Half::Source } else { half_of(file) },
                tree.has_new_source(),
                tree.has_new_tests(),
            ) {
                (Half::Source, true, _) | (Half::Tests, _, true) | (Half::Split, true, true) => Version::New,
                (Half::Split, false, true) => Version::OldCodeWithNewTests,
                (Half::Split, true, false) => Version::NewCodeWithOldTests,
                _ => Version::Old,
            }
        };
        self.patch.files.iter().map(version).collect()
    }

    /// The new tree with its changed source made unloadable. `None` if no source changed that could break a test.
    pub fn unloadable(&self) -> Option<Vec<Version>> {
        let version = |file: &ChangedFile| match file.changes_the_code()
            || file.edit == Edit::Unknown && file.role == Role::Source
        {
            true => Version::Unloadable,
            false => Version::New,
        };
        Some(self.patch.files.iter().map(version).collect())
            .filter(|it: &Vec<_>| it.contains(&Version::Unloadable))
    }

    /// The changed files that go with the tests, in whole or in part, and that nobody has signed for.
    pub fn test_files(&self) -> impl Iterator<Item = &'a ChangedFile> {
        self.patch
            .files
            .iter()
            .filter(|file| half_of(file) != Half::Source && !self.accepted.has_file(&file.name))
    }

    /// The files that count as source only because `--accept` names them.
    pub fn accepted_files(&self) -> impl Iterator<Item = &'a ChangedFile> {
        self.patch
            .files
            .iter()
            .filter(|file| half_of(file) != Half::Source && self.accepted.has_file(&file.name))
    }

    /// Whether the new tests have all that the old ones had, so that no test can have been dropped.
    pub fn only_add_tests(&self) -> bool {
        self.test_files().all(|file| match (file.kind, &file.texts) {
            (ChangeKind::Added, _) => true,
            (ChangeKind::Modified, Some(texts)) => {
                let language = Language::of(&file.name).unwrap_or(Language::Settings);
                let [old, new] = texts.each_ref().map(|text| SourceFile::new(language, text));
                let [old_words, new_words] = [&old, &new].map(|version| {
                    let code = if file.role == Role::Source { Vec::new() } else { version.code() };
                    code.iter().map(|token| token.text).chain(version.inline_tests()).collect::<Vec<_>>()
                });
                let mut new_words = new_words.iter();
                old_words.iter().all(|word| new_words.any(|other| other == word))
            }
            _ => false,
        })
    }

    /// Whether each deleted file's inline tests are found unchanged in an added file, as after a module is renamed.
    pub fn move_inline_tests(&self) -> bool {
        let tests_of = |kind, version: usize| {
            let files =
                self.patch.files.iter().filter(|file| file.kind == kind && file.changes_inline_tests());
            let words = |file: &ChangedFile| {
                Some(file.versions()?[version].inline_tests().collect::<Vec<_>>().join(" "))
            };
            files.filter_map(words).collect::<Vec<_>>()
        };
        let (deleted, added) = (tests_of(ChangeKind::Deleted, 0), tests_of(ChangeKind::Added, 1));
        !deleted.is_empty() && deleted.iter().all(|tests| added.contains(tests))
    }
}

/// Whether the change to a file is one to tests, and not to their configuration or dependencies.
pub fn holds_tests(file: &ChangedFile) -> bool {
    matches!(file.role, Role::Test | Role::RunByCommand) || file.changes_inline_tests()
}

fn half_of(file: &ChangedFile) -> Half {
    match (file.kind, file.edit) {
        _ if file.role.goes_with_the_tests() => Half::Tests,
        (ChangeKind::Modified, Edit::InlineTests) => Half::Tests,
        (ChangeKind::Modified, Edit::CodeAndInlineTests) => Half::Split,
        // The tests inside an added or deleted file cannot be without it.
        _ => Half::Source,
    }
}
