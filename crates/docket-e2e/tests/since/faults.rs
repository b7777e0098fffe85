//! Faults give a clear message and exit 2, and leave the checkout as it was.

use docket_e2e::project::{ADD_TEST, COMMIT, FIX, project};

use crate::{GATE, judge, state};

/// Makes a run of the old source wait, for as long as `~/wait` exists.
const WAITS: &str = "echo 'grep -q \"> 2\" fee.sh || while [ -e ~/wait ]; do : > ~/waiting; sleep 0.05; done' >> tests/run.sh\n\
                     sed -i '/^exit/d' tests/run.sh; echo 'exit $status' >> tests/run.sh";

/// Starts the gate, and sends it a signal while it runs the old source.
fn interrupt(flags: &str, signal: &str) -> String {
    format!(
        ": > ~/wait; rm -f ~/waiting; {GATE} {flags} sh tests/run.sh & \n\
         while [ ! -e ~/waiting ]; do sleep 0.05; done; kill -{signal} $!; if wait $!; then exit 1; fi; rm ~/wait"
    )
}

#[test]
fn mistakes_are_named() {
    let sandbox = project("");
    for (command, message) in [
        ("replay-gate --since mian true", "no revision and no log called mian"),
        ("replay-gate --since main", "needs a test command"),
        ("replay-gate --since main true", "nothing has changed since main"),
        ("echo : >> fee.sh; replay-gate --since main no-such-runner", "cannot be run"),
        ("replay-gate --since main --timeout soon true", "--timeout takes a duration"),
        ("replay-gate --since main --timeout 0.2 sleep 20", "timed out"),
        ("replay-gate --since main --match any true", "are for comparing two logs"),
        ("replay-gate --setup true a b", "need --since"),
        ("cd ~; replay-gate --since main true", "no git repository here"),
        ("XDG_CACHE_HOME=/dev/null/x replay-gate --since main true", "cannot write to"),
        (
            "git checkout -q --orphan other; git commit -qm other; replay-gate --since main true",
            "no common ancestor",
        ),
    ] {
        sandbox.sh(command).exits(2).stderr_has(message);
    }
}

#[test]
fn a_full_disk_is_no_yes() {
    let sandbox = project("echo big > .gitignore; head -c 3000000 /dev/zero > big");
    judge(&sandbox, &format!("{FIX}; {ADD_TEST}; trap '' XFSZ; ulimit -f 1000"), "")
        .exits(2)
        .stderr_has("cannot copy")
        .stderr_has("--in-place");
    judge(&sandbox, "", "").exits(0);
}

#[test]
fn after_a_signal_nothing_has_changed_and_the_next_call_works() {
    let sandbox = project(WAITS);
    sandbox.sh(&format!("{FIX}; {ADD_TEST}")).exits(0);
    let before = state(&sandbox);
    for signal in ["TERM", "KILL"] {
        sandbox.sh(&interrupt("", signal)).exits(0);
        assert_eq!(state(&sandbox), before);
        judge(&sandbox, "", "--fixed").exits(0);
    }
}

#[test]
fn in_place_puts_the_files_back_however_it_ends() {
    let sandbox = project(WAITS);
    sandbox.sh(&format!("git checkout -qb topic; {FIX}; {ADD_TEST}; {COMMIT}")).exits(0);
    sandbox.sh(&format!("{}; git status --porcelain", interrupt("--in-place", "TERM"))).exits(0).prints("");
    sandbox
        .sh(&format!("{}; git status --porcelain", interrupt("--in-place", "KILL")))
        .exits(0)
        .prints(" M fee.sh\n");
    judge(&sandbox, "", "--in-place --fixed").exits(0).stderr_has("put back");
    sandbox.sh("git status --porcelain").prints("");
}

#[test]
fn two_calls_at_once_take_turns() {
    let gate = format!("{GATE} --fixed sh tests/run.sh");
    let both = project("").sh(&format!("{FIX}; {ADD_TEST}; {gate} & {gate}; wait $!")).exits(0);
    assert_eq!(both.stdout.matches("fixed: two_days").count(), 2);
}

#[test]
fn an_edit_during_the_runs_voids_the_verdict() {
    let sandbox = project("echo 'echo : >> $HOME/../work/fee.sh' >> fee.sh");
    judge(&sandbox, &format!("{FIX}; {ADD_TEST}"), "")
        .exits(2)
        .stdout_has("fee.sh changed in the checkout while the tests ran");
}
