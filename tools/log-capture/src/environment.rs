//! The variables that the command gets.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use docket_cli::programs::ASSISTANT_VARIABLES;
use docket_cli::{Context, Result};
use tempfile::TempDir;

use crate::plan::Plan;

/// Version managers keep their toolchains under the real home, and must be told where that was.
const TOOLCHAIN_FOLDERS: [(&str, &str); 3] =
    [("CARGO_HOME", ".cargo"), ("PYENV_ROOT", ".pyenv"), ("RUSTUP_HOME", ".rustup")];
/// These choose which program a name on `PATH` stands for.
const PROGRAM_CHOICES: [&str; 3] = ["PATH", "PYENV_VERSION", "RUSTUP_TOOLCHAIN"];

pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    /// Holds the fresh `HOME` and `TMPDIR` until the capture ends.
    _scratch: Option<TempDir>,
}

impl Environment {
    pub fn new(plan: &Plan) -> Result<Self> {
        let mut inherited: BTreeMap<_, _> = env::vars_os().collect();
        // `--like` can move to another folder.
        if let Some(pwd) = inherited.get_mut(OsStr::new("PWD"))
            && plan.like.is_some()
            && fs::canonicalize(&pwd).ok().as_ref() != Some(&plan.cwd)
        {
            *pwd = plan.cwd.clone().into();
        }
        if let Some(like) = plan.like.as_ref().filter(|like| !like.has_four_lines) {
            // A runner must name its tests in this run if it did in that one.
            for name in ASSISTANT_VARIABLES {
                if like.record.env_names.iter().any(|earlier| earlier == name) {
                    inherited.entry(name.into()).or_insert("1".into());
                } else {
                    inherited.remove(OsStr::new(name));
                }
            }
        }
        if !plan.clean_env {
            return Ok(Self { variables: inherited, _scratch: None });
        }

        let mut variables = BTreeMap::new();
        let private = fs::Permissions::from_mode(0o700);
        let scratch = tempfile::Builder::new().prefix("log-capture-").permissions(private).tempdir();
        let scratch = scratch.context(|| "cannot make a fresh HOME".into())?;
        for (name, folder) in [("HOME", "home"), ("TMPDIR", "tmp")] {
            let folder = scratch.path().join(folder);
            fs::create_dir(&folder).context(|| format!("cannot make {}", folder.display()))?;
            variables.insert(name.into(), folder.into());
        }
        for (name, default) in TOOLCHAIN_FOLDERS {
            let default = || Some(Path::new(inherited.get(OsStr::new("HOME"))?).join(default).into());
            let folder = inherited.get(OsStr::new(name)).cloned().or_else(default);
            variables.extend(folder.filter(|folder| Path::new(folder).is_dir()).map(|it| (name.into(), it)));
        }
        let kept = PROGRAM_CHOICES.into_iter().chain(plan.keep.iter().map(String::as_str));
        variables.extend(kept.filter_map(|name| inherited.remove_entry(OsStr::new(name))));
        Ok(Self { variables, _scratch: Some(scratch) })
    }

    pub fn names(&self) -> Vec<String> {
        self.variables.keys().map(|name| name.to_string_lossy().into_owned()).collect()
    }

    pub fn search_path(&self) -> &OsStr {
        self.variables.get(OsStr::new("PATH")).map_or(OsStr::new("/usr/local/bin:/usr/bin:/bin"), |path| path)
    }

    pub fn apply(&self, command: &mut Command) {
        command.env_clear().envs(&self.variables);
    }
}
