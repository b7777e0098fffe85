//! The old state: a commit, or the tree of a captured log.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use docket_cli::content::Store;
use docket_cli::evidence::{self, LogManifest};
use docket_cli::tree::Root;
use docket_cli::{Error, Result, git};
use docket_core::classify::{Installations, Role, role_of_path};
use docket_core::log::{self, Record};
use docket_core::manifest::{Blob, Change, ChangeKind, Fingerprint, Manifest, Mode, ObjectId, TreePath};
use docket_core::source::Language;

use crate::side::Side;

pub struct Base {
    /// What the user called it.
    pub name: String,
    pub root: Root,
    pub manifest: Manifest,
    /// Where the content that git lacks is kept.
    pub store: Store,
    /// The log that recorded this tree, if one did.
    pub log: Option<Side>,
}

impl Base {
    /// The base that `argument` names, for the tree around the folder `here`.
    pub fn find(argument: &OsStr, here: &Path) -> Result<Self> {
        let (root, name) = (Root::around(here), argument.to_string_lossy());
        let is_a_log =
            |path: &Path| fs::File::open(path).and_then(log::read_header).is_ok_and(|it| it.is_some());
        let log = [evidence::log_path(argument), argument.into()]
            .into_iter()
            .find(|path| path.is_file() && is_a_log(path));
        match log {
            Some(log) if root.has_git && commit_id(&root.path, &name).is_ok() => {
                Err(Error::new(format!("{name} is both a revision and a log"))
                    .hint(format!("write {} for the log, or '{name}^0' for the revision", Path::new(".").join(log).display())))
            }
            Some(log) => Self::log(&name, &Path::new(".").join(log), here),
            None if root.has_git => Self::commit(root, &name),
            None => Err(Error::new(format!("there is no git repository here, and no log called {name}"))
                .hint("run this inside a git worktree, or capture the old tree first with: log-capture LABEL --tree . COMMAND")),
        }
    }

    /// The merge base of `revision` and HEAD.
    pub fn commit(root: Root, revision: &str) -> Result<Self> {
        let commit = merge_base(&root.path, revision)?;
        Ok(Self { name: revision.into(), ..Self::exact_commit(root, &commit)? })
    }

    /// `commit` is a full id.
    pub fn exact_commit(root: Root, commit: &str) -> Result<Self> {
        let tree = git::line(&root.path, ["rev-parse", &format!("{commit}^{{tree}}")])?;
        let fingerprint = Fingerprint::parse(&format!("{commit}:{tree}"));
        let mut manifest =
            Manifest::new(fingerprint.ok_or_else(|| Error::new("cannot read what git printed"))?);
        list_commit(&root.path, b"", commit, &mut manifest)?;
        Ok(Self {
            name: commit.into(),
            root,
            manifest,
            store: Store::in_folder(&evidence::folder()),
            log: None,
        })
    }

    fn log(name: &str, file: &Path, here: &Path) -> Result<Self> {
        let mut log = Side::read(file.as_os_str())?;
        let why = match std::mem::replace(&mut log.manifest, LogManifest::Unrecorded) {
            LogManifest::Found(manifest) if log.reading.contents.damage.is_none() => {
                let root = Root::of_copy(Some(&manifest), here);
                let store = Store::in_folder(file.parent().unwrap_or(here));
                return Ok(Self { name: name.into(), root, manifest: *manifest, store, log: Some(log) });
            }
            LogManifest::Found(_) | LogManifest::Altered => "it or its manifest was altered",
            LogManifest::Missing => "its manifest is missing",
            LogManifest::Unrecorded => "it recorded no tree",
        };
        Err(Error::new(format!("cannot start from {name}: {why}"))
            .hint("name a revision instead, such as HEAD"))
    }

    /// What the log says of its run. For a commit, nothing.
    pub fn record(&self) -> &Record {
        static NOTHING: LazyLock<Record> = LazyLock::new(Record::default);
        self.log.as_ref().and_then(|log| log.reading.record()).unwrap_or(&NOTHING)
    }

    /// The manifest whose files must count in the new tree even where they are ignored.
    pub(super) fn like(&self) -> Option<&Manifest> {
        self.log.as_ref().map(|_| &self.manifest)
    }

    /// Code that a runner loads unasked, such as a `conftest.py`, which git ignores and the base did not have.
    /// Left in every tree, it could rig them all.
    pub(super) fn added_but_ignored(&self, now: &Manifest) -> Vec<Change> {
        let installations = Installations::in_tree(now);
        let mut folders = BTreeSet::new();
        for path in now.files.keys() {
            let above = path.as_ref().ancestors().skip(1);
            if above.clone().next().is_some_and(|parent| !folders.contains(parent))
                && !installations.hold(path)
            {
                folders.extend(above);
            }
        }
        let was_there = |path: &TreePath| {
            self.manifest.get(path).is_some()
                || self.record().ignored_tests.iter().any(|it| it.contains_key(path))
        };
        let mut added = Vec::new();
        for folder in folders {
            for entry in fs::read_dir(self.root.path.join(folder)).into_iter().flatten().flatten() {
                let path = TreePath(folder.join(entry.file_name()).as_os_str().as_bytes().into());
                let is_loaded =
                    |name: &str| Language::is_code(name) && role_of_path(name) == Role::RunnerConfiguration;
                if now.get(&path).is_none() && !was_there(&path) && is_loaded(&path.to_text()) {
                    added.push(Change { kind: ChangeKind::Added, path });
                }
            }
        }
        added
    }
}

fn commit_id(repository: &Path, revision: &str) -> Result<String> {
    git::line(repository, ["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
}

fn merge_base(repository: &Path, revision: &str) -> Result<String> {
    let commit = commit_id(repository, revision).or_else(|_| {
        // If git cannot work here at all, that is the thing to say.
        git::line(repository, ["rev-parse", "--git-dir"])?;
        Err(Error::new(format!("there is no revision and no log called {revision}"))
            .hint("name the branch or commit that the change starts from, such as main or HEAD; in a shallow clone, fetch it first"))
    })?;
    git::line(repository, ["merge-base", &commit, "HEAD"]).or_else(|_| {
        // A shallow clone hides the parents of its oldest commits, even those that it holds.
        let oldest = git::line(repository, ["rev-list", "--max-parents=0", "HEAD"])?;
        let has_as_parent = |oldest: &str| {
            git::line(repository, ["cat-file", "commit", oldest])
                .is_ok_and(|it| it.contains(&format!("\nparent {commit}\n")))
        };
        oldest.lines().any(has_as_parent).then(|| commit.clone()).ok_or_else(|| {
            Error::new(format!("{revision} and HEAD have no common ancestor in this clone"))
                .hint("if the clone is shallow, fetch more of it with: git fetch --unshallow")
        })
    })
}

/// Adds the files of a commit, and those of its submodules that are checked out, as `tree-fp` counts them.
fn list_commit(root: &Path, prefix: &[u8], commit: &str, manifest: &mut Manifest) -> Result<()> {
    let repository = root.join(OsStr::from_bytes(prefix));
    let listing =
        git::output(git::command(&repository).args(["ls-tree", "-r", "-z", "--full-tree", commit]), b"")?;
    for entry in listing.split(|&byte| byte == 0) {
        let Some(tab) = entry.iter().position(|&byte| byte == b'\t') else { continue };
        let path = TreePath([prefix, &entry[tab + 1..]].concat());
        let heading = String::from_utf8_lossy(&entry[..tab]);
        if let Some((mode, id)) = heading.split_once(" blob ") {
            let blob = |id| Blob { mode: Mode::from_name(mode).unwrap_or(Mode::File), id };
            manifest.files.extend(ObjectId::from_hex(id).map(|id| (path, blob(id))));
        } else if let Some((_, commit)) = heading.split_once(" commit ")
            && root.join(&path).join(".git").exists()
        {
            list_commit(root, &[&path.0[..], b"/"].concat(), commit, manifest)
                .map_err(|error| error.hint(format!("fetch the commit {commit} in the submodule {path}")))?;
        }
    }
    Ok(())
}
