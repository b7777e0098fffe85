//! `--manifest`, `--against` and `--files`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use docket_e2e::Sandbox;

use crate::{COMMIT, Session, is_quiet, project};

fn with_odd_names() -> Sandbox {
    let sandbox = project("ln -s src link; : > run; chmod +x run");
    let names = [
        "a b",
        " lead",
        "trail ",
        "tab\t",
        "new\nline",
        "\"quote",
        "back\\slash",
        "-dash",
        "日本/\x7F",
        "#hash",
    ];
    for name in names {
        sandbox.write(name, name);
    }
    if cfg!(target_os = "linux") {
        sandbox.write(OsStr::from_bytes(b"latin-\xE9"), "not UTF-8");
    }
    sandbox.output(COMMIT);
    sandbox
}

#[test]
fn a_manifest_is_the_line_and_gits_own_listing() {
    let sandbox = with_odd_names();
    let expected = sandbox.sh("tree-fp; git ls-tree -r HEAD").stdout;
    is_quiet(sandbox.sh("tree-fp --manifest").prints(&expected));
    sandbox.sh("git config core.autocrlf input; tree-fp --manifest").prints(&expected);
    sandbox.sh("tree-fp --manifest | tree-fp --plain --against -").exits(0);
}

#[test]
fn files_are_listed_for_tar() {
    let sandbox = with_odd_names();
    sandbox.sh("tree-fp --files -z").exits(0).prints(&sandbox.sh("git ls-files -z").stdout);
    sandbox.sh("tree-fp --files").exits(3).prints("").stderr_has(r#""new\nline""#).stderr_has("-z");
    sandbox.sh("rm new*; tree-fp --files").exits(0).stdout_has("\n./-dash\n").stdout_has("\na b\n");
    sandbox.sh(&format!("tree-fp --files . {}", "0".repeat(40))).exits(2).prints("");
}

#[test]
fn against_lists_changes_as_git_does() {
    let sandbox = with_odd_names();
    is_quiet(sandbox.sh("tree-fp --manifest > before; tree-fp --against before"));
    sandbox.output("mv before ..; echo 2 > src/fees.py; chmod -x run; rm -r tests new*; : > café");
    let outcome = sandbox.sh("tree-fp --against ../before").exits(2).stderr_has("refuse: notes do not match");
    outcome.prints(&sandbox.sh("tree-fp; git add -A; git diff --cached --no-renames --name-status").stdout);
}

#[test]
fn against_checks_head_too() {
    let script =
        "tree-fp --manifest > ../before; git commit -q --allow-empty -m next; tree-fp --against ../before";
    project("").sh(script).exits(2).stderr_has("HEAD differs");
}

#[test]
fn a_cut_or_edited_manifest_never_matches() {
    let sandbox = project("");
    let manifest = sandbox.output("tree-fp --manifest");
    for length in (0..manifest.len()).step_by(7) {
        sandbox.write("../cut", &manifest[..length]).sh("tree-fp --against ../cut").exits(3).prints("");
    }
    // The list now agrees with the tree, and only the first line does not.
    sandbox.output("tree-fp > ../edited; rm -r tests; tree-fp --manifest | tail -n +2 >> ../edited");
    sandbox
        .sh("tree-fp --against ../edited")
        .exits(3)
        .stderr_has("../edited as a manifest: it was cut off or edited");
}

#[test]
fn a_manifest_survives_windows() {
    let sandbox = with_odd_names();
    let text = format!("\u{FEFF}{}", sandbox.sh("tree-fp --manifest").stdout.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &utf16] {
        is_quiet(sandbox.write("../saved", saved).sh("tree-fp --against ../saved"));
    }
}

#[test]
fn a_manifest_survives_being_pasted() {
    is_quiet(project("").sh("tree-fp --manifest | sed 's/$/  /' | tree-fp --against -"));
}

#[test]
fn untracked_files_are_marked_on_request() {
    let sandbox = project("");
    let manifest = sandbox.sh(": > new; : > added; git add added; : > run.log; tree-fp --manifest").stdout;
    sandbox.sh("tree-fp --manifest --mark-untracked").prints(&format!("{manifest}#untracked\tnew\n"));
    sandbox.sh("tree-fp --manifest --mark-untracked --plain").exits(0).never_says("#untracked");
}

#[test]
fn a_stored_manifest_still_opens_and_a_newer_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("dos.txt", "a\r\n")
        .write("café", "b\n")
        .write("run", "c\n")
        .output("chmod +x run; ln -s run link");
    sandbox.sh(r#"tree-fp --against "$FIXTURES/formats/manifest-1.tree""#).exits(0);
    let newer = sandbox.sh("(tree-fp; echo '#format=tree-fp/2') | tree-fp --against -");
    newer.exits(3).stderr_has("needs a newer release");
}
