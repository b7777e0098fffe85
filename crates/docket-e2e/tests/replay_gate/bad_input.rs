//! What cannot be read is never a yes.

use crate::corpus::{four_lines, judge};
use crate::project::{logs, project};

#[test]
fn empty_binary_and_meaningless_logs_are_inconclusive() {
    let sandbox = logs();
    sandbox
        .write("empty", "")
        .write("binary", b"\x7fELF\0\0FAIL Error\0\xff")
        .write("prose", "all is well\n");
    sandbox.write("header", four_lines("0"));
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
fn a_log_that_is_quoted_as_a_whole_is_called_that() {
    for margin in ["    ", "> "] {
        logs()
            .sh(&format!("sed 's/^/{margin}/' green.log | replay-gate --fixed red.log -"))
            .exits(2)
            .stderr_has("indented or quoted");
    }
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
        sandbox.write("after", four_lines(exit) + &sandbox.read(log));
        sandbox.sh("replay-gate --fixed red.log ./after")
    };
    with_exit("0", "red.log").exits(1).stderr_has("still-failing");
    with_exit("1", "green.log").exits(2).stderr_has("yet exit 1");
    with_exit("124", "green.log").exits(2).stderr_has("timed out");
}

#[test]
fn a_json_report_is_read_up_to_16_mib() {
    let sandbox = logs();
    let jest = |padding: &str, message: &str| {
        let test = format!(
            r#"{{"ancestorTitles":[],"title":"adds","status":"failed","failureMessages":["{message}"]}}"#
        );
        let file = format!(
            r#"{{"name":"/shop/a.test.js","status":"failed","message":"","assertionResults":[{test}]}}"#
        );
        format!(
            r#"#9 1.120 {{"numFailedTestSuites":1,"x":"{padding}","success":false,"testResults":[{file}]}}"#
        )
    };
    let rspec = |padding: &str, message: &str| {
        let names = r#""description":"adds","full_description":"adds","status":"failed""#;
        let example =
            format!(r#"{{"id":"{padding}",{names},"exception":{{"class":"E","message":"{message}"}}}}"#);
        four_lines("1") + &format!(r#"{{"version":"3.12.0","examples":[{example}],"summary":{{}}}}"#)
    };
    let (large, too_large) = ("x".repeat(1 << 20), "x".repeat(16 << 20));
    for report in [jest, rspec] {
        let compare = |padding: &str, message: &str| {
            judge(&sandbox, "reproduced", report("", "got 4").as_bytes(), report(padding, message).as_bytes())
        };
        compare(&large, "got 4").exits(0);
        compare(&large, "got 5").exits(1);
        compare(&too_large, "got 4").exits(2);
    }
}

#[test]
fn without_an_exit_code_the_last_words_are_held_against_a_green_run() {
    let sandbox = logs();
    let followed_by = |ending: &str| {
        sandbox.write("after", sandbox.read("green.log") + ending + "\n");
        sandbox.sh("replay-gate --fixed red.log ./after")
    };
    for ending in [
        "Segmentation fault (core dumped)",
        "Fatal Python error: Aborted\n\nCurrent thread 0x7f01 (most recent call first):\n  <no Python frame>",
        "Error: no rate\n    at fee (/shop/fee.js:1:9)\n\nNode.js v20.20.2",
        "npm ERR! Test failed.  See above for more details.",
        "error Command failed with exit code 1.\ninfo Visit the manual for documentation about this command.",
        "\u{2009}ELIFECYCLE\u{2009} Test failed. See above for more details.\n\u{2009}WARN\u{2009} no node_modules",
        "  py: FAIL code 1 (0.70=setup[0.20]+cmd[0.50] seconds)\n  evaluation failed :( (0.76 seconds)",
        "nox > Session lint failed.",
        "PHP Fatal error:  Uncaught Exception: db in /shop/CartTest.php:1\nStack trace:\n\
         #0 [internal function]: CartTest->{closure}()\n#1 {main}\n  thrown in /shop/CartTest.php on line 1",
        "Error: Jest: Got error running globalTeardown - /shop/down.js, reason: db\n    at runJest (a.js:3:5)",
        "OSError: closed\n  File \"_pytest/unraisableexception.py\", line 63, in collect_unraisable",
        "Coverage failure: total of 80 is less than fail-under=90",
        "ERROR: Coverage for lines (80%) does not meet global threshold (90%)\n-----|-----\nFile | % Stmts",
        "error: Recipe `test` failed on line 2 with exit code 1",
        "task: Failed to run task \"test\": exit status 1",
        "Script phpstan handling the test event returned with error code 1",
        "rake aborted!\nCommand failed with status (1)\n(See full trace by running task with --trace)",
    ] {
        followed_by(ending).exits(1).stderr_has("regressed");
    }
    for ending in [
        "Exception ignored in: <function Pool.__del__>\nTraceback (most recent call last):\nOSError: closed",
        "npm ERR! no token, so coverage was not sent\nPost job cleanup.",
        "Node.js v16 is deprecated",
    ] {
        followed_by(ending).exits(0);
    }
}

#[test]
fn no_line_of_a_private_key_survives_in_an_excerpt_or_a_reason() {
    let sandbox = logs();
    let body: Vec<_> = (0..40).map(|line| format!("{line:02}{}", "Qk9EWQ".repeat(10))).collect();
    let key = format!("-----BEGIN {0}-----\n{1}\n-----END {0}-----", "PRIVATE KEY", body.join("\n"));
    sandbox
        .write("excerpt.log", format!("error: cannot load\n{key}\nmake: *** [Makefile:2: test] Error 1\n"));
    let message = format!("ValueError: no key in\nE         {}", key.replace('\n', "\nE         "));
    sandbox
        .write("reason.log", sandbox.read("red.log").replace("AssertionError: assert 1.0 == 1.19", &message));
    for logs in ["--show excerpt.log", "--show reason.log", "red.log excerpt.log", "red.log reason.log"] {
        sandbox.sh(&format!("replay-gate {logs}")).stdout_has("[redacted:").never_says("Qk9EWQ");
    }
}

#[test]
fn a_yes_says_what_it_took_for_noise() {
    let sandbox = logs();
    let at =
        |address: &str| sandbox.read("red.log").replace("1.0 == 1.19", &format!("<Fee at {address}> == 1"));
    sandbox.write("here.log", at("0x7f31a2c04e50")).write("there.log", at("0x7fe0b1d93a10"));
    sandbox
        .sh("replay-gate here.log there.log --format text")
        .exits(0)
        .stdout_has("taken for noise: address");
}
