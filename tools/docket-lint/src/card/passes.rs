//! Finding and reading the two files that a model wrote.

use std::path::{Path, PathBuf};

use docket_cli::{Input, Result};

use super::record::Card;
use crate::source::Source;

/// The `source_handle` of a refusal that was locked from a pipe, and so has no file.
pub const NO_FILE: &str = "-";

pub enum Pass {
    Found(Source),
    /// Absent or empty, which is a stop rather than an error. Holds the name that it was sought by.
    Missing(String),
}

impl Pass {
    /// The file that `source_handle` names, if it names one.
    pub fn first(card: &Card, input: &Input) -> Result<Option<Self>> {
        let Some(handle) = card.source_handle.as_ref().map(|handle| &*handle.text) else { return Ok(None) };
        if handle.trim().is_empty() || handle == NO_FILE {
            return Ok(None);
        }
        let folder = input.path().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = PathBuf::from(handle.replace('\\', "/"));
        // `--new` cannot see where its output goes, so it records the path as it was typed. Under a lock
        // the content is checked, and a file of that name beside the card will do as well.
        let beside = path.file_name().filter(|_| card.lock.is_some()).map(|name| folder.join(name));
        match [folder.join(&path), handle.into(), path].into_iter().chain(beside).find(|path| path.is_file())
        {
            Some(path) => Self::read(&Input::File(path)).map(Some),
            None => Ok(Some(Self::Missing(handle.into()))),
        }
    }

    pub fn read(input: &Input) -> Result<Self> {
        let is_there = input.path().is_none_or(Path::exists);
        let source = is_there.then(|| Source::read(input)).transpose()?;
        let source = source.filter(|source| !source.text.trim().is_empty());
        Ok(source.map_or_else(|| Self::Missing(input.to_string()), Self::Found))
    }

    pub fn found(pass: &Option<Self>) -> Option<&Source> {
        if let Some(Self::Found(source)) = pass { Some(source) } else { None }
    }
}
