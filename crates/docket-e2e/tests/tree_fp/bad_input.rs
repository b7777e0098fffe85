//! What cannot be read is exit 3 with its path, never a fingerprint of the rest.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use docket_e2e::{Outcome, Sandbox};

use crate::{Session, project};

/// Runs tree-fp as someone whom permissions bind. Under root that is another user, who owns nothing here.
fn without_privilege(sandbox: &Sandbox) -> Outcome {
    sandbox.output("chmod 755 ..; cp \"$(command -v tree-fp)\" ../tree-fp; chmod 755 ../tree-fp");
    let mut command = sandbox.command(sandbox.path("../tree-fp"));
    if sandbox.path("").metadata().unwrap().uid() == 0 {
        command.uid(54321).gid(54321);
    }
    Outcome::of(command.env_remove("HOME"))
}

#[test]
fn every_unreadable_path_is_named() {
    let sandbox = project("");
    sandbox.output("mkdir locked; : > locked/a; echo a > new; chmod 000 locked new src/fees.py");
    let outcome = without_privilege(&sandbox);
    sandbox.output("chmod 700 locked");
    let outcome = outcome.exits(3).prints("").stderr_has("cannot read locked/: Permission denied");
    outcome.stderr_has("cannot read new:").stderr_has("cannot read src/fees.py:");
}

#[test]
fn what_is_ignored_need_not_be_readable() {
    let sandbox = project("echo data/ > .git/info/exclude");
    let line = sandbox.sh("tree-fp").stdout;
    sandbox.output("chmod -R a+rX .; mkdir build data; : > run.log; chmod 000 build data run.log");
    let outcome = without_privilege(&sandbox);
    sandbox.output("chmod 700 build data");
    outcome.exits(0).prints(&line);
}

#[test]
fn another_users_repository_keeps_its_settings() {
    let sandbox = project(
        "git config core.autocrlf true; echo mine > .git/mine; git config core.excludesFile .git/mine",
    );
    let line = sandbox.sh(r"printf 'a\r\n' > dos.txt; : > mine; chmod -R a+rX .; tree-fp").stdout;
    without_privilege(&sandbox).exits(0).prints(&line);
}

#[test]
fn a_damaged_index_is_refused() {
    let sandbox = project("");
    let index = fs::read(sandbox.path(".git/index")).unwrap();
    let flipped = (0..index.len()).step_by(5).map(|position| {
        let mut index = index.clone();
        index[position] ^= 0x41;
        index
    });
    let cut = (0..index.len()).step_by(23).map(|length| index[..length].to_vec());
    for damaged in flipped.chain(cut) {
        sandbox.write(".git/index", damaged).sh("tree-fp").exits(3).prints("").stderr_has(".git/index");
    }
}

#[test]
fn damage_that_no_checksum_reveals_causes_no_crash() {
    for version in [2, 4] {
        let sandbox = project("git config index.skipHash true");
        sandbox.output(&format!("git update-index --force-write-index --index-version {version}"));
        let index = fs::read(sandbox.path(".git/index")).unwrap();
        for position in (0..index.len()).step_by(3) {
            let mut damaged = index.clone();
            damaged[position] ^= 0xC1;
            sandbox.write(".git/index", damaged).sh("tree-fp || test $? = 3").exits(0);
        }
    }
}

#[test]
fn a_damaged_repository_is_not_taken_for_a_plain_folder() {
    for damage in [
        "rm .git/HEAD",
        "echo garbage > .git/HEAD",
        "echo garbage > .git/refs/heads/main",
        "echo '[core' >> .git/config",
        "rm -rf .git; echo 'gitdir: /gone' > .git",
        "git update-index --split-index; rm .git/sharedindex.*",
    ] {
        let sandbox = project("");
        sandbox.sh(&format!("{damage}; tree-fp")).exits(3).prints("").stderr_has(".git");
        sandbox.sh("tree-fp --plain").exits(0);
    }
}

#[test]
fn mistakes_on_the_command_line_are_exit_3() {
    let sandbox = project("git init -q -b main --bare ../bare");
    for (arguments, message) in [
        ("gone", "cannot open gone"),
        ("src/fees.py", "src/fees.py is not a folder"),
        ("../bare", "bare repository"),
        ("--save gone/note", "cannot write gone/note"),
        ("--manifests", "did you mean --manifest?"),
        ("--manifest --files", "cannot go with"),
        (". a --expect-file b", "cannot go with"),
        (". a b", "unexpected argument 'b'"),
    ] {
        sandbox.sh(&format!("tree-fp {arguments}")).exits(3).prints("").stderr_has(message);
    }
}
