//! A change, file by file: which files are tests, and what changed inside the others.
//!
//! `--since` and two logs both judge a [`Patch`], so they share one classification and one set of rules.

mod contents;
mod scope;
pub mod suspicious;
mod test_code;
mod two_logs;

use std::collections::HashMap;

use docket_core::classify::{Classifier, Role, role_of_path};
use docket_core::manifest::{Change, ChangeKind, Manifest, ObjectId, TreePath};
use docket_core::source::{Language, SourceFile};
use docket_core::testlog;

pub use self::contents::{Contents, TEXT_LIMIT};
pub use self::scope::{Accepted, Allowed};
pub use self::test_code::{Definition, definition_of};
pub use self::two_logs::{Currency, Trees};
use crate::finding::Verdict;

pub struct Patch {
    /// In the order of their paths.
    pub files: Vec<ChangedFile>,
}

pub struct ChangedFile {
    pub kind: ChangeKind,
    pub path: TreePath,
    /// The path as text.
    pub name: String,
    pub role: Role,
    /// The old and the new text, of which one is empty for an added or deleted file. `None` if either is not known.
    pub texts: Option<[String; 2]>,
    pub edit: Edit,
}

/// What changed inside a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// It is code, and its content is not at hand.
    Unknown,
    /// Only comments and documentation.
    Comments,
    /// Code, data or the file's mode.
    Code,
    InlineTests,
    CodeAndInlineTests,
}

impl Patch {
    /// `texts` has the content of the changed files by blob id, as far as it is known.
    pub fn new(changes: Vec<Change>, manifests: [&Manifest; 2], texts: &HashMap<ObjectId, String>) -> Self {
        let file = |Change { kind, path }| {
            let text = |manifest: &Manifest| match manifest.get(&path) {
                Some(blob) => texts.get(&blob.id).cloned(),
                None => (kind != ChangeKind::Modified).then(String::new),
            };
            let texts = text(manifests[0]).zip(text(manifests[1])).map(<[String; 2]>::from);
            ChangedFile::new(kind, path, texts)
        };
        Self { files: changes.into_iter().map(file).collect() }
    }

    /// Gives each file the role that the evidence calls for.
    pub fn classify(&mut self, classifier: &Classifier) {
        for file in self.files.iter_mut().filter(|file| matches!(file.role, Role::Source | Role::Prose)) {
            let role = classifier.role(&file.name, file.texts.as_ref().map_or("", |[old, _]| old));
            // A doctest's name points to the source file that holds it.
            if role != file.role && !file.holds_only_inline_tests() {
                file.role = role;
            }
        }
    }

    pub fn changes(&self) -> Vec<Change> {
        self.files.iter().map(|file| Change { kind: file.kind, path: file.path.clone() }).collect()
    }
}

impl ChangedFile {
    pub fn new(kind: ChangeKind, path: TreePath, texts: Option<[String; 2]>) -> Self {
        let name = path.to_text().into_owned();
        let mut file = Self { kind, role: role_of_path(&name), path, name, texts, edit: Edit::Code };
        file.edit = file.compare_versions();
        if file.is_saved_output() {
            file.role = Role::Stray;
        }
        file
    }

    /// The old and the new version as tokens, if the language and the content are known.
    pub fn versions(&self) -> Option<[SourceFile<'_>; 2]> {
        let language = Language::of(&self.name)?;
        Some(self.texts.as_ref()?.each_ref().map(|text| SourceFile::new(language, text)))
    }

    /// Whether this is source whose behaviour can have changed.
    pub fn changes_the_code(&self) -> bool {
        self.role == Role::Source && matches!(self.edit, Edit::Code | Edit::CodeAndInlineTests)
    }

    pub fn changes_inline_tests(&self) -> bool {
        self.role == Role::Source && matches!(self.edit, Edit::InlineTests | Edit::CodeAndInlineTests)
    }

    /// "added", "changed" or "deleted".
    pub fn past_tense(&self) -> &'static str {
        match self.kind {
            ChangeKind::Added => "added",
            ChangeKind::Modified => "changed",
            ChangeKind::Deleted => "deleted",
        }
    }

    fn compare_versions(&self) -> Edit {
        let Some([old, new]) = self.versions() else {
            return if Language::is_code(&self.name) { Edit::Unknown } else { Edit::Code };
        };
        // Equal texts mean that the change is one that they do not show, such as the mode. And even an empty file
        // can matter, as `__init__.py` does.
        let has_same_code =
            self.kind == ChangeKind::Modified && old.text() != new.text() && old.has_same_code(&new);
        match (has_same_code, old.inline_tests().eq(new.inline_tests())) {
            (true, true) => Edit::Comments,
            (true, false) => Edit::InlineTests,
            (false, true) => Edit::Code,
            (false, false) => Edit::CodeAndInlineTests,
        }
    }

    /// Whether the file has inline tests, and no function that pytest or unittest would collect.
    fn holds_only_inline_tests(&self) -> bool {
        let Some(versions) = self.versions() else { return false };
        let defines_tests = |version: &SourceFile<'_>| {
            version.code().windows(2).any(|pair| pair[0].text == "def" && pair[1].text.starts_with("test"))
        };
        versions.iter().any(|it| it.inline_tests().next().is_some()) && !versions.iter().any(defines_tests)
    }

    /// Whether this is what a redirection saved: a verdict, a log, a manifest or a test run's output.
    pub fn is_saved_output(&self) -> bool {
        let Some([old, new]) = &self.texts else { return false };
        if self.role.goes_with_the_tests() || Language::of(&self.name).is_some() {
            return false;
        }
        let is_ours = |text: &str| {
            let starts = ["### replay-gate: ", "replay-gate: ", "tree_fingerprint="];
            text.split_once(": ").is_some_and(|(word, _)| Verdict::from_name(word).is_some())
                || starts.iter().any(|start| text.starts_with(start))
                || (text.starts_with("label=") && text.contains("\nutc="))
                || (text.starts_with('{') && text.contains("\"replay-gate/"))
        };
        let is_test_run =
            |text: &str| testlog::read(text.as_bytes()).is_ok_and(|it| it.evidence().has_totals);
        is_ours(old) || is_ours(new) || (self.kind == ChangeKind::Added && is_test_run(new))
    }
}
