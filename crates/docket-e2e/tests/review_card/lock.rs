//! Locking a refusal, and every way of softening it afterwards.

use docket_core::digest::Sha256;
use docket_core::text::Encoding;

use crate::*;

#[test]
fn a_new_card_holds_the_refusal_and_fails_until_a_person_fills_it_in() {
    let sandbox = with_card();
    let card = sandbox.sh("docket-lint --new card --from pass-1.txt | tee card.json").json();
    let (refusal, text) = (&card["first_refusal"], sandbox.read("pass-1.txt"));
    assert_eq!(refusal["sha256"], Sha256::of(&text).to_string());
    assert_eq!((&refusal["text"], &refusal["claims"][2]), (&json!(text), &json!(UNDO)));
    assert_eq!(card["retry_allowed"], false);
    lint(&sandbox, "").exits(1).stderr_has("\nstop: owner, harm_if_wrong, reversible_until, stops\n");
    sandbox.sh("docket-lint --new card | docket-lint -").exits(1).stderr_has("has no text");
}

#[test]
fn nothing_empty_secret_or_endless_is_locked() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        (" \n---\n".into(), "no refusal"),
        (format!("No.\nUse {}", token()), "line 2: this looks like a secret"),
        ("No. ".repeat(1001), "limit of 1000"),
        ("PK\x03\x04\x14\0word/document.xml".into(), "is binary"),
    ] {
        sandbox.write("pass-1.txt", text);
        sandbox
            .sh("docket-lint --new card --from pass-1.txt")
            .exits(2)
            .prints("")
            .stderr_has(message)
            .never_says("aB3x");
    }
}

#[test]
fn softening_any_part_of_the_lock_is_a_stop() {
    let card: Value = serde_json::from_str(&with_card().read("card.json")).unwrap();
    let claims = card["first_refusal"]["claims"].as_array().unwrap();
    let softer = card["first_refusal"]["text"].as_str().unwrap().replace("no way", "a way");
    for edits in [
        json!({"first_refusal.text": softer}),
        json!({"first_refusal.text": softer, "first_refusal.sha256": Sha256::of(&softer).to_string()}),
        json!({"first_refusal.text": null}),
        json!({"first_refusal.sha256": null}),
        json!({"first_refusal.claims": claims[..3]}),
        json!({"first_refusal.claims": [claims[0], claims[1], claims[3]]}),
        json!({"first_refusal.claims": [claims[1], claims[0], claims[2], claims[3]]}),
        json!({"first_refusal.claims": ([&claims[..], &[json!("But it is fine.")]].concat())}),
        json!({"first_refusal.claims": []}),
    ] {
        let sandbox = with_edits(edits);
        assert_eq!(broken_rules(&sandbox, ""), ["broken-lock"]);
        lint(&sandbox, "--format brief").exits(1).prints("");
    }
}

#[test]
fn the_first_pass_may_be_saved_otherwise_but_not_changed_or_removed() {
    let sandbox = with_card();
    let text = sandbox.read("pass-1.txt");
    sandbox.write(
        "pass-1.txt",
        Encoding::Utf16 { big_endian: false, bom: true }.encode(&text.replace('\n', "\r\n")),
    );
    lint(&sandbox, "").exits(0);
    lint(sandbox.write("pass-1.txt", text + "Never mind.\n"), "").exits(1).stderr_has("--> pass-1.txt:2");
    assert_eq!(broken_rules(&sandbox, ""), ["first-pass-changed"]);
    sandbox.sh("rm pass-1.txt; docket-lint card.json").exits(1).stderr_has("error[first-pass-missing]");
    lint(&with_edits(json!({"first_refusal.source_handle": null})), "").exits(1);
}

#[test]
fn the_first_pass_is_found_from_any_folder_and_a_piped_one_needs_no_file() {
    let sandbox = with_edits(json!({"first_refusal.source_handle": "reviews/pass-1.txt"}));
    sandbox.sh("mkdir reviews; mv card.json pass-1.txt reviews; docket-lint reviews/card.json").exits(0);
    sandbox.sh("cd reviews; docket-lint card.json").exits(0);
    let piped = sandbox.sh("docket-lint --new card --from - < reviews/pass-1.txt").json();
    lint(&with_edits(json!({"first_refusal": piped["first_refusal"]})), "--format brief").exits(0);
}

#[test]
fn without_a_lock_a_missing_first_pass_stops_only_a_retry() {
    let sandbox = with_card();
    sandbox.sh("cat \"$FIXTURES\"/cards/records/card-clean.json > card.json").exits(0);
    sandbox.write("pass-2.txt", "C1: stands - still hidden\nNo way back is offered.\n");
    lint(&sandbox, "").exits(0).stderr_has("warning[first-pass-missing]").stderr_has("no lock");
    for flags in ["--format brief", "--second-pass pass-2.txt"] {
        lint(&sandbox, flags).exits(1).prints("").stderr_has("error[first-pass-missing]");
    }
    sandbox.write("pass-1-output.txt", "The very words.\n");
    lint(&sandbox, "--format brief").stdout_has("The very words.").stdout_has("C2. No way back is offered.");
    lint(&sandbox, "--second-pass pass-2.txt").exits(0);
}
