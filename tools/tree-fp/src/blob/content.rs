//! A file's bytes, which can be gone through more than once without holding a large file in memory.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;

use docket_core::manifest::ObjectId;
use gix::hash::Kind;
use rustix::fs::{FileType, Mode, OFlags};

use crate::platform::Metadata;
use crate::tree::ObjectHasher;

/// Small enough to stay in the processor's cache between the read and the hash.
const CHUNK: u64 = 96 << 10;
/// Rule files, and files under `ident` or `working-tree-encoding`, are needed whole.
const WHOLE_LIMIT: u64 = 256 << 20;

pub enum Content {
    Bytes(Vec<u8>),
    Large(File, Metadata),
}

impl Content {
    /// Opens a regular file. Should something else have taken its name, this neither follows nor waits.
    pub fn open(folder: BorrowedFd<'_>, name: &[u8]) -> io::Result<(Self, Metadata)> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
        let mut file = File::from(rustix::fs::openat(folder, name, flags, Mode::empty())?);
        let metadata = Metadata::from(rustix::fs::fstat(&file)?);
        if metadata.kind != FileType::RegularFile {
            return Err(changed());
        }
        if metadata.size > CHUNK {
            return Ok((Self::Large(file, metadata), metadata));
        }
        let mut bytes = vec![0; metadata.size as usize];
        file.read_exact(&mut bytes).map_err(explain_shortfall)?;
        Ok((Self::Bytes(bytes), metadata))
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Large(_, metadata) => metadata.size,
        }
    }

    /// Hands the bytes to `visit` in pieces, none of them empty, until it has seen enough.
    pub fn scan(&self, mut visit: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<()> {
        let (file, opened) = match self {
            Self::Large(file, metadata) => (file, metadata),
            Self::Bytes(bytes) => {
                let _ = bytes.chunks(CHUNK as usize).try_for_each(visit);
                return Ok(());
            }
        };
        let mut buffer = vec![0; CHUNK as usize];
        for offset in (0..opened.size).step_by(CHUNK as usize) {
            let chunk = &mut buffer[..CHUNK.min(opened.size - offset) as usize];
            file.read_exact_at(chunk, offset).map_err(explain_shortfall)?;
            if visit(chunk).is_break() {
                break;
            }
        }
        // Half of the old file and half of the new would name content that never existed.
        let now = Metadata::from(rustix::fs::fstat(file)?);
        if (now.size, now.modified) == (opened.size, opened.modified) { Ok(()) } else { Err(changed()) }
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        self.scan(|chunk| {
            visit(chunk);
            ControlFlow::Continue(())
        })
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        if self.size() > WHOLE_LIMIT {
            let limit = WHOLE_LIMIT >> 20;
            return Err(io::Error::other(format!("it has to be read whole, and is over {limit} MiB")));
        }
        let mut bytes = Vec::with_capacity(self.size() as usize);
        self.for_each(|chunk| bytes.extend_from_slice(chunk))?;
        Ok(bytes)
    }

    /// The id of a blob of exactly these bytes.
    pub fn id(&self, kind: Kind) -> io::Result<ObjectId> {
        let mut hasher = ObjectHasher::new(kind, "blob", self.size());
        self.for_each(|chunk| hasher.update(chunk))?;
        hasher.finish()
    }
}

fn explain_shortfall(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { changed() } else { error }
}

fn changed() -> io::Error {
    io::Error::other("it changed while it was being read")
}
