//! EXPECTED, `--expect-file` and `--save`.

use docket_core::digest::Sha256;
use docket_e2e::Sandbox;

use crate::{Session, is_quiet, project};

const REFUSAL: &str = "refuse: notes do not match this tree\n";

#[test]
fn a_match_may_be_spelled_in_many_ways() {
    let sandbox = project("");
    let (head, tree) = (sandbox.output("git rev-parse HEAD"), sandbox.tree("tree-fp"));
    let line = format!("tree_fingerprint={head}:{tree}\n");
    for expected in [
        line.clone(),
        line.to_uppercase(),
        format!("{head}:{tree}"),
        format!("none:{tree}"),
        format!("\u{FEFF} {tree}\r\n"),
    ] {
        sandbox.write("../note", &expected);
        for command in [
            r#". "$(cat ../note)""#,
            r#""$(cat ../note)""#,
            "--expect-file ../note",
            "--expect-file - < ../note",
        ] {
            is_quiet(sandbox.sh(&format!("tree-fp {command}")).prints(&line));
        }
    }
    let from_powershell: Vec<u8> =
        format!("\u{FEFF}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    is_quiet(sandbox.write("../note", from_powershell).sh("tree-fp --expect-file ../note"));
}

#[test]
fn a_mismatch_says_which_half_differs() {
    let sandbox = project("");
    let tree = sandbox.tree("tree-fp | tee ../note");
    let moved = sandbox.sh("git commit -q --allow-empty -m next; tree-fp --expect-file ../note").exits(2);
    moved.stdout_has(&tree).stderr_has(REFUSAL).stderr_has("HEAD differs").never_says("content differs");
    sandbox.sh(&format!("tree-fp . {tree}")).exits(0);
    sandbox.sh("tree-fp --plain --expect-file ../note").exits(0).stderr_has("HEAD was not checked");

    let edited = sandbox
        .sh("tree-fp > ../note; echo 2 > src/fees.py; rm -r tests; : > new; tree-fp --expect-file ../note");
    let edited = edited.exits(2).stderr_has(REFUSAL).stderr_has("content differs").never_says("HEAD differs");
    edited.stderr_has("A new").stderr_has("M src/fees.py").stderr_has("D tests/test_fees.py");
}

#[test]
fn an_empty_or_garbled_expectation_never_passes() {
    let sandbox = project("");
    for (arguments, message) in [
        (". ''", "EXPECTED is empty"),
        (". ' '", "EXPECTED is empty"),
        ("''", "DIR is empty"),
        (". 4b825dc", "EXPECTED is not a fingerprint"),
        ("--expect-file /dev/null", "/dev/null is empty"),
        ("--expect-file -", "standard input is empty"),
        ("--expect-file gone", "cannot read gone"),
        ("--against -", "it is empty"),
        ("--like -", "it is empty"),
    ] {
        sandbox.sh(&format!("tree-fp {arguments}")).exits(3).prints("").stderr_has(message);
    }
}

#[test]
fn the_note_is_no_part_of_the_tree() {
    let sandbox = project("");
    let line = sandbox.sh("tree-fp").stdout;
    for save in ["tree-fp --save src/note", "(cd src; tree-fp --save note)", "tree-fp > src/note"] {
        sandbox.output(save);
        assert_eq!(sandbox.read("src/note"), line);
        is_quiet(sandbox.sh("tree-fp --expect-file ./src/../src/note").prints(&line));
    }
    assert_ne!(sandbox.sh("tree-fp").stdout, line);
}

#[test]
fn a_mismatch_does_not_replace_its_expectation() {
    let sandbox = project("");
    sandbox.output("tree-fp --save note; echo 2 > src/fees.py");
    for _ in 0..2 {
        sandbox.sh("tree-fp --expect-file note --save note").exits(2).stderr_has("note was not written");
    }
}

#[test]
fn a_closed_stdout_keeps_the_verdict() {
    let sandbox = project("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("tree-fp").args([".", &"0".repeat(40)]).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn the_scripts_form_is_checked_the_scripts_way() {
    let sandbox = project("");
    // The script trims git's output, which drops the space before the first M.
    let status = Sha256::of("M src/fees.py\n?? new").short();
    let check = format!("tree-fp src tree_fingerprint={}:{status}", sandbox.output("git rev-parse HEAD"));
    sandbox.sh(&check).exits(2).stderr_has(REFUSAL).stderr_has("git status differs");
    sandbox.output("echo 2 > src/fees.py; : > new");
    sandbox.sh(&check).exits(0).stderr_has("misses a second edit");
    sandbox.sh(&format!("git commit -q --allow-empty -m next; {check}")).exits(2).stderr_has("HEAD differs");
    sandbox.sh(&format!("{check} --plain")).exits(3).stderr_has("only be checked in a git repository");
}

#[test]
fn stored_notes_still_open() {
    // The commit is made byte for byte as it was when the notes were taken.
    let sandbox = Sandbox::new();
    sandbox.output(
        "git init -q -b main; echo a > a; git add a
         GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000' git commit -qm a; echo b > a",
    );
    for note in ["tree-fp-1.txt", "tree-fingerprint-script.txt"] {
        sandbox.sh(&format!("tree-fp --expect-file \"$FIXTURES/formats/{note}\"")).exits(0);
    }
}
