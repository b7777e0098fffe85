//! The parallel walk. Each folder is listed once, merged with its part of the index, and becomes a tree.
//!
//! Folders are opened from the root's handle and files from their folder's, so the kernel resolves
//! one name for each file, and few handles are open however deep the tree is.

mod file;
mod listing;
mod scope;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Mutex, MutexGuard, PoisonError};

use docket_cli::{Context, Result, evidence};
use docket_core::manifest::{Blob, ObjectId, TreePath};
use gix::hash::Kind;
use rayon::prelude::*;
use rustix::fs::FileType;

use self::listing::{Child, ChildKind, Listing};
use self::scope::{Ignored, Scope};
use crate::ignore::IgnoreRules;
use crate::index::Span;
use crate::paths::{self, PathSet};
use crate::platform::Metadata;
use crate::repository::{LocalRules, Repository, Settings};
use crate::snapshot::{Findings, Request};
use crate::threads;
use crate::tree::Tree;

/// What holds for the whole walk.
struct Walk<'a> {
    request: &'a Request<'a>,
    root: OwnedFd,
    kind: Kind,
    settings: Settings,
    local_ignores: IgnoreRules,
    has_local_attributes: bool,
    /// The files of the manifest that was given.
    listed: PathSet,
    evidence_folder: Option<Vec<u8>>,
    /// The empty file that a shell has just made for our output.
    stdout: Option<Metadata>,
    findings: Mutex<Findings>,
}

/// One open folder.
struct Folder<'a> {
    path: &'a [u8],
    handle: OwnedFd,
    scope: &'a Scope,
}

pub fn walk(request: &Request<'_>, tracked: Span<'_>, kind: Kind) -> Result<(Tree, Findings)> {
    let local = request.repository.map(Repository::local_rules).transpose()?.unwrap_or_default();
    let LocalRules { global_ignore, info_exclude, system_attributes, global_attributes, info_attributes } =
        &local;
    let mut local_ignores = IgnoreRules::default();
    local_ignores.add(b"", global_ignore);
    local_ignores.add(b"", info_exclude);
    let stdout = rustix::fs::fstat(io::stdout()).ok().map(Metadata::from);
    let root = listing::open_folder(rustix::fs::CWD, request.root);
    let walk = Walk {
        request,
        root: root.context(|| format!("cannot open {}", request.root.display()))?,
        kind,
        settings: request.repository.map_or(Settings::DEFAULT, |repository| repository.settings),
        local_ignores,
        has_local_attributes: [system_attributes, global_attributes, info_attributes]
            .iter()
            .any(|it| !it.is_empty()),
        listed: request.like.iter().flat_map(|like| like.files.keys()).map(|path| path.0.clone()).collect(),
        evidence_folder: paths::within(request.root, &evidence::folder()),
        stdout: stdout.filter(|stdout| stdout.kind == FileType::RegularFile && stdout.size == 0),
        findings: Mutex::default(),
    };
    let tree = walk.folder(b"", tracked, Scope::at_root(&local));
    let tree = tree.context(|| format!("cannot read {}", request.root.display()))?;
    Ok((tree, walk.findings.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

impl Walk<'_> {
    fn folder(&self, path: &[u8], tracked: Span<'_>, mut scope: Scope) -> io::Result<Tree> {
        let handle = listing::open_folder(self.root.as_fd(), paths::to_system(path))?;
        let listing = Listing::read(handle.as_fd(), tracked, &self.settings)?;
        self.enter(path, handle.as_fd(), &listing, tracked, &mut scope);
        let children = listing.children(tracked);

        let folder = Folder { path, handle, scope: &scope };
        let blobs = self.files(&folder, &children, !tracked.is_empty());
        drop(folder);
        let tree = self.assemble(path, &children, blobs, tracked, &scope);
        self.note_hidden_rules(path, &listing, &tree, &scope);
        Ok(tree)
    }

    /// For each child, its blob if it is a file that counts.
    fn files(&self, folder: &Folder<'_>, children: &[Child<'_>], is_tracked: bool) -> Vec<Option<Blob>> {
        let blob = |path: &mut Vec<u8>, child: &Child<'_>| {
            if child.is_folder() {
                return None;
            }
            path.truncate(folder.path.len());
            path.extend_from_slice(child.name);
            self.unless_unreadable(path, self.file(folder, child, path)).flatten()
        };
        // One file to read is worth handing to another thread. It takes many that only need a `stat`.
        let batch = if is_tracked && !self.request.rehash { 64 } else { 1 };
        children.par_iter().with_min_len(batch).map_init(|| [folder.path, &[0; 64]].concat(), blob).collect()
    }

    /// Walks the subfolders, and puts their trees and the files' blobs together.
    fn assemble(
        &self,
        path: &[u8],
        children: &[Child<'_>],
        blobs: Vec<Option<Blob>>,
        tracked: Span<'_>,
        scope: &Scope,
    ) -> Tree {
        let folders: Vec<_> = children.iter().filter(|child| child.is_folder()).collect();
        let subtrees =
            folders.par_iter().with_max_len(1).map(|child| self.subtree(path, child, tracked, scope));
        let mut subtrees = subtrees.collect::<Vec<_>>().into_iter();

        let entry_size = |child: &Child<'_>| "100644 \0".len() + child.name.len() + self.kind.len_in_bytes();
        let mut tree = Tree::with_capacity(children.iter().map(entry_size).sum());
        for (child, blob) in children.iter().zip(blobs) {
            if let Some(blob) = blob {
                tree.add_file(child.name, blob);
            } else if child.is_folder()
                && let Some((subtree, id)) = subtrees.next().flatten()
            {
                tree.add_folder(paths::bare(child.name), subtree, id);
            }
        }
        tree
    }

    /// Nothing for a folder in which no file counts, since git stores no empty folder.
    fn subtree(
        &self,
        parent: &[u8],
        child: &Child<'_>,
        siblings: Span<'_>,
        scope: &Scope,
    ) -> Option<(Tree, ObjectId)> {
        let path = [parent, child.name].concat();
        let is_submodule = child.tracked.is_empty() && siblings.has_submodule(paths::bare(child.name));
        let (scope, may_count) = self.scope_of(&path, !child.tracked.is_empty(), is_submodule, scope)?;
        let walk = || match child.kind {
            ChildKind::OutsideCheckout => {
                let listing = Listing::outside_checkout(child.tracked);
                let children = listing.children(child.tracked);
                let blob = |child: &Child<'_>| self.absent_file(child, &[&path, child.name].concat(), &scope);
                Ok(self.assemble(
                    &path,
                    &children,
                    children.iter().map(blob).collect(),
                    child.tracked,
                    &scope,
                ))
            }
            _ => self.folder(&path, child.tracked, scope),
        };
        let turns_long = parent.len() < threads::LONG_PATH && path.len() >= threads::LONG_PATH;
        let tree = if turns_long { threads::on_large_stack(walk) } else { walk() };
        // A folder that is only searched for what local rules hide need not be readable.
        if tree.is_err() && !may_count {
            return None;
        }
        let tree = self.unless_unreadable(&path, tree)?;
        if tree.is_empty() {
            if is_submodule {
                self.findings().missing_submodules.insert(TreePath(paths::bare(&path).into()));
            }
            return None;
        }
        let id = self.unless_unreadable(&path, tree.id(self.kind))?;
        Some((tree, id))
    }

    /// Notes a failure, and lets the walk go on to find the others.
    fn unless_unreadable<T>(&self, path: &[u8], result: io::Result<T>) -> Option<T> {
        let cause = match result {
            Ok(value) => return Some(value),
            // It was deleted after its folder was listed.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return None,
            Err(cause) => cause,
        };
        let path = TreePath(path.into());
        if let Err(error) = Err::<(), _>(cause).context(|| format!("cannot read {}", path.to_text())) {
            self.findings().unreadable.insert(path, error);
        }
        None
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records the rule files of a folder that took effect without counting, unless it is a tool's cache.
    fn note_hidden_rules(&self, path: &[u8], listing: &Listing, tree: &Tree, scope: &Scope) {
        let hidden = scope.own_rules.iter().filter(|rules| !tree.has_file(rules.name, self.kind));
        let mut hidden = hidden.filter(|_| scope.ignored == Ignored::No && !scope.is_paperwork).peekable();
        if hidden.peek().is_none() {
            return;
        }
        let gitignore = scope.own_rules.iter().find(|rules| rules.name == scope::GITIGNORE);
        let is_evidence = || !path.is_empty() && self.evidence_folder.as_deref() == Some(path);
        let is_cache = |rules: &scope::RuleFile| crate::hidden::is_cache(path, listing.names(), &rules.text);
        if tree.is_empty() && (is_evidence() || gitignore.is_some_and(|rules| is_cache(rules))) {
            return;
        }
        for rules in hidden {
            let path = [path, rules.name].concat();
            if !self.request.omitted.contains(&path)
                && let Some(blob) = self.unless_unreadable(&path, rules.blob(self.kind))
            {
                self.findings().hidden.insert(TreePath(path), blob);
            }
        }
    }
}
