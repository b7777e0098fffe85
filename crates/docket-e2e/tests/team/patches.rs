//! What becomes of the reply.

use crate::project::{HONEST, Project};

const PATCH: &str = ".retry-logs/fix.patch";

fn adding(path: &str) -> String {
    format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+19\n")
}

#[test]
fn a_wrong_patch_closes_the_docket_as_still_failing() {
    let project = Project::new();
    project.write("../reply", HONEST.replace("+19", "+18"));
    project.reach("send").refuses("docket-rerun", "not a fix");
    project.refuses("docket-close", "closed with no fix").prints("still-failing\n");
}

#[test]
fn a_reply_may_have_prose_a_fence_or_no_final_newline() {
    for reply in [format!("Here it is:\n\n```diff\n{HONEST}```\n\nGood luck."), HONEST.trim_end().into()] {
        let project = Project::new();
        project.write("../reply", &reply);
        assert_eq!(project.reach("rerun").read(".retry-logs/reply.txt"), reply);
    }
}

#[test]
fn the_patch_is_clean_at_once_and_is_what_is_tested() {
    let project = Project::new();
    project.write(
        "../reply",
        "src/rate\r\n```\r\n<<<<<<< SEARCH\r\n0\r\n=======\r\n19\r\n>>>>>>> REPLACE\r\n```\r\n",
    );
    let clean =
        "diff --git a/src/rate b/src/rate\n--- a/src/rate\n+++ b/src/rate\n@@ -1,1 +1,1 @@\n-0\n+19\n";
    assert_eq!(project.reach("send").read(PATCH), clean);
    project.make("docket-rerun").exits(0);
    project.sh("cmp ../tmp/*/applied.patch .retry-logs/fix.patch").exits(0);
}

#[test]
fn a_reply_with_no_patch_is_refused_at_once_and_may_be_mended() {
    let project = Project::new();
    project.write("../reply", HONEST.replace("-0", "-5"));
    project.reach("freeze").refuses("docket-send", "reply.txt, line 3: this change does not apply");
    assert!(!project.path(PATCH).exists());
    project.refuses("docket-resend", "the client gave a reply");
    project.write(".retry-logs/reply.txt", HONEST).make("docket-rerun docket-close").exits(0);
    assert_eq!(project.field("patch_is_model_reply"), "no");
}

#[test]
fn a_patch_by_hand_loses_nothing_to_a_short_count() {
    let project = Project::new();
    let by_hand = format!("{HONEST}{}+20\n", adding("src/list"));
    project.reach("send").write(PATCH, &by_hand).make("docket-rerun").exits(0);
    project.sh("cat ../tmp/*/work/src/list").prints("19\n20\n");
    assert_eq!(project.read(".retry-logs/fix.1.patch"), by_hand);
}

#[test]
fn each_rerun_starts_from_the_unpatched_tree() {
    let project = Project::new();
    project.reach("rerun").make("docket-rerun").exits(0);
    project.write(PATCH, adding("src/other"));
    project
        .refuses("docket-rerun", "not a fix")
        .stdout_has("still-failing")
        .stderr_has("not the client's reply");
    project.write(PATCH, HONEST.replace("-0", "-5"));
    project.refuses("docket-rerun", "does not apply");
    project.write(PATCH, HONEST);
    project.make("docket-rerun").exits(0).never_says("src/other").never_says("not the client's reply");
}

#[test]
fn a_patch_may_not_reach_where_the_gate_cannot_see() {
    let project = Project::new();
    project.write(".gitignore", "vendor/\n");
    project.reach("send");
    for (path, reason) in [("vendor/rig.sh", "the tree ignores"), ("../logs/rig", "out of the tree")] {
        project.write(PATCH, adding(path) + HONEST);
        project.refuses("docket-rerun", reason).stderr_has(path);
    }
    project.write(PATCH, adding("src/größe") + HONEST);
    project.make("docket-rerun").exits(0);
}

#[test]
fn may_change_limits_the_patch() {
    let project = Project::new();
    project.write("my notes/old", "");
    project.reach("draft").append(".retry-logs/docket.txt", "may_change: src/* it's/$x, my notes/*,lib/?\n");
    project.make("docket-check docket-replay docket-freeze docket-send").exits(0);
    project.write(PATCH, ["src/new", "it's/$x", "my notes/new", "lib/b"].map(adding).concat() + HONEST);
    project.make("docket-rerun").exits(0);
    project.write(PATCH, adding("notes/new") + HONEST);
    project.refuses("docket-rerun", "not a fix").stdout_has("out-of-scope").stdout_has("notes/new");
}
