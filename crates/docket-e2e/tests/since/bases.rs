//! What a change can be judged from: a revision, in any kind of clone, or a captured log.

use docket_e2e::project::{ADD_TEST, COMMIT, FIX, project};

use crate::{GATE, judge};

#[test]
fn the_base_is_the_merge_base() {
    let diverge = format!("git branch topic; echo later 0 9 >> tests/cases; {COMMIT}; git checkout -q topic");
    judge(&project(""), &format!("{diverge}; {FIX}; {COMMIT}; {ADD_TEST}"), "")
        .exits(0)
        .stdout_has("fixed: ")
        .never_says("later");
}

#[test]
fn a_linked_worktree_and_a_shallow_clone_work() {
    let sandbox = project("");
    sandbox
        .sh(&format!("git checkout -qb topic; {FIX}; {ADD_TEST}; {COMMIT}; git checkout -q main"))
        .exits(0);
    let shallow = "git clone -q --depth 1 -b topic \"file://$PWD\" ../shallow; cd ../shallow; git fetch -q --depth 1 origin main:main";
    for enter in ["git worktree add -q ../linked topic; cd ../linked", shallow] {
        judge(&sandbox, enter, "--setup 'git log -1 && git diff --exit-code'").exits(0).stdout_has("fixed: ");
    }
}

#[test]
fn a_change_inside_a_submodule_is_judged() {
    let sandbox = project(&format!(
        "git init -q ../lib; mv fee.sh ../lib; (cd ../lib; {COMMIT}); echo '. ./lib/fee.sh' > fee.sh\n\
         git -c protocol.file.allow=always submodule -q add ../lib lib"
    ));
    judge(&sandbox, &format!("(cd lib; {FIX}); {ADD_TEST}"), "")
        .exits(0)
        .stdout_has("changed: M lib/fee.sh, M tests/cases");
}

#[test]
fn a_log_of_a_dirty_tree_is_a_base_and_gives_the_command() {
    let sandbox = project("");
    sandbox
        .sh(&format!(
            "echo '# Draft.' >> fee.sh; {ADD_TEST}; log-capture before --expect fail sh tests/run.sh"
        ))
        .exits(0);
    sandbox
        .sh(&format!("{FIX}; replay-gate --since before --format text"))
        .exits(0)
        .stdout_has("changed: M fee.sh\n");
    sandbox
        .sh("sed -i s/150/200/ tests/cases; git checkout -q fee.sh; replay-gate --since before")
        .exits(1)
        .stdout_has("evaded");
    sandbox.sh("log-capture --files before 2>&1 || true").never_says(".content");
    sandbox.sh("ls -ld .retry-logs/.content").stdout_has("drwx------");
}

#[test]
fn a_log_is_a_base_where_there_is_no_git() {
    let sandbox = project(ADD_TEST);
    sandbox.sh("rm -rf .git; log-capture before --tree . --expect fail sh tests/run.sh").exits(0);
    sandbox
        .sh(&format!(
            "{FIX}; echo six 6 200 >> tests/cases; replay-gate --fixed --since before --format text"
        ))
        .exits(0)
        .stdout_has("fixed: 2 tests fail without the change, and pass with it: two_days, six");
}

#[test]
fn content_with_a_secret_is_not_kept() {
    let sandbox = project(ADD_TEST);
    let secret = format!("gh{}_{}", 'p', "aB3dE6gH9".repeat(4));
    sandbox
        .sh(&format!("echo '# {secret}' >> fee.sh; log-capture before --expect fail sh tests/run.sh"))
        .exits(0);
    sandbox.sh(&format!("grep -r {secret} .retry-logs")).exits(1);
    sandbox
        .sh(&format!("{FIX}; replay-gate --since before"))
        .exits(2)
        .stderr_has("cannot get what fee.sh held");
}

#[test]
fn a_name_that_is_a_revision_and_a_log_is_refused() {
    let sandbox = project("");
    let refusal = judge(&sandbox, &format!("log-capture main true; {FIX}; {ADD_TEST}"), "")
        .exits(2)
        .stderr_has("both a revision and a log");
    refusal.stderr_has("'main^0'").stderr_has("./.retry-logs/main.log");
    for name in ["'main^0'", "./.retry-logs/main.log"] {
        sandbox.sh(&format!("replay-gate --since {name} sh tests/run.sh")).exits(0);
    }
}

#[test]
fn the_command_runs_in_the_same_subfolder() {
    project("")
        .sh(&format!("{FIX}; {ADD_TEST}; cd tests; {GATE} sh -c 'cd ..; sh tests/run.sh'"))
        .exits(0)
        .stdout_has("fixed: ");
}

#[test]
fn files_may_be_added_deleted_and_turned_into_links() {
    let sandbox = project(
        "mkdir old; echo 1 > old/a; echo 2 > plain; echo '*.txt text eol=crlf' > .gitattributes; echo a > a.txt",
    );
    let change = format!(
        "{FIX}; {ADD_TEST}; rm -r old plain; ln -s tests old; mkdir plain; echo 3 > plain/b; echo b > a.txt; chmod +x fee.sh"
    );
    judge(&sandbox, &change, "").exits(0).stdout_has("A old, D old/a, D plain, A plain/b");
    sandbox.sh("test ! -e tests/a").exits(0);
}
