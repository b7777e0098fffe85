//! Split and sparse indexes, which do not list every file themselves.

use std::path::Path;

use docket_cli::Result;
use docket_core::manifest::Mode;
use gix::index::entry::Flags;
use gix::index::{State, decode, write};

use super::damaged;
use crate::repository::Repository;
use crate::tree;

/// The ordinary index that says the same, without a checksum.
pub fn spell_out(repository: &Repository, path: &Path) -> Result<Vec<u8>> {
    // gix checks the checksums, since only it knows which shared file a split index builds on.
    let file = gix::index::File::at(path, repository.git().object_hash(), false, decode::Options::default());
    let mut state = State::from(file.map_err(|error| damaged(path, error.probable_cause()))?);
    expand_folders(&mut state, repository)?;
    for entry in state.entries_mut() {
        // Without this one, these two are not written.
        let has_more = entry.flags.intersects(Flags::SKIP_WORKTREE | Flags::INTENT_TO_ADD);
        entry.flags.set(Flags::EXTENDED, has_more);
    }
    let mut body = Vec::new();
    let options = write::Options { extensions: write::Extensions::None, skip_hash: true };
    state.write_to(&mut body, options).map_err(|error| damaged(path, error.probable_cause()))?;
    Ok(body)
}

/// A sparse index has one entry for a whole folder outside the checkout. This gives each file its own.
fn expand_folders(state: &mut State, repository: &Repository) -> Result<()> {
    let folders = state.entries().iter().filter(|entry| entry.mode.is_sparse());
    let folders: Vec<_> = folders.map(|entry| (entry.path(state).to_vec(), entry.id)).collect();
    if folders.is_empty() {
        return Ok(());
    }
    state.remove_entries(|_, _, entry| entry.mode.is_sparse());
    for (folder, id) in folders {
        for (path, blob) in repository.files_in(tree::id_of(&id))?.files {
            let mode = match blob.mode {
                Mode::File => gix::index::entry::Mode::FILE,
                Mode::Executable => gix::index::entry::Mode::FILE_EXECUTABLE,
                Mode::Symlink => gix::index::entry::Mode::SYMLINK,
            };
            let id = gix::ObjectId::from_bytes_or_panic(blob.id.as_bytes());
            let path = [folder.as_slice(), &path.0].concat();
            state.dangerously_push_entry(Default::default(), id, Flags::SKIP_WORKTREE, mode, path[..].into());
        }
    }
    state.sort_entries();
    Ok(())
}
