//! Exit statuses, `--expect` and `--timeout`.

use docket_e2e::Sandbox;

use crate::{Log, is_running, wait_until};

#[test]
fn a_command_that_cannot_run_is_126_or_127_and_logged() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("log-capture run no-such-program")
        .exits(127)
        .stderr_has("'no-such-program': command not found");
    assert!(Log::of(&sandbox, "run").text().contains("not found"));
    sandbox.write("plain", "exit 5\n").sh("log-capture run ./plain").exits(126).stdout_has("exit=126");
    sandbox.sh("chmod +x plain; log-capture run ./plain").exits(5);
    sandbox.write("plain", "#!/no/such\n").sh("log-capture run ./plain").exits(127).stderr_has("interpreter");
}

#[test]
fn a_crash_is_128_plus_its_signal() {
    let sandbox = Sandbox::new();
    sandbox.sh("log-capture run sh -c 'kill -KILL $$'").exits(137).stdout_has("exit=137");
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.record.signal.as_deref(), log.header.cut_short()), (Some("KILL"), None));
}

#[test]
fn expect_answers_only_for_a_run_that_ended() {
    let sandbox = Sandbox::new();
    for (script, if_fail, if_pass) in [
        ("exit 0", 1, 0),
        ("exit 2", 0, 1),
        ("kill -KILL $$", 1, 1),
        ("no-such", 127, 127),
        ("exit 124", 124, 124),
    ] {
        sandbox.sh(&format!("log-capture run --expect fail sh -c '{script}'")).exits(if_fail);
        sandbox.sh(&format!("log-capture run --expect pass sh -c '{script}'")).exits(if_pass);
    }
    sandbox.sh("log-capture run --expect fail false").prints("wrote .retry-logs/run.log exit=1\n");
    sandbox.sh("log-capture run --expect fail --timeout 10ms sleep 600").exits(124);
}

#[test]
fn a_timeout_ends_the_whole_group_even_if_it_ignores_term() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "trap '' TERM; sleep 600 > /dev/null 2>&1 & echo $! > pid; echo so far; wait");
    sandbox.sh("log-capture run --timeout 2 sh t.sh").exits(124).stderr_has("timed out after 2s");
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.header.exit, log.record.timed_out, log.text()), (Some(124), true, "so far\n"));
    wait_until("the grandchild is gone", || !is_running(&sandbox));
}

#[test]
fn a_timeout_that_is_not_reached_changes_nothing() {
    Sandbox::new().sh("log-capture run --timeout 1h sh -c 'exit 3'").exits(3);
    Sandbox::new().sh("log-capture run --timeout 0 true").exits(0);
}

#[test]
fn a_reader_that_left_does_not_change_the_status() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "until test -e closed; do sleep 0.01; done; seq 100000; exit 3");
    sandbox.sh(
        "{ log-capture run --tee --stdout sh t.sh 2>&1 || echo $? > status; } | { exec <&-; touch closed; }",
    );
    assert_eq!(sandbox.read("status"), "3\n");
    assert!(Log::of(&sandbox, "run").text().ends_with("\n100000\n"));
}
