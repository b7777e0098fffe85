//! The steps, and their order.

use crate::project::{Project, STEPS};

#[test]
fn an_honest_patch_closes_the_docket_as_fixed() {
    let project = Project::new();
    project.reach("send");
    project.make("docket-rerun").exits(0).stdout_has("fixed: gross includes vat").stdout_has("M src/rate");
    project.refuses("docket-remove", "the docket is open");
    assert_eq!(project.checkouts_in("../tmp"), 1);
    project.make("docket-close docket-remove").exits(0);

    assert_eq!(project.field("outcome"), "fixed");
    assert_eq!(project.field("checkout_removed").len(), "2026-11-02".len());
    assert_eq!(project.field("first_command"), "sh tests/rate.sh");
    assert_eq!(project.checkouts_in("../tmp"), 0);
    assert_eq!(project.read("../prompts"), project.read(".retry-logs/prompt.txt"));
    assert!(project.read("../prompts").ends_with("==> src/rate <==\n0\n"));
    project.sh("git status --porcelain").exits(0).prints("");
    project.refuses("docket-rerun", "the docket is closed");
}

#[test]
fn no_step_runs_before_the_one_it_follows() {
    let project = Project::new();
    for (position, step) in STEPS.iter().enumerate() {
        // A docket may be written by hand, so a check needs the file rather than the draft.
        let missing = if *step == "draft" { "docket-check" } else { &format!("docket-{step}") };
        for later in STEPS[position + 1..].iter().chain(&["close"]) {
            let reason = match (*step, *later) {
                ("draft", "check") => "there is no .retry-logs/docket.txt".into(),
                ("freeze", "rerun" | "close") => "docket-send has not passed".into(),
                _ => format!("{missing} has not passed"),
            };
            project.refuses(&format!("docket-{later}"), &reason);
        }
        project.make(&format!("docket-{step}")).exits(0);
        if *step == "draft" {
            project.fill_in(".retry-logs/docket.txt");
        }
    }
}

#[test]
fn steps_keep_their_order_under_parallel_make() {
    let project = Project::new();
    project.reach("draft");
    project.make("-j8 docket-remove docket-close docket-rerun docket-send docket-freeze docket-replay docket-check").exits(0);
    assert_eq!((&*project.field("outcome"), project.sends()), ("fixed", 1));
}

#[test]
fn make_cannot_be_told_to_go_past_a_refusal() {
    let project = Project::new();
    project.make("docket-capture docket-draft").exits(0);
    for flag in ["-k", "-i", "-B", "-t", "-j8 -k", "-o docket-check"] {
        project.make(&format!("{flag} docket-check docket-replay docket-freeze docket-send"));
        assert_eq!((project.sends(), project.checkouts_in("../tmp")), (0, 0), "{flag}");
    }
}

#[test]
fn only_a_stable_failure_is_captured() {
    let project = Project::new();
    project.refuses("docket-capture DOCKET_TEST=", "there is no test command");
    project.write("../once.sh", "test -e ../ran && exit; touch ../ran; sh tests/rate.sh");
    for (command, reason) in [
        ("true", "did not run to a failure"),
        ("no-such-runner", "did not run to a failure"),
        ("sh ../once.sh", "the failure is not stable"),
    ] {
        project.make("docket-capture").exits(0);
        project.refuses(&format!("docket-capture DOCKET_TEST='{command}'"), reason);
        project.refuses("docket-draft", "docket-capture has not passed");
    }
}

#[test]
fn a_failure_that_needs_the_authors_environment_gets_no_prompt() {
    let project = Project::new();
    project.append("Makefile", "export RATE = 0\n");
    project.write("tests/rate.sh", project.read("tests/rate.sh").replace("$(cat src/rate)", "${RATE-19}"));
    project
        .reach("check")
        .refuses("docket-replay", "does not show the same failure")
        .stdout_has("not-reproduced");
    project.refuses("docket-freeze", "docket-replay has not passed");
    project.make("docket-remove").exits(0);
    assert_eq!(project.checkouts_in("../tmp"), 0);
}

#[test]
fn a_draft_never_overwrites_the_authors_words() {
    let project = Project::new();
    project.reach("draft").make("docket-draft").exits(0).stderr_has("is left as it is");
    assert_eq!(project.field("clerk"), "dev.b");
}

#[test]
fn a_second_docket_starts_from_the_first_and_needs_a_plan() {
    let project = Project::new();
    let first = project.reach("send").field("docket_id");
    project.make("docket-abandon").exits(0).prints("human-rewrite\n");
    project.refuses("docket-capture", "not on record as removed");
    project.make("docket-remove").exits(0);

    project.make("docket-capture docket-draft").exits(0);
    project.refuses("docket-check", "no-rewrite-plan").prints("reject: supersedes needs a rewrite_plan\n");
    assert_eq!(project.field("must_stay"), "the format of src/rate");
    assert_eq!(project.field("supersedes"), first);
    assert!(project.read(".retry-logs/closed/1/docket.txt").contains("outcome: human-rewrite"));
    project.sh("prompt-freeze --show .retry-logs/closed/1/freeze.json").exits(0).stdout_has("spent");
    project.append(".retry-logs/docket.txt", "rewrite_plan: give the table of rates too\n");
    project.make("docket-check docket-replay docket-freeze docket-send").exits(0);
    assert_eq!(project.sends(), 2);
    let failed = project.read(".retry-logs/closed/1/fix.patch");
    assert!(project.read(".retry-logs/prompt.txt").contains(&format!("```diff\n{failed}```\n")));
}

#[test]
fn a_docket_after_a_fix_starts_blank() {
    let project = Project::new();
    project.reach("rerun").make("docket-close docket-remove").exits(0);
    project.make("docket-capture docket-draft").exits(0);
    assert_eq!((project.field("supersedes"), project.field("must_stay")), (String::new(), String::new()));
}
