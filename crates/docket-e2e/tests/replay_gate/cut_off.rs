//! Plain logs that stop where a runner has no closing line to miss.

use docket_core::testlog::{self, State};
use docket_e2e::{Sandbox, fixture};

use crate::corpus::{four_lines, judge};

fn log(path: &str) -> String {
    std::fs::read_to_string(fixture(&format!("logs/{path}"))).unwrap()
}

fn up_to<'a>(log: &'a str, end: &str) -> &'a str {
    &log[..log.find(end).expect(end) + end.len()]
}

fn state(log: &str) -> State {
    testlog::read(log.as_bytes()).unwrap().state
}

#[test]
fn a_log_that_stops_amid_a_runners_output_is_inconclusive() {
    let sandbox = Sandbox::new();
    for (path, end, runner) in [
        ("bats/trace-red.log", "line 8)\n", "TAP"),
        ("cargo-test/env-1.log", "use rust_decimal::Decimal;\n", "rustc"),
        ("cargo-test/red-doc.log", "Running tests/rec", "cargo test"),
        ("cargo-test/red-doc.log", "Doc-tests tillroll\n\n", "cargo test"),
        ("cargo-test/red-doc.log", "running 2 te", "cargo test"),
        ("go-test/site-nilptr.log", "panic.go:860 +0x13a\n", "go test"),
        ("mocha/backslash-tap.log", "]: 1 == '2'\n", "TAP"),
        ("node-test/red.log", "test at test/headers.test.js:6:3\n", "node:test"),
        ("perl/all-die.log", "All 1 subtests passed \n", "prove"),
        ("pytest/segv-a.log", "line 2 in crash\n", "pytest"),
    ] {
        let whole = log(path);
        let cut = up_to(&whole, end).as_bytes();
        judge(&sandbox, "reproduced", whole.as_bytes(), whole.trim_end().as_bytes()).exits(0);
        judge(&sandbox, "reproduced", cut, cut).exits(2).stderr_has(&format!("middle of {runner}'s output"));
        judge(&sandbox, "fixed", whole.as_bytes(), cut).exits(2);
    }
}

#[test]
fn the_last_error_of_node_test_is_cut_wherever_it_stops() {
    let whole = log("node-test/red.log");
    let without_end = |end: &str| &whole[..whole.rfind(end).unwrap()];
    for end in [" !== '10s'", "      at TestContext", "    expected: '10s'", "  }"] {
        assert!(matches!(state(without_end(end)), State::Unreadable(_)), "{end}");
    }
}

#[test]
fn output_that_only_resembles_a_cut_is_read() {
    // A test binary that is run by hand, and rustc without Cargo.
    let panic = log("go-test/site-nilptr.log");
    assert_eq!(state(up_to(&panic, "+0x4c5\n")), State::TestsFailed);
    let error =
        "error[E0425]: cannot find value `x`\n --> a.rs:1:9\n\nerror: aborting due to 1 previous error\n";
    assert_eq!(state(error), State::CommandFailed);

    // A target without libtest that prints nothing, where an exit code vouches, and names that come late.
    let targets = log("cargo-test/red-doc.log");
    let silent = up_to(&targets, "1de4)\n");
    assert_eq!(state(&(four_lines("0") + silent)), State::Green);
    let (stderr, stdout): (Vec<_>, Vec<_>) =
        up_to(&targets, "in 0.04s\n").lines().partition(|line| line.contains("Running "));
    assert_eq!(state(&[stdout, stderr].concat().join("\n")), State::Green);
}

#[test]
fn a_crash_that_a_wrapper_reports_is_no_cut() {
    let sandbox = Sandbox::new();
    let run = "[==========] Running 2 tests from 1 test suite.\n[ RUN      ] Ring.Wraps\n";
    let recorded = four_lines("139") + run;
    for report in [
        "Segmentation fault (core dumped)\n",
        "a line that was not ended make: *** [check] Segmentation fault\n",
        "t.sh: line 1: 14688 Segmentation fault      ./t\n",
        "make: *** [Makefile:2: check] Segmentation fault\n",
        "make[1]: *** [check] Error 139\nmake[1]: Leaving directory '/shop'\nmake: *** [all] Error 2\n",
        "Segmentation fault\nerror Command failed with exit code 139.\ninfo Visit the manual\n",
        "##[error]Process completed with exit code 139.\nPost job cleanup.\n",
        "Segmentation fault\nninja: build stopped: subcommand failed.\n",
        "task: Failed to run task \"test\": exit status 139\n",
        "nox > Command ./t failed with exit code -11\nnox > Session tests failed.\n",
        "task: Failed to run task \"test\": exit status 139\n##[error]Process completed with exit code 201.\nPost job cleanup.\n",
        "Segmentation fault\n\nThe command \"./check\" exited with 1.\npacking 3 files\n",
    ] {
        let log = run.to_owned() + report;
        judge(&sandbox, "reproduced", recorded.as_bytes(), log.as_bytes()).exits(0).stderr_has("Ring.Wraps");
        judge(&sandbox, "reproduced", recorded.as_bytes(), log.replace("Wraps", "Fills").as_bytes()).exits(1);
    }
    for ending in [
        "transaction Aborted\n",
        "Segmentation fault\nthe child died, as it should\n",
        "make: *** [Makefile:2: check] Killed\n",
        "nox > Command ./t failed with exit code -9\nnox > Session tests failed.\n",
        "make: [Makefile:2: child] Error 139 (ignored)\n",
        "exit status 139\nexit status 0\n",
        "make: *** [Makefile:2: check] Error 137\n",
        "make: *** [child] Error 139\n[       OK ] Ring.Wraps\n[==========] 1 test from 1 test suite ran.\n[  PASSED  ] 1 test.\n\
         [==========] Running 2 tests from 1 test suite.\n[ RUN      ] Ring.Fills\n",
    ] {
        assert!(matches!(state(&(run.to_owned() + ending)), State::Unreadable(_)), "{ending}");
    }
}

#[test]
fn a_run_that_crashed_is_held_to_the_tests_that_it_announced() {
    let sandbox = Sandbox::new();
    let run = |planned: usize, passed: usize| {
        let case = |at: usize| format!("[ RUN      ] Ring.Case{at}\n[       OK ] Ring.Case{at} (0 ms)\n");
        format!("[==========] Running {planned} tests from 1 test suite.\n")
            + &(0..passed).map(case).collect::<String>()
    };
    let green = |all: usize| {
        run(all, all)
            + &format!("[==========] {all} tests from 1 test suite ran.\n[  PASSED  ] {all} tests.\n")
    };
    for passed in [0, 1] {
        let red = run(3, passed) + &format!("[ RUN      ] Ring.Case{passed}\nSegmentation fault\n");
        judge(&sandbox, "fixed", red.as_bytes(), green(3).as_bytes()).exits(0);
        judge(&sandbox, "fixed", red.as_bytes(), green(2).as_bytes())
            .exits(1)
            .stderr_has("had 3 tests before");
    }
}

#[test]
fn pytest_is_held_to_its_count_where_only_the_shell_reports_the_crash() {
    let sandbox = Sandbox::new();
    let banner = |all: usize| format!("===== test session starts =====\ncollected {all} items\n\n");
    let red = banner(3) + "test_a.py::test_0 PASSED [ 33%]\ntest_a.py::test_1 Segmentation fault\n";
    let green = |all: usize| {
        let tests: String = (0..all).map(|at| format!("test_a.py::test_{at} PASSED [100%]\n")).collect();
        format!("{}{tests}\n===== {all} passed in 0.01s =====\n", banner(all))
    };
    judge(&sandbox, "fixed", red.as_bytes(), green(3).as_bytes()).exits(0);
    judge(&sandbox, "fixed", red.as_bytes(), green(2).as_bytes()).exits(1).stderr_has("had 3 tests before");
}
