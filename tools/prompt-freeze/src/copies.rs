//! The read-only copies of the inputs, kept beside the record.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use docket_cli::{Error, Input, PROMPT_LIMIT, Result, files};
use docket_core::digest::Sha256;

use crate::inputs::{Content, Part};
use crate::record::Frozen;

/// The folder of the record itself, wherever a link to it is.
pub fn folder_of(freeze: &Path) -> PathBuf {
    let target = if freeze.is_symlink() { fs::canonicalize(freeze).ok() } else { None };
    target.as_deref().unwrap_or(freeze).parent().unwrap_or(Path::new("")).into()
}

/// Where the copy of an input should be, if one was made and the record came from a file.
pub fn path_of(frozen: &Frozen, freeze: &Input) -> Option<PathBuf> {
    Some(folder_of(freeze.path()?).join(frozen.copy.as_ref()?))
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
    // Whoever could not read the original cannot read the copy.
    let original = content.source.path().and_then(|path| path.metadata().ok()).filter(|it| it.is_file());
    let mode = original.map_or(0o444, |original| original.permissions().mode() & 0o444 | 0o400);
    if !files::create(&path, &content.bytes, mode)?
        && Input::File(path.clone()).read(PROMPT_LIMIT)? != content.bytes
    {
        return Err(Error::new(format!("{} was edited, and is no longer a copy", path.display()))
            .hint("move it away and run this again"));
    }
    Ok(name)
}
