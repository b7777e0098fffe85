//! What a log holds.

use std::os::unix::fs::PermissionsExt;

use docket_core::digest::Sha256;
use docket_e2e::Sandbox;

use crate::{Log, repository};

#[test]
fn the_four_classic_lines_come_first_and_the_output_last() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.sh("log-capture before sh -c 'echo out; echo err >&2; printf end; exit 3'");
    assert_eq!(outcome.exits(3).prints("wrote .retry-logs/before.log exit=3\n").stderr, "");
    let text = sandbox.read(".retry-logs/before.log");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!((lines[0], &lines[1][..6], lines[1].len()), ("label=before", "utc=20", 24));
    assert_eq!(
        lines[2..5],
        ["cmd=sh -c 'echo out; echo err >&2; printf end; exit 3'", "exit=3", "format=log-capture/1"]
    );
    assert!(text.ends_with("\nredactions=0\n\nout\nerr\nend"), "{text}");
    assert_eq!(
        sandbox.path(".retry-logs/before.log").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(sandbox.read(".retry-logs/.gitignore"), "*\n");
}

#[test]
fn the_header_tells_runs_apart_but_holds_no_values() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/tool", "#!/bin/sh\n");
    sandbox.sh("chmod +x bin/tool; FLAVOUR=vanilla PATH=bin:$PATH log-capture run tool").exits(0);
    let record = Log::of(&sandbox, "run").record;
    assert_eq!(record.program, sandbox.path("bin/tool").to_str().unwrap());
    assert_eq!(format!("{}\n{}\n", record.host, record.system), sandbox.sh("uname -n; uname -srm").stdout);
    assert!(record.env_names.contains(&"FLAVOUR".into()) && record.duration.is_some());
    sandbox.sh("cat .retry-logs/run.log").stdout_has("\ntree_fingerprint=unrecorded\n").never_says("vanilla");
}

#[test]
fn any_arguments_stay_on_one_line_and_run_again() {
    let sandbox = Sandbox::new();
    sandbox.sh("log-capture a -- printf '[%s]' 'x\nexit=9' \"it's\" '' --help $(printf '\\377')").exits(0);
    sandbox.sh("log-capture b --like a").exits(0);
    for label in ["a", "b"] {
        let log = Log::of(&sandbox, label);
        assert_eq!((log.header.exit, &log.output[..]), (Some(0), &b"[x\nexit=9][it's][][--help][\xff]"[..]));
    }
}

#[test]
fn the_tree_is_the_one_that_tree_fp_names() {
    let sandbox = repository("echo 2 > src/code; echo > new; rm README");
    let fingerprint = sandbox.sh("tree-fp").stdout;
    sandbox.sh("log-capture run sh t.sh").exits(0);
    let Log { record, .. } = Log::of(&sandbox, "run");
    assert_eq!(format!("tree_fingerprint={}\n", record.tree.unwrap()), fingerprint);
    assert_eq!(record.manifest_sha256, Some(Sha256::of(sandbox.read(".retry-logs/run.tree"))));
    let changes: Vec<_> = record.run_changes.iter().map(|it| format!("{} {}", it.kind, it.path)).collect();
    assert_eq!(changes, ["D README", "A new", "M src/code"]);

    sandbox.sh("log-capture run --no-tree true; test ! -e .retry-logs/run.tree").exits(0);
    assert_eq!(Log::of(&sandbox, "run").record.tree, None);
}

#[test]
fn without_tree_fp_only_an_explicit_tree_is_an_error() {
    let sandbox = repository("");
    sandbox.sh("cp \"$(command -v log-capture)\" ../alone").exits(0);
    sandbox.sh("PATH=/nowhere ../alone a /bin/sh t.sh").exits(0);
    assert_eq!(Log::of(&sandbox, "a").record.tree, None);
    sandbox.sh("PATH=/nowhere ../alone b --tree . /bin/sh t.sh").exits(125).stderr_has("needs tree-fp");
    sandbox.sh("../alone c sh t.sh").exits(0);
    assert!(Log::of(&sandbox, "c").record.tree.is_some());
}

#[test]
fn a_tree_may_be_named_from_outside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a", "1").sh("log-capture a --tree project ls; log-capture b --like a").exits(0);
    let (first, second) = (Log::of(&sandbox, "a"), Log::of(&sandbox, "b"));
    assert_eq!((second.record.tree, second.text()), (Some(first.record.tree.unwrap()), "project\n"));
}

#[test]
fn lockfiles_are_hashed_after_the_run_even_if_ignored() {
    let sandbox = repository("echo made > Cargo.lock");
    sandbox.write(".gitignore", "*.lock\npins\n").write("src/yarn.lock", "y").write("pins", "p");
    sandbox
        .sh("log-capture run --lock pins --lock absent sh t.sh")
        .exits(0)
        .stderr_has("absent is not recorded");
    let log = Log::of(&sandbox, "run");
    assert_eq!(log.locks(), ["Cargo.lock", "pins", "src/yarn.lock"]);
    assert_eq!(log.record.locks.values().next(), Some(&Sha256::of("made\n")));
    sandbox.sh("log-capture run --lock ../pins true").exits(125).stderr_has("is not inside");
}

#[test]
fn probes_are_recorded_whatever_they_say() {
    let sandbox = Sandbox::new();
    sandbox.sh("echo in | log-capture run --probe 'echo a; echo b >&2' --probe 'cat; exit 4' cat").exits(0);
    let log = Log::of(&sandbox, "run");
    let answers: Vec<_> = log.record.probes.iter().map(|probe| &probe.output).collect();
    assert_eq!((answers, log.text()), (vec![&"a\nb".into(), &"(exit 4)".into()], "in\n"));
}

#[test]
fn the_mirror_is_on_stderr() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sh("log-capture run --tee echo hello").exits(0).stderr, "hello\n");
    assert_eq!(sandbox.sh("log-capture run --tee --quiet echo hello").exits(0).stderr, "");
}

#[test]
fn another_evidence_folder_hides_nobodys_files() {
    let sandbox = repository("");
    sandbox.sh("RETRY_LOGS_DIR=../a/b log-capture run true").exits(0).prints("wrote ../a/b/run.log exit=0\n");
    assert_eq!(sandbox.read("../a/b/.gitignore"), "*\n");
    sandbox
        .sh("export RETRY_LOGS_DIR=src; log-capture a true; log-capture b true; test ! -e src/.gitignore")
        .exits(0);
    assert_eq!(Log::of(&sandbox, "src/a.log").record.tree, Log::of(&sandbox, "src/b.log").record.tree);
}
