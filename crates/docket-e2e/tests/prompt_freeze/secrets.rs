//! A secret is refused by kind and line, and never shown or stored.

use docket_core::text::Encoding;

use crate::*;

fn token() -> String {
    format!("ghp_{}", "aB3xZ9qLm2Kd7TfW1cYs5Hn8VjR4uE6gPo0i")
}

#[test]
fn a_secret_is_refused_wherever_it_is() {
    let token = token();
    let utf16 = Encoding::Utf16 { big_endian: false, bom: true };
    for (file, bytes, place) in [
        ("prompt.txt", format!("Hello.\nUse {token}\n").into_bytes(), "prompt.txt, line 2: github-token"),
        ("prompt.txt", utf16.encode(&token), "prompt.txt, line 1: github-token"),
        (
            "tools.json",
            format!("[\n\"\\u0067{}\"]", &token[1..]).into_bytes(),
            "tools.json, line 2: github-token",
        ),
    ] {
        let sandbox = with_inputs();
        sandbox
            .write(file, bytes)
            .sh(FREEZE)
            .exits(1)
            .stderr_has(place)
            .stderr_has("(secrets)")
            .never_says("aB3x");
        sandbox.sh("ls -A").prints("prompt.txt\ntools.json\n");
    }
    with_inputs()
        .sh(&format!("{FREEZE} --scribe {token}"))
        .exits(1)
        .stderr_has("--scribe")
        .never_says("aB3x");
}

#[test]
fn a_false_alarm_is_allowed_by_kind_and_recorded() {
    let sandbox = with_inputs();
    sandbox.write("prompt.txt", token());
    sandbox.sh(&format!("{FREEZE} --allow-secret private-key")).exits(1);
    sandbox.sh(&format!("{FREEZE} --allow-secret {}", token())).exits(2).never_says("aB3x");
    sandbox.sh(&format!("{FREEZE} --allow-secret github-token")).exits(0);
    assert_eq!(record(&sandbox, "freeze.json")["allowed_secrets"][0], "github-token");
    sandbox.sh(&format!("{FREEZE} --allow-retry && {CHECK}")).exits(0);
}

#[test]
fn the_value_of_a_secret_variable_is_neither_frozen_nor_sent_nor_shown() {
    let value = &token()[4..];
    let sandbox = with_inputs();
    let with_variable =
        |command: &str| sandbox.sh(&format!("export API_TOKEN={value}; {command}")).never_says("aB3x");
    sandbox.write("prompt.txt", format!("Hello.\nassert '{}...' == 'x'\n", &value[..12]));
    with_variable(FREEZE)
        .exits(1)
        .stderr_has("prompt.txt, line 2: env")
        .stderr_has("DOCKET_ALLOW_SECRETS=env");

    // Whoever froze it did not have the variable, but the sender does.
    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(0);
    with_variable(&format!("{CHECK} --send")).exits(1).stderr_has("line 2: env");
    with_variable("echo other | prompt-freeze --prompt - --check freeze.json")
        .stderr_has("'[redacted:env]...'");
    with_variable(&format!("DOCKET_ALLOW_SECRETS=env {CHECK} --send > sent")).exits(0);
}

#[test]
fn a_mismatch_does_not_show_a_secret_that_was_added() {
    let sandbox = with_permit();
    sandbox.write("prompt.txt", format!("{PROMPT}Use {}\n", token()));
    sandbox.write("tools.json", format!("{{\"{0}\": 1, \"name\": \"{0}\"}}", token()));
    sandbox.sh(CHECK).exits(1).stderr_has("+ line 3: Use [redacted:github-token]").never_says("aB3x");
}

#[test]
fn the_scripts_freeze_of_a_secret_is_not_sent() {
    let sandbox = Sandbox::new();
    let hash = docket_core::digest::Sha256::of(token());
    let freeze = format!(r#"{{"prompt_sha256": "{hash}", "schema_sha256": null, "retry_allowed": true}}"#);
    sandbox.write("prompt.txt", token()).write("freeze.json", freeze);
    let send = "prompt-freeze --prompt prompt.txt --check freeze.json --send";
    sandbox.sh(send).exits(1).prints("").stderr_has("github-token").never_says("aB3x");
    sandbox.sh(&format!("{send} --allow-secret github-token")).exits(0);
}

#[test]
fn the_secrets_row_keeps_no_copy_and_points_at_earlier_ones() {
    let sandbox = with_inputs();
    sandbox
        .sh(&format!("{FREEZE} --situation secrets >&2; ls"))
        .prints("freeze.json\nprompt.txt\ntools.json\n");
    let sandbox = with_permit();
    sandbox
        .sh("prompt-freeze --situation secrets --out freeze.json")
        .exits(0)
        .stderr_has("still holds the text");
    sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED);
}
