//! The files that a record points to: the private copies beside it, and the originals that were frozen.

use std::fs;
use std::path::{Path, PathBuf};

use docket_cli::{Error, Input, PROMPT_LIMIT, Result, files};
use docket_core::digest::Sha256;

use crate::inputs::{Content, Part};
use crate::record::Frozen;

/// Read-only, and for the owner alone, since a prompt quotes logs and source code.
const COPY_MODE: u32 = 0o400;

/// The folder of the record itself, wherever a link to it is.
pub fn folder_of(freeze: &Path) -> PathBuf {
    let target = if freeze.is_symlink() { fs::canonicalize(freeze).ok() } else { None };
    target.as_deref().unwrap_or(freeze).parent().unwrap_or(Path::new("")).into()
}

/// Where the copy of an input should be, if one was made and the record came from a file.
pub fn path_of(frozen: &Frozen, freeze: &Input) -> Option<PathBuf> {
    Some(folder_of(freeze.path()?).join(frozen.copy.as_ref()?))
}

/// The file that was frozen, if it still exists.
pub fn original_of(frozen: &Frozen, freeze: &Input) -> Option<PathBuf> {
    Some(folder_of(freeze.path()?).join(frozen.path.as_ref()?)).filter(|path| path.is_file())
}

/// The kept copy of an input, unless it is gone or was edited.
pub fn intact(frozen: &Frozen, part: Part, freeze: &Input) -> Option<Content> {
    let copy = Content::read(part, &Input::File(path_of(frozen, freeze)?)).ok()?;
    (copy.hash == frozen.hash).then_some(copy)
}

/// Makes sure that there is a copy, and gives its name.
///
/// The name holds the hash of the bytes, so no two texts ever want the same one: writers cannot race, and
/// removing a record and freezing again loses nothing.
pub fn keep(content: &Content, freeze: &Path) -> Result<String> {
    let stem: String = freeze.file_stem().unwrap_or_default().to_string_lossy().chars().take(48).collect();
    let name = match content.part {
        Part::Prompt => format!("{stem}.{}.prompt.txt", content.hash.short()),
        Part::Schema => format!("{stem}.{}.schema.json", Sha256::of(&content.bytes).short()),
    };
    let path = folder_of(freeze).join(&name);
    if !files::create(&path, &content.bytes, COPY_MODE)?
        && Input::File(path.clone()).read(PROMPT_LIMIT)? != content.bytes
    {
        return Err(Error::new(format!("{} was edited, and is no longer a copy", path.display()))
            .hint("move it away and run this again"));
    }
    Ok(name)
}

/// The path from the record's folder to `file`, so that the two can move to another checkout together.
///
/// Returns `None` for a pipe, and for a name such as `/dev/stdin` that means another file to each process.
pub fn relative_path(file: &Path, freeze: &Path) -> Option<String> {
    let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
    // The file's own name is not resolved, so that a link which is later pointed elsewhere is noticed.
    let (from, to) = (real(&folder_of(freeze))?, real(file.parent()?)?);
    if !file.is_file() || to == Path::new("/dev") || to.starts_with("/dev/fd") || to.starts_with("/proc") {
        return None;
    }
    let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
    let up = from.iter().skip(shared).map(|_| "..".as_ref());
    let path: PathBuf = up.chain(to.iter().skip(shared)).chain(file.file_name()).collect();
    path.into_os_string().into_string().ok()
}
