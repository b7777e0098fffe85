//! The verdict of `--since` in each format, and its logs.

use docket_e2e::project::{ADD_TEST, FIX, project};

const CHANGED_EXPECTATION: &str = "sed -i s/200/150/ tests/cases";

#[test]
fn the_json_has_the_runs_and_the_groups() {
    let sandbox = project("echo broken 0 7 >> tests/cases");
    sandbox
        .sh(&format!("{FIX}; {ADD_TEST}; replay-gate --since main sh tests/run.sh > verdict.json"))
        .exits(0);
    // The saved verdict is no part of the next change.
    let json = sandbox.sh("cp verdict.json saved; replay-gate --since main sh tests/run.sh").exits(0).json();
    assert_eq!([&json["format"], &json["mode"], &json["verdict"]], ["replay-gate/1", "since", "fixed"]);
    assert_eq!(
        [&json["proofs"][0], &json["old_failures"][0], &json["changed"][0]["path"]],
        ["two_days", "broken", "fee.sh"]
    );
    assert_eq!(json["changed"].as_array().unwrap().len(), 2);
    for run in json["runs"].as_array().unwrap() {
        let shown = sandbox.sh(&format!("replay-gate --show {}", run["log"])).json();
        assert_eq!(shown["sha256"], run["sha256"]);
    }
}

#[test]
fn its_logs_can_be_judged_again() {
    const AGAIN: &str = "replay-gate --fixed since-new-tests since-new";
    let sandbox = project("");
    sandbox.sh(&format!("{FIX}; {ADD_TEST}; replay-gate --since main sh tests/run.sh")).exits(0);
    sandbox.sh(AGAIN).exits(0);
    sandbox.sh(&format!("git checkout -q fee.sh; {AGAIN}")).exits(2).stdout_has("was captured before");
}

#[test]
fn markdown_shows_both_values_and_each_run() {
    project("echo old_rate 5 200 >> tests/cases")
        .sh(&format!(
            "{FIX}; {CHANGED_EXPECTATION}; replay-gate --since main --format markdown sh tests/run.sh"
        ))
        .exits(1)
        .stdout_has("- expected 200, got 150\n@@ new test, old source @@\n+ expected 150, got 200")
        .stdout_has("| new | old | ");
}

#[test]
fn github_gets_an_annotation_on_the_changed_line() {
    let outcome = project("echo '::error::100% 5 200' >> tests/cases")
        .sh(&format!(
            "{FIX}; {CHANGED_EXPECTATION}; replay-gate --since main --format github sh tests/run.sh"
        ))
        .exits(1)
        .stdout_has(
            "::error file=tests/cases,line=2,title=replay-gate::expectation-changed: ::error::100%25 ",
        );
    assert_eq!(outcome.stdout.lines().count(), 1);
}
