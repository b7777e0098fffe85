//! One look at a tree: its fingerprint, its files, and what was noticed on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use docket_cli::{Context, Error, Result, output};
use docket_core::manifest::{Blob, Fingerprint, Manifest, Mode, ObjectId, TreePath};
use docket_core::text::count;
use gix::hash::Kind;

use crate::ignore::Includes;
use crate::index::{self, Span};
use crate::paths::PathSet;
use crate::repository::Repository;
use crate::tree::{self, Root};
use crate::{threads, walk};

pub struct Request<'a> {
    pub root: &'a Path,
    /// The folder that the user named.
    pub start: &'a [u8],
    pub repository: Option<&'a Repository>,
    /// Its files count even if ignored. With no repository, it also stands in for the index.
    pub like: Option<&'a Manifest>,
    /// With no repository, ids are of the same kind as this one.
    pub id_like: Option<ObjectId>,
    pub includes: Includes,
    /// Always left out.
    pub own_files: PathSet,
    /// Left out unless tracked.
    pub omitted: PathSet,
    pub rehash: bool,
    /// Find out what a copy with no `.git` would have to be told, which can take reading every file.
    pub for_manifest: bool,
    pub mark_untracked: bool,
    pub mark_modified: bool,
}

pub struct Snapshot {
    pub fingerprint: Fingerprint,
    pub tree: Root,
    pub findings: Findings,
    pub has_reftable: bool,
    pub idle_includes: Vec<String>,
}

#[derive(Default)]
pub struct Findings {
    /// Any of these voids the snapshot.
    pub unreadable: BTreeMap<TreePath, Error>,
    /// Rule files that are in effect but do not count.
    pub hidden: BTreeMap<TreePath, Blob>,
    pub crlf: BTreeSet<TreePath>,
    pub disk_modes: BTreeMap<TreePath, Mode>,
    pub untracked: BTreeSet<TreePath>,
    pub modified: BTreeSet<TreePath>,
    pub ignored_locally: BTreeSet<TreePath>,
    pub outside_checkout: BTreeSet<TreePath>,
    pub missing_submodules: BTreeSet<TreePath>,
    /// Each file with the attribute that was not applied to it.
    pub unconverted: BTreeMap<TreePath, String>,
    /// The ignored folder that the user's folder is, or is in.
    pub ignored_start: Option<TreePath>,
    /// The filters that submodules and nested repositories define.
    pub nested_filters: Vec<String>,
}

impl Snapshot {
    pub fn take(request: &Request<'_>) -> Result<Self> {
        let repository = request.repository;
        let kind = match repository {
            Some(repository) => repository.git().object_hash(),
            None => request.id_like.map_or(Kind::Sha1, tree::kind_of),
        };
        threads::start()?;
        let has_reftable = repository.is_some_and(Repository::has_reftable);
        let head = repository.filter(|_| !has_reftable).map(Repository::head).transpose()?.flatten();
        let walk = |tracked: Span<'_>| walk::walk(request, tracked, kind);
        let (tree, mut findings) = match repository {
            Some(repository) => index::with_entries(repository, walk)?,
            None => walk(Span::default()),
        }?;
        refuse_part_of_a_tree(std::mem::take(&mut findings.unreadable))?;

        let fingerprint =
            Fingerprint { head, tree: tree.id(kind).context(|| "cannot hash the tree".into())? };
        let idle_includes = request.includes.idle();
        Ok(Self { fingerprint, tree: Root { tree, kind }, findings, has_reftable, idle_includes })
    }

    pub fn manifest(&self) -> Manifest {
        let findings = &self.findings;
        Manifest {
            fingerprint: self.fingerprint,
            files: self.tree.files().into_iter().collect(),
            hidden: findings.hidden.clone(),
            crlf: findings.crlf.clone(),
            disk_modes: findings.disk_modes.clone(),
            untracked: findings.untracked.clone(),
            modified: findings.modified.clone(),
        }
    }
}

/// Names the first few paths that could not be read, so that one run shows what there is to fix.
fn refuse_part_of_a_tree(unreadable: BTreeMap<TreePath, Error>) -> Result<()> {
    if unreadable.is_empty() {
        return Ok(());
    }
    unreadable.values().take(20).for_each(output::report);
    Err(Error::new(format!(
        "there is no fingerprint, since {} could not be read",
        count(unreadable.len(), "path")
    ))
    .hint("make each readable, or list it in .gitignore or .tree-fp-ignore"))
}
