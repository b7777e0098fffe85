//! The evidence folder: which of its files belong to a docket, and hashing, writing and moving them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use docket_cli::{Context, Input, Result, evidence, files};
use docket_core::digest::{Hasher, Sha256};
use docket_core::log::{self, Header};
use docket_core::manifest::Manifest;

pub const PACK: &str = "handover.tar.gz";
pub const JOURNAL: &str = "steps/journal.json";
/// What only this clone knows. It is never packed.
pub const LOCAL: &str = "steps/local.json";
/// The pack that was last taken up here, which holds the captured tree.
pub const RECEIVED: &str = "steps/received.tar.gz";
/// The docket as it was when the prompt was sent.
pub const SENT_DOCKET: &str = "steps/docket.txt";
pub const PRIVATE: u32 = 0o600;

#[rustfmt::skip]
const EVIDENCE: &[&str] = &[
    "before.log", "before.tree", "again.log", "again.tree", "again.json", "docket.txt", "failed.patch", "setup.log",
    "replay.log", "replay.json", "prompt.txt", "reply.txt", "send-error.txt", "fix.patch", "after.log", "after.json",
    "after.tree", "steps/prompt.txt", SENT_DOCKET, JOURNAL,
];

/// Whether a name is that of a docket's evidence. The folder may hold the user's own logs too.
pub fn is_evidence(name: &str) -> bool {
    EVIDENCE.contains(&name) || is_since_log(name) || (name.starts_with("freeze.") && !name.contains('/'))
}

/// Whether a name is that of a log, or its manifest, from `replay-gate --since`.
pub fn is_since_log(name: &str) -> bool {
    name.starts_with("since-") && !name.contains('/') && evidence::is_log_or_manifest(Path::new(name))
}

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The path as messages show it.
    pub fn show(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }

    pub fn input(&self, name: &str) -> Input {
        Input::File(self.path(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// A path in the directory that `steps.sh` makes for one step and removes after it.
    pub fn temporary(&self, name: &str) -> PathBuf {
        self.path("steps/temporary").join(name)
    }

    /// The names of the docket's evidence files that are here.
    pub fn evidence(&self) -> Result<Vec<String>> {
        let entries = fs::read_dir(&self.0).context(|| format!("cannot read {}", self.0.display()))?;
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let nested = EVIDENCE.iter().filter(|name| name.contains('/')).map(|name| name.to_string());
        let mut names: Vec<_> =
            names.chain(nested).filter(|name| is_evidence(name) && self.path(name).is_file()).collect();
        names.sort();
        Ok(names)
    }

    /// `None` if there is no such file.
    pub fn hash(&self, name: &str) -> Result<Option<String>> {
        match hash_file(&self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            hash => {
                hash.map(|hash| Some(hash.to_string())).context(|| format!("cannot read {}", self.show(name)))
            }
        }
    }

    pub fn header(&self, log: &str) -> Result<Option<Header>> {
        log::read_header(self.input(log).open()?).context(|| format!("cannot read {}", self.show(log)))
    }

    pub fn manifest(&self, name: &str) -> Result<Manifest> {
        read_manifest(&self.path(name))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        files::replace(&self.path(name), bytes.as_ref(), PRIVATE)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result.context(|| format!("cannot remove {}", self.show(name))),
        }
    }

    /// Keeps `fix.patch` as `fix.1.patch`, or under the next free number, as log-capture keeps logs.
    pub fn set_aside(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.path(name);
        let extension = path.extension().unwrap_or_default().display().to_string();
        let numbered = |number: usize| path.with_extension(format!("{number}.{extension}"));
        let Some(free) = (1..).map(numbered).find(|it| !it.exists()).filter(|_| path.exists()) else {
            return Ok(None);
        };
        rename(&path, &free)?;
        // A manifest belongs to the log beside it.
        if extension == "log" && path.with_extension("tree").exists() {
            rename(&path.with_extension("tree"), &free.with_extension("tree"))?;
        }
        Ok(Some(free))
    }

    /// Among the folders `PARENT/1`, `PARENT/2` and so on: the last that exists, and the first that does not.
    pub fn numbered(&self, parent: &str) -> (Option<Self>, Self) {
        let folder = |number: usize| Self(self.path(parent).join(number.to_string()));
        let used = (1..).take_while(|&number| folder(number).0.exists()).count();
        ((used > 0).then(|| folder(used)), folder(used + 1))
    }

    /// Moves a file, if it exists, to the same name in another folder.
    pub fn move_to(&self, other: &Self, name: &str) -> Result<()> {
        if self.has(name) { rename(&self.path(name), &other.path(name)) } else { Ok(()) }
    }
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::rename(from, to));
    moved.context(|| format!("cannot move {} to {}", from.display(), to.display()))
}

pub fn hash_file(path: &Path) -> io::Result<Sha256> {
    let mut hasher = Hasher::default();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.finish())
}

pub fn read_manifest(path: &Path) -> Result<Manifest> {
    let failure = || format!("cannot read {}", path.display());
    Manifest::parse(&fs::read(path).context(failure)?).context(failure)
}
