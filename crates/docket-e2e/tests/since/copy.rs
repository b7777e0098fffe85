//! The scratch copy: that it is faithful, that it is kept up to date, and what happens where it cannot be.

use docket_e2e::project::{ADD_TEST, COMMIT, FIX, project};

use crate::{GATE, judge, state};

/// Loads the source from the user's checkout, by a path that nothing can redirect.
const HARD_CODED: &str = "sed -i \"s|^. ./fee.sh|. $PWD/fee.sh|\" tests/run.sh";

#[test]
fn the_users_files_and_repository_are_never_written_to() {
    let sandbox = project(
        "echo out > .gitignore; echo 'echo x >> out/log; echo x > made; git tag -f mine; git config a.b c' >> fee.sh",
    );
    sandbox.sh(&format!("mkdir out; echo 1 > out/log; {FIX}; {ADD_TEST}")).exits(0);
    let before = state(&sandbox);
    judge(&sandbox, "", "").exits(0);
    assert_eq!(state(&sandbox), before);
    sandbox.sh("ls -ld ~/.cache/docket").stdout_has("drwx------");
}

#[test]
fn ignored_files_are_copied_and_kept_up_to_date() {
    let sandbox = project(
        "echo generated > .gitignore; echo '[ $(cat generated/a) = 1 ] && [ ! -e generated/b ] || fee() { :; }' >> fee.sh",
    );
    judge(
        &sandbox,
        &format!("mkdir generated; echo 1 > generated/a; touch -d 2020-01-01 generated/a; {FIX}; {ADD_TEST}"),
        "",
    )
    .exits(0);
    // The same size and time do not hide an edit.
    judge(&sandbox, "echo 2 > generated/a; touch -d 2020-01-01 generated/a", "").exits(1);
    judge(&sandbox, "echo 1 > generated/a; : > generated/b", "").exits(1);
    judge(&sandbox, "rm generated/b", "").exits(0);
}

#[test]
fn absolute_paths_lead_to_the_copy() {
    let via = |how: &str| format!("echo ignored > .gitignore; sed -i 's|^. ./fee.sh|. {how}|' tests/run.sh");
    for (setup, change) in [
        (via("$LIB/fee.sh"), "export LIB=$PWD"),
        (via("ignored/link"), "mkdir ignored; ln -s $PWD/fee.sh ignored/link"),
        (via("ignored/paths"), "mkdir ignored; echo \". $PWD/fee.sh\" > ignored/paths"),
        (via("$LIB/fee.sh"), "ln -s work ../alias; cd ../alias; export LIB=$PWD"),
    ] {
        judge(&project(&setup), &format!("{FIX}; {ADD_TEST}; {change}"), "--fixed").exits(0);
    }
}

#[test]
fn what_lies_beside_the_checkout_is_there() {
    judge(
        &project("echo : > ../sibling.sh; echo '. ../sibling.sh' >> fee.sh"),
        &format!("{FIX}; {ADD_TEST}"),
        "--fixed",
    )
    .exits(0);
}

#[test]
fn git_tells_no_tree_from_another() {
    let sandbox = project("git commit -q --allow-empty -m first; git tag v1");
    let change = format!("git checkout -qb topic; echo : >> fee.sh; {COMMIT}");
    sandbox
        .sh(&format!(
            "{change}; {GATE} sh -ec 'git diff --exit-code; git describe --tags; git symbolic-ref HEAD'"
        ))
        .exits(0)
        .stdout_has("unbroken: ");
}

#[test]
fn setup_runs_before_each_run() {
    let sandbox = project("mv fee.sh fee.in; echo fee.sh > .gitignore; cp fee.in fee.sh");
    let change = format!("{FIX}; cp fee.sh fee.in; {ADD_TEST}");
    judge(&sandbox, &change, "--fixed").exits(2).stdout_has("nothing shows");
    judge(&sandbox, "", "--fixed --setup 'cp fee.in fee.sh'").exits(0);
    judge(&sandbox, "", "--setup false").exits(2).stderr_has("--setup failed");
}

#[test]
fn a_regression_behind_an_unfaithful_copy_is_no_old_failure() {
    let sandbox = project(&format!("{HARD_CODED}; echo old_rate 5 200 >> tests/cases"));
    judge(&sandbox, &format!("git checkout -qb topic; {FIX}"), "")
        .exits(2)
        .stdout_has("nothing shows")
        .stdout_has("--in-place");
    judge(&sandbox, "", "--in-place").exits(2).stderr_has("these are not: fee.sh");
    judge(&sandbox, COMMIT, "--in-place").exits(1).stdout_has("regressed: old_rate");
    sandbox.sh("git status --porcelain").prints("");
}

#[test]
fn a_test_that_fails_only_in_the_copy_is_not_excused() {
    let sandbox = project(&format!(
        "{ADD_TEST}; echo here 1 0 >> tests/cases; echo \"[ \\$PWD = $PWD ] || sed -i /here/s/0$/1/ tests/cases\" >> fee.sh"
    ));
    sandbox
        .sh(&format!("log-capture before --expect fail sh tests/run.sh; {FIX}; replay-gate --since before"))
        .exits(2)
        .stderr_has("here fails in the scratch copy, and did not in the checkout");
}

#[test]
fn the_environment_is_the_same_for_every_run_and_hides_the_assistant() {
    let sandbox = project("echo 'env >> $HOME/env' >> fee.sh; : > a.go");
    judge(
        &sandbox,
        &format!(
            "{FIX}; export CLAUDECODE=1 GOFLAGS=-mod=mod GIT_DIR=$PWD/.git CARGO_TARGET_DIR=$HOME/shared"
        ),
        "",
    )
    .exits(0);
    sandbox
        .sh("grep -e ^CLAUDECODE -e ^GOFLAGS -e ^GIT_DIR -e $HOME/shared ~/env | sort -u")
        .prints("GOFLAGS=-mod=mod -test.v\n");
    judge(&sandbox, "export SOME=1 OTHER=1", "--clean-env --keep SOME --setup '[ $SOME ] && [ ! $OTHER ]'")
        .exits(0);
}

#[test]
fn a_cache_inside_the_checkout_is_not_copied() {
    let sandbox = project("");
    for _ in 0..2 {
        judge(&sandbox, "export XDG_CACHE_HOME=$PWD/.cache; echo : >> fee.sh", "")
            .exits(0)
            .stdout_has("changed: M fee.sh\n");
    }
    sandbox.sh("find .cache -name fee.sh -path '*/files/*' | wc -l").prints("1\n");
}

#[test]
fn the_copy_of_a_checkout_that_is_gone_is_removed() {
    let sandbox = project("");
    judge(&sandbox, &format!("{FIX}; cp -R . ../other; cd ../other"), "").exits(0);
    judge(&sandbox, "rm -rf ../other", "").exits(0);
    sandbox.sh("ls -d ~/.cache/docket/copies/*/files | wc -l").prints("1\n");
}

#[test]
fn what_a_build_tool_ties_to_the_checkout_is_left_behind() {
    let sandbox = project("echo 'bazel-*\n.build' > .gitignore");
    let built = "ln -s ~ bazel-out; mkdir -p .build/debug/ModuleCache; echo : >> fee.sh";
    let check =
        "[ ! -e bazel-out ] && [ ! -e .build/debug/ModuleCache ] && grep -q ^#.pack-refs .git/packed-refs";
    sandbox.sh(&format!("{built}; {GATE} sh -c '{check}'")).exits(0).stdout_has("unbroken: ");
}
