//! `--files`, `--like`, `--clean-env` and `--stdout`: the same run on another host.

use docket_e2e::Sandbox;

use crate::{Log, repository};

const SHIP: &str =
    "log-capture --files before | tar --null -T - -c | sh -c 'cd $HOME && mkdir w && tar -x -C w'";
const REPLAY: &str =
    "sh -c 'cd $HOME/w && log-capture replay --like before --clean-env --stdout' > .retry-logs/replay.log";

#[track_caller]
fn assert_replays(sandbox: &Sandbox, before: &str, replay: &str) {
    let (before, replay) = (Log::of(sandbox, before), Log::of(sandbox, replay));
    assert_eq!(before.record.tree.unwrap().tree, replay.record.tree.unwrap().tree);
    assert_eq!((&before.record.locks, before.text()), (&replay.record.locks, replay.text()));
    assert_eq!(before.changes_to(&replay), "");
}

#[test]
fn the_team_path_works_into_a_folder_with_no_git() {
    for ignored in ["*.bin\nCargo.lock\n", "*.bin\n"] {
        let sandbox =
            repository("echo pinned > Cargo.lock; echo $$ > junk; cat forced.bin new; grep 2 src/code");
        sandbox
            .write(".gitignore", ignored)
            .write("forced.bin", "f\n")
            .write("other.bin", "")
            .write("new", "n\n");
        sandbox.sh("git add -f forced.bin; log-capture before --expect fail sh t.sh").exits(0);
        sandbox.sh("log-capture again --like before --expect fail").exits(0).stderr_has("running: sh t.sh");
        sandbox.sh("log-capture --files before | tr '\\0' ' '").prints(
            ".gitignore Cargo.lock README forced.bin new src/code t.sh .retry-logs/before.log .retry-logs/before.tree ",
        );
        sandbox.sh(SHIP).exits(0);
        sandbox.sh(REPLAY).exits(1).stderr_has("wrote .retry-logs/replay.log exit=1");
        assert_replays(&sandbox, "before", "replay");

        let patch = "cd $HOME/w && echo 2 > src/code && log-capture after --like replay --stdout";
        sandbox.sh(&format!("sh -c '{patch}' > .retry-logs/after.log")).exits(0);
        let after = Log::of(&sandbox, "after");
        assert_eq!(
            (&*Log::of(&sandbox, "replay").changes_to(&after), after.record.clean_env),
            ("M src/code", true)
        );
    }
}

#[test]
fn a_run_from_a_subfolder_is_replayed_in_that_subfolder() {
    let sandbox = repository("");
    let (ship, replay) = (SHIP.replace("tar --null", "tar -C .. --null"), REPLAY.replace("/w", "/w/src"));
    sandbox.sh(&format!("cd src; log-capture before cat code; {ship}; {replay}")).exits(0);
    assert_replays(&sandbox, "src/.retry-logs/before.log", "src/.retry-logs/replay.log");
    sandbox.sh("log-capture again --like src/.retry-logs/before.log").exits(0).stderr_has("running in src");
}

#[test]
fn a_copy_inside_another_repository_is_its_own_tree() {
    let sandbox = repository("cat src/code");
    sandbox.sh(&format!("git init -q $HOME; log-capture before sh t.sh; {SHIP}; {REPLAY}")).exits(0);
    assert_replays(&sandbox, "before", "replay");
}

#[test]
fn a_setup_step_and_a_rewritten_report_do_not_spoil_a_replay() {
    let sandbox = repository("echo $$ > report");
    sandbox
        .sh(&format!("sh t.sh; log-capture before sh t.sh; log-capture again --like before; {SHIP}"))
        .exits(0);
    sandbox.write("../home/w/venv/pyvenv.cfg", "").write("../home/w/venv/lib/six.py", "").sh(REPLAY).exits(0);
    assert_eq!(Log::of(&sandbox, "before").changes_to(&Log::of(&sandbox, "replay")), "");
}

#[test]
fn files_refuses_what_has_changed() {
    for (change, path) in
        [("echo 2 > src/code", "src/code"), ("rm README", "README"), ("echo > uv.lock", "uv.lock")]
    {
        let sandbox = repository("");
        sandbox.write(".gitignore", "uv.lock").write("uv.lock", "").sh("log-capture before true").exits(0);
        sandbox.sh(&format!("{change}; log-capture --files before")).exits(125).prints("").stderr_has(path);
    }
    Sandbox::new().sh("log-capture a true; log-capture --files a").exits(125).stderr_has("recorded no tree");
}

#[test]
fn files_refuses_untracked_secrets() {
    let sandbox = repository("");
    sandbox.write(".env.example", "");
    for name in [".env", "src/.env.local", "server.key", "id_ed25519"] {
        sandbox.write(name, "").sh("log-capture before true").exits(0);
        sandbox.sh("log-capture --files before").exits(125).prints("").stderr_has(name);
        sandbox.sh(&format!("git add {name}; log-capture --files before")).exits(0);
    }
}

#[test]
fn like_carries_over_locks_probes_and_the_timeout() {
    let sandbox = Sandbox::new();
    sandbox.write("pins", "1").sh("log-capture a --lock pins --probe 'cat pins' --timeout 1m true").exits(0);
    sandbox.write("pins", "2").sh("log-capture a --like a").exits(0).stderr_has("probing: cat pins");
    let log = Log::of(&sandbox, "a");
    assert_eq!((log.locks(), &*log.record.probes[0].output), (vec!["pins".into()], "2"));
    assert_eq!(log.record.timeout.unwrap().as_secs(), 60);
}

#[test]
fn like_refuses_a_log_that_it_cannot_trust() {
    let sandbox = repository("");
    sandbox.sh("log-capture a echo hello; sed 's/^hello/jello/' .retry-logs/a.log > edited").exits(0);
    sandbox.sh("log-capture b --like edited").exits(125).stderr_has("altered");
    sandbox.sh("log-capture b --like README").exits(125).stderr_has("no header");
    sandbox.sh("log-capture b --like absent").exits(125).stderr_has("no log .retry-logs/absent.log");
    sandbox.sh("echo x >> .retry-logs/a.tree; log-capture b --like a").exits(125).stderr_has("manifest");
}

#[test]
fn a_clean_environment_has_only_what_was_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.sh", "echo ${A-} ${B-}; ls -A $HOME; ls -A $TMPDIR; echo $HOME > home")
        .write("../home/.rc", "");
    sandbox
        .sh("export A=a B=b; log-capture a --clean-env --keep A sh -e t.sh; log-capture b --like a")
        .exits(0);
    assert_eq!([Log::of(&sandbox, "a").text(), Log::of(&sandbox, "b").text()], ["a\n", "a\n"]);
    sandbox.sh("test ! -e $(cat home); log-capture c --clean-env cargo --version").exits(0);
}
