//! One of the two logs, with all that is known of it.

use std::ffi::OsStr;
use std::path::PathBuf;

use docket_cli::evidence::{self, LogManifest};
use docket_cli::{Context, Result, secrets};
use docket_core::log::Record;
use docket_core::manifest::Manifest;
use docket_core::testlog::{self, Failure, Name, Reading, in_task};

pub struct Side {
    /// What the user called it.
    pub name: String,
    /// `None` for standard input.
    pub file: Option<PathBuf>,
    pub reading: Reading,
    pub failures: Vec<Failure>,
    pub manifest: LogManifest,
}

impl Side {
    pub fn read(argument: &OsStr) -> Result<Self> {
        let input = evidence::find_log(argument)?;
        let reading = testlog::read_with(input.open()?, secrets::masker(), |_| {})
            .context(|| format!("cannot read {input}"))?;
        Ok(Self {
            name: if argument == "-" { input.to_string() } else { argument.display().to_string() },
            file: input.path().map(Into::into),
            failures: reading.failures(),
            manifest: evidence::manifest_of(&input, &reading.contents)?,
            reading,
        })
    }

    /// Returns the last of the lines that say why the command failed.
    pub fn excerpt_text(&self) -> String {
        let mut lines: Vec<_> = self.reading.excerpt.required_lines().rev().take(12).collect();
        lines.reverse();
        lines.join("\n")
    }

    /// Returns each failure with its name, which includes its task if the log has several.
    pub fn named_failures(&self) -> impl Iterator<Item = (&Failure, String)> {
        let has_several = self.reading.runs.windows(2).any(|pair| pair[0].task != pair[1].task);
        self.failures
            .iter()
            .map(move |it| (it, it.name.to_string() + &in_task(if has_several { &it.task } else { "" })))
    }

    /// Every test that the log names.
    pub fn test_names(&self) -> impl Iterator<Item = &Name> {
        self.reading.distinct_runs().flat_map(|run| run.tests.keys())
    }

    /// Whether this log was captured before `other`. Two hosts' clocks are not compared.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let (Some(this), Some(other)) = (self.reading.header(), other.reading.header()) else { return false };
        this.record.as_ref().zip(other.record.as_ref()).is_some_and(|(record, other_record)| {
            let (millis, other_millis) = record.utc_millis.zip(other_record.utc_millis).unwrap_or_default();
            record.host == other_record.host && (&this.utc, millis) < (&other.utc, other_millis)
        })
    }

    pub fn tree(&self) -> Option<(&Record, &Manifest)> {
        match &self.manifest {
            LogManifest::Found(manifest) => Some((self.reading.record()?, manifest)),
            _ => None,
        }
    }
}
