//! The next steps that the checks suggest. Each has a test that follows it and gets an answer.

use docket_core::testlog::Runner;

pub const CAPTURE_AGAIN: &str = "capture the whole run again, with: log-capture LABEL COMMAND";
pub const KEEP_MANIFEST: &str = "keep each LABEL.log with its own LABEL.tree, or capture the run again";
pub const FAILING_RUN_FIRST: &str = "the first log must be the failing run";
pub const MASK: &str = "if what differs is only noise, hide it with --mask REGEX";
pub const NAME_FAILURES: &str = "run the tests with a reporter that names failures";
pub const SAME_REPORTER: &str = "run the tests with the same reporter both times";
pub const STEP_ALONE: &str = "capture the step that fails by itself";
pub const SINCE: &str = "settle it with: replay-gate --since REV COMMAND";

pub fn show(log: &str) -> String {
    format!("see what did with: replay-gate --show {log}")
}

/// Says how to get the name of every test. A runner that always names them has nothing more to show.
pub fn verbose(runner: &Runner) -> String {
    match runner.verbose_flag {
        "" => SINCE.into(),
        flag => format!("capture both runs with {flag}, or {SINCE}"),
    }
}

pub fn see_which(verbose_flag: &str) -> String {
    format!("to see which, capture both runs with {verbose_flag}")
}

/// Says how to get a fresh result. It proves a fix only if its passes are named or counted.
pub fn uncached(runner: &Runner, shows_passes: bool) -> String {
    let verbose = if shows_passes { String::new() } else { format!(" and {}", runner.verbose_flag) };
    format!("capture both runs with {}{verbose}, or {SINCE}", runner.uncached_flag)
}
