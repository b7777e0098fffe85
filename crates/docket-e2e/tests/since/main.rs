//! `replay-gate --since` and `--hook`, on projects that need only a shell or Cargo.

mod bases;
mod cargo;
mod copy;
mod faults;
mod hook;
mod output;
mod verdicts;

use docket_e2e::{Outcome, Sandbox};

const GATE: &str = "replay-gate --since main --format text";

/// Makes a change, and judges it.
fn judge(sandbox: &Sandbox, change: &str, flags: &str) -> Outcome {
    sandbox.sh(&format!("{change}\n{GATE} {flags} sh tests/run.sh"))
}

/// Each file's path, mode, time and content, with the repository's and without the logs.
fn state(sandbox: &Sandbox) -> String {
    let files = "find . -name .retry-logs -prune -o ! -type d";
    sandbox
        .sh(&format!(
            "{files} -exec ls -l --full-time {{}} + | sort; {files} -type f -exec cksum {{}} + | sort"
        ))
        .exits(0)
        .stdout
}
