//! Runs are comparable only on the same tree, lockfiles and command.

use crate::project::{logs, project};

#[test]
fn the_same_run_is_reproduced_with_nothing_unchecked() {
    project()
        .sh("RESULT=red log-capture again --like before --expect fail; replay-gate --strict before again")
        .exits(0);
}

#[test]
fn each_difference_is_named_and_can_be_waived() {
    for (change, command, named, waiver) in [
        ("echo 2 > notes.md", "sh ../runner", "the trees differ: M notes.md", "tree"),
        ("echo 2 > uv.lock", "sh ../runner", "the lockfiles differ: uv.lock", "lock"),
        ("true", "sh ../runner -k fees", "the commands differ", "command"),
    ] {
        let sandbox = project();
        sandbox.sh(&format!("{change}; RESULT=red log-capture replay --expect fail {command}")).exits(0);
        sandbox.sh("replay-gate before replay").exits(1).stderr_has(&format!("context-differs: {named}"));
        let waived = sandbox.sh(&format!("replay-gate before replay --ignore {waiver}"));
        waived.exits(0).stdout_has(&format!("(--ignore {waiver})"));
    }
}

#[test]
fn a_narrower_command_is_no_fix() {
    let sandbox = project();
    sandbox.sh("echo 2 > src/fees.py; RESULT=green log-capture after sh ../runner -k other").exits(0);
    sandbox.sh("replay-gate --fixed before after").exits(1).stderr_has("context-differs");
}

#[test]
fn a_refusal_names_variables_and_probes_that_differ() {
    let sandbox = project();
    sandbox.sh("RESULT=red LOCALE_PACK=hush log-capture before --probe 'printenv RESULT' --expect fail sh ../runner").exits(0);
    sandbox.sh("RESULT=green log-capture replay --like before").exits(0);
    sandbox
        .sh("replay-gate before replay --format text")
        .exits(1)
        .stdout_has("set only in before: LOCALE_PACK")
        .stdout_has("printenv RESULT differs: red, then green")
        .never_says("hush");
}

#[test]
fn a_four_line_log_has_lost_its_quotes() {
    let header =
        |cmd: &str| format!("printf 'label=a\\nutc=x\\ncmd=%s\\nexit=1\\n' \"{cmd}\" | cat - red.log");
    let (first, second) = (header("python -m pytest -k a b"), header("/venv/bin/python3 -m pytest -k 'a b'"));
    logs().sh(&format!("{first} > a; {second} | replay-gate a -")).exits(0);
}

#[test]
fn a_command_that_asks_for_names_and_gets_none_ran_no_tests() {
    let red = "=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tshop\t0.1s\n";
    for (cmd, status) in [("go test -v .", 1), ("make test", 2)] {
        let log = |exit: u8, output: &str| format!("label=a\nutc=x\ncmd={cmd}\nexit={exit}\n{output}");
        let (before, after) = (log(1, red), log(0, "ok  \tshop\t0.1s\n"));
        crate::corpus::judge(&logs(), "fixed", before.as_bytes(), after.as_bytes()).exits(status);
    }
}
