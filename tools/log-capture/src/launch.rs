//! Finding and starting a program as a shell would.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, PipeWriter, Read};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use docket_cli::programs::search;
use rustix::io::Errno;

use crate::environment::Environment;
use crate::platform::{Job, Signals};

pub struct Launch<'a> {
    words: &'a [OsString],
    /// `None` if it is not on `PATH`.
    program: Option<PathBuf>,
    cwd: &'a Path,
    environment: &'a Environment,
    pub reads_stdin: bool,
}

/// A command that never started.
pub struct Unstarted {
    pub status: u8,
    pub message: String,
}

impl<'a> Launch<'a> {
    pub fn new(words: &'a [OsString], cwd: &'a Path, environment: &'a Environment) -> Self {
        let name = &words[0];
        let is_path = name.as_encoded_bytes().contains(&b'/');
        let program = if is_path { Some(name.into()) } else { search(name, environment.search_path(), cwd) };
        Self { words, program, cwd, environment, reads_stdin: true }
    }

    /// The program's absolute path. Links stay, since the link is what tells one virtual environment from another.
    pub fn resolved(&self) -> Option<PathBuf> {
        Some(self.cwd.join(self.program.as_ref()?).components().collect())
    }

    /// Starts the command with both its outputs on one pipe, which keeps them in order.
    pub fn start<'s>(&self, output: &PipeWriter, signals: &'s Signals) -> Result<Job<'s>, Unstarted> {
        let unstarted = |status, why: &str| Unstarted {
            status,
            message: format!("cannot run '{}': {why}", self.words[0].display()),
        };
        let program = self.program.as_ref().ok_or_else(|| unstarted(127, "command not found"))?;
        let start = |command: &mut Command| {
            self.environment.apply(command);
            command.args(&self.words[1..]).stdout(output.try_clone()?).stderr(output.try_clone()?);
            // A static binary can only change folder by the slower way of starting a process.
            if std::env::current_dir().ok().as_deref() != Some(self.cwd) {
                command.current_dir(self.cwd);
            }
            if !self.reads_stdin {
                command.stdin(Stdio::null());
            }
            Job::start(command, signals)
        };
        let path = self.cwd.join(program);
        let started = start(Command::new(program).arg0(&self.words[0])).or_else(|error| {
            let lacks_shebang = Errno::from_io_error(&error) == Some(Errno::NOEXEC) && is_text(&path);
            if lacks_shebang { start(Command::new("/bin/sh").arg(program)) } else { Err(error) }
        });
        started.map_err(|error: io::Error| match error.kind() {
            ErrorKind::NotFound if path.exists() => unstarted(127, "its interpreter was not found"),
            ErrorKind::NotFound => unstarted(127, "file not found"),
            _ => unstarted(126, error.to_string().split(" (os error").next().unwrap_or_default()),
        })
    }
}

fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok() && !start.contains(&0)
}
