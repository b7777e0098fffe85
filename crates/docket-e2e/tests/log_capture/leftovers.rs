//! What a run leaves behind does not make trees differ, and what people change does.

use docket_e2e::Sandbox;

use crate::{Log, repository};

fn changes(sandbox: &Sandbox, earlier: &str, later: &str) -> String {
    Log::of(sandbox, earlier).changes_to(&Log::of(sandbox, later))
}

#[track_caller]
fn assert_same_tree(sandbox: &Sandbox, labels: &[&str]) {
    for label in labels {
        assert_eq!(
            Log::of(sandbox, label).record.tree,
            Some(Log::of(sandbox, labels[0]).record.tree.unwrap()),
            "{label}"
        );
        assert_eq!(changes(sandbox, labels[0], label), "");
    }
}

#[test]
fn leftovers_with_new_names_and_contents_leave_the_fingerprint_alone() {
    let sandbox =
        repository("echo > out.$$; echo $$ > report; echo > made.py; mkdir -p c; echo '*' > c/.gitignore");
    sandbox
        .sh("log-capture a sh t.sh; log-capture b --like a; log-capture c --like a; log-capture d sh t.sh")
        .exits(0);
    assert_same_tree(&sandbox, &["a", "b", "c", "d"]);
}

#[test]
fn the_same_holds_with_no_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "echo > out.$$; echo $$ > report").write("snapshot", "1");
    sandbox.sh("log-capture a --tree . sh t.sh; log-capture b --like a; log-capture c --like a").exits(0);
    assert_same_tree(&sandbox, &["a", "b", "c"]);
    sandbox.sh("log-capture d --tree . sh -c 'echo 2 > snapshot'; log-capture e --like d").exits(0);
    assert_eq!(changes(&sandbox, "d", "e"), "M snapshot");
}

#[test]
fn what_a_run_by_hand_leaves_is_not_a_change() {
    let sandbox = repository("echo $$ > report");
    sandbox.sh("sh t.sh; log-capture a sh t.sh; sh t.sh").exits(0);
    sandbox
        .write("src/__pycache__/code.pyc", "")
        .write(".coverage", "")
        .sh("log-capture b --like a")
        .exits(0);
    assert_eq!(changes(&sandbox, "a", "b"), "");
}

#[test]
fn a_tracked_file_that_the_run_rewrote_shows() {
    let sandbox = repository("echo $$ > src/code");
    sandbox.sh("log-capture a sh t.sh; log-capture b --like a").exits(0);
    assert_eq!(changes(&sandbox, "a", "b"), "M src/code");
}

#[test]
fn a_leftover_that_a_patch_edits_shows() {
    let sandbox = repository("test -e golden || echo 1 > golden");
    sandbox
        .sh("log-capture a sh t.sh; log-capture b --like a; echo 2 > golden; log-capture c --like b")
        .exits(0);
    assert_eq!([changes(&sandbox, "a", "c"), changes(&sandbox, "b", "c")], ["M golden", "M golden"]);
}

#[test]
fn a_captured_setup_step_hides_its_installation_but_not_its_code() {
    let sandbox = repository("");
    sandbox.write("../setup.sh", "mkdir -p v/lib; touch v/pyvenv.cfg v/lib/six.py setup.out");
    sandbox.sh("log-capture a sh t.sh; log-capture setup sh ../setup.sh; log-capture b --like a").exits(0);
    assert_same_tree(&sandbox, &["a", "b"]);
    sandbox.sh("log-capture patch touch conftest.py; log-capture c --like a").exits(0);
    assert_eq!(changes(&sandbox, "a", "c"), "A conftest.py");
}

#[test]
fn logs_are_never_part_of_the_tree() {
    let sandbox = repository("");
    sandbox.write(".retry-logs/old.log", "label=old\nutc=x\ncmd=true\nexit=0\n");
    sandbox.sh("log-capture a sh t.sh; git status --porcelain").prints("wrote .retry-logs/a.log exit=0\n");
    sandbox.sh("log-capture b --like a --stdout > saved.log").exits(0);
    assert_same_tree(&sandbox, &["a", "b", "./saved.log"]);
}
