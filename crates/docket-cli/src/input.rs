//! A file, or `-` for stdin.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Context, Error, Result};

/// The most that a docket, card, freeze or verdict may take.
pub const RECORD_LIMIT: u64 = 16 << 20;
/// The most that a prompt or schema may take.
pub const PROMPT_LIMIT: u64 = 256 << 20;

static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    pub fn new(argument: impl Into<PathBuf>) -> Self {
        let path = argument.into();
        if path.as_os_str() == "-" { Self::Stdin } else { Self::File(path) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdin => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        match self {
            Self::Stdin if STDIN_TAKEN.swap(true, Ordering::Relaxed) => {
                Err(Error::usage("only one input can be '-', standard input"))
            }
            Self::Stdin => Ok(Box::new(io::stdin())),
            Self::File(path) => Ok(Box::new(File::open(path).context(|| format!("cannot read {self}"))?)),
        }
    }

    /// All of the input, or an error if there is more than `limit` bytes of it.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>> {
        let size = self.path().and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len());
        read_limited(self.open()?, size, limit, self)
    }
}

pub(crate) fn read_limited(
    source: impl Read,
    size: u64,
    limit: u64,
    name: &dyn fmt::Display,
) -> Result<Vec<u8>> {
    let too_large = || Error::new(format!("{name} is larger than the limit of {} MiB", limit >> 20));
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(limit + 1).read_to_end(&mut bytes).context(|| format!("cannot read {name}"))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => formatter.write_str("standard input"),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}
