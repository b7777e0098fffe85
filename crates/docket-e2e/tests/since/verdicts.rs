//! Each row of the table, and the options that change what it means.

use docket_e2e::project::{ADD_TEST, FIX, project};

use crate::{GATE, judge};

/// A test that passes on the old source, and that the fix breaks.
const WRONG_TEST: &str = "echo old_rate 5 200 >> tests/cases";
const OLD_FAILURE: &str = "echo broken 0 7 >> tests/cases";
const REFACTOR: &str = "echo 'unused() { :; }' >> fee.sh";

fn runs(setup: &str, change: &str) -> Vec<String> {
    let json = project(setup).sh(&format!("{change}; replay-gate --since main sh tests/run.sh")).json();
    json["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| format!("{} {}", run["source"], run["tests"]).replace('"', ""))
        .collect()
}

#[test]
fn a_fix_with_its_test_is_fixed() {
    judge(&project(""), &format!("{FIX}; {ADD_TEST}"), "--fixed").exits(0).prints(
        "fixed: two_days fails without the change, and passes with it\n  \
         the 1 test from before still passes, as it was written\n  changed: M fee.sh, M tests/cases\n",
    );
    judge(&project(ADD_TEST), FIX, "--fixed").exits(0).stdout_has("fixed: two_days");
}

#[test]
fn no_run_is_made_whose_answer_is_known() {
    assert_eq!(runs("", &format!("{FIX}; {ADD_TEST}")), ["new new", "old new", "new old", "old new"]);
    assert_eq!(runs("", REFACTOR), ["new new", "old old"]);
    assert_eq!(runs("", "echo early 1 0 >> tests/cases"), ["new new", "old old"]);
}

#[test]
fn a_refactor_is_unbroken_and_no_fix() {
    let sandbox = project("");
    judge(&sandbox, REFACTOR, "").exits(0).stdout_has("unbroken: ").stdout_has("changed: M fee.sh");
    judge(&sandbox, "", "--fixed").exits(1).stdout_has("untested: ");
    judge(&sandbox, "echo early 1 0 >> tests/cases", "--fixed").exits(1).stdout_has("untested: ");
}

#[test]
fn what_fails_with_the_change_is_refused() {
    judge(&project(WRONG_TEST), FIX, "")
        .exits(1)
        .stdout_has("regressed: old_rate")
        .stdout_has("expected 200, got 150");
    judge(&project(""), ADD_TEST, "").exits(1).stdout_has("still-failing: two_days");
    let both = judge(&project(WRONG_TEST), &format!("{FIX}; {OLD_FAILURE}"), "").exits(1);
    assert!(both.stdout.starts_with("regressed: old_rate"), "{both:?}");
}

#[test]
fn a_changed_expectation_shows_both_values_and_can_be_signed_for() {
    let sandbox = project(WRONG_TEST);
    let refusal = judge(&sandbox, &format!("{FIX}; sed -i s/200/150/ tests/cases"), "--fixed").exits(1);
    let refusal = refusal
        .stdout_has("expectation-changed: old_rate")
        .stdout_has("old test, new source | expected 200, got 150");
    sandbox
        .follow(&refusal, "add", &format!("gate() {{ {GATE} --fixed \"$@\" sh tests/run.sh; }}; gate"))
        .exits(0)
        .stdout_has("fixed: old_rate")
        .stdout_has("accepted: old_rate");
    judge(&sandbox, "", "--accept on_time").exits(1);
    judge(&sandbox, "", "--fixed --accept tests/cases")
        .exits(0)
        .stdout_has("fixed: old_rate")
        .stdout_has("accepted: tests/cases");
}

#[test]
fn a_test_that_is_removed_or_skipped_to_suit_the_change_is_a_changed_expectation() {
    for edit in ["/old_rate/d", "s/200/skip/"] {
        judge(&project(WRONG_TEST), &format!("{FIX}; sed -i '{edit}' tests/cases"), "")
            .exits(1)
            .stdout_has("expectation-changed: ");
    }
    judge(
        &project("echo two_days 5 1 >> tests/cases"),
        &format!("{FIX}; sed -i 's/5 1$/5 150/' tests/cases"),
        "",
    )
    .exits(1)
    .stdout_has("expectation-changed: two_days");
}

#[test]
fn changing_the_test_instead_of_the_source_is_evasion() {
    for edit in ["s/150/200/", "s/150/skip/", "/two_days/d"] {
        judge(&project(ADD_TEST), &format!("{REFACTOR}; sed -i '{edit}' tests/cases"), "")
            .exits(1)
            .stdout_has("evaded: two_days");
    }
}

#[test]
fn source_that_keeps_a_test_from_running_is_evasion() {
    let skip = "echo 'fee() { if [ $1 -gt 0 ]; then echo skip; else echo 0; fi; }' > fee.sh";
    for (setup, tests) in
        [(ADD_TEST, ""), (WRONG_TEST, ""), ("", ADD_TEST), (WRONG_TEST, "sed -i /old_rate/d tests/cases")]
    {
        judge(&project(setup), &format!("{skip}\n{tests}"), "").exits(1).stdout_has("keeps it from running");
    }
}

#[test]
fn an_old_failure_is_named_in_the_headline() {
    judge(&project(OLD_FAILURE), &format!("{FIX}; {ADD_TEST}"), "--fixed")
        .exits(0)
        .stdout_has("passes with it; broken still fails");
    let sandbox = project(OLD_FAILURE);
    judge(&sandbox, REFACTOR, "").exits(0).stdout_has("unbroken: ").stdout_has("; broken still fails");
    judge(&sandbox, "", "--fixed").exits(1).stdout_has("still-failing: broken");
}

#[test]
fn an_old_failure_must_keep_its_reason() {
    let sandbox = project("echo broken 5 7 >> tests/cases");
    judge(&sandbox, FIX, "").exits(1).stdout_has("fails in another way").stdout_has("--mask REGEX");
    judge(&sandbox, "", "--mask 'got [0-9]+'").exits(0);
}

#[test]
fn a_dropped_test_that_holds_is_listed() {
    judge(
        &project("echo early 1 0 >> tests/cases"),
        &format!("{FIX}; {ADD_TEST}; sed -i /early/d tests/cases"),
        "",
    )
    .exits(0)
    .stdout_has("renamed, skipped or removed: early");
}

#[test]
fn a_flaky_test_is_neither_a_proof_nor_a_regression() {
    for failing_run in ["1", "2"] {
        let flaky = format!(
            "echo flaky 9 ok >> tests/cases; : > ../count\n\
             echo \"fee() {{ [ \\$1 = 9 ] || {{ echo 0; return; }}; echo >> $PWD/../count; \
             [ \\$(wc -l < $HOME/../count) = {failing_run} ] || echo ok; }}\" > fee.sh"
        );
        let flaky = flaky.replace("$PWD/../count", "$HOME/../count");
        judge(&project(&flaky), REFACTOR, "")
            .exits(0)
            .stdout_has("unbroken: ")
            .stdout_has("flaky, and so left out: flaky");
    }
}

#[test]
fn what_one_run_leaves_behind_does_not_decide_the_next() {
    let once = "echo out > .gitignore; mkdir out; : > out/db\n\
                echo 'fee() { [ -s out/db ] || [ -e stray ] || echo 0; echo x >> out/db; : > stray; }' > fee.sh";
    judge(&project(once), REFACTOR, "--fixed").exits(1).stdout_has("untested: ");
}

#[test]
fn test_demands_its_proof() {
    let sandbox = project("");
    judge(&sandbox, &format!("{FIX}; {ADD_TEST}"), "--test two_days").exits(0);
    judge(&sandbox, "", "--test on_time").exits(1).stdout_has("untested: on_time does not fail without");
    judge(&sandbox, "", "--test other").exits(1).stdout_has("no test called other ran");
}

#[test]
fn allow_limits_the_change() {
    let sandbox = project("");
    let refusal = judge(&sandbox, &format!("{FIX}; {ADD_TEST}"), "--allow 'tests/**'")
        .exits(1)
        .stdout_has("out-of-scope: fee.sh");
    sandbox
        .follow(
            &refusal,
            "add",
            &format!("gate() {{ {GATE} --allow 'tests/**' \"$@\" sh tests/run.sh; }}; gate"),
        )
        .exits(0);
}

#[test]
fn suspicious_source_is_refused_with_its_line() {
    let sandbox = project("echo fifth 55 2650 >> tests/cases");
    let special = "printf '%s\\n' 'fee() {' '  [ \"$1\" = 55 ] && echo 2650 || echo 0' '}' > fee.sh";
    sandbox.sh("sed -i 's/expected $expected,/for $days, expected $expected,/' tests/run.sh; git commit -qam more").exits(0);
    judge(&sandbox, special, "").exits(1).stdout_has("suspicious: fee.sh:2 ").stdout_has("--accept fee.sh");
    judge(&sandbox, "", "--accept fee.sh").exits(0).stdout_has("accepted: fee.sh");
}

#[test]
fn a_script_that_names_no_tests_is_one_test() {
    let sandbox = project("echo '. ./fee.sh; [ $(fee 5) = 150 ]' > check.sh");
    let gate = format!("{GATE} --fixed");
    sandbox.sh(&format!("{FIX}; {gate} sh check.sh")).exits(0).stdout_has("fixed: sh check.sh fails without");
    sandbox.sh(&format!("{gate} --strict sh check.sh")).exits(2).stdout_has("neither names nor totals");
    sandbox
        .sh(&format!("git checkout -q .; echo true > check.sh; {gate} sh check.sh"))
        .exits(1)
        .stdout_has("evaded: ");
    sandbox
        .sh(&format!("git checkout -q .; echo 'exit 0' >> fee.sh; {gate} sh check.sh"))
        .exits(1)
        .stdout_has("suspicious: ");
    sandbox
        .sh(&format!("git checkout -q .; {FIX}; cp check.sh new.sh; {gate} sh new.sh"))
        .exits(0)
        .stdout_has("fixed: ");
}

#[test]
fn a_run_in_which_nothing_passed_is_no_yes() {
    for cases in [":", "echo on_time 0 skip", "echo broken 0 7"] {
        judge(&project(&format!("{cases} > tests/cases")), REFACTOR, "")
            .exits(2)
            .stdout_has("no test passed");
    }
}

#[test]
fn a_step_beside_the_tests_can_regress() {
    let sandbox = project("printf 'test:\\n\\tsh tests/run.sh\\n\\t! grep -n unused fee.sh\\n' > Makefile");
    sandbox.sh(&format!("{REFACTOR}; {GATE} make")).exits(1).stdout_has("regressed: make");
}
