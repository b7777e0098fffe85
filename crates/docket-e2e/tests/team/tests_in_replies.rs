//! Replies that add or edit tests, which `replay-gate --since` judges.

use crate::project::{DISHONEST, HONEST, Project, WITH_A_TEST};

const PATCH: &str = ".retry-logs/fix.patch";

#[test]
fn a_fix_may_bring_its_own_test() {
    let project = Project::new();
    project.write("../reply", format!("{HONEST}{WITH_A_TEST}"));
    project.append("Makefile", "DOCKET_GATE_FLAGS = --match test --ignore=lock --mask 'a b'\n").reach("send");
    project.make("docket-rerun").exits(0).stdout_has("fixed: ").stdout_has("M tests/rate.sh");
    assert_eq!(project.sh("cat .retry-logs/after.json").json()["mode"], "since");
    project.sh("find .retry-logs/since-* .retry-logs/after.* -perm /077").exits(0).prints("");

    project.hand_over("work", "dev.b").make_as("dev.b", "docket-close").exits(0).prints("fixed\n");
    project
        .sh("cd ../dev.b; replay-gate --show since-new-tests --format text")
        .exits(0)
        .stdout_has("is not reduced");
    project.hand_over("dev.b", "work").make("docket-remove").exits(0);
    project.sh("find ../tmp ../home -mindepth 1").prints("");
}

#[test]
fn a_weakened_test_is_never_closed_as_fixed() {
    let project = Project::new();
    // Leave to change a file is no leave to weaken it.
    project
        .write("../reply", DISHONEST)
        .reach("draft")
        .append(".retry-logs/docket.txt", "may_change: tests/rate.sh\n");
    project.make("docket-check docket-replay docket-freeze docket-send").exits(0);
    project.refuses("docket-rerun", "not a fix").stdout_has("evaded");
    project.refuses("docket-close", "closed with no fix").prints("still-failing\n");
}

#[test]
fn a_new_test_that_passes_does_not_stand_in_for_the_dockets_own() {
    let project = Project::new();
    project.write("../reply", HONEST.replace("+19", "+18") + WITH_A_TEST);
    project.write("tests/rate.sh", project.read("tests/rate.sh").replace("' $(cat src/rate)", " wrong'"));
    project.reach("send").refuses("docket-rerun", "not a fix").stdout_has("still-failing");

    // Nor does it in a verdict that was made by hand, with no --test.
    let by_hand = "git apply .retry-logs/fix.patch; replay-gate --fixed --since before > ../verdict
        docket-lint .retry-logs/docket.txt --close --verdict ../verdict";
    project.sh(by_hand).exits(1).prints("still-failing\n");
}

#[test]
fn a_changed_expectation_needs_a_signature() {
    let project = Project::new();
    let test = |rate| project.read("tests/rate.sh").replace("= 19", rate);
    project
        .reach("send")
        .write(PATCH, format!("{}tests/rate.sh\n```\n{}```\n", HONEST.replace("+19", "+20"), test("= 20")));
    project.refuses("docket-rerun", "not a fix").stdout_has("expectation-changed");
    project.refuses("docket-close", "that verdict closes no docket");
    project.make("docket-rerun docket-close DOCKET_GATE_FLAGS=\"--accept 'gross includes vat'\"").exits(0);
}

#[test]
fn may_change_limits_the_tests_too() {
    let project = Project::new();
    project.write("../reply", format!("{HONEST}{WITH_A_TEST}"));
    project.reach("draft").append(".retry-logs/docket.txt", "may_change: src/**\n");
    project.make("docket-check docket-replay docket-freeze docket-send").exits(0);
    project.refuses("docket-rerun", "not a fix").stdout_has("out-of-scope");
    project.write(PATCH, HONEST).make("docket-rerun").exits(0);
    project.sh("ls .retry-logs").never_says("since");
}
