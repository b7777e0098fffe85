//! The file format of a pack: a gzipped tar of `handover.json`, `evidence/` and `work/`.
//!
//! `handover.json` has the format's version and the hash of every other file, so that a pack which was cut off,
//! corrupted or put together again with a file missing is refused whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use docket_cli::{Context, Error, Result};
use docket_core::digest::Sha256;
use docket_core::manifest::TreePath;
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::folder::{JOURNAL, PRIVATE, hash_file, is_evidence};

pub const EVIDENCE: &str = "evidence";
pub const WORK: &str = "work";
const INDEX: &str = "handover.json";
const FORMAT: &str = "docket-handover/1";

#[derive(Serialize, Deserialize)]
struct Index {
    format: String,
    #[serde(default)]
    sha256: BTreeMap<String, String>,
}

/// A file's name in an archive, and where it is on disk.
pub type Member = (PathBuf, PathBuf);

/// The names of what a pack held, below `evidence/` and `work/`.
#[derive(Default)]
pub struct Contents {
    pub evidence: Vec<String>,
    pub work: Vec<PathBuf>,
}

/// Writes a plain tar, for the scratch host.
pub fn write_tar(path: &Path, members: &[Member]) -> Result<()> {
    let write = || append_all(tar::Builder::new(BufWriter::new(create(path)?)), members)?.flush();
    write().context(|| format!("cannot write {}", path.display()))
}

pub fn write_pack(path: &Path, members: &[Member]) -> Result<()> {
    let write = || {
        let index = serde_json::to_vec_pretty(&Index { format: FORMAT.into(), sha256: hashes(members)? })?;
        let mut builder = tar::Builder::new(GzEncoder::new(create(path)?, Compression::default()));
        let mut header = tar::Header::new_gnu();
        header.set_size(index.len() as u64);
        header.set_mode(PRIVATE);
        builder.append_data(&mut header, INDEX, &index[..])?;
        append_all(builder, members)?.finish()?.sync_all()
    };
    write().context(|| format!("cannot write {}", path.display()))
}

/// Unpacks into a new directory, and checks every file there against the index.
pub fn unpack(pack: &Path, directory: &Path) -> Result<Contents> {
    let file = File::open(pack).context(|| format!("cannot read {}", pack.display()))?;
    let damaged = |why: String| {
        Error::new(format!("{} is damaged, or is not a pack: {why}", pack.display()))
            .hint("ask for a new one from make docket-pack")
    };
    let members = extract(file, directory).map_err(|error| damaged(error.to_string()))?;
    let index =
        fs::read(directory.join(INDEX)).ok().and_then(|bytes| serde_json::from_slice::<Index>(&bytes).ok());
    let index = index.ok_or_else(|| damaged(format!("it has no valid {INDEX}")))?;
    if index.format != FORMAT {
        let message =
            format!("{} is in format {}, and this release reads {FORMAT}", pack.display(), index.format);
        return Err(Error::new(message).hint("install a newer release of Docket"));
    }
    let found = hashes(&members).map_err(|error| damaged(error.to_string()))?;
    if let Some(name) =
        index.sha256.keys().chain(found.keys()).find(|name| index.sha256.get(*name) != found.get(*name))
    {
        return Err(damaged(format!("{name} is not as it was packed")));
    }

    let mut contents = Contents::default();
    for (name, path) in members {
        match (name.strip_prefix(WORK), name.strip_prefix(EVIDENCE).ok().and_then(Path::to_str)) {
            (Ok(file), _) => contents.work.push(file.into()),
            (_, Some(file)) if is_evidence(file) && !path.is_symlink() => {
                fs::set_permissions(&path, fs::Permissions::from_mode(PRIVATE))
                    .map_err(|error| damaged(error.to_string()))?;
                contents.evidence.push(file.into());
            }
            _ => return Err(damaged(format!("{} does not belong in a pack", name.display()))),
        }
    }
    if contents.evidence.iter().any(|name| name == JOURNAL) {
        Ok(contents)
    } else {
        Err(damaged("it has no journal".into()))
    }
}

/// Returns every member but the index.
fn extract(file: File, directory: &Path) -> io::Result<Vec<Member>> {
    fs::create_dir_all(directory)?;
    let mut archive = tar::Archive::new(MultiGzDecoder::new(BufReader::new(file)));
    let mut members = Vec::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name: PathBuf = entry.path()?.components().filter(|part| *part != Component::CurDir).collect();
        let kind = entry.header().entry_type();
        if kind.is_dir() {
            continue;
        }
        // `unpack_in` also refuses a name that leads out of the directory through a link.
        let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
        let is_link_in_tree =
            kind.is_symlink() && name.parent().is_some_and(|parent| parent.starts_with(WORK));
        if !is_plain || !(kind.is_file() || is_link_in_tree) || !entry.unpack_in(directory)? {
            return Err(io::Error::other(format!("{} does not belong in a pack", name.display())));
        }
        if name != Path::new(INDEX) {
            members.push((name.clone(), directory.join(name)));
        }
    }
    // gzip's own checksum comes after the end of the tar.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(members)
}

fn append_all<W: Write>(mut builder: tar::Builder<W>, members: &[Member]) -> io::Result<W> {
    builder.follow_symlinks(false);
    builder.sparse(false);
    members.iter().try_for_each(|(name, path)| builder.append_path_with_name(path, name))?;
    builder.into_inner()
}

fn hashes(members: &[Member]) -> io::Result<BTreeMap<String, String>> {
    let hashed = members.iter().map(|(name, path)| {
        let hash = if path.is_symlink() {
            Sha256::of(path.read_link()?.as_os_str().as_bytes())
        } else {
            hash_file(path)?
        };
        Ok((TreePath(name.as_os_str().as_bytes().into()).to_string(), hash.to_string()))
    });
    hashed.collect()
}

/// Creates a private file.
pub fn create(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(PRIVATE).open(path)
}
