//! The shapes that a repository can have.

use crate::{COMMIT, REFEREE, Session, is_quiet, project, project_with};

const EDIT: &str = "echo 2 >> src/fees.py; echo new > src/new.py; : > run.log";

#[test]
fn every_kind_of_index_is_read() {
    for setup in [
        "git update-index --index-version 4",
        "git update-index --split-index; echo a > a; git add a; git rm -qf tests/test_fees.py",
        "git config index.skipHash true; git update-index --force-write-index",
        "git config index.threads 2; git config index.recordOffsetTable true; git update-index --force-write-index",
        "git config core.untrackedCache true; git status",
        "git pack-refs --all; git gc -q; git checkout -q --detach",
        "rm .git/index",
    ] {
        let sandbox = project(": > kept.log; git add -f kept.log");
        sandbox.agrees_after(setup);
        sandbox.agrees_after(EDIT);
        sandbox.sh("tree-fp").stdout_has(&sandbox.output("git rev-parse HEAD"));
    }
}

#[test]
fn paths_too_long_for_an_entrys_flags_leave_the_next_entry_readable() {
    for version in [2, 4] {
        let sandbox = project(": > zz.log; git add -f zz.log");
        let tree = sandbox.tree("tree-fp");
        for length in [200, 4094, 4095, 4096, 20_000] {
            let path = "x".repeat(length);
            sandbox.output(&format!(
                "git update-index --add --cacheinfo 100644,$(git rev-parse :zz.log),{path}"
            ));
        }
        assert_eq!(sandbox.tree(&format!("git update-index --index-version {version}; tree-fp")), tree);
    }
}

#[test]
fn sha256_is_followed_into_a_copy() {
    let sandbox = project_with("--object-format=sha256", "");
    assert_eq!(sandbox.agrees_after(EDIT).len(), 64);
    sandbox.sh("tree-fp --plain . $(tree-fp)").exits(0);
    sandbox.sh("tree-fp --manifest | tree-fp --plain --against -").exits(0);
    assert_eq!(sandbox.tree("tree-fp --manifest | tree-fp --plain --like -"), sandbox.tree("tree-fp"));
    sandbox.sh("tree-fp . $(tree-fp --plain)").exits(2).stderr_has("one id is SHA-1 and the other SHA-256");
}

#[test]
fn a_linked_worktree_has_its_own_head_and_the_shared_excludes() {
    let sandbox = project("echo mine > .git/info/exclude");
    sandbox.output(&format!("git worktree add -q ../other; cd ../other; {EDIT}; {COMMIT}; {EDIT}; : > mine"));
    let (head, tree) =
        (sandbox.output("git rev-parse other"), sandbox.output(&format!("cd ../other; {REFEREE}")));
    sandbox.sh("tree-fp ../other/src").exits(0).prints(&format!("tree_fingerprint={head}:{tree}\n"));
}

#[test]
fn the_folder_decides_unless_the_environment_names_it_as_a_work_tree() {
    let sandbox = project("");
    let line = sandbox.sh("tree-fp").stdout;
    sandbox
        .sh("git init -q -b main ../else; GIT_DIR=../else/.git GIT_INDEX_FILE=/none tree-fp")
        .prints(&line);
    sandbox.sh("GIT_CEILING_DIRECTORIES=$PWD tree-fp src").prints(&sandbox.sh("tree-fp --plain src").stdout);
    sandbox.sh("mv .git ../apart; GIT_DIR=../apart GIT_WORK_TREE=. tree-fp").prints(&line);
}

#[test]
fn a_conflict_is_the_files_as_they_stand() {
    let sandbox = project("");
    sandbox.output(
        "git checkout -qb side; echo side > src/fees.py; echo side > tests/test_fees.py; git commit -qam side
         git checkout -q main; echo main > src/fees.py; git rm -q tests/test_fees.py; git commit -qam main
         ! git merge side",
    );
    assert_ne!(sandbox.agrees_after("true"), sandbox.agrees_after("echo resolved > src/fees.py"));
}

#[test]
fn a_sparse_checkout_keeps_what_is_outside_it_and_says_so() {
    for options in ["--no-sparse-index src", "--sparse-index src", "--no-cone /src/ /.gitignore"] {
        let sandbox = project("mkdir -p tests/deep/er; echo a > tests/deep/er/a");
        let whole = sandbox.tree("tree-fp");
        assert_eq!(sandbox.agrees_after(&format!("git sparse-checkout set {options}")), whole);
        sandbox.sh("tree-fp").stderr_has("2 files outside this sparse checkout");
        assert_eq!(sandbox.files(""), ".gitignore src/fees.py");
        let edited = sandbox.agrees_after(EDIT);
        assert_ne!(sandbox.write("tests/test_fees.py", "pass\n").tree("tree-fp"), edited);
        assert_eq!(sandbox.write("tests/test_fees.py", "assert RATE == 2\n").tree("tree-fp"), edited);
    }
}

#[test]
fn a_rule_file_outside_a_sparse_checkout_still_applies() {
    let sandbox = project("echo '*.tmp' > src/.gitignore; echo '*.py text' > .gitattributes");
    let whole = sandbox.tree("tree-fp");
    sandbox.output("git sparse-checkout set --no-cone '/src/*.py'; test ! -e .gitignore");
    sandbox.write("src/run.log", "").write("src/a.tmp", "").write("src/fees.py", "RATE = 1\r\n");
    assert_eq!(sandbox.agrees_after("true"), whole);
}

#[test]
fn a_jujutsu_repository_is_no_part_of_the_tree() {
    let sandbox = project("");
    let tree = sandbox.tree("tree-fp");
    sandbox.write(".jj/repo/store/type", "git").write("src/.jj/working_copy/checkout", "1");
    for command in ["tree-fp", "tree-fp --plain"] {
        is_quiet(sandbox.sh(command).stdout_has(&tree));
    }
    assert_ne!(sandbox.write("tests/.jj", "a file").tree("tree-fp"), tree);
}

#[test]
fn a_submodule_is_an_ordinary_folder() {
    let sandbox = project(
        "git init -q -b main ../lib; (cd ../lib; echo 1 > lib.py; echo 1 > kept.log; git add -A; git commit -qm lib)
         git -c protocol.file.allow=always submodule -q add \"$PWD/../lib\" lib",
    );
    assert_eq!(
        sandbox.files(""),
        ".gitignore .gitmodules lib/kept.log lib/lib.py src/fees.py tests/test_fees.py"
    );
    let tree = sandbox.tree("tree-fp");
    assert_eq!(sandbox.tree(": > lib/run.log; tree-fp"), tree);
    sandbox
        .sh("cp -R . ../copy; rm -rf ../copy/.git; tree-fp --manifest | tree-fp ../copy --against -")
        .exits(0);
    assert_ne!(sandbox.tree("echo 2 > lib/lib.py; tree-fp"), tree);

    let missing = sandbox.sh("git submodule -q deinit -f lib; tree-fp").exits(0).never_says(&tree);
    missing.stderr_has("the submodule lib is not checked out");
}

#[test]
fn a_nested_repository_is_an_ordinary_folder() {
    let sandbox = project("");
    let tree = sandbox.agrees_after("mkdir inner; echo a > inner/a");
    is_quiet(sandbox.sh("git init -q -b main inner; tree-fp").stdout_has(&tree));
    assert_eq!(sandbox.files("inner"), "a");
}

#[test]
fn a_reftable_gives_the_tree_and_says_why_there_is_no_head() {
    // Git makes one only from 2.45, so this lays out what it would.
    let sandbox = project("");
    let tree = sandbox.tree("tree-fp");
    sandbox.output(
        "git config core.repositoryFormatVersion 1; git config extensions.refStorage reftable; cd .git
         rm -r refs/heads; echo 'reftable' > refs/heads; echo 'ref: refs/heads/.invalid' > HEAD; mkdir reftable",
    );
    sandbox.sh("tree-fp").exits(0).prints(&format!("tree_fingerprint=none:{tree}\n")).stderr_has("reftable");
}
