//! One more send after a client failed with no reply, and the note on what it did differently.

use crate::*;

const RESEND: &str = "prompt-freeze --resend freeze.json --out resend.json";
const SEND_AGAIN: &str = "prompt-freeze --check resend.json --send";

/// A freeze whose send went to `client`, with its output in a file.
fn sent_to(client: &str) -> Sandbox {
    let sandbox = with_permit();
    sandbox.sh(&format!("{CHECK} --send -- {client} > reply.txt")).stderr_has("MATCH");
    sandbox
}

#[test]
fn a_failed_client_gets_one_more_send_under_a_new_freeze() {
    let sandbox = sent_to("false");
    sandbox.sh(CHECK).exits(1).stderr_has("one more send with --resend");
    sandbox
        .sh(&format!("{RESEND} --transport-error 'HTTP 429\n  slow down' --note 'Waited a minute.' --as sam"))
        .exits(0)
        .prints("WROTE resend.json\nRETRY_FLAG_SET\n");
    let (first, resend) = (record(&sandbox, "freeze.json"), record(&sandbox, "resend.json"));
    assert_eq!(resend["transport_error"], "the client exited with status 1: HTTP 429 slow down");
    assert_eq!(resend["situation"], "transport-error");
    assert_eq!((&resend["supersedes"], &first["resent_as"]), (&first["freeze_id"], &resend["freeze_id"]));
    for key in ["ticket", "retry_owner", "prompt_sha256", "schema_sha256", "prompt_path"] {
        assert_eq!(resend[key], first[key]);
    }
    sandbox.sh("prompt-freeze --show resend.json").stdout_has("| what differed | Waited a minute. (sam) |");
    sandbox.sh(&format!("rm freeze.* prompt.txt; {SEND_AGAIN} -- cat")).exits(0).prints(PROMPT);
}

#[test]
fn there_is_no_third_send() {
    let sandbox = sent_to("false");
    sandbox.sh(&format!("{RESEND}; {SEND_AGAIN} -- false")).exits(1);
    sandbox.sh(SEND_AGAIN).exits(1).prints("");
    sandbox.sh("prompt-freeze --resend resend.json --out third.json").exits(1).stderr_has("no third");
    sandbox.sh("prompt-freeze --resend freeze.json --out third.json").exits(1).stderr_has("already has");
    let third = FREEZE.replace("freeze.json", "third.json --allow-retry --supersedes");
    for old in ["freeze.json", "resend.json"] {
        sandbox.sh(&format!("{third} {old}")).exits(1).stderr_has("no third");
    }
    sandbox.write("prompt.txt", "Be brief.\n").sh(&format!("{third} resend.json")).exits(0);
}

#[test]
fn of_many_callers_one_gets_the_resend() {
    let race = "for n in $(seq 20); do prompt-freeze --resend freeze.json --out r$n.json & done; wait";
    assert_eq!(sent_to("false").sh(race).stdout.matches("WROTE").count(), 1);
}

#[test]
fn only_a_send_that_got_no_reply_is_made_again() {
    with_permit().sh(RESEND).exits(1).stderr_has("has not been sent");
    sent_to("cat").sh(&format!("{RESEND} --transport-error 429")).exits(1).stderr_has("succeeded");
    sent_to("false").sh(&format!("{RESEND} --as dev.b")).exits(1).stderr_has("not 'dev.b'");
    sent_to("false").sh(&format!("{FREEZE} --situation wrong-tool-call; {RESEND}")).exits(1);
    sent_to("true")
        .sh(&format!("{RESEND}; cat resend.json"))
        .exits(0)
        .stdout_has("the client printed nothing");
}

#[test]
fn after_a_send_to_a_pipe_the_caller_says_what_failed() {
    let sandbox = with_permit();
    sandbox.sh(&format!("{CHECK} --send; {RESEND} --transport-error ' '")).exits(2).stderr_has("say how");
    let key = format!("sk-ant-{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3");
    sandbox.sh(&format!("{RESEND} --transport-error 'bad key {key}'")).exits(0);
    assert_eq!(record(&sandbox, "resend.json")["transport_error"], "bad key [redacted:anthropic-key]");
}

#[test]
fn a_resend_that_cannot_be_written_is_not_used_up() {
    let sandbox = sent_to("false");
    for out in ["freeze.json", "prompt.txt", "no/such/folder.json"] {
        sandbox.sh(&format!("prompt-freeze --resend freeze.json --out {out}")).exits(2);
    }
    sandbox.sh(&format!("{RESEND} --prompt prompt.txt")).exits(2).stderr_has("usage:");
    sandbox.sh(RESEND).exits(0);
}

#[test]
fn a_note_follows_the_send_and_replaces_no_other() {
    let note = |text| format!("prompt-freeze --note '{text}' --out freeze.json");
    with_permit().sh(&note("Too early.")).exits(1).stderr_has("has not been sent");
    let sandbox = sent_to("cat");
    sandbox.sh("prompt-freeze --show freeze.json").stdout_has("with --note");
    sandbox.sh(&note(" ")).exits(2);
    sandbox.sh(&note("It called lookup_fee.")).exits(0).prints("WROTE freeze.json\n");
    sandbox.sh(&note("It gave no total.")).exits(0);
    let shown = sandbox.sh("prompt-freeze --show freeze.json --format json").json();
    assert_eq!(shown["notes"], serde_json::json!(["It called lookup_fee.", "It gave no total."]));
}
