//! What cannot be read is never a yes.

use crate::project::{logs, project};

#[test]
fn empty_binary_and_meaningless_logs_are_inconclusive() {
    let sandbox = logs();
    sandbox
        .write("empty", "")
        .write("binary", b"\x7fELF\0\0FAIL Error\0\xff")
        .write("prose", "all is well\n");
    sandbox.write("header", crate::corpus::four_lines("0"));
    for (log, why) in [("empty", "empty"), ("binary", "binary"), ("prose", "neither"), ("header", "empty")] {
        for arguments in
            ["LOG LOG", "red.log LOG", "--fixed red.log LOG", "--fixed LOG green.log", "--show LOG"]
        {
            sandbox.sh(&format!("replay-gate {}", arguments.replace("LOG", log))).exits(2).stderr_has(why);
        }
    }
    sandbox.sh("false | replay-gate --fixed red.log -").exits(2);
}

#[test]
fn a_first_run_of_no_tests_is_called_that() {
    logs()
        .sh("replay-gate --fixed green-zero.log green.log")
        .exits(1)
        .stderr_has("no test ran in green-zero.log");
}

#[test]
fn what_is_missing_is_named() {
    logs().sh("replay-gate red.log absent").exits(2).prints("").stderr_has(".retry-logs/absent.log");
    logs().sh("replay-gate red.log ./").exits(2).stderr_has("cannot read ./");
    logs().sh("replay-gate - - < red.log").exits(2).stderr_has("only one input");
}

#[test]
fn an_altered_log_or_manifest_is_inconclusive() {
    let sandbox = project();
    sandbox.sh("echo 2 > src/fees.py; RESULT=green log-capture after --like before; replay-gate --fixed before after").exits(0);
    sandbox
        .sh("sed 's/6 passed/7 passed/' .retry-logs/after.log | replay-gate --fixed before -")
        .exits(2)
        .stderr_has("altered");
    sandbox
        .sh("sed s,log-capture/1,log-capture/2, .retry-logs/after.log | replay-gate --fixed before -")
        .exits(2)
        .stderr_has("newer");
    sandbox
        .sh("cp -f .retry-logs/before.tree .retry-logs/after.tree; replay-gate --fixed before after")
        .exits(2);
}

#[test]
fn an_exit_code_is_held_against_the_text() {
    let sandbox = logs();
    let with_exit = |exit: &str, log: &str| {
        sandbox.write("after", crate::corpus::four_lines(exit) + &sandbox.read(log));
        sandbox.sh("replay-gate --fixed red.log ./after")
    };
    with_exit("0", "red.log").exits(1).stderr_has("still-failing");
    with_exit("1", "green.log").exits(2).stderr_has("yet exit 1");
    with_exit("124", "green.log").exits(2).stderr_has("timed out");
}
