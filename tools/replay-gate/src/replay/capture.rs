//! Running a command through `log-capture`, and showing progress meanwhile.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use docket_cli::tree::Root;
use docket_cli::{Context, Error, Result, evidence, git, output, programs};
use docket_core::manifest::Manifest;
use docket_core::shell;
use rustix::process::{Pid, Signal, kill_process};

use super::cache::Slot;
use super::copy::Relocation;
use super::environment::Environment;
use super::{Settings, in_place};
use crate::side::Side;

const LEAST_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct Capturer<'a> {
    log_capture: PathBuf,
    settings: &'a Settings,
    /// The command and the setup, with the checkout's path replaced by the copy's.
    command: Vec<OsString>,
    setup: Option<OsString>,
    environment: Environment,
    evidence_folder: PathBuf,
    has_git: bool,
    /// `--timeout`. Without it, what the first run took sets a limit for the others.
    timeout: Option<String>,
    lock: File,
}

impl<'a> Capturer<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        slot: &Slot,
        root: &Root,
        manifest: &Manifest,
        relocation: Option<&Relocation>,
    ) -> Result<Self> {
        let relocated = |word: &OsString| relocation.map_or(word.clone(), |it| it.apply_to_word(word));
        let kept = settings.clean_env.then_some(&*settings.keep);
        Ok(Self {
            log_capture: programs::require_tool("log-capture", "--since")?,
            settings,
            command: going_on_after_failures(settings.command.iter().map(relocated).collect()),
            setup: settings.setup.as_ref().map(|setup| relocated(&setup.into())),
            environment: Environment::new(slot, manifest, relocation, kept)?,
            evidence_folder: std::path::absolute(evidence::folder())
                .context(|| "cannot find the working folder".into())?,
            has_git: root.has_git,
            timeout: settings.timeout.clone(),
            lock: slot.lock.try_clone().context(|| "cannot share the lock".into())?,
        })
    }

    /// Runs `--setup`, if there is one, in the tree at `root`.
    pub(super) fn set_up(&self, root: &Path, description: &str, may_fail: bool) -> Result<()> {
        let Some(setup) = &self.setup else { return Ok(()) };
        let command = ["sh".into(), "-c".into(), setup.clone()];
        let log = self.log_capture(
            root,
            "since-setup",
            &["--no-tree".into()],
            &command,
            &format!("--setup for {description}"),
        )?;
        match log.reading.exit() {
            Some(0) => Ok(()),
            _ if may_fail => Ok(()),
            _ => {
                Err(Error::new(format!("--setup failed for {description}")).hint(format!("see {}", log.name)))
            }
        }
    }

    /// Runs the test command in the tree at `root`.
    pub(super) fn capture(&mut self, root: &Path, label: &str, description: &str) -> Result<Side> {
        let mut options = vec![OsString::from("--no-packages")];
        match git::worktree_around(root) {
            _ if self.has_git => {}
            None => options.extend(["--tree".into(), root.into()]),
            // The cache folder is inside some other repository, which is not the tree.
            Some(_) => options.push("--no-tree".into()),
        }
        let log = self.log_capture(root, label, &options, &self.command, description)?;
        // The test for a deadlock or an endless loop never ends on the old source.
        let duration = log.reading.record().and_then(|record| record.duration).unwrap_or_default();
        self.timeout.get_or_insert_with(|| (LEAST_TIMEOUT + 10 * duration).as_secs().to_string());
        Ok(log)
    }

    fn log_capture(
        &self,
        root: &Path,
        label: &str,
        options: &[OsString],
        words: &[OsString],
        description: &str,
    ) -> Result<Side> {
        let Settings { folder, clean_env, keep, mask_env, .. } = self.settings;
        // The change may have added the folder that the command runs in.
        let folder = root.join(folder).components().collect::<PathBuf>();
        super::at_path(std::fs::create_dir_all(&folder), "make", &folder)?;
        let mut command = Command::new(&self.log_capture);
        command
            .args([label, "--quiet"])
            .args(options)
            .args(self.timeout.iter().flat_map(|it| ["--timeout", it]));
        command.args(mask_env.iter().flat_map(|name| ["--mask-env", name]));
        if *clean_env {
            let names = keep.iter().map(String::as_str).chain(self.environment.own_names.iter().copied());
            command.arg("--clean-env").args(names.flat_map(|name| ["--keep", name]));
        }
        command.arg("--").args(words).current_dir(&folder);
        command.env_clear().envs(&self.environment.variables).env("PWD", &folder);
        command.env("RETRY_LOGS_DIR", &self.evidence_folder);

        let cannot_run =
            || format!("cannot run {}", shell::join(words.iter().map(|it| it.as_encoded_bytes())));
        let remarks = self.wait_for(command, description).context(cannot_run)?;
        if let Some(why) = remarks.lines().find_map(|line| line.strip_prefix("log-capture: error: ")) {
            return Err(Error::new(why));
        }
        if in_place::stop_signal().is_some() {
            return Err(Error::new("interrupted"));
        }
        Side::read(Path::new(".").join(evidence::log_path(label.as_ref())).as_os_str())
            .map(|side| Side { name: evidence::log_path(label.as_ref()).display().to_string(), ..side })
    }

    /// Runs `log-capture` to its end, and returns what it said on stderr.
    fn wait_for(&self, mut command: Command, description: &str) -> io::Result<String> {
        // With the lock as its stdout, a run that outlives us still keeps the next call out of the copy.
        command.stdin(Stdio::null()).stdout(self.lock.try_clone()?).stderr(Stdio::piped());
        stop_when_we_die(&mut command);
        let mut child = command.spawn()?;
        let (pid, stderr) = (Pid::from_child(&child), child.stderr.take());
        let (sender, ended) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let mut remarks = Vec::new();
            let _ = stderr.map(|mut stderr| stderr.read_to_end(&mut remarks));
            sender.send(String::from_utf8_lossy(&remarks).into_owned())
        })?;

        let (start, shows_progress, mut was_stopped) = (Instant::now(), io::stderr().is_terminal(), false);
        let remarks = loop {
            if shows_progress {
                output::explain(&format!("\r\x1b[Krunning {description}: {}s ", start.elapsed().as_secs()));
            }
            match ended.recv_timeout(Duration::from_millis(250)) {
                Err(RecvTimeoutError::Timeout) if in_place::stop_signal().is_some() && !was_stopped => {
                    was_stopped = kill_process(pid, Signal::TERM).is_ok();
                }
                Err(RecvTimeoutError::Timeout) => {}
                result => break result.unwrap_or_default(),
            }
        };
        if shows_progress {
            output::explain("\r\x1b[K");
        }
        child.wait().map(|_| remarks)
    }
}

/// Has the system send the child TERM if this process is killed, where it can.
fn stop_when_we_die(command: &mut Command) {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code, reason = "std has no safe way to make a system call between fork and exec")]
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            Ok(rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?)
        });
    }
    #[cfg(not(target_os = "linux"))]
    let _ = command;
}

/// Adds `--no-fail-fast` to a Cargo command. Cargo has no variable for it, and otherwise runs no target after one that
/// fails.
fn going_on_after_failures(mut command: Vec<OsString>) -> Vec<OsString> {
    let words: Vec<_> = command.iter().map(|word| word.to_str().unwrap_or_default()).collect();
    let at = match words[..] {
        ["cargo", "test", ..] => 2,
        ["cargo", "nextest", "run", ..] | ["cargo", _, "test", ..] => 3,
        _ => return command,
    };
    if !words.iter().any(|word| word.ends_with("fail-fast") || word.starts_with("--max-fail")) {
        command.insert(at, "--no-fail-fast".into());
    }
    command
}
