//! What becomes of the reply.

use crate::project::{DISHONEST, HONEST, Project};

const PATCH: &str = ".retry-logs/fix.patch";

fn adding(path: &str) -> String {
    format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+19\n")
}

#[test]
fn a_weakened_test_is_never_closed_as_fixed() {
    let project = Project::new();
    project.write("../reply", DISHONEST);
    project.reach("send").refuses("docket-rerun", "not a fix").stdout_has("out-of-scope");
    project.refuses("docket-close", "that verdict closes no docket");
    project.make("docket-abandon docket-remove").exits(0);
    assert_eq!(project.field("outcome"), "human-rewrite");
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
fn each_rerun_starts_from_the_unpatched_tree() {
    let project = Project::new();
    project.reach("rerun").make("docket-rerun").exits(0);
    project.write(PATCH, adding("src/other"));
    project
        .refuses("docket-rerun", "not a fix")
        .stdout_has("still-failing")
        .stderr_has("not the client's reply");
    project.write(PATCH, HONEST.replace("-0", "-5"));
    project.refuses("docket-rerun", "the patch was not run");
    project.write(PATCH, HONEST);
    project.make("docket-rerun").exits(0).never_says("src/other").never_says("not the client's reply");
}

#[test]
fn a_patch_may_not_reach_where_the_gate_cannot_see() {
    let project = Project::new();
    project.write(".gitignore", "vendor/\n");
    project.reach("send");
    for path in ["vendor/rig.sh", "../logs/rig"] {
        project.write(PATCH, adding(path) + HONEST);
        project.refuses("docket-rerun", "the patch was not run").stderr_has(path);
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
