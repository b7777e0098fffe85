//! One of the two logs, with all that is known of it.

use std::ffi::OsStr;
use std::path::PathBuf;

use docket_cli::evidence::{self, LogManifest};
use docket_cli::{Context, Result};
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
        let reading = testlog::read(input.open()?).context(|| format!("cannot read {input}"))?;
        Ok(Self {
            name: if argument == "-" { input.to_string() } else { argument.display().to_string() },
            file: input.path().map(Into::into),
            failures: reading.failures(),
            manifest: evidence::manifest_of(&input, &reading.contents)?,
            reading,
        })
    }

    /// Lets each log be read in the light of the other.
    pub fn align(first: &mut Self, second: &mut Self) {
        second.reading.follow(&first.reading);
        if Reading::name_packages(&mut first.reading, &mut second.reading) {
            first.failures = first.reading.failures();
            second.failures = second.reading.failures();
        }
    }

    /// The last of the lines that tell why a command failed.
    pub fn excerpt_text(&self) -> String {
        let mut lines: Vec<_> = self.reading.excerpt.telling().rev().take(12).collect();
        lines.reverse();
        lines.join("\n")
    }

    /// Each failure and what to call it: with its task, where the log has several.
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

    pub fn tree(&self) -> Option<(&Record, &Manifest)> {
        match &self.manifest {
            LogManifest::Found(manifest) => Some((self.reading.record()?, manifest)),
            _ => None,
        }
    }
}
