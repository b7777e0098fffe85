//! The evidence folder, and finding logs and their manifests in it.

use std::ffi::OsStr;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use docket_core::digest::Sha256;
use docket_core::log::Contents;
use docket_core::manifest::Manifest;

use crate::{Context, Error, Input, Result};

pub const DEFAULT_FOLDER: &str = ".retry-logs";

/// `.retry-logs`, or `$RETRY_LOGS_DIR`.
pub fn folder() -> PathBuf {
    std::env::var_os("RETRY_LOGS_DIR")
        .filter(|value| !value.is_empty())
        .unwrap_or(DEFAULT_FOLDER.into())
        .into()
}

/// Where the newest log with this label is.
pub fn log_path(label: &OsStr) -> PathBuf {
    folder().join(label).with_added_extension("log")
}

/// Where the manifest of the log at `log` is kept.
pub fn manifest_path(log: &Path) -> PathBuf {
    log.with_extension("tree")
}

/// Whether `path` is named as a log or its manifest is.
pub fn is_log_or_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "log" || extension == "tree")
}

/// Returns a test for the files that this process's stdout and stderr are redirected to.
pub fn redirection_test() -> impl Fn(&Path) -> bool {
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let files = streams.into_iter().flatten().flat_map(|stream| fs::File::from(stream).metadata());
    let redirected: Vec<_> = files.filter(|it| it.is_file()).map(|it| (it.dev(), it.ino())).collect();
    move |file| {
        !redirected.is_empty() && file.metadata().is_ok_and(|it| redirected.contains(&(it.dev(), it.ino())))
    }
}

/// The log that an argument names: `-`, a file, or else a label in the evidence folder.
pub fn find_log(argument: &OsStr) -> Result<Input> {
    let path = Path::new(argument);
    if argument.is_empty() {
        return Err(Error::usage("the name of a log is empty"));
    }
    if argument == "-" || argument.as_encoded_bytes().contains(&b'/') {
        return Ok(Input::new(path));
    }
    let labelled = log_path(argument);
    let (name, log) = (path.display(), labelled.display());
    // A folder called `before` is not what anyone means by a log.
    match (path.exists() && !path.is_dir(), labelled.exists()) {
        (true, false) => Ok(Input::new(path)),
        (false, true) => Ok(Input::File(labelled)),
        (true, true) => Err(Error::new(format!("{name} is both a file here and the label of a log"))
            .hint(format!("write {log} for the log, or ./{name} for the file"))),
        (false, false) => Err(Error::new(format!("there is no file {name} and no log {log}"))
            .hint("capture a run with: log-capture LABEL COMMAND")),
    }
}

/// What became of the manifest that a log's header names.
#[derive(Debug)]
pub enum LogManifest {
    Found(Box<Manifest>),
    /// The log names none.
    Unrecorded,
    /// The log travelled without it.
    Missing,
    /// What is there is not what the log names.
    Altered,
}

/// The manifest attached to a log or kept beside it.
pub fn manifest_of(log: &Input, contents: &Contents) -> Result<LogManifest> {
    let record = contents.header.as_ref().and_then(|header| header.record.as_ref());
    let Some(recorded) = record.and_then(|record| record.manifest_sha256) else {
        return Ok(LogManifest::Unrecorded);
    };
    let beside;
    let bytes = match (&contents.attached_manifest, log.path().map(manifest_path)) {
        (Some(attached), _) => attached,
        (None, Some(path)) if path.exists() => {
            let bytes = fs::read(&path).context(|| format!("cannot read {}", path.display()))?;
            // A manifest is ASCII with LF line ends, whatever a journey through Windows made of it.
            beside = docket_core::text::decode(&bytes).replace("\r\n", "\n").into_bytes();
            &beside
        }
        (None, _) => return Ok(LogManifest::Missing),
    };
    if Sha256::of(bytes) != recorded {
        return Ok(LogManifest::Altered);
    }
    Manifest::parse(bytes)
        .map(Box::new)
        .map(LogManifest::Found)
        .context(|| format!("cannot read the manifest of {log}"))
}
