//! An earlier log, opened to be repeated or shipped.

use std::path::{Path, PathBuf};

use docket_cli::evidence::{self, LogManifest};
use docket_cli::{Context, Error, Input, Result};
use docket_core::log::{self, Record};
use docket_core::manifest::Manifest;

pub struct StoredLog {
    pub input: Input,
    pub cmd: String,
    /// Empty for a four-line log.
    pub record: Record,
    pub has_four_lines: bool,
    pub manifest: Option<Manifest>,
    has_attached_manifest: bool,
}

impl StoredLog {
    pub fn open(argument: &Path) -> Result<Self> {
        let input = evidence::find_log(argument.as_os_str())?;
        let contents = log::read(input.open()?, |_| {}).context(|| format!("cannot read {input}"))?;
        let unusable =
            |why: &str| Error::new(format!("cannot use {input}: {why}")).hint("capture the run again");
        if let Some(damage) = &contents.damage {
            return Err(unusable(&damage.to_string()));
        }
        let manifest = match evidence::manifest_of(&input, &contents)? {
            LogManifest::Found(manifest) => Some(*manifest),
            LogManifest::Unrecorded | LogManifest::Missing => None,
            LogManifest::Altered => return Err(unusable("its manifest is not the one that it recorded")),
        };
        let header = contents.header.ok_or_else(|| unusable("it has no header that names its command"))?;
        Ok(Self {
            input,
            cmd: header.cmd,
            has_four_lines: header.record.is_none(),
            record: header.record.unwrap_or_default(),
            manifest,
            has_attached_manifest: contents.attached_manifest.is_some(),
        })
    }

    /// The log's file, and its manifest's if that is a file of its own.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_beside = self.manifest.is_some() && !self.has_attached_manifest;
        let beside = self.input.path().filter(|_| is_beside).map(evidence::manifest_path);
        self.input.path().map(PathBuf::from).into_iter().chain(beside).collect()
    }
}
