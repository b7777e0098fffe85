//! TREE names the content, and nothing else.

use std::collections::HashSet;

use docket_e2e::Sandbox;

use crate::{COMMIT, Session, is_quiet, project};

#[test]
fn a_clean_checkout_is_its_commit_and_that_commits_tree() {
    let sandbox = project("");
    let line =
        sandbox.output("echo tree_fingerprint=$(git rev-parse HEAD):$(git rev-parse 'HEAD^{tree}')") + "\n";
    for command in
        ["tree-fp", "tree-fp .", "tree-fp src", "cd src; tree-fp", "cd .git; tree-fp", "tree-fp --rehash"]
    {
        is_quiet(sandbox.sh(command).prints(&line));
    }
}

#[test]
fn an_empty_folder_is_the_empty_tree() {
    let line = "tree_fingerprint=none:4b825dc642cb6eb9a060e54bf8d69288fbee4904\n";
    is_quiet(Sandbox::new().sh("tree-fp").prints(line));
    is_quiet(Sandbox::new().sh("git init -q -b main; tree-fp").prints(line));
}

#[test]
fn each_edit_gives_a_new_tree() {
    let sandbox = project("");
    let mut seen = HashSet::new();
    for edit in [
        "true",
        "echo 'RATE = 2' > src/fees.py",
        "echo 'RATE = 3' > src/fees.py",
        "echo a > new",
        "echo b > new",
        "chmod +x new",
        "mv new renamed",
        "rm renamed; ln -s nowhere renamed",
        "rm renamed; ln -s src renamed",
        "rm src/fees.py",
        "mkdir src/fees.py; : > src/fees.py/inside",
        "rm -r tests; echo file > tests",
        "mkdir a a.b; : > a/x; : > a.b/x; : > a-; : > a0",
    ] {
        assert!(seen.insert(sandbox.agrees_after(edit)), "{edit}");
    }
}

#[test]
fn what_is_not_content_leaves_the_tree_alone() {
    let sandbox = project("");
    let tree = sandbox.agrees_after("echo 'RATE = 2' > src/fees.py; echo a > new");
    for edit in [
        "git add -N new",
        "git add -A",
        "git rm -q --cached src/fees.py",
        "touch tests/test_fees.py; chmod 600 new",
        "mkdir -p empty/inside build; : > build/out; : > run.log; mkfifo pipe",
        "git config status.showUntrackedFiles no; git config core.quotePath false",
        COMMIT,
    ] {
        assert_eq!(sandbox.agrees_after(edit), tree, "{edit}");
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_counts() {
    let sandbox = project("git config core.trustctime false; git config core.checkStat minimal");
    let before = sandbox.tree("tree-fp");
    sandbox.output("echo 'RATE = 2' > src/fees.py; touch -t 202001010000 src/fees.py");
    assert_ne!(sandbox.tree("tree-fp"), before);
    assert_eq!(sandbox.tree("tree-fp"), sandbox.tree("tree-fp --plain"));
}

#[test]
fn the_index_is_trusted_unless_it_is_too_recent_or_rehash_is_given() {
    // The filter makes the index's id differ from the bytes on disk, which shows where an id came from.
    let sandbox =
        project("git config filter.up.clean 'tr a-z A-Z'; echo 'a filter=up' > .gitattributes; echo a > a");
    let (stored, raw) = (sandbox.output("git rev-parse 'HEAD^{tree}'"), sandbox.tree("tree-fp --plain"));
    assert_ne!(stored, raw);
    assert_eq!(sandbox.tree("tree-fp"), stored);
    assert_eq!(sandbox.tree("tree-fp --rehash"), raw);
    assert_eq!(sandbox.tree("touch -d 2020-01-01T00:00:00.5 .git/index; tree-fp"), stored);
    assert_eq!(sandbox.tree("touch -r a .git/index; tree-fp"), raw);
}

#[test]
fn edits_that_git_is_told_to_overlook_count() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let sandbox = project("");
        let mut seen = HashSet::new();
        for edit in
            [&format!("git update-index {flag} src/fees.py"), "echo 2 > src/fees.py", "rm src/fees.py"]
        {
            assert_eq!(sandbox.output(&format!("{edit}; git status --porcelain")), "");
            assert_eq!(sandbox.tree("tree-fp"), sandbox.tree("tree-fp --plain"));
            assert!(seen.insert(sandbox.tree("tree-fp")), "{flag}: {edit}");
        }
    }
}

#[test]
fn modes_follow_the_index_where_git_distrusts_the_disk() {
    let sandbox = project("echo run > run; chmod +x run; ln -s run link");
    let tree = sandbox.tree("tree-fp");
    assert_eq!(
        sandbox.agrees_after("git config core.fileMode false; chmod -x run; chmod +x src/fees.py"),
        tree
    );
    assert_eq!(sandbox.agrees_after("git config core.symlinks false; rm link; printf run > link"), tree);
    sandbox.agrees_after("echo new > new; chmod +x new; echo more >> run; printf elsewhere > link");
}

#[test]
fn a_deep_tree_needs_few_handles_and_little_stack() {
    let sandbox = project("");
    let depth = if cfg!(target_os = "linux") { 1900 } else { 400 };
    sandbox.write("d/".repeat(depth) + "leaf", "deep");
    // Git is slow at this depth. `--against` works the id out a second way, from the list of files.
    let outcome = sandbox.sh("ulimit -n 64; tree-fp --manifest | tee ../deep | tree-fp --against -");
    sandbox.output("rm -rf d");
    outcome.exits(0);
    assert!(sandbox.read("../deep").contains(
        "/d/leaf
"
    ));
}

#[test]
fn nothing_is_written_and_git_is_not_needed() {
    let sandbox = project("");
    sandbox.output("echo 2 > src/fees.py; touch tests/test_fees.py; echo a > new");
    let state = "find . -type f -exec cksum {} + | sort; find . | sort";
    let before = sandbox.output(state);
    let tree = sandbox.tree("tool=$(command -v tree-fp); PATH=/nowhere; unset HOME; \"$tool\" --manifest");
    assert_eq!(sandbox.output(state), before);
    assert_eq!(tree, sandbox.agrees_after("true"));
}
