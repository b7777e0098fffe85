//! The tree that a patch is for: which file a path means, and what that file holds. Nothing here writes.

use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use docket_cli::{Input, RECORD_LIMIT, git};
use docket_core::text::Encoding;

use super::problem::Cause;

/// No system allows a longer path.
const LONGEST_PATH: usize = 4096;

#[derive(Clone)]
pub struct Tree {
    /// Where the files are.
    pub root: PathBuf,
    /// Where the model was told that they are, for a reply with absolute paths.
    pub original_root: PathBuf,
    /// The directory below the root that the test ran in, from which some replies start their paths.
    pub folder: String,
}

#[derive(Clone, PartialEq, Eq)]
pub struct File {
    pub text: String,
    pub encoding: Encoding,
    pub is_executable: bool,
}

impl File {
    pub fn new(text: String) -> Self {
        Self { text, encoding: Encoding::Utf8 { bom: false }, is_executable: false }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}

/// How a reply spells paths: so many directories to drop, then a base to start from.
#[derive(Clone, Default)]
pub struct Spelling {
    prefix: String,
    base: String,
}

impl Tree {
    /// The tree of the repository that holds `directory`, or of `directory` itself.
    pub fn around(directory: &Path) -> Self {
        let root = git::worktree_around(directory).unwrap_or(directory);
        let folder = directory.strip_prefix(root).unwrap_or(Path::new("")).to_string_lossy().into();
        Self { root: root.into(), original_root: root.into(), folder }
    }

    pub fn has_file(&self, written: &str) -> bool {
        self.existing(written, false, |_| false).is_some()
    }

    pub fn starts_with_line(&self, written: &str, line: &str) -> bool {
        let file = self.existing(written, false, |_| false).and_then(|(path, _)| self.read(&path).ok()?);
        file.is_some_and(|file| file.text.lines().next() == Some(line))
    }

    /// The existing file that `written` means, and how it was spelled. `is_made` knows the files that the reply made.
    ///
    /// With `any_prefix`, leading directories are dropped until a file is found. That is safe only for a change
    /// whose old lines will be checked against the file.
    pub fn existing(
        &self,
        written: &str,
        any_prefix: bool,
        is_made: impl Fn(&str) -> bool,
    ) -> Option<(String, Spelling)> {
        let written = self.relative(written).ok()?;
        let cuts = written.match_indices('/').map(|(at, _)| at + 1);
        let cuts = cuts.take_while(|&cut| any_prefix || matches!(&written[..cut], "a/" | "b/"));
        let prefixes = std::iter::once(0).chain(cuts).map(|cut| &written[..cut]);
        let spellings = prefixes.take_while(|prefix| !prefix.contains("..")).flat_map(|prefix| {
            ["", &self.folder].map(|base| Spelling { prefix: prefix.into(), base: base.into() })
        });
        let mut candidates =
            spellings.filter_map(|spelling| Some((self.path(&written, &spelling).ok()?, spelling)));
        candidates.find(|(path, _)| is_made(path) || self.root.join(path).is_file())
    }

    /// The path from the root that `written` means under this spelling, whether or not there is such a file.
    pub fn path(&self, written: &str, spelling: &Spelling) -> Result<String, Cause> {
        let relative = self.relative(written)?;
        let (base, rest) = match relative.strip_prefix(&spelling.prefix) {
            Some(rest) if !rest.starts_with(&format!("{}/", spelling.base)) => (&*spelling.base, rest),
            rest => ("", rest.unwrap_or(&relative)),
        };
        let mut parts = Vec::new();
        for part in base.split('/').chain(rest.split('/')) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(|| Cause::OutOfTree(written.into()))?,
                // A hook in there would run on the next commit, and no diff would show it.
                _ if part.eq_ignore_ascii_case(".git") => return Err(Cause::OutOfTree(written.into())),
                _ => parts.push(part),
            }
        }
        if parts.is_empty() { Err(Cause::NoFileNamed) } else { Ok(parts.join("/")) }
    }

    fn relative(&self, written: &str) -> Result<String, Cause> {
        if written.len() > LONGEST_PATH || written.contains('\0') {
            return Err(Cause::NoSuchFile(written.into()));
        }
        let is_literal = written.contains('\\') && self.root.join(written).is_file();
        let path = if is_literal { written.into() } else { written.replace('\\', "/") };
        let inside = Path::new(&path).strip_prefix(&self.original_root).map(Path::to_string_lossy);
        match inside {
            Ok(inside) => Ok(inside.into()),
            Err(_) if path.starts_with(['/', '~']) || path.get(1..3) == Some(":/") => {
                Err(Cause::OutOfTree(written.into()))
            }
            Err(_) => Ok(path),
        }
    }

    /// The file at a path from the root, if there is one.
    pub fn read(&self, path: &str) -> Result<Option<File>, Cause> {
        let unreadable = |why: &str| Cause::Unreadable { path: path.into(), why: why.into() };
        let mut full = self.root.clone();
        let mut is_executable = false;
        for part in path.split('/') {
            full.push(part);
            match full.symlink_metadata() {
                Ok(metadata) if metadata.is_symlink() => return Err(self.link_problem(&full, path)),
                Ok(metadata) => is_executable = metadata.permissions().mode() & 0o100 != 0,
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                Err(error) => return Err(unreadable(&error.kind().to_string())),
            }
        }
        if !full.is_file() {
            return Err(unreadable("it is not a regular file"));
        }
        let bytes = Input::File(full).read(RECORD_LIMIT).map_err(|error| unreadable(error.message()))?;
        let encoding = Encoding::of(&bytes);
        let file = File { text: encoding.decode(&bytes).into(), encoding, is_executable };
        if bytes.contains(&0) || file.bytes() != bytes {
            return Err(unreadable("it is binary, in UTF-16, or of mixed encodings"));
        }
        Ok(Some(file))
    }

    fn link_problem(&self, link: &Path, path: &str) -> Cause {
        match (link.canonicalize(), self.root.canonicalize()) {
            (Ok(target), Ok(root)) if target.starts_with(&root) => {
                Cause::Unsupported("a file through a symbolic link")
            }
            _ => Cause::OutOfTree(path.into()),
        }
    }
}
