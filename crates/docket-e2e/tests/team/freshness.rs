//! No step passes on evidence that is out of date.

use crate::project::Project;

#[test]
fn a_changed_tree_stops_the_send() {
    let project = Project::new();
    project.reach("freeze");
    for change in ["echo 7 > src/rate", "rm src/rate", "touch conftest.py", "chmod +x src/rate"] {
        project.sh(change).exits(0);
        project.refuses("docket-send", "the tree has changed since docket-capture");
        project.sh("git checkout -q . && git clean -qf").exits(0);
    }
    // Neither a commit of the same content nor a run by hand changes what was tested.
    project
        .write("src/__pycache__/fees.cpython-312.pyc", "")
        .sh("git commit -qm same --allow-empty")
        .exits(0);
    project.make("docket-send").exits(0);
    assert_eq!(project.sends(), 1);
}

#[test]
fn a_changed_lockfile_counts_though_git_ignores_it() {
    let project = Project::new();
    project.write(".gitignore", "Cargo.lock\n").write("Cargo.lock", "one\n");
    project.reach("replay").write("Cargo.lock", "two\n");
    project.refuses("docket-freeze", "the tree has changed").stderr_has("Cargo.lock");
}

#[test]
fn a_changed_variable_stops_the_send() {
    let project = Project::new();
    project.reach("freeze");
    for (name, step) in [
        ("DOCKET_TEST", "capture"),
        ("DOCKET_CAPTURE_FLAGS", "capture"),
        ("DOCKET_SETUP", "replay"),
        ("SCRATCH", "replay"),
        ("DOCKET_FILES", "freeze"),
    ] {
        project.refuses(
            &format!("docket-send {name}=/other"),
            &format!("{name} has changed since docket-{step}"),
        );
    }
    assert_eq!(project.sends(), 0);
}

#[test]
fn changed_evidence_stops_the_close() {
    let project = Project::new();
    project.reach("rerun");
    for name in
        ["before.log", "docket.txt", "replay.log", "prompt.txt", "fix.patch", "after.log", "after.json"]
    {
        let path = format!(".retry-logs/{name}");
        let text = project.read(&path);
        project.append(&path, "\n").refuses("docket-close", &format!("{path} has changed since"));
        project.write(&path, text);
    }
    project.refuses("docket-close DOCKET_GATE_FLAGS=--strict", "DOCKET_GATE_FLAGS has changed");
    project.make("docket-close").exits(0);
}

#[test]
fn an_edited_docket_is_checked_and_frozen_again() {
    let project = Project::new();
    project.reach("freeze").make("docket-check").exits(0);
    project.append(".retry-logs/docket.txt", "may_change: src/**\n");
    project.refuses("docket-send", "docket.txt has changed since docket-check");
    project.refuses("docket-check docket-send", "docket.txt has changed since docket-freeze");
    project.make("docket-freeze docket-send").exits(0);
    assert!(project.read("../prompts").contains("src/**"));
    project.sh("prompt-freeze --check .retry-logs/freeze.1.json").exits(1).stdout_has("retry_allowed=False");
}

#[test]
fn a_new_capture_makes_every_later_step_stale() {
    let project = Project::new();
    project.reach("freeze").write("src/rate", "7\n");
    project.refuses("docket-capture docket-send", "before.log has changed since docket-check");
    project.refuses("docket-check", "tree-differs");
}

#[test]
fn an_edit_in_the_scratch_checkout_is_not_credited_to_the_patch() {
    let project = Project::new();
    project.write("../reply", "--- /dev/null\n+++ b/src/idle\n@@ -0,0 +1 @@\n+nothing\n");
    project.reach("send").sh("cd ../tmp/*/work && echo 19 > src/rate").exits(0);
    project.refuses("docket-rerun", "has changed since its last run").stderr_has("M\tsrc/rate");
    project.refuses("docket-replay docket-rerun", "not a fix").stdout_has("still-failing");
}

#[test]
fn a_failed_step_takes_back_its_earlier_pass() {
    let project = Project::new();
    project.reach("rerun").write(".retry-logs/fix.patch", "I cannot help with that.\n");
    project.refuses("docket-rerun", "there is no patch");
    project.refuses("docket-close", "docket-rerun has not passed");
    project.refuses("docket-replay DOCKET_SETUP=false", "the set-up command failed");
    project.refuses("docket-rerun", "docket-replay has not passed");
}
