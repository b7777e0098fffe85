//! What can go wrong around a run. Signals and terminals have modules of their own.

use docket_e2e::{Outcome, Sandbox};

use crate::{Log, is_running, repository, start, wait_until};

#[test]
fn mistakes_are_125_before_anything_runs() {
    let sandbox = Sandbox::new();
    for arguments in [
        "a/b",
        "..",
        "a..b",
        "''",
        "'a\nb'",
        "a --timeout soon",
        "a --expect red",
        "a --keep X",
        "a --like b",
        "a --tree absent",
        "a --tree . --no-tree",
        "a --mask-env A=b",
        "a --nope",
        "--files a",
    ] {
        sandbox.sh(&format!("log-capture {arguments} touch ran")).exits(125).prints("");
    }
    sandbox.sh("log-capture").exits(125);
    sandbox.sh("log-capture label").exits(125).stderr_has("no command");
    sandbox.sh("ls -A").prints("");
}

#[test]
fn an_unwritable_folder_is_125_before_anything_runs() {
    let sandbox = Sandbox::new();
    // Root can write to any folder, but not to a file as if it were one.
    sandbox.write(".retry-logs", "").sh("log-capture run touch ran").exits(125).stderr_has(".retry-logs");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn earlier_logs_are_kept_with_their_manifests() {
    let sandbox = repository("");
    sandbox.sh("for n in 1 2 3 4 5; do echo $n > src/code; log-capture run echo $n; done").exits(0);
    assert_eq!(Log::of(&sandbox, "run").text(), "5\n");
    for number in 1..5 {
        let log = Log::of(&sandbox, &format!("run.{number}"));
        assert_eq!(log.text(), format!("{number}\n"));
        assert_eq!(log.record.tree, Some(log.manifest.unwrap().fingerprint));
    }
}

#[test]
fn a_label_in_use_is_refused_and_others_are_free() {
    let sandbox = Sandbox::new();
    let first = start(&sandbox, &[], "echo ready; until test -e go; do sleep 0.01; done; echo done");
    sandbox.sh("log-capture run touch ran").exits(125).stderr_has("another run is still writing");
    sandbox.sh("test ! -e ran; log-capture other touch go").exits(0);
    Outcome::from(first.wait_with_output().unwrap()).exits(0);
    assert_eq!(Log::of(&sandbox, "run").text(), "ready\ndone\n");
}

#[test]
fn runs_that_race_for_a_label_lose_no_log() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.sh("for n in $(seq 24); do log-capture run echo $n & done; wait");
    let written = outcome.stdout.lines().count();
    assert_eq!(written + outcome.stderr.matches("another run").count(), 24, "{outcome:?}");
    sandbox.sh("grep -l '^exit=0' .retry-logs/*.log | grep -c .").prints(&format!("{written}\n"));
}

#[test]
fn after_kill_the_log_is_this_runs_and_unfinished() {
    let sandbox = Sandbox::new();
    sandbox.sh("log-capture run echo passed").exits(0);
    let mut capture = start(&sandbox, &[], "echo $$ > pid; echo ready; exec sleep 600");
    capture.kill().unwrap();
    capture.wait().unwrap();
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.header.exit, log.text()), (None, "ready\n"));
    // The command lives on, and must not hold the label.
    sandbox.sh("log-capture run true; kill $(cat pid)").exits(0);
}

#[test]
fn a_full_disk_is_125_and_stops_the_command() {
    let sandbox = Sandbox::new();
    for command in ["yes", "seq 200000", "sh -c 'seq 200000; exec sleep 600'"] {
        let outcome = sandbox.sh(&format!("ulimit -f 200; log-capture run --expect pass {command}"));
        outcome.exits(125).prints("").stderr_has("cannot write .retry-logs/run.log");
        assert_eq!(Log::of(&sandbox, "run").header.exit, None);
    }
    sandbox.sh("ulimit -f 1; log-capture run touch ran").exits(125);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_silent_grandchild_is_recorded_and_left_running() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("log-capture run sh -c 'sleep 600 & echo $! > pid; echo done'")
        .exits(0)
        .stderr_has("still running");
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.record.leftover_process, log.text(), is_running(&sandbox)), (true, "done\n", true));
    sandbox.sh("kill $(cat pid)").exits(0);
}

#[test]
fn fresh_output_renews_the_grace() {
    let sandbox = Sandbox::new();
    sandbox.sh("log-capture run sh -c 'for n in $(seq 15); do sleep 0.1; echo $n; done &'").exits(0);
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.record.leftover_process, log.text().lines().count()), (false, 15));
}

#[test]
fn a_grandchild_that_never_stops_writing_is_cut_off() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("log-capture run sh -c 'while echo more; do sleep 0.05; done & echo $! > pid; exit 3'")
        .exits(3);
    assert!(Log::of(&sandbox, "run").record.leftover_process);
    wait_until("its next write ends it", || !is_running(&sandbox));
}

#[test]
fn binary_output_and_long_lines_are_stored_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bytes = vec![0; 1 << 20];
    random.fill(&mut bytes);
    bytes.resize(5 << 20, b'x');
    let sandbox = Sandbox::new();
    sandbox.write("bytes", &bytes).sh("log-capture run cat < bytes").exits(0);
    assert!(Log::of(&sandbox, "run").output == bytes);
}

#[test]
fn a_header_that_outgrows_its_room_is_still_whole() {
    let sandbox = repository("echo out; mkdir made; cd made; touch $(seq 600)");
    sandbox.sh("log-capture run sh t.sh").exits(0);
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.record.run_changes.len(), log.text()), (600, "out\n"));
    sandbox.sh("ls -A .retry-logs").prints(".gitignore\nrun.log\nrun.tree\n");
}

#[test]
fn a_command_that_cleans_the_folder_away_still_gets_its_log() {
    let sandbox = repository("echo one; git clean -qxfd; echo two");
    sandbox.sh("log-capture run sh t.sh").exits(0);
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.text(), log.manifest.is_some()), ("one\ntwo\n", true));
}
