//! `log-capture`, run against real processes.

mod faults;
mod formats;
mod leftovers;
mod record;
mod replay;
mod secrets;
mod shipment;
mod signals;
mod statuses;
mod terminal;

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use docket_core::log::{self, Header, Record};
use docket_core::manifest::Manifest;
use docket_e2e::Sandbox;

/// A log that has been checked against its own header.
struct Log {
    header: Header,
    record: Record,
    output: Vec<u8>,
    manifest: Option<Manifest>,
}

impl Log {
    /// Opens `name` if it is a path, or else the log with that label.
    #[track_caller]
    fn of(sandbox: &Sandbox, name: &str) -> Self {
        let path =
            sandbox.path(if name.contains('/') { name.into() } else { format!(".retry-logs/{name}.log") });
        let mut output = Vec::new();
        let contents = log::read(File::open(&path).unwrap(), |piece| output.extend(piece)).unwrap();
        assert_eq!(contents.damage, None);
        let header = contents.header.unwrap();
        let manifest = contents.attached_manifest.or_else(|| fs::read(path.with_extension("tree")).ok());
        let manifest = manifest.map(|bytes| Manifest::parse(&bytes).unwrap());
        Self { record: header.record.clone().unwrap_or_default(), header, output, manifest }
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.output).unwrap()
    }

    fn locks(&self) -> Vec<String> {
        self.record.locks.keys().map(ToString::to_string).collect()
    }

    /// The patch between two runs, as `replay-gate` gets it.
    fn changes_to(&self, later: &Self) -> String {
        let changes = log::tree_changes(
            (&self.record, self.manifest.as_ref().unwrap()),
            (&later.record, later.manifest.as_ref().unwrap()),
        );
        changes.iter().map(|it| format!("{} {}", it.kind, it.path)).collect::<Vec<_>>().join(", ")
    }
}

/// A repository whose one commit has `t.sh`, with this script, and two other files.
fn repository(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", script).write("README", "a project\n").write("src/code", "1\n");
    sandbox.sh("git init -q && git add -A && git commit -qm start").exits(0);
    sandbox
}

/// Starts a capture of a shell script under the label `run`, and waits until the log holds "ready".
fn start(sandbox: &Sandbox, options: &[&str], script: &str) -> Child {
    use std::os::unix::process::CommandExt;
    sandbox.write("run.sh", script);
    let mut command = sandbox.command("log-capture");
    command.args(options).args(["run", "sh", "run.sh"]).process_group(0);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the command is ready", || log_has(sandbox, "ready\n"));
    child
}

fn log_has(sandbox: &Sandbox, text: &str) -> bool {
    fs::read_to_string(sandbox.path(".retry-logs/run.log")).is_ok_and(|log| log.contains(text))
}

/// Whether the process named in the file `pid` still runs. One that only waits to be reaped does not.
fn is_running(sandbox: &Sandbox) -> bool {
    sandbox.sh("pid=$(cat pid); kill -0 $pid && ! grep -qs ') Z' /proc/$pid/stat").status == 0
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
