//! Each hint of the checks on log text is followed, and gives the answer that it promised.
//!
//! Where the hint is a runner's flag, the fixtures that were captured with that flag stand in for running it again.

use docket_e2e::project::{ADD_TEST, FIX, project};
use docket_e2e::{Outcome, Sandbox};

use crate::corpus::{four_lines, log};
use crate::project::logs;

const SAME: &str = "replay-gate --format text";
const FIXED: &str = "replay-gate --format text --fixed";

/// Judges two fixtures of one folder.
fn ask(gate: &str, folder: &str, files: [&str; 2]) -> Outcome {
    let [first, second] = files.map(|file| format!("\"$FIXTURES/logs/{folder}/{file}.log\""));
    Sandbox::new().sh(&format!("{gate} {first} {second}"))
}

#[test]
fn a_verbose_flag_settles_what_quiet_logs_cannot() {
    for (folder, flag, quiet, verbose, answer) in [
        ("go-test", "-v", ["shop-red-v", "shop-green-q"], ["shop-go-v", "shop-green-v"], "fixed: "),
        ("gradle", "testLogging", ["shop-short", "shop-short-green"], ["shop-red", "shop-green"], "fixed: "),
        ("gtest", "-V", ["shop-c4-red", "shop-c4-green"], ["shop-cv-red", "shop-cv-green"], "fixed: "),
        ("swift", "no --parallel", ["red-parallel", "green-parallel"], ["red", "green"], "fixed: "),
        ("swift", "no --parallel", ["red-parallel", "skipped-parallel"], ["red", "skipped"], "evaded: "),
        (
            "pytest",
            "-v",
            ["rerun-q-red", "rerun-q-flaky"],
            ["rerun-v-red", "rerun-v-flaky"],
            "still-failing: ",
        ),
    ] {
        ask(FIXED, folder, quiet).exits(2).stdout_has(&format!("hint: capture both runs with {flag}"));
        ask(FIXED, folder, verbose).stdout_has(answer);
    }
}

#[test]
fn a_verbose_flag_shows_which_test_is_gone() {
    for (folder, flag, quiet, verbose) in [
        ("playwright", "--reporter list", ["red-line", "deleted-line"], ["red-list", "deleted-list"]),
        ("minitest", "-v", ["red", "deleted"], ["red-v", "swapped-v"]),
    ] {
        ask(FIXED, folder, quiet).stdout_has(&format!("hint: to see which, capture both runs with {flag}"));
        ask(FIXED, folder, verbose).exits(1).stdout_has("free failed before, and did not run");
    }
}

#[test]
fn a_fresh_run_settles_a_cached_pass() {
    for (folder, flag, cached, fresh) in [
        ("bazel", "--nocache_test_results,", ["red", "green-cached"], ["red", "green-uncached"]),
        ("gradle", "--rerun-tasks,", ["red", "green-uptodate"], ["red", "green"]),
        ("gradle", "--rerun-tasks and testLogging", ["short-red", "green-uptodate"], ["red", "green"]),
    ] {
        ask(FIXED, folder, cached).exits(1).stdout_has(&format!("hint: capture both runs with {flag}"));
        ask(FIXED, folder, fresh).exits(0);
    }
}

#[test]
fn a_reporter_that_names_failures_lets_them_be_compared() {
    ask(SAME, "gradle", ["shop-quiet", "shop-quiet"]).exits(2).stdout_has("a reporter that names failures");
    ask(SAME, "gradle", ["shop-short", "shop-short"]).exits(0);
}

#[test]
fn one_reporter_for_both_runs_lets_them_be_compared() {
    ask(FIXED, "pytest", ["v310-xml-host", "v310-green"]).exits(2).stdout_has("the same reporter both times");
    ask(FIXED, "pytest", ["v310-xml-host", "v310-xml-green"]).exits(0);
}

#[test]
fn a_mask_hides_noise_that_the_gate_does_not_know() {
    let sandbox = logs();
    sandbox
        .sh("for zone in north south; do sed \"s/1.0 == 1.19/& in $zone/\" red.log > $zone.log; done")
        .exits(0);
    sandbox.sh(&format!("{SAME} north.log south.log")).exits(1).stdout_has("--mask REGEX");
    sandbox.sh(&format!("{SAME} north.log south.log --mask 'north|south'")).exits(0);
}

#[test]
fn the_failing_run_goes_first() {
    logs().sh(&format!("{FIXED} green.log red.log")).exits(1).stdout_has("must be the failing run");
    logs().sh(&format!("{FIXED} red.log green.log")).exits(0);
}

#[test]
fn show_gives_the_names_that_test_takes() {
    let sandbox = logs();
    let refusal = sandbox.sh(&format!("{FIXED} red.log green.log --test vat")).exits(1);
    sandbox.follow(&refusal, "with:", "").stdout_has("test_gross_includes_vat");
    sandbox.sh(&format!("{FIXED} red.log green.log --test test_gross_includes_vat")).exits(0);
}

#[test]
fn a_run_that_is_captured_again_is_whole_and_has_its_manifest() {
    let sandbox = project(ADD_TEST);
    let capture = "log-capture after sh tests/run.sh";
    sandbox.sh(&format!("log-capture before --expect fail sh tests/run.sh; {FIX}")).exits(0);
    for (damage, hint) in [
        ("sh tests/run.sh | sed '$d' > .retry-logs/after.log", "capture the whole run again"),
        (
            "cp -f .retry-logs/before.tree .retry-logs/after.tree",
            "its own LABEL.tree, or capture the run again",
        ),
    ] {
        sandbox.sh(&format!("{damage}; {FIXED} before after")).exits(2).stdout_has(hint);
        sandbox.sh(&format!("{capture}; {FIXED} before after")).exits(0);
    }
}

#[test]
fn a_step_that_is_captured_alone_shows_its_failure() {
    let (sandbox, step) = (Sandbox::new(), "would reformat fees.py\n");
    let job = [step, &log("pytest/green"), "make: *** [Makefile:2: check] Error 1\n"].concat();
    sandbox.write("job.log", four_lines("2") + &job).write("step.log", four_lines("1") + step);
    sandbox.sh(&format!("{SAME} job.log job.log")).exits(2).stdout_has("the step that fails by itself");
    sandbox.sh(&format!("{SAME} step.log step.log")).exits(0);
}

#[test]
fn since_settles_a_script_that_says_nothing_of_its_checks() {
    let script =
        r#"echo '. ./fee.sh; echo checking; [ $(fee 5) = 150 ] || { echo FAIL; exit 1; }' > tests/check.sh"#;
    let save = |log: &str| {
        format!(
            "sh tests/check.sh > ~/out && e=0 || e=1; printf '{}' $e | cat - ~/out > ~/{log}",
            four_lines("%s")
        )
    };
    for (change, answer) in
        [(FIX, "fixed: "), ("sed -i.old s/150/200/ tests/check.sh; rm tests/*.old", "evaded: ")]
    {
        let sandbox = project(script);
        sandbox
            .sh(&format!("{}; {change}; {}; {FIXED} ~/before ~/after", save("before"), save("after")))
            .exits(2)
            .stdout_has("hint: settle it with: replay-gate --since REV COMMAND");
        sandbox.sh("replay-gate --format text --since HEAD sh tests/check.sh").stdout_has(answer);
    }
}
