//! `replay-gate --fixed` on two captured logs: the patch between them, and whether they are whole and current.
//!
//! Where a refusal has a hint, its test follows the hint and gets what it promised.

mod evidence;
mod patch;

use docket_e2e::project::{ADD_TEST, project};
use docket_e2e::{Outcome, Sandbox};

const GATE: &str = "replay-gate --fixed before after --format text";
const AFTER: &str = "log-capture after --like before > /dev/null 2>&1";
/// Makes every test pass once `~/flake` exists.
const FLAKY: &str = "echo '[ ! -e ~/flake ] || fee() { echo $(($1 ? 150 : 0)); }' >> fee.sh";

/// A project with a failing test, captured as `before` after `setup` was committed.
fn red(setup: &str) -> Sandbox {
    let sandbox = project(&format!("{ADD_TEST}\n{setup}"));
    sandbox.sh("log-capture before --expect fail sh tests/run.sh").exits(0);
    sandbox
}

/// Makes a change, captures it as `after`, and judges the two logs.
fn judge(sandbox: &Sandbox, change: &str) -> Outcome {
    sandbox.sh(&format!("{change}\n{AFTER}; {GATE}"))
}
