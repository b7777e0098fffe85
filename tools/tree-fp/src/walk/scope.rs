//! Which paths count: the rules that each folder inherits and adds to.

use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;

use docket_core::manifest::{Blob, Mode, TreePath};
use docket_core::text;
use gix::hash::Kind;

use super::Walk;
use super::listing::{ChildKind, Listing};
use crate::attributes::AttributeRules;
use crate::blob::Content;
use crate::ignore::{IgnoreRules, Subject};
use crate::index::{self, Span};
use crate::paths::{self, PathSet};
use crate::repository::{LocalRules, Repository};

pub const GITIGNORE: &[u8] = b".gitignore";
const GITATTRIBUTES: &[u8] = b".gitattributes";
const PAPERWORK: &[u8] = b".tree-fp-ignore";
/// Where Jujutsu keeps its repository, which every one of its commands rewrites.
const JUJUTSU: &[u8] = b".jj";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ignored {
    #[default]
    No,
    /// Only by rules that do not travel with the tree.
    Locally,
    Everywhere,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// What was decided for the folder itself, and so for all that is in it.
    pub ignored: Ignored,
    pub is_paperwork: bool,
    is_included: bool,

    gitignores: IgnoreRules,
    paperwork: IgnoreRules,
    pub attributes: AttributeRules,
    /// Only the attribute files that travel with the tree.
    pub shipped_attributes: AttributeRules,
    /// What the innermost submodule or nested repository tracks.
    nested: Option<Arc<PathSet>>,
    /// The rule files in this very folder.
    pub own_rules: Vec<Arc<RuleFile>>,
}

pub struct RuleFile {
    pub name: &'static [u8],
    pub text: Vec<u8>,
}

impl RuleFile {
    pub fn blob(&self, kind: Kind) -> io::Result<Blob> {
        Ok(Blob { mode: Mode::File, id: Content::Bytes(self.text.clone()).id(kind)? })
    }
}

impl Scope {
    pub fn at_root(local: &LocalRules) -> Self {
        let mut scope = Self::default();
        scope.attributes.add(b"", &local.system_attributes);
        scope.attributes.add(b"", &local.global_attributes);
        scope.attributes.add_strongest(&local.info_attributes);
        scope
    }

    pub fn is_tracked_by_nested(&self, path: &[u8]) -> bool {
        self.nested.as_ref().is_some_and(|nested| nested.contains(path))
    }
}

impl Walk<'_> {
    /// Whether a file counts. The first rule that applies decides.
    pub(super) fn counts(&self, path: &[u8], is_tracked: bool, scope: &Scope) -> bool {
        if self.request.own_files.contains(path) {
            return false;
        }
        // Nearly every file ends here, before anything is matched.
        if is_tracked && scope.paperwork.is_empty() && self.request.includes.is_empty() {
            return true;
        }
        let subject = Subject::new(path, self.settings.case);
        if self.request.includes.matches(subject) || scope.is_included || self.listed.contains(path) {
            return true;
        }
        if scope.is_paperwork || scope.paperwork.ignores(subject) == Some(true) {
            return false;
        }
        if is_tracked {
            return true;
        }
        if self.request.omitted.contains(path) {
            return false;
        }
        let ignored = self.ignored(subject, scope);
        if ignored == Ignored::Locally {
            self.findings().ignored_locally.insert(TreePath(path.into()));
        }
        ignored == Ignored::No
    }

    /// The scope of a subfolder and whether a file in it could count, or nothing if it need not be opened.
    pub(super) fn scope_of(
        &self,
        path: &[u8],
        is_tracked: bool,
        is_submodule: bool,
        parent: &Scope,
    ) -> Option<(Scope, bool)> {
        let subject = Subject::new(path, self.settings.case);
        let ignored = if is_submodule { Ignored::No } else { self.ignored(subject, parent) };
        let is_paperwork = parent.is_paperwork || parent.paperwork.ignores(subject) == Some(true);
        let is_included = self.request.includes.matches(subject) || parent.is_included;
        let is_tracked = is_tracked || parent.nested.as_ref().is_some_and(|nested| nested.has_any_in(path));
        if (ignored != Ignored::No || is_paperwork) && !is_included && self.request.start.starts_with(path) {
            self.findings().ignored_start.get_or_insert(TreePath(path.into()));
        }

        let is_asked_for =
            is_included || self.listed.has_any_in(path) || self.request.includes.may_match_in(path);
        let may_count = is_asked_for || !is_paperwork && (is_tracked || ignored == Ignored::No);
        let is_worth_opening = may_count || !is_paperwork && ignored == Ignored::Locally;
        let scope = || Scope { ignored, is_paperwork, is_included, own_rules: Vec::new(), ..parent.clone() };
        is_worth_opening.then(|| (scope(), may_count))
    }

    fn ignored(&self, subject: Subject<'_>, scope: &Scope) -> Ignored {
        if scope.ignored == Ignored::Everywhere || subject.is_folder_named(JUJUTSU) {
            return Ignored::Everywhere;
        }
        match scope.gitignores.ignores(subject) {
            Some(true) => Ignored::Everywhere,
            None if self.local_ignores.ignores(subject) == Some(true) => Ignored::Locally,
            _ => scope.ignored,
        }
    }

    /// Adds a folder's own rules to its scope. Like git, it does not follow a rule file that is a link.
    pub(super) fn enter(
        &self,
        folder: &[u8],
        handle: BorrowedFd<'_>,
        listing: &Listing,
        tracked: Span<'_>,
        scope: &mut Scope,
    ) {
        for name in [GITATTRIBUTES, GITIGNORE, PAPERWORK] {
            if name == GITIGNORE && scope.ignored == Ignored::Everywhere {
                continue;
            }
            let text = match listing.kind_of(name) {
                Some(ChildKind::File) => {
                    let text = Content::open(handle, name).and_then(|(content, _)| content.to_vec());
                    self.unless_unreadable(&[folder, name].concat(), text)
                }
                Some(ChildKind::OutsideCheckout) => self.stored_rules(name, tracked),
                _ => None,
            };
            let Some(text) = text else { continue };
            match name {
                GITIGNORE => scope.gitignores.add(folder, &text),
                GITATTRIBUTES => {
                    scope.attributes.add(folder, &text);
                    scope.shipped_attributes.add(folder, &text);
                }
                // This file is ours, so it may be in any encoding; git's are read as git reads them.
                _ => scope.paperwork.add(folder, text::decode(&text).as_bytes()),
            }
            scope.own_rules.push(Arc::new(RuleFile { name, text }));
        }
        if listing.has_git && !folder.is_empty() && scope.ignored == Ignored::No {
            scope.nested = self.tracked_by_nested(folder).map(Arc::new).or(scope.nested.take());
        }
    }

    /// A rule file that a sparse checkout leaves off the disk still applies, so git reads it from the index.
    fn stored_rules(&self, name: &[u8], mut tracked: Span<'_>) -> Option<Vec<u8>> {
        let blob = tracked.take(name).file()?.blob().filter(|blob| blob.mode != Mode::Symlink)?;
        self.request.repository?.blob(blob.id)
    }

    /// A nested repository is an ordinary folder, except that what it tracks counts even if ignored.
    fn tracked_by_nested(&self, folder: &[u8]) -> Option<PathSet> {
        let root = self.request.root.join(paths::to_system(folder));
        // In a copy, a submodule's `.git` file points at nothing.
        let repository = Repository::open(&root.join(".git"), &root).ok()?;
        self.findings().nested_filters.extend(repository.own_filters());
        match index::with_entries(&repository, |all| {
            all.iter().map(|(path, _)| [folder, path].concat()).collect()
        }) {
            Ok(paths) => Some(paths),
            Err(error) => {
                self.findings().unreadable.insert(TreePath(folder.into()), error);
                None
            }
        }
    }
}
