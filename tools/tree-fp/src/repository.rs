//! Finding and reading a git repository. Nothing here writes, or runs what configuration names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use docket_cli::{Context, Error, Result};
use docket_core::manifest::{Blob, ObjectId, TreePath};
use gix::glob::pattern::Case;

use crate::tree;

pub struct Repository {
    /// The top of the working tree, with its links resolved.
    pub root: PathBuf,
    pub settings: Settings,
    pub is_named_by_environment: bool,
    git: gix::ThreadSafeRepository,
}

/// The configuration that changes what `git add` stores.
#[derive(Clone, Copy)]
pub struct Settings {
    pub autocrlf: bool,
    pub file_mode: bool,
    pub symlinks: bool,
    pub case: Case,
    pub precompose_unicode: bool,
    pub sparse_checkout: bool,
}

impl Settings {
    /// Git's defaults, which hold where there is no repository.
    pub const DEFAULT: Self = Self {
        autocrlf: false,
        file_mode: true,
        symlinks: true,
        case: Case::Sensitive,
        precompose_unicode: false,
        sparse_checkout: false,
    };

    fn read(config: &gix::config::Snapshot<'_>) -> Self {
        let is_on = |key: &str| config.boolean(key) == Some(true);
        let is_off = |key: &str| config.boolean(key) == Some(false);
        let is_input = config.string("core.autocrlf").is_some_and(|it| it.eq_ignore_ascii_case(b"input"));
        Self {
            autocrlf: is_input || is_on("core.autocrlf"),
            file_mode: !is_off("core.fileMode"),
            symlinks: !is_off("core.symlinks"),
            case: if is_on("core.ignoreCase") { Case::Fold } else { Case::Sensitive },
            precompose_unicode: cfg!(target_os = "macos") && is_on("core.precomposeUnicode"),
            sparse_checkout: is_on("core.sparseCheckout"),
        }
    }
}

/// The ignore and attribute files that stay on this machine.
#[derive(Default)]
pub struct LocalRules {
    pub global_ignore: Vec<u8>,
    pub info_exclude: Vec<u8>,
    pub system_attributes: Vec<u8>,
    pub global_attributes: Vec<u8>,
    pub info_attributes: Vec<u8>,
}

pub struct Stored {
    pub files: BTreeMap<TreePath, Blob>,
    /// The folder of each.
    pub submodules: Vec<Vec<u8>>,
}

impl Repository {
    /// The repository that the resolved path `folder` is in.
    ///
    /// One that cannot be opened is an error: taking it for a plain folder would drop its HEAD unnoticed.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let hint = |error: Error| error.hint("to fingerprint the folder as plain files, add --plain");
        // A hook has GIT_DIR alone, which says nothing about the folder that we were asked about.
        let work_tree = env::var_os("GIT_WORK_TREE").and_then(|path| fs::canonicalize(path).ok());
        if let Some((git_dir, root)) = env::var_os("GIT_DIR").zip(work_tree)
            && folder.starts_with(&root)
        {
            let repository = Self::open(Path::new(&git_dir), &root).map_err(hint)?;
            return Ok(Some(Self { is_named_by_environment: true, ..repository }));
        }
        let ceilings = env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let ceilings: Vec<_> =
            env::split_paths(&ceilings).filter_map(|path| path.canonicalize().ok()).collect();
        let may_search = |root: &&Path| *root == folder || !ceilings.iter().any(|ceiling| ceiling == root);
        for root in folder.ancestors().take_while(may_search) {
            let git_dir = root.join(".git");
            let is_empty = || fs::read_dir(&git_dir).is_ok_and(|mut entries| entries.next().is_none());
            if git_dir.join("HEAD").exists() || git_dir.symlink_metadata().is_ok() && !is_empty() {
                return Self::open(&git_dir, root).and_then(Self::at_its_work_tree).map(Some).map_err(hint);
            }
        }
        if ["HEAD", "objects", "refs", "config"].iter().all(|name| folder.join(name).exists()) {
            return Err(hint(has_no_work_tree(folder)));
        }
        Ok(None)
    }

    /// Opens a `.git` folder, or the one that a `.git` file points to.
    pub fn open(git_dir: &Path, root: &Path) -> Result<Self> {
        // Git distrusts another user's repository because it would run its commands. We run none, and
        // without its configuration we would give another fingerprint than its owner gets.
        let options =
            gix::open::Options::default().with_enforced_trust(gix::sec::Trust::Full).open_path_as_is(true);
        let git = gix::ThreadSafeRepository::open_opts(git_dir, options)
            .map_err(|error| error.probable_cause().to_string())
            .context(|| format!("cannot open the repository {}", git_dir.display()))?;
        let settings = Settings::read(&git.to_thread_local().config_snapshot());
        Ok(Self { root: root.into(), settings, is_named_by_environment: false, git })
    }

    /// Follows `core.bare` and `core.worktree`.
    fn at_its_work_tree(self) -> Result<Self> {
        let git = self.git();
        let Some(work_tree) = git.workdir() else { return Err(has_no_work_tree(git.git_dir())) };
        if git.config_snapshot().string("core.worktree").is_none() || env::var_os("GIT_WORK_TREE").is_some() {
            return Ok(self);
        }
        let root = work_tree.canonicalize().context(|| format!("cannot open {}", work_tree.display()))?;
        Ok(Self { root, ..self })
    }

    pub fn git(&self) -> gix::Repository {
        self.git.to_thread_local()
    }

    pub fn has_reftable(&self) -> bool {
        self.git().config_snapshot().string("extensions.refStorage").is_some_and(|it| it != "files")
    }

    /// Nothing before the first commit.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        let git = self.git();
        let head = git.head().map_err(|error| error.probable_cause().to_string());
        let head = head.context(|| format!("cannot read {}", git.git_dir().join("HEAD").display()))?;
        Ok(head.id().map(|id| tree::id_of(&id)))
    }

    pub fn local_rules(&self) -> Result<LocalRules> {
        let git = self.git();
        let config = git.config_snapshot();
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let user_folder = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")));
        let global = |key: &str, name: &str| match config.string(key) {
            Some(value) if value.is_empty() => None,
            Some(_) => Some(self.root.join(config.trusted_path(key).ok()??)),
            None => Some(user_folder.as_ref()?.join("git").join(name)),
        };
        // Git passes over a file of the user's that it cannot read, as under `sudo` with HOME kept.
        let if_readable =
            |path: Option<PathBuf>| path.and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let info = |name: &str| {
            let path = git.common_dir().join("info").join(name);
            if !path.is_file() {
                return Ok(Vec::new());
            }
            fs::read(&path).context(|| format!("cannot read {}", path.display()))
        };
        let system = variable("GIT_ATTR_NOSYSTEM").is_none().then(|| "/etc/gitattributes".into());
        Ok(LocalRules {
            global_ignore: if_readable(global("core.excludesFile", "ignore")),
            info_exclude: info("exclude")?,
            system_attributes: if_readable(system),
            global_attributes: if_readable(global("core.attributesFile", "attributes")),
            info_attributes: info("attributes")?,
        })
    }

    /// The filters that this repository's configuration defines, rather than the user's.
    pub fn own_filters(&self) -> Vec<String> {
        let git = self.git();
        let config = git.config_snapshot();
        let sections = config.plumbing().sections_by_name("filter").into_iter().flatten();
        sections
            .filter(|section| section.meta().source.kind() == gix::config::source::Kind::Repository)
            .filter_map(|section| Some(section.header().subsection_name()?.to_string()))
            .collect()
    }

    /// Nothing for an object that is missing, as in a partial clone.
    pub fn blob(&self, id: ObjectId) -> Option<Vec<u8>> {
        Some(self.git().find_blob(gix::ObjectId::try_from(id.as_bytes()).ok()?).ok()?.take_data())
    }

    /// What a commit or tree holds.
    pub fn files_in(&self, id: ObjectId) -> Result<Stored> {
        let git = self.git();
        let read = || git.find_object(gix::ObjectId::from_bytes_or_panic(id.as_bytes()))?.peel_to_tree();
        let entries = read().and_then(|tree| tree.traverse().breadthfirst.files());
        let (mut files, mut submodules) = (BTreeMap::new(), Vec::new());
        for entry in
            entries.context(|| format!("cannot read the object {id} in {}", git.git_dir().display()))?
        {
            if let Some(mode) = tree::mode_of(entry.mode.kind()) {
                files.insert(TreePath(entry.filepath.into()), Blob { mode, id: tree::id_of(&entry.oid) });
            } else if entry.mode.is_commit() {
                submodules.push([&entry.filepath, &b"/"[..]].concat());
            }
        }
        Ok(Stored { files, submodules })
    }
}

fn has_no_work_tree(git_dir: &Path) -> Error {
    Error::new(format!("{} is a bare repository, which has no working tree", git_dir.display()))
}
