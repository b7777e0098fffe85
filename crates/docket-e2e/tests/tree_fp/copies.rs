//! A tree that was shipped without its `.git`.

use docket_e2e::Sandbox;

use crate::{COMMIT, Session, project};

const SHIP: &str = "tree-fp --manifest > ../manifest; cp -R . ../copy; rm -rf ../copy/.git";

/// Ships the tree, and checks that the copy matches, also by way of a manifest of its own.
#[track_caller]
fn ship(sandbox: &Sandbox) {
    sandbox.output(SHIP);
    sandbox.sh("tree-fp ../copy --against ../manifest").exits(0);
    let second = "tree-fp ../copy --like ../manifest --manifest | tree-fp ../copy --like -";
    assert_eq!(sandbox.tree(second), sandbox.tree("tree-fp"));
}

#[track_caller]
fn shows(sandbox: &Sandbox, edit: &str, changes: &str) {
    let outcome = sandbox.sh(&format!("cd ../copy; {edit}; tree-fp --against ../manifest")).exits(2);
    assert_eq!(outcome.stdout.split_once('\n').unwrap().1, changes);
}

#[test]
fn a_copy_has_the_same_tree_whatever_the_hosts_configuration() {
    let sandbox = project("echo '*.txt text' > .gitattributes");
    let tree = sandbox.agrees_after(r"printf 'a\r\n' > a.txt; printf 'a\r\n' > b; : > run.log");
    sandbox.output(SHIP);
    sandbox.output(
        "git config --global core.autocrlf true; mkdir -p ~/.config/git; echo b > ~/.config/git/ignore",
    );
    sandbox.sh("tree-fp ../copy").exits(0).prints(&format!("tree_fingerprint=none:{tree}\n"));
}

#[test]
fn plain_takes_no_rules_from_above() {
    let sandbox = project("");
    assert_eq!(sandbox.write("src/run.log", "").files("--plain src"), "fees.py run.log");
}

#[test]
fn force_added_files_count_by_the_manifest() {
    let sandbox = project("mkdir build; echo 1 > build/kept; git add -f build/kept");
    ship(&sandbox);
    assert_ne!(sandbox.tree("tree-fp ../copy"), sandbox.tree("tree-fp"));
    shows(&sandbox, "echo 2 > build/kept; : > build/other", "M\tbuild/kept\n");
    sandbox.sh("tree-fp ../copy --like ../manifest").exits(0).never_says("build/kept");
}

#[test]
fn autocrlf_is_excused_only_in_the_files_it_touched() {
    let sandbox = project(r"git config core.autocrlf true; printf 'a\r\n' > dos.txt");
    ship(&sandbox);
    assert!(sandbox.read("../manifest").ends_with("test_fees.py\n#crlf\tdos.txt\n"));
    shows(
        &sandbox,
        r"printf 'b\r\n' > dos.txt; printf 'RATE = 1\r\n' > src/fees.py",
        "M\tdos.txt\nM\tsrc/fees.py\n",
    );
}

#[test]
fn modes_are_excused_only_where_git_overlooked_them() {
    let sandbox = project("echo run > run; chmod +x run; ln -s run link");
    sandbox.output("git config core.fileMode false; git config core.symlinks false");
    sandbox.output("chmod -x run; rm link; printf run > link");
    ship(&sandbox);
    shows(&sandbox, "chmod +x src/fees.py", "M\tsrc/fees.py\n");
}

#[test]
fn a_file_stored_before_its_attributes_matches_by_its_bytes() {
    let sandbox = project(r"printf 'a\r\n' > old.txt; echo raw > old.bin");
    sandbox.write(".gitattributes", "* text=auto\n*.bin filter=lfs\n").output(COMMIT);
    ship(&sandbox);
    shows(&sandbox, "echo a > old.txt; echo war > old.bin", "M\told.bin\nM\told.txt\n");
}

#[test]
fn hidden_rules_need_not_be_shipped() {
    let sandbox = project("");
    sandbox.output("echo '*' > tests/.gitignore; : > tests/conftest.py");
    ship(&sandbox);
    shows(&sandbox, "rm tests/.gitignore", "A\ttests/conftest.py\n");
    sandbox.sh("rm ../copy/tests/conftest.py; tree-fp ../copy --against ../manifest").exits(0);
}
