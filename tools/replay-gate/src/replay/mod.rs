//! The runs of `--since`: the old state, the scratch copy, and running the command on each tree. Nothing here judges.

mod base;
mod cache;
mod capture;
mod copy;
mod environment;
mod in_place;
mod versions;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use docket_cli::content::Store;
use docket_cli::tree::{Listing, Root, TreeFp};
use docket_cli::{Context, Error, Result, evidence};
use docket_core::classify::{Classifier, Role, role_of_path};
use docket_core::log::{Record, tree_changes};
use docket_core::manifest::{Change, ChangeKind, Manifest, TreePath};
use docket_core::text::decode_8bit;

pub use self::base::Base;
use self::cache::Slot;
pub use self::cache::cache_folder;
use self::capture::Capturer;
use self::copy::ScratchCopy;
use self::in_place::InPlace;
pub use self::versions::Version;
use self::versions::Versions;
use crate::finding::some_of;
use crate::patch::{Contents, Patch};
use crate::side::Side;

/// How the runs are made.
#[derive(Clone, Default)]
pub struct Settings {
    /// Never empty.
    pub command: Vec<OsString>,
    /// Where the command runs, from the tree's root.
    pub folder: PathBuf,
    pub setup: Option<String>,
    pub in_place: bool,
    pub timeout: Option<String>,
    pub clean_env: bool,
    pub keep: Vec<String>,
    pub mask_env: Vec<String>,
}

/// The user's tree, and a place where the command can be run on any mix of its old and new files.
pub struct Replay<'a> {
    base: &'a Base,
    tree_fp: TreeFp,
    /// The tree as it was when this call began.
    manifest: Manifest,
    /// The changed files. The versions that make up a tree are in this order.
    paths: Vec<TreePath>,
    capturer: Capturer<'a>,
    workspace: Workspace,
    versions: Versions,
    /// Last, so that the lock outlives the workspace.
    slot: Slot,
}

enum Workspace {
    Copy(ScratchCopy),
    InPlace(InPlace),
}

impl<'a> Replay<'a> {
    /// Waits for any other call on this tree, and finds out what has changed since `base`.
    pub fn open(base: &'a Base, settings: &'a Settings) -> Result<(Self, Patch)> {
        let (root, tree_fp) = (&base.root, TreeFp::required("--since")?);
        let slot = Slot::open(&root.path)?;
        in_place::recover(&slot, &root.path)?;
        let listing = tree_fp.list(root, base.like(), &[])?;
        let changes = changes_since(base, &listing.manifest);
        let versions = Versions::stage(&slot, base, &changes)?;
        let mut patch = versions.patch(changes)?;
        // A saved verdict is known only by its content.
        patch.files.retain(|file| !file.is_saved_output() || is_tracked(root, &listing.manifest, &file.path));
        let paths: Vec<_> = patch.files.iter().map(|file| file.path.clone()).collect();

        let workspace = if settings.in_place {
            refuse_uncommitted(root, &listing)?;
            Workspace::InPlace(InPlace::begin(&slot, &root.path, &paths)?)
        } else {
            Workspace::Copy(ScratchCopy::new(&slot, root))
        };
        let capturer = Capturer::new(settings, &slot, root, &listing.manifest, workspace.relocation())?;
        Ok((
            Self { base, tree_fp, manifest: listing.manifest, paths, capturer, workspace, versions, slot },
            patch,
        ))
    }

    /// Runs the command on the tree in which each changed file has its version in `tree`, and reads the log.
    /// `description` is shown while it runs.
    pub fn run(&mut self, tree: &[Version], label: &str, description: &str) -> Result<Side> {
        let folder = self.lay_out(tree)?;
        // Source that cannot be loaded is meant to fail.
        let may_fail_setup = tree.contains(&Version::Unloadable);
        self.capturer.set_up(&folder, description, may_fail_setup)?;
        let side = self.capturer.capture(&folder, label, description)?;
        if let Some((_, manifest)) = side.tree() {
            // With this content, two of the logs can be judged again later.
            let store = Store::in_folder(&evidence::folder());
            let _ = store.keep(&folder, manifest, &self.paths, &|| Some(docket_cli::secrets::masker()));
        }
        Ok(side)
    }

    fn lay_out(&mut self, tree: &[Version]) -> Result<PathBuf> {
        let files: Vec<_> = self.paths.iter().zip(tree.iter().copied()).collect();
        match &mut self.workspace {
            Workspace::Copy(copy) => copy.lay_out(&self.manifest, &self.versions, &files),
            Workspace::InPlace(checkout) => checkout.lay_out(&self.versions, &files),
        }
    }

    /// Puts the checkout back if the runs were made in it. Returns the files that changed in it meanwhile.
    pub fn finish(mut self) -> Result<Vec<Change>> {
        match &mut self.workspace {
            Workspace::Copy(copy) => self.slot.record_size(copy.size()),
            Workspace::InPlace(checkout) => {
                checkout.restore()?;
                self.capturer.set_up(&self.base.root.path, "the new tree", false)?;
                return Ok(Vec::new());
            }
        }
        if self.tree_fp.content_id(&self.base.root)? == self.manifest.fingerprint.tree {
            return Ok(Vec::new());
        }
        let now = self.tree_fp.list(&self.base.root, self.base.like(), &[])?.manifest;
        let changes = tree_changes((&Record::default(), &self.manifest), (&Record::default(), &now));
        Ok(without_strays(changes, &self.base.root, &now))
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The root of the scratch copy, if the runs are made in one.
    pub fn copy_root(&self) -> Option<&Path> {
        match &self.workspace {
            Workspace::Copy(copy) => Some(copy.root()),
            Workspace::InPlace(_) => None,
        }
    }

    /// A classifier that knows what the command runs in the new tree. It must be asked for before the first run.
    pub fn classifier(&self, settings: &Settings) -> Classifier {
        let words = settings.command.iter().map(|word| decode_8bit(word.as_encoded_bytes()).into_owned());
        self.contents().classifier(
            &self.manifest,
            &words.collect::<Vec<_>>(),
            &settings.folder.to_string_lossy(),
        )
    }

    /// The text of the new tree's test files. Those that changed are in the patch.
    pub fn test_files(&self, classifier: &Classifier) -> Vec<String> {
        self.contents().test_files(&self.manifest, classifier)
    }

    fn contents(&self) -> Contents<'_> {
        Contents { root: Some(&self.base.root.path), current: Some(&self.manifest), ..Contents::default() }
    }
}

impl Workspace {
    fn relocation(&self) -> Option<&copy::Relocation> {
        match self {
            Self::Copy(copy) => Some(copy.relocation()),
            Self::InPlace(_) => None,
        }
    }
}

fn changes_since(base: &Base, now: &Manifest) -> Vec<Change> {
    let mut changes = tree_changes((base.record(), &base.manifest), (&Record::default(), now));
    changes.extend(base.added_but_ignored(now));
    for change in &mut changes {
        // A tracked file that `.tree-fp-ignore` lists is in no manifest, and is there all the same.
        if change.kind == ChangeKind::Deleted
            && base.root.join(&change.path).is_file()
            && now.get(&change.path).is_none()
        {
            change.kind = ChangeKind::Modified;
        }
    }
    // A file outside a sparse checkout is in the manifest, and no run can see it.
    changes
        .retain(|it| it.kind == ChangeKind::Deleted || base.root.join(&it.path).symlink_metadata().is_ok());
    changes.sort_by(|left, right| left.path.cmp(&right.path));
    without_strays(changes, &base.root, now)
}

/// Leaves out our own output, and what an editor or `patch` left behind. Those files stay in every tree.
fn without_strays(mut changes: Vec<Change>, root: &Root, now: &Manifest) -> Vec<Change> {
    let is_our_output = evidence::redirection_test();
    let evidence_folder = evidence::folder().canonicalize().ok();
    changes.retain(|Change { path, .. }| {
        let file = root.join(path);
        let is_stray = !is_tracked(root, now, path) && role_of_path(&path.to_text()) == Role::Stray;
        let is_evidence = evidence::is_log_or_manifest(&file) && file.parent() == evidence_folder.as_deref();
        !is_stray && !is_evidence && !is_our_output(&file)
    });
    changes
}

fn is_tracked(root: &Root, now: &Manifest, path: &TreePath) -> bool {
    root.has_git && now.files.contains_key(path) && !now.untracked.contains(path)
}

fn refuse_uncommitted(root: &Root, listing: &Listing) -> Result<()> {
    if !root.has_git {
        return Err(Error::new("--in-place needs a git repository, so that git can undo what it does"));
    }
    let head = Base::commit(root.clone(), "HEAD")?;
    let uncommitted = changes_since(&head, &listing.manifest);
    let ignored = head.added_but_ignored(&listing.manifest);
    let uncommitted: Vec<_> =
        uncommitted.iter().filter(|it| !ignored.contains(it)).map(|it| &it.path).collect();
    if uncommitted.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "--in-place needs everything to be committed, and these are not: {}",
        some_of(uncommitted)
    ))
    .hint("commit them, or leave out --in-place"))
}

/// Says what was being done to `path` when the file system failed.
fn at_path<T>(result: std::io::Result<T>, doing: &str, path: &Path) -> Result<T> {
    result.context(|| format!("cannot {doing} {}", path.display()))
}
