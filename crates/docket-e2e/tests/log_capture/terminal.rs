//! A capture that someone is sitting at, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::{ptr, thread};

use docket_e2e::Sandbox;

use crate::signals::LISTENER;
use crate::{Log, is_running, wait_until};

struct Terminal {
    shell: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    /// Runs a script in a session of its own, with a new terminal as all its streams.
    #[expect(unsafe_code, reason = "std has no pseudo-terminals")]
    fn run(sandbox: &Sandbox, script: &str) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
        let (ours, theirs) = unsafe {
            assert_eq!(
                libc::openpty(&mut ours, &mut theirs, ptr::null_mut(), ptr::null_mut(), ptr::null_mut()),
                0
            );
            (File::from_raw_fd(ours).try_clone().unwrap(), OwnedFd::from_raw_fd(theirs).try_clone().unwrap())
        };
        let mut command = sandbox.command("sh");
        let stream = || theirs.try_clone().unwrap();
        command.args(["-c", script]).stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: the closure makes only system calls.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                // The tests themselves may have been started with `&` or `nohup`.
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
        let screen = Arc::new(Mutex::new(Vec::new()));
        let (mut display, shown, mut piece) = (ours.try_clone().unwrap(), screen.clone(), [0; 1024]);
        thread::spawn(move || {
            while let Ok(length @ 1..) = display.read(&mut piece) {
                shown.lock().unwrap().extend(&piece[..length]);
            }
        });
        Self { shell: command.spawn().unwrap(), keyboard: ours, screen }
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        wait_until(text, || String::from_utf8_lossy(&self.screen.lock().unwrap()).contains(text));
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}

#[test]
fn a_prompt_is_shown_and_answered() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.sh", "printf 'Your name'; read a; printf ' Password:'; read b < /dev/tty; echo \" $a $b\"");
    let mut terminal = Terminal::run(&sandbox, "log-capture run --timeout 1h sh t.sh");
    terminal.shows("Your name").press("ada\n").shows("Password:").press("open\n").shows("exit=0");
    assert_eq!(Log::of(&sandbox, "run").text(), "Your name Password: ada open\n");
}

#[test]
fn ctrl_c_reaches_the_command_once_and_the_caller_too() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", LISTENER);
    let script = "trap 'echo caller too' INT; log-capture run --expect fail sh t.sh; echo status $?";
    let mut terminal = Terminal::run(&sandbox, script);
    terminal.shows("ready").press("\x03").shows("got INT");
    sandbox.sh("sleep 0.2; touch go");
    terminal.shows("caller too").shows("status 130");
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.record.interrupted.as_deref(), log.text()), (Some("INT"), "ready\ngot INT\n"));
}

#[test]
fn a_signal_from_elsewhere_reaches_the_command_once() {
    for group in ["", "-"] {
        let sandbox = Sandbox::new();
        sandbox.write("t.sh", LISTENER);
        let mut terminal = Terminal::run(&sandbox, "exec log-capture run sh t.sh");
        terminal.shows("ready");
        sandbox.sh(&format!("kill -TERM {group}$(cat capture)")).exits(0);
        terminal.shows("got TERM");
        sandbox.sh("sleep 0.2; touch go");
        terminal.shows("exit=1");
        assert_eq!(Log::of(&sandbox, "run").text(), "ready\ngot TERM\n");
    }
}

#[test]
fn a_timeout_ends_what_the_command_started_and_spares_the_caller() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "(sleep 600 & echo $! > pid); sleep 600");
    let mut terminal =
        Terminal::run(&sandbox, "log-capture run --timeout 2 sh t.sh; echo status $?; read end");
    terminal.shows("status 124");
    wait_until("the orphan is gone", || !is_running(&sandbox));
}
