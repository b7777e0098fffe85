//! Records as they were written by each version, by the script, and by hand.

use docket_core::text::Encoding;

use crate::*;

fn with_sample(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh(&format!("cp \"$FIXTURES\"/formats/freeze/* .; cat {name} > freeze.json")).exits(0);
    sandbox
}

#[test]
fn every_sample_matches_and_can_be_sent_once() {
    for name in ["script.json", "v1.json", "v1-resend.json"] {
        let sandbox = with_sample(name);
        let id = || sandbox.sh("prompt-freeze --show freeze.json --format json").json()["freeze_id"].clone();
        let first_id = id();
        sandbox.sh(CHECK).exits(0).prints("MATCH\n");
        sandbox.sh(&format!("{CHECK} --send")).exits(0).prints(&sandbox.read("prompt.txt"));
        sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED);
        assert_eq!(id(), first_id);
    }
}

#[test]
fn the_scripts_record_gains_copies_when_it_is_frozen_again() {
    let sandbox = with_sample("script.json");
    sandbox.sh("prompt-freeze --check freeze.json").exits(2).stderr_has("name the original with --prompt");
    sandbox.sh(&format!("{FREEZE} --allow-retry && prompt-freeze --check freeze.json")).exits(0);
}

#[test]
fn a_spent_record_that_does_not_say_how_its_client_ended_can_be_resent() {
    let sandbox = with_sample("v1.json");
    let spent =
        sandbox.read("v1.json").replace("\"spent_at\": null", "\"spent_at\": \"2026-12-25T12:09:00Z\"");
    sandbox.write("freeze.json", spent);
    sandbox.sh("prompt-freeze --resend freeze.json --transport-error 429 --out resend.json").exits(0);
    sandbox.sh("prompt-freeze --check resend.json --send").exits(0).prints(&sandbox.read("prompt.txt"));
}

#[test]
fn only_true_allows_a_retry() {
    let sandbox = with_sample("script.json");
    for value in ["\"true\"", "1", "null"] {
        sandbox.write("freeze.json", sandbox.read("script.json").replace("true", value));
        sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED);
    }
}

#[test]
fn a_record_saved_on_windows_keeps_the_keys_that_we_do_not_know() {
    let sandbox = with_sample("v1.json");
    let ours = r#""budget": {"z": 1.10, "a": 123456789012345678901234567890},"#;
    let text = sandbox.read("v1.json").replace("\"tree\"", &format!("{ours} \"tree\""));
    let text =
        text.replace("\"event\": \"frozen\"", "\"event\": \"frozen\", \"room\": 4").replace('\n', "\r\n");
    sandbox.write("freeze.json", Encoding::Utf16 { big_endian: false, bom: true }.encode(&text));
    sandbox
        .sh(&format!("{CHECK} --send >&2; cat freeze.json"))
        .exits(0)
        .stdout_has(ours)
        .stdout_has("\"room\": 4");
}

#[test]
fn a_record_in_doubt_is_never_a_match() {
    let sandbox = with_sample("v1.json");
    for (from, to, message) in [
        ("\"version\": 1", "\"version\": 2", "is a version 2 freeze"),
        ("\"version\": 1", "\"retry_allowed\": false", "line 8, column 3: repeated key \"retry_allowed\""),
        ("\"transport-error\"", "\"other\"", "line 14: situation must be"),
        ("\"prompt_copy\": \"", "\"prompt_copy\": \"../", "prompt_copy must be the name of a file beside"),
        ("]\n}", "", "cut off"),
    ] {
        sandbox.write("freeze.json", sandbox.read("v1.json").replace(from, to));
        sandbox.sh(&format!("{CHECK} --send")).exits(2).prints("").stderr_has(message);
    }
}
