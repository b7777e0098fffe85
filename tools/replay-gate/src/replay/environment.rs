//! The one environment that all the runs get.
//!
//! Nothing here sets an option that holds a single value or picks a format, since that would displace the project's
//! own: `PYTEST_ADDOPTS=--junitxml` takes away its report, and `GOFLAGS=-json` makes a failing `go vet` exit 0.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use docket_cli::programs::{self, ASSISTANT_VARIABLES};
use docket_cli::{Result, git};
use docket_core::manifest::Manifest;

use super::at_path;
use super::cache::Slot;
use super::copy::Relocation;

/// A run writes to the folders that these name. The user's own builds would then take its output for theirs.
const OUTPUT_FOLDERS: [&str; 4] =
    ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "UV_PROJECT_ENVIRONMENT"];

pub(super) struct Environment {
    pub(super) variables: BTreeMap<OsString, OsString>,
    /// The variables that are set here, and must be kept under `--clean-env`.
    pub(super) own_names: Vec<&'static str>,
}

impl Environment {
    /// `kept` are the variables that `--clean-env` lets through, or `None` without it.
    pub(super) fn new(
        slot: &Slot,
        manifest: &Manifest,
        relocation: Option<&Relocation>,
        kept: Option<&[String]>,
    ) -> Result<Self> {
        let mut this = Self { variables: std::env::vars_os().collect(), own_names: Vec::new() };
        for name in ASSISTANT_VARIABLES.iter().chain(&git::REPOSITORY_VARIABLES) {
            this.variables.remove(&OsString::from(name));
        }
        if let Some(relocation) = relocation {
            this.variables.values_mut().for_each(|value| *value = relocation.apply_to_word(value));
            for name in OUTPUT_FOLDERS {
                let is_outside = |path: &Path| path.is_absolute() && !path.starts_with(&slot.folder);
                if let Some(value) =
                    this.variables.get_mut(&OsString::from(name)).filter(|it| is_outside(it.as_ref()))
                {
                    *value = slot.folder.join("output").join(name).into();
                }
            }
        }
        let inherited = |this: &Self, name: &str| {
            let is_kept = kept.is_none_or(|kept| kept.iter().any(|it| it == name));
            this.variables.get(&OsString::from(name)).filter(|value| is_kept && !value.is_empty()).cloned()
        };
        let has_files = |ending: &[u8]| manifest.files.keys().any(|path| path.0.ends_with(ending));

        if has_files(b".go") {
            // The variable displaces what `go env -w` stored.
            let mut flags = inherited(&this, "GOFLAGS").unwrap_or_else(stored_go_flags);
            flags.push(if flags.is_empty() { "-test.v" } else { " -test.v" });
            this.set("GOFLAGS", flags);
        }
        if let Some(relocation) = relocation.filter(|_| has_files(b".py")) {
            let folder = slot.folder.join("python");
            at_path(write_python_hook(&folder, relocation), "write to", &folder)?;
            let mut path = OsString::from(folder);
            inherited(&this, "PYTHONPATH").into_iter().for_each(|rest| path.extend([":".into(), rest]));
            this.set("PYTHONPATH", path);
        }
        Ok(this)
    }

    fn set(&mut self, name: &'static str, value: OsString) {
        self.variables.insert(name.into(), value);
        self.own_names.push(name);
    }
}

fn stored_go_flags() -> OsString {
    let output = programs::output(Command::new("go").args(["env", "GOFLAGS"]).current_dir("/"), b"");
    output.map(|it| String::from_utf8_lossy(&it.stdout).trim().into()).unwrap_or_default()
}

/// An environment outside the checkout cannot be copied, so Python itself is told where the project now is.
fn write_python_hook(folder: &Path, relocation: &Relocation) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
    fs::write(folder.join("paths"), relocation.paths().collect::<Vec<_>>().join(&0))
}
