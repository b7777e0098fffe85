//! Plain logs that stop where a runner has no closing line to miss.

use docket_core::run::{self, State};
use docket_e2e::{Sandbox, fixture};

use crate::corpus::{four_lines, judge};

fn log(path: &str) -> String {
    std::fs::read_to_string(fixture(&format!("logs/{path}"))).unwrap()
}

fn up_to<'a>(log: &'a str, end: &str) -> &'a str {
    &log[..log.find(end).expect(end) + end.len()]
}

fn state(log: &str) -> State {
    run::read(log.as_bytes()).unwrap().state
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
