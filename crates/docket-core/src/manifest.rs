//! A tree's fingerprint, and the manifest that lists its files.
//!
//! ```text
//! tree_fingerprint=HEAD:TREE
//! 100644 blob ID<TAB>path              every file, as `git ls-tree -r` prints it
//! #hidden 100644 blob ID<TAB>path      a `.gitignore` that ignores itself; outside TREE
//! #crlf<TAB>path                       a file whose CRLF a local setting of git's turned into LF
//! #mode 100755<TAB>path                the mode on disk, where a local setting made git overlook it
//! #untracked<TAB>path                  a file that git does not track; only in a log's manifest
//! #modified<TAB>path                   a tracked file whose content is not the index's; never stored
//! ```
//!
//! This is version 1, which has no version line so that it can be compared with git's own listing.
//! A later version announces itself with `#format=tree-fp/N`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fmt::{self, Write as _};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::shell::{C_ESCAPES, unescape};
use crate::{named_enum, text};

pub const FINGERPRINT_KEY: &str = "tree_fingerprint=";

/// A git object id, SHA-1 or SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectId {
    Sha1([u8; 20]),
    Sha256([u8; 32]),
}

impl ObjectId {
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().map(Self::Sha1).or_else(|_| bytes.try_into().map(Self::Sha256)).ok()
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        Self::from_bytes(&hex::decode(text).ok()?)
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Sha1(bytes) => bytes,
            Self::Sha256(bytes) => bytes,
        }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A manifest prints one for each file, so this stays off the heap.
        let mut digits = [0; 64];
        let digits = &mut digits[..2 * self.as_bytes().len()];
        hex::encode_to_slice(self.as_bytes(), digits).map_err(|_| fmt::Error)?;
        formatter.pad(str::from_utf8(digits).map_err(|_| fmt::Error)?)
    }
}

/// `HEAD:TREE`: the commit, where there is one, and the id of the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    pub head: Option<ObjectId>,
    pub tree: ObjectId,
}

impl Fingerprint {
    /// Reads `HEAD:TREE` or a bare `TREE`, in either case, with or without the `tree_fingerprint=` prefix.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{FEFF}').trim().to_ascii_lowercase();
        let text = text.strip_prefix(FINGERPRINT_KEY).unwrap_or(&text);
        let (head, tree) = text.split_once(':').unwrap_or(("none", text));
        let head = if head == "none" { None } else { Some(ObjectId::from_hex(head)?) };
        Some(Self { head, tree: ObjectId::from_hex(tree)? })
    }

    /// Both halves agree. HEAD is skipped where either side has none.
    pub fn matches(&self, other: &Self) -> bool {
        self.tree == other.tree && self.head.zip(other.head).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.head {
            Some(head) => write!(formatter, "{head}:{}", self.tree),
            None => write!(formatter, "none:{}", self.tree),
        }
    }
}

/// A path from the tree's root, with `/` between its parts. Paths are bytes; they display as git quotes them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreePath(pub Vec<u8>);

impl TreePath {
    /// Reads a path as [`fmt::Display`] writes it. One that could lead out of the tree is refused.
    pub fn parse(text: &str) -> Option<Self> {
        let mut bytes = Vec::new();
        match text.strip_prefix('"') {
            None => bytes.extend(text.bytes()),
            Some(quoted) => {
                let mut rest = quoted.strip_suffix('"')?.as_bytes();
                while let Some((byte, tail)) = unescape(rest) {
                    bytes.push(byte);
                    rest = tail;
                }
            }
        }
        let stays_inside = bytes.split(|&byte| byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."));
        (stays_inside && !bytes.contains(&0)).then_some(Self(bytes))
    }

    /// The path for matching and for people, unquoted.
    pub fn to_text(&self) -> std::borrow::Cow<'_, str> {
        text::decode_8bit(&self.0)
    }
}

impl AsRef<Path> for TreePath {
    fn as_ref(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

impl fmt::Display for TreePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if self.0.iter().copied().all(is_plain) {
            return formatter.write_str(&self.to_text());
        }
        formatter.write_char('"')?;
        for &byte in &self.0 {
            match C_ESCAPES.iter().find(|(control, _)| *control == byte) {
                Some(&(_, letter)) => write!(formatter, "\\{}", char::from(letter))?,
                None if is_plain(byte) => formatter.write_char(char::from(byte))?,
                None if byte == b'"' || byte == b'\\' => write!(formatter, "\\{}", char::from(byte))?,
                None => write!(formatter, "\\{byte:03o}")?,
            }
        }
        formatter.write_char('"')
    }
}

named_enum! {
    pub enum Mode {
        File = "100644",
        Executable = "100755",
        Symlink = "120000",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    pub mode: Mode,
    pub id: ObjectId,
}

named_enum! {
    /// As `git diff --name-status` spells it.
    pub enum ChangeKind {
        Added = "A",
        Modified = "M",
        Deleted = "D",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    pub path: TreePath,
}

pub(crate) fn sort_by_path(changes: &mut [Change]) {
    changes.sort_unstable_by(|left, right| left.path.cmp(&right.path));
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub fingerprint: Fingerprint,
    /// Git's tree order is the byte order of whole paths, so this is the order of `git ls-tree -r`.
    pub files: BTreeMap<TreePath, Blob>,
    pub hidden: BTreeMap<TreePath, Blob>,
    pub crlf: BTreeSet<TreePath>,
    pub disk_modes: BTreeMap<TreePath, Mode>,
    pub untracked: BTreeSet<TreePath>,
    pub modified: BTreeSet<TreePath>,
}

impl Manifest {
    /// A manifest that lists nothing yet.
    pub fn new(fingerprint: Fingerprint) -> Self {
        Self {
            fingerprint,
            files: BTreeMap::new(),
            hidden: BTreeMap::new(),
            crlf: BTreeSet::new(),
            disk_modes: BTreeMap::new(),
            untracked: BTreeSet::new(),
            modified: BTreeSet::new(),
        }
    }

    /// Reads a manifest, or says what is wrong with it and where.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = text::decode(bytes);
        let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let (first, _) = lines.next().ok_or("it is empty")?;
        let fingerprint = Fingerprint::parse(first).ok_or("its first line is not a tree_fingerprint")?;
        let mut manifest = Self::new(fingerprint);
        for (line, number) in lines {
            if let Some(format) = line.strip_prefix("#format=") {
                return Err(format!("its format is {format}, which needs a newer release of Docket"));
            }
            manifest.add(line).ok_or_else(|| format!("line {number} is not a file entry"))?;
        }
        Ok(manifest)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let (entry, path) = line.split_once('\t')?;
        let path = TreePath::parse(path)?;
        if entry == "#untracked" {
            return self.untracked.insert(path).then_some(());
        }
        if entry == "#modified" {
            return self.modified.insert(path).then_some(());
        }
        if entry == "#crlf" {
            return self.crlf.insert(path).then_some(());
        }
        if let Some(mode) = entry.strip_prefix("#mode ") {
            return self.disk_modes.insert(path, Mode::from_name(mode)?).is_none().then_some(());
        }
        let (list, entry) = match entry.strip_prefix("#hidden ") {
            Some(entry) => (&mut self.hidden, entry),
            None => (&mut self.files, entry),
        };
        let (mode, id) = entry.split_once(" blob ")?;
        let blob = Blob { mode: Mode::from_name(mode)?, id: ObjectId::from_hex(id)? };
        list.insert(path, blob).is_none().then_some(())
    }

    /// A counted or hidden file.
    pub fn get(&self, path: &TreePath) -> Option<&Blob> {
        self.files.get(path).or_else(|| self.hidden.get(path))
    }

    /// What was added, modified and deleted to get from this tree to `later`, in path order.
    pub fn changes_to(&self, later: &Self) -> Vec<Change> {
        let change = |path: &TreePath| {
            let kind = match (self.get(path), later.get(path)) {
                (before, after) if before == after => return None,
                (None, _) => ChangeKind::Added,
                (_, None) => ChangeKind::Deleted,
                _ => ChangeKind::Modified,
            };
            Some(Change { kind, path: path.clone() })
        };
        // Both lists are sorted, so one pass over them finds the few paths that need a look.
        let mut candidates: Vec<_> = self.hidden.keys().chain(later.hidden.keys()).collect();
        let mut later_files = later.files.iter().peekable();
        for file in &self.files {
            while let Some((added, _)) = later_files.next_if(|(path, _)| *path < file.0) {
                candidates.push(added);
            }
            if later_files.next_if_eq(&file).is_none() {
                candidates.push(file.0);
            }
        }
        let candidates = candidates.into_iter().chain(later_files.map(|(path, _)| path));
        let mut changes: Vec<_> = candidates.filter_map(change).collect();
        sort_by_path(&mut changes);
        changes.dedup();
        changes
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{FINGERPRINT_KEY}{}", self.fingerprint)?;
        for (prefix, list) in [("", &self.files), ("#hidden ", &self.hidden)] {
            for (path, Blob { mode, id }) in list {
                writeln!(formatter, "{prefix}{mode} blob {id}\t{path}")?;
            }
        }
        self.crlf.iter().try_for_each(|path| writeln!(formatter, "#crlf\t{path}"))?;
        self.disk_modes.iter().try_for_each(|(path, mode)| writeln!(formatter, "#mode {mode}\t{path}"))?;
        self.untracked.iter().try_for_each(|path| writeln!(formatter, "#untracked\t{path}"))?;
        self.modified.iter().try_for_each(|path| writeln!(formatter, "#modified\t{path}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manifest(entries: &str) -> Result<Manifest, String> {
        let entries = entries.replace("ONE", &"1".repeat(40)).replace("TWO", &"2".repeat(40));
        Manifest::parse(format!("tree_fingerprint=none:{}\n{entries}", "a".repeat(40)).as_bytes())
    }

    #[test]
    fn awkward_paths_round_trip() {
        let parsed = manifest(
            "100644 blob ONE\t\"caf\\303\\251\\n\\\"\"\n#hidden 100644 blob TWO\tt/.gitignore\n#untracked\ta b\n",
        )
        .unwrap();
        assert_eq!(parsed.files.keys().next().unwrap().to_text(), "café\n\"");
        assert_eq!(Manifest::parse(parsed.to_string().as_bytes()), Ok(parsed));
    }

    #[test]
    fn local_settings_round_trip() {
        let parsed = manifest("100644 blob ONE\ta\n#crlf\ta\n#mode 100755\ta\n").unwrap();
        assert_eq!((parsed.crlf.len(), parsed.disk_modes.values().next()), (1, Some(&Mode::Executable)));
        assert_eq!(Manifest::parse(parsed.to_string().as_bytes()), Ok(parsed));
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        for entry in
            ["100644 blob ONE\t../up", "100644 blob ONE\t/root", "100644 blob 11\ta", "100644 blob ONE"]
        {
            assert_eq!(manifest(entry), Err("line 2 is not a file entry".into()));
        }
        assert!(manifest("#format=tree-fp/2").unwrap_err().contains("newer release"));
    }

    #[test]
    fn changes_cover_modes_and_hidden_files() {
        let before = manifest("100644 blob ONE\ta\n100644 blob ONE\tb\n100644 blob ONE\tc\n").unwrap();
        let after =
            manifest("100755 blob ONE\ta\n100644 blob ONE\tc\n#hidden 100644 blob TWO\td/.gitignore\n");
        let changes: Vec<_> =
            before.changes_to(&after.unwrap()).iter().map(|it| format!("{} {}", it.kind, it.path)).collect();
        assert_eq!(changes, ["M a", "D b", "A d/.gitignore"]);
    }
}
