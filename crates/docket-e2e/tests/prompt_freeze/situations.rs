//! The decision table, and the block for the ticket.

use crate::*;

#[test]
fn only_a_transport_error_can_be_retried() {
    for (situation, next_step) in [
        ("wrong-tool-call", "the prompt owner (dev.a) makes a new freeze"),
        ("schema-differs", "the schema owner repairs the file"),
        ("secrets", "redaction is a separate review"),
    ] {
        let sandbox = with_inputs();
        let freeze = format!("{FREEZE} --prompt-owner dev.a --situation {situation}");
        sandbox.sh(&format!("{freeze} --allow-retry")).exits(1).stderr_has(situation).stderr_has(next_step);
        sandbox.sh(&freeze).exits(0);
        sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(1).stderr_has(situation);
        sandbox.sh(&format!("{FREEZE} --situation transport-error")).exits(1).stderr_has("cannot become");
        sandbox
            .write("freeze.json", sandbox.read("freeze.json").replace("allowed\": false", "allowed\": true"));
        sandbox.sh("prompt-freeze --check freeze.json --send").exits(1).prints("").stderr_has(next_step);
    }
}

#[test]
fn a_lost_prompt_is_recorded_and_never_allowed() {
    let sandbox = with_inputs();
    let freeze =
        "prompt-freeze --situation prompt-unavailable --ticket RD-14 --retry-owner sam --out freeze.json";
    sandbox.sh(&format!("{freeze} --prompt prompt.txt")).exits(2);
    sandbox.sh(freeze).exits(0);
    sandbox.sh(&format!("{freeze} --allow-retry")).exits(1).stderr_has("nothing can be allowed");
    sandbox.sh("prompt-freeze --check freeze.json").exits(1).stdout_has("prompt_ok=False");
}

#[test]
fn a_new_id_does_not_free_a_text_that_caused_a_wrong_tool_call() {
    let sandbox = with_inputs();
    sandbox.sh(&format!("{FREEZE} --situation wrong-tool-call")).exits(0);
    let next =
        format!("{} --supersedes freeze.json --allow-retry", FREEZE.replace("freeze.json", "next.json"));
    sandbox.sh(&next).exits(1).stderr_has("never resent");
    sandbox.write("prompt.txt", "Be brief.\n").sh(&next).exits(0);
}

#[test]
fn the_block_has_the_id_the_hashes_the_roles_and_the_state() {
    let sandbox = with_inputs();
    sandbox.sh(&format!("{FREEZE} --scribe '<b>|[x](y)'")).exits(0);
    let stored = record(&sandbox, "freeze.json");
    let mut block = sandbox.sh("prompt-freeze --show freeze.json").exits(0);
    for key in ["freeze_id", "prompt_sha256", "schema_sha256", "frozen_at", "ticket"] {
        block = block.stdout_has(stored[key].as_str().unwrap());
    }
    block.stdout_has("| scribe | \\<b\\>\\|\\[x\\](y) |").stdout_has("\n6. ").never_says("<b>");

    let state =
        || sandbox.sh("prompt-freeze --show - --format json < freeze.json").exits(0).json()["state"].clone();
    assert_eq!(state(), "frozen");
    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(0);
    assert_eq!(state(), "allowed");
    sandbox.sh(&format!("{CHECK} --send")).exits(0);
    assert_eq!(state(), "spent");
}
