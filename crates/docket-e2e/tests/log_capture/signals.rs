//! Signals that are sent to `log-capture`.

use std::os::unix::process::ExitStatusExt;

use docket_e2e::{Outcome, Sandbox};

use crate::{Log, is_running, log_has, start, wait_until};

/// Says each signal that it gets, and goes on until the file `go` exists.
pub const LISTENER: &str = "for name in INT TERM HUP; do trap \"echo got $name\" $name; done
echo $PPID > capture; echo ready
until test -e go; do sleep 0.01; done 2> /dev/null; exit 1";

#[test]
fn the_partial_log_is_finished_and_we_die_as_the_command_did() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let sandbox = Sandbox::new();
        let capture = start(&sandbox, &[], "echo ready; exec sleep 600");
        sandbox.sh(&format!("kill -{name} {}", capture.id())).exits(0);
        let output = capture.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        Outcome::from(output).stdout_has(&format!("exit={}", 128 + number));
        let log = Log::of(&sandbox, "run");
        assert_eq!((log.record.interrupted.as_deref(), log.text()), (Some(name), "ready\n"));
    }
}

#[test]
fn the_command_gets_a_signal_once_whether_we_or_our_group_were_sent_it() {
    for (name, group) in [("INT", ""), ("INT", "-"), ("TERM", "-"), ("HUP", "")] {
        let sandbox = Sandbox::new();
        let capture = start(&sandbox, &[], LISTENER);
        sandbox.sh(&format!("kill -{name} {group}{}", capture.id())).exits(0);
        wait_until("the command has it", || log_has(&sandbox, "got "));
        sandbox.sh("sleep 0.2; touch go");
        Outcome::from(capture.wait_with_output().unwrap()).exits(1);
        assert_eq!(Log::of(&sandbox, "run").text(), format!("ready\ngot {name}\n"));
    }
}

#[test]
fn an_interrupted_run_is_never_the_expected_failure() {
    let sandbox = Sandbox::new();
    let script = "trap 'exit 1' TERM; sleep 600 & echo $! > pid; echo ready; wait";
    let capture = start(&sandbox, &["--expect", "fail"], script);
    sandbox.sh(&format!("kill {}", capture.id())).exits(0);
    Outcome::from(capture.wait_with_output().unwrap()).exits(143);
    assert_eq!(Log::of(&sandbox, "run").header.cut_short().unwrap(), "the run was interrupted (TERM)");
    wait_until("the grandchild is gone", || !is_running(&sandbox));
}

#[test]
fn a_signal_during_a_probe_keeps_the_command_from_starting() {
    let sandbox = Sandbox::new();
    sandbox.sh("log-capture run --probe 'kill $PPID; exec sleep 600' touch ran").exits(143);
    assert!(Log::of(&sandbox, "run").header.cut_short().is_some() && !sandbox.path("ran").exists());
}

#[test]
fn nohup_is_honoured() {
    let sandbox = Sandbox::new();
    sandbox.sh("nohup log-capture run sh -c 'kill -HUP $PPID $$; echo alive'").exits(0);
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.header.cut_short(), log.text()), (None, "alive\n"));
}
