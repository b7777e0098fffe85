//! Narrowing and loosening the question.

use docket_e2e::Sandbox;

use crate::project::logs;

#[test]
fn test_narrows_the_question_and_lists_the_rest() {
    let sandbox = logs();
    let ask = |flags: &str| sandbox.sh(&format!("replay-gate {flags}"));
    ask("--fixed red.log red-fewer.log --test 'test_currency[swiss franc]'")
        .exits(0)
        .stdout_has("as before (--test): tests/test_totals.py::test_gross_includes_vat");
    ask("--fixed red.log red-fewer.log --test test_gross_includes_vat").exits(1).stderr_has("still-failing");
    ask("--fixed red.log red-other.log --test test_gross_includes_vat").exits(1).stderr_has("regressed");
    ask("--fixed red.log green-deleted.log --test test_gross_includes_vat").exits(1).stderr_has("evaded");
    ask("red.log red-more.log --test test_totals.py::test_gross_includes_vat").exits(0);
    ask("red.log red-fewer.log --test 'test_currency[swiss franc]'").exits(1).stderr_has("different-failure");
}

#[test]
fn a_test_that_a_stopped_run_may_not_have_reached_is_not_fixed() {
    let sandbox = Sandbox::new();
    let ask = |runner: &str, after: &str, test: &str| {
        sandbox.sh(&format!(
            "cd \"$FIXTURES\"/logs/{runner}; replay-gate --fixed stop-red.log {after}.log --test {test}"
        ))
    };
    // Three new tests make up the totals.
    ask("pytest", "stop-sooner", "test_label").exits(2).stderr_has("may not have reached");
    // An earlier test panics now.
    ask("go-test", "stop-sooner", "TestLabel").exits(2).stderr_has("may not have reached");
    ask("go-test", "stop-sooner-v", "TestLabel").exits(1).stderr_has("before the runner stopped early");
    // The same later test panics in both runs.
    ask("go-test", "stop-alike", "TestLabel").exits(2).stderr_has("neither names nor totals");
}

#[test]
fn a_substring_or_an_empty_name_is_no_test() {
    logs()
        .sh("replay-gate --fixed red.log green.log --test includes_vat")
        .exits(1)
        .stderr_has("no test called");
    logs().sh("replay-gate --fixed red.log green.log --test ''").exits(2).prints("");
}

#[test]
fn match_loosens_step_by_step() {
    let sandbox = logs();
    for (log, reason, test, any) in [("red-value", 1, 0, 0), ("red-other", 1, 1, 0), ("green-noisy", 1, 1, 1)]
    {
        for (matching, status) in [("reason", reason), ("test", test), ("any", any)] {
            sandbox.sh(&format!("replay-gate red.log {log}.log --match {matching}")).exits(status);
        }
    }
}

#[test]
fn mask_hides_what_it_matches() {
    logs().sh(r"replay-gate red.log red-value.log --mask '1\.0\d*'").exits(0);
    logs().sh("replay-gate red.log red.log --mask '('").exits(2).stderr_has("not a regular expression");
}

#[test]
fn strict_refuses_what_was_not_checked() {
    logs().sh("replay-gate --fixed red.log green.log --strict").exits(2).stdout_has("which files changed");
}
