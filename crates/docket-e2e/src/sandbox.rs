//! A scratch folder with a pinned environment, where tests type commands as a user would.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Once;

pub struct Sandbox {
    root: PathBuf,
    _guard: tempfile::TempDir,
}

impl Sandbox {
    #[expect(clippy::new_without_default, reason = "making folders is not a default value")]
    pub fn new() -> Self {
        static SIGNALS: Once = Once::new();
        SIGNALS.call_once(let_children_be_signalled);
        let guard = tempfile::tempdir().unwrap();
        let root = guard.path().canonicalize().unwrap();
        for folder in ["work", "home"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        Self { root, _guard: guard }
    }

    /// A path in the working folder. `..` is scratch space outside it.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join("work").join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        String::from_utf8_lossy(&fs::read(self.path(relative)).unwrap()).into_owned()
    }

    /// A command that starts in the working folder, with the tools on `PATH`, the fixtures at `$FIXTURES`,
    /// and nothing of the developer's configuration.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::iter::once(crate::binaries()).chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::join_paths(path).unwrap()).env("HOME", self.root.join("home"));
        command.env("FIXTURES", crate::fixture("")).env("GIT_CONFIG_NOSYSTEM", "1").env("LC_ALL", "C.UTF-8");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "dev.a")
                .env(format!("GIT_{role}_EMAIL"), "dev.a@example.com");
        }
        // Version managers find their toolchains through the real home.
        let home = PathBuf::from(std::env::var_os("HOME").unwrap_or_default());
        for (name, default) in
            [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo"), ("PYENV_ROOT", ".pyenv")]
        {
            command.env(name, std::env::var_os(name).unwrap_or_else(|| home.join(default).into()));
        }
        command.envs(std::env::var_os("RUSTUP_TOOLCHAIN").map(|name| ("RUSTUP_TOOLCHAIN", name)));
        command
    }

    /// Runs a script with `sh -e`.
    pub fn sh(&self, script: &str) -> Outcome {
        Outcome::of(self.command("sh").args(["-ec", script]))
    }
}

/// Under `nohup`, or in a shell's background, these signals are ignored, and a child that a test interrupts
/// would inherit that and never end. A handler that does nothing is the same to us, and is not inherited.
fn let_children_be_signalled() {
    extern "C" fn do_nothing(_: libc::c_int) {}
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
        #[expect(unsafe_code, reason = "std cannot set a signal's action")]
        // SAFETY: the handler touches nothing, and any other action is put back as it was.
        unsafe {
            let previous = libc::signal(signal, do_nothing as *const () as libc::sighandler_t);
            if previous != libc::SIG_IGN {
                libc::signal(signal, previous);
            }
        }
    }
}

/// How a command ended and what it printed. Each check shows all three when it fails.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// As a shell reports it: 128 + n for a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        self.check(|it| it.status == status, &format!("exit {status}"))
    }

    /// Checks all of stdout.
    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        self.check(|it| it.stdout == stdout, &format!("stdout to be {stdout:?}"))
    }

    #[track_caller]
    pub fn stdout_has(self, text: &str) -> Self {
        self.check(|it| it.stdout.contains(text), &format!("{text:?} on stdout"))
    }

    #[track_caller]
    pub fn stderr_has(self, text: &str) -> Self {
        self.check(|it| it.stderr.contains(text), &format!("{text:?} on stderr"))
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        self.check(|it| !it.stdout.contains(text) && !it.stderr.contains(text), &format!("no {text:?}"))
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    #[track_caller]
    fn check(self, holds: impl Fn(&Self) -> bool, wanted: &str) -> Self {
        let Self { status, stdout, stderr } = &self;
        assert!(holds(&self), "wanted {wanted}\n--- exit {status}\n--- stdout\n{stdout}--- stderr\n{stderr}");
        self
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        use std::os::unix::process::ExitStatusExt;
        Self {
            status: output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap_or(0)),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
