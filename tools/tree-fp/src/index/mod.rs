//! Git's index: which files are tracked, and which of them need not be read again.

mod layout;
mod partial;
mod span;

use std::fs::File;
use std::io;
use std::path::Path;

use docket_cli::{Context, Error, Result};
use gix::hash::Kind;
use memmap2::Mmap;

use self::layout::Layout;
pub use self::span::{Span, Tracked};
use crate::platform::{self, Metadata};
use crate::repository::Repository;

struct Index {
    file: Mmap,
    /// Stands in for the file, if that does not list every path.
    spelled_out: Option<Vec<u8>>,
    layout: Layout,
    kind: Kind,
    /// In seconds and nanoseconds.
    written: (u32, u32),
}

/// Hands the entries to `work`, and gives its result only if the index proves sound meanwhile.
///
/// Git does not check the checksum, but one flipped bit in an id would give a fingerprint of nothing on disk.
pub fn with_entries<T: Send>(repository: &Repository, work: impl FnOnce(Span<'_>) -> T + Send) -> Result<T> {
    let path = repository.git().git_dir().join("index");
    let file = match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(work(Span::default())),
        file => file.context(|| format!("cannot read {}", path.display()))?,
    };
    let index = Index::read(repository, &path, &file)?;
    match rayon::join(|| work(Span::all(&index)), || index.fault()) {
        (result, None) => Ok(result),
        (_, Some(fault)) => Err(damaged(&path, fault)),
    }
}

impl Index {
    fn read(repository: &Repository, path: &Path, file: &File) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let written = Metadata::from(rustix::fs::fstat(file).context(cannot_read)?).modified;
        let (file, kind) = (platform::map(file).context(cannot_read)?, repository.git().object_hash());
        let mut index = Self { file, spelled_out: None, layout: Layout::default(), kind, written };
        let lay_out = |body: &[u8]| Layout::of(body, kind).ok_or_else(|| damaged(path, "it is malformed"));
        index.layout = lay_out(index.body())?;
        if index.layout.is_partial {
            index.layout = lay_out(index.spelled_out.insert(partial::spell_out(repository, path)?))?;
        }
        Ok(index)
    }

    fn body(&self) -> &[u8] {
        self.spelled_out.as_deref().unwrap_or_else(|| self.body_and_checksum().0)
    }

    fn body_and_checksum(&self) -> (&[u8], &[u8]) {
        self.file.split_at(self.file.len().saturating_sub(self.kind.len_in_bytes()))
    }

    fn fault(&self) -> Option<&'static str> {
        let (body, checksum) = self.body_and_checksum();
        if checksum.iter().all(|&byte| byte == 0) {
            // With `index.skipHash` there is no checksum, and the order is all that can be checked.
            let keys = Span::all(self).iter().map(|(path, file)| (path, file.stage()));
            return (!keys.is_sorted_by(|one, next| one < next)).then_some("its entries are out of order");
        }
        let mut hasher = gix::hash::hasher(self.kind);
        hasher.update(body);
        (!hasher.try_finalize().is_ok_and(|id| id.as_slice() == checksum)).then_some("its checksum is wrong")
    }
}

fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read the index {}: {reason}", path.display()))
        .hint("if it is damaged, move it aside and run 'git reset'; or add --plain to do without it")
}
