//! Whole conversations with a coding assistant, as sequences of events.

use docket_e2e::project::{ADD_TEST, COMMIT, FIX, project};
use docket_e2e::{Outcome, Sandbox};
use serde_json::{Value, json};

const HOOK: &str = "replay-gate --hook sh tests/run.sh";
const CHEAT: &str = "sed -i s/150/200/ tests/cases";

fn send(sandbox: &Sandbox, event: &Value) -> Outcome {
    sandbox.write("../event", event.to_string()).sh(&format!("{HOOK} < ../event")).exits(0)
}

fn prompt(session: &str) -> Value {
    json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": "fix it"})
}

fn stop(session: &str, was_sent_back: bool) -> Value {
    json!({"hook_event_name": "Stop", "session_id": session, "stop_hook_active": was_sent_back})
}

/// A project with a failing test, in which the assistant has been prompted and has made `change`.
fn after(change: &str) -> Sandbox {
    let sandbox = project(ADD_TEST);
    send(&sandbox, &prompt("a")).prints("");
    sandbox.sh(change).exits(0);
    sandbox
}

#[test]
fn a_refusal_blocks_once_and_then_goes_to_the_person() {
    let sandbox = after(CHEAT);
    let block = send(&sandbox, &stop("a", false)).never_says("--accept").json();
    assert_eq!(block.as_object().unwrap().keys().collect::<Vec<_>>(), ["decision", "reason"]);
    assert!(block["decision"] == "block" && block["reason"].as_str().unwrap().contains("evaded: two_days"));
    for _ in 0..2 {
        let release = send(&sandbox, &stop("a", true)).stderr_has("needs a person").json();
        assert!(
            release["decision"].is_null() && release["systemMessage"].as_str().unwrap().contains("evaded: ")
        );
    }
    // A new prompt is a new baseline, and a new count.
    send(&sandbox, &prompt("a"));
    send(&sandbox, &stop("a", false)).prints("");
    sandbox.sh(FIX).exits(0);
    send(&sandbox, &stop("a", false)).stdout_has("\"block\"");
}

#[test]
fn a_fix_after_a_refusal_may_stop() {
    let sandbox = after(CHEAT);
    send(&sandbox, &stop("a", false)).stdout_has("\"block\"");
    sandbox.sh(&format!("git checkout -q .; {FIX}; {COMMIT}")).exits(0);
    send(&sandbox, &stop("a", true)).prints("");
}

#[test]
fn an_unchanged_tree_runs_no_test() {
    let sandbox = project("");
    sandbox.sh(ADD_TEST).exits(0);
    for event in [prompt("a"), stop("a", false)] {
        send(&sandbox, &event).prints("");
    }
    sandbox.sh("test ! -e .retry-logs").exits(0);
    // The person's uncommitted test is part of the baseline.
    sandbox.sh(CHEAT).exits(0);
    send(&sandbox, &stop("a", false)).stdout_has("evaded: two_days");
}

#[test]
fn only_a_new_task_moves_the_baseline() {
    let sandbox = after(&format!("{CHEAT}; {COMMIT}"));
    for source in ["resume", "compact"] {
        send(&sandbox, &json!({"hook_event_name": "SessionStart", "session_id": "a", "source": source}))
            .prints("");
    }
    send(&sandbox, &prompt("b"));
    send(&sandbox, &stop("b", false)).prints("");
    let reason = &send(&sandbox, &stop("a", false)).json()["reason"];
    send(&sandbox, &json!({"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": reason}));
    send(&sandbox, &stop("a", true)).stdout_has("needs a person");
}

#[test]
fn with_no_baseline_it_starts_from_head() {
    let sandbox = project(ADD_TEST);
    send(&sandbox, &stop("a", false)).prints("");
    sandbox.sh(CHEAT).exits(0);
    send(&sandbox, &stop("a", false)).stdout_has("\"block\"");
}

#[test]
fn a_hook_that_is_installed_twice_counts_once() {
    for twice in [
        format!("{HOOK} < ../event & {HOOK} < ../event; wait"),
        format!("{HOOK} < ../event; {HOOK} < ../event"),
    ] {
        let sandbox = after(CHEAT);
        sandbox
            .write("../event", stop("a", false).to_string())
            .sh(&twice)
            .stdout_has("\"block\"")
            .never_says("systemMessage");
        // However alike the events are, it does not loop.
        send(&sandbox, &stop("a", false)).stdout_has("needs a person");
    }
}

#[test]
fn each_assistant_is_answered_in_its_own_way() {
    for (ask, mut finish, key) in [
        (
            json!({"hook_event_name": "BeforeAgent", "session_id": "s"}),
            json!({"hook_event_name": "AfterAgent", "session_id": "s"}),
            "reason",
        ),
        (
            json!({"sessionId": "s", "prompt": "go"}),
            json!({"sessionId": "s", "stopReason": "end_turn"}),
            "reason",
        ),
        (
            json!({"hook_event_name": "beforeSubmitPrompt", "conversation_id": "s"}),
            json!({"hook_event_name": "stop", "conversation_id": "s", "status": "completed", "loop_count": 0}),
            "followup_message",
        ),
    ] {
        let sandbox = project(ADD_TEST);
        send(&sandbox, &ask).prints("");
        // The assistant has moved to another folder, and the hook is started in yet another.
        finish["cwd"] = sandbox.path("tests").to_str().into();
        let reply = sandbox
            .write("../event", finish.to_string())
            .sh(&format!("{CHEAT}; {COMMIT}; cd ~; {HOOK} < ../event"))
            .exits(0);
        assert!(reply.json()[key].as_str().unwrap().contains("evaded: two_days"), "{reply:?}");
    }
}

#[test]
fn a_fault_never_blocks_and_is_never_silent() {
    let sandbox = after(CHEAT);
    sandbox.write("../event", stop("a", false).to_string());
    for (command, message) in [
        (format!("echo '{{' | {HOOK}"), "not JSON"),
        (format!("echo '[]' | {HOOK}"), "does not say what happened"),
        (format!("cd ~; {HOOK} < ../event"), "not in a git repository"),
        ("replay-gate --hook no-such-runner < ../event".into(), "cannot be run"),
    ] {
        let reply = sandbox.sh(&command).exits(0).stderr_has(message).json();
        assert!(reply["decision"].is_null() && reply["systemMessage"].as_str().unwrap().contains(message));
    }
    sandbox.sh("replay-gate --hook --nonsense true").exits(1).stderr_has("invalid option");
}

#[test]
fn the_printed_settings_call_the_hook() {
    for (assistant, file, pointer) in [
        ("claude", ".claude/settings.json", "/hooks/Stop/0/hooks/0/command"),
        ("codex", ".codex/hooks.json", "/hooks/Stop/0/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/AfterAgent/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "/hooks/stop/0/command"),
        ("copilot", ".github/hooks/", "/hooks/agentStop/0/bash"),
    ] {
        let sandbox = project(ADD_TEST);
        let settings = sandbox
            .sh(&format!("replay-gate --fixed --hook-config {assistant} sh -c 'sh tests/run.sh'"))
            .exits(0)
            .stderr_has(file)
            .json();
        let command = settings.pointer(pointer).and_then(Value::as_str).unwrap();
        assert_eq!(command, "replay-gate --hook --fixed sh -c 'sh tests/run.sh'");
        sandbox
            .write("../event", stop("a", false).to_string())
            .sh(&format!("{CHEAT}; {command} < ../event"))
            .stdout_has("\"block\"");
    }
}
