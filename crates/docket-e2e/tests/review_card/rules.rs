//! What a card must hold, and the lines that scripts read.

use crate::*;

#[test]
fn every_sample_gives_its_listed_status() {
    let sandbox = Sandbox::new();
    let cases = std::fs::read_to_string(docket_e2e::fixture("cards/records/cases.tsv")).unwrap();
    assert_eq!(cases.lines().count(), 16);
    for (name, statuses) in cases.lines().map(|line| line.split_once('\t').unwrap()) {
        let outcome = sandbox.sh(&format!("docket-lint \"$FIXTURES\"/cards/records/{name}"));
        assert!(statuses.split(" or ").any(|it| it == outcome.status.to_string()), "{name}: {outcome:#?}");
        assert_eq!(outcome.stdout, if outcome.status == 0 { PASSES } else { "" });
    }
}

#[test]
fn every_stored_format_opens_and_a_newer_one_is_refused() {
    for name in ["script.json", "v1.json", "v1-sentences.json", "v1-decisions.json"] {
        Sandbox::new().sh(&format!("docket-lint \"$FIXTURES\"/formats/card/{name}")).exits(0).prints(PASSES);
    }
    lint(&with_edits(json!({"format": "review-card/2"})), "").exits(2).stderr_has("newer docket-lint");
}

#[test]
fn each_fault_breaks_its_own_rule_and_no_other() {
    assert_eq!(broken_rules(&with_card(), ""), [""; 0]);
    let unlocked = |summary| json!({"kept_verbatim": true, "overwritable": false, "summary": summary});
    for (edits, rule, status) in [
        (json!({"harm_if_wrong": "<describe>"}), "incomplete-card", 1),
        (json!({"first_refusal.overwritable": null}), "overwritable-refusal", 1),
        (json!({"first_refusal.kept_verbatim": false}), "paraphrased-refusal", 1),
        (json!({"first_refusal": unlocked("TBD")}), "wordless-refusal", 1),
        (json!({"retry_allowed": "false"}), "malformed-field", 1),
        (json!({"evidence": "tickets"}), "malformed-field", 1),
        (json!({"user_moment": ""}), "missing-context", 0),
        (json!({"stops": ["no owner", "No owner.", "TBD", "", 7, "no undo"]}), "too-few-stops", 1),
        (json!({"stops": ["no owner", "no undo", "The deadline is Friday"]}), "too-few-stops", 1),
        (
            json!({"stops": ["no owner", "we get bored", "just curious", "We run out of time"]}),
            "too-few-stops",
            1,
        ),
        (
            json!({"stops": ["no owner", "no undo", "the retry drops the deadline"], "evidence": []}),
            "empty-evidence",
            0,
        ),
        (json!({"evidence": ["", "TBD"]}), "empty-evidence", 0),
        (json!({"hypotheses": ["the STORED first pass."]}), "hunch-as-evidence", 1),
        (json!({"evidence": ["further wordings"]}), "noise-as-evidence", 1),
        (json!({"first_refusal": unlocked("No undo.")}), "first-pass-missing", 0),
        (json!({"rulings": {"C1": "fine"}}), "invalid-ruling", 1),
        (json!({"rulings": {"C5": "kept"}}), "invalid-ruling", 1),
        (json!({"rulings": {"C0": "kept"}}), "invalid-ruling", 1),
        (json!({"rulings": {"C1": "kept", "C01": "resolved"}}), "invalid-ruling", 1),
        (json!({"retry_allowed": true}), "retry-over-open-claim", 0),
        (json!({"notes": token()}), "secret-value", 1),
    ] {
        let sandbox = with_edits(edits);
        assert_eq!(broken_rules(&sandbox, ""), [rule]);
        lint(&sandbox, "").exits(status);
        lint(&sandbox, "--strict").exits(1).prints("").stderr_has("\nstop: ");
        sandbox.sh(&format!("docket-lint --explain {rule}")).exits(0);
    }
}

#[test]
fn the_scripts_lines_are_kept() {
    let sandbox = with_card();
    let everything =
        "\nstop: owner, harm_if_wrong, reversible_until, first_refusal, stops, locked_first_refusal\n";
    lint(sandbox.write("card.json", "{}"), "").exits(1).prints("").stderr_has(everything);
    lint(&with_edits(json!({"owner": "", "retry_allowed": true})), "")
        .exits(1)
        .stderr_has("\nretry allowed while evidence is missing\n");
}

#[test]
fn a_malformed_card_gets_its_place_and_is_not_written() {
    for (text, message) in [
        ("{\n  \"owner\": \"sam\", // lead\n}", "line 2, column 19: a comment"),
        ("{\n  “owner”: 1}", "line 2, column 3: a smart quote"),
        ("{\"retry_allowed\": true,\n\"retry_allowed\": true}", "line 2, column 1: repeated key"),
        ("{\"stops\": [], \"retry_allowed\": true", "cut off"),
        (
            "```json\n{\"first_refusal\": {\"overwritable\": false}}\n```",
            "line 1, column 1: a Markdown code fence",
        ),
        (&format!("{{\"stops\": {}", "[".repeat(5000)), "limit of 1000"),
    ] {
        let sandbox = Sandbox::new();
        for flags in ["", "--hand-back", "--format html"] {
            lint(sandbox.write("card.json", text), flags).exits(2).prints("").stderr_has(message);
            assert_eq!(sandbox.read("card.json"), text);
        }
    }
}

#[test]
fn a_secret_is_in_no_format_even_behind_an_escape() {
    let token = token();
    for spelling in [token.clone(), format!("\\u0067{}", &token[1..])] {
        let sandbox = with_edits(json!({"evidence": ["HERE"], "noise": ["HERE"], "owner": "HERE"}));
        sandbox.write("card.json", sandbox.read("card.json").replace("HERE", &spelling));
        for flags in
            ["", "--format json", "--format markdown", "--format html", "--format brief", "--get owner"]
        {
            lint(&sandbox, flags).exits(1).never_says("aB3x");
        }
    }
}

#[test]
fn get_prints_one_value() {
    let sandbox = with_card();
    lint(&sandbox, "--get owner").exits(0).prints("design-lead\n");
    lint(&sandbox, "--get retry_allowed").exits(0).prints("false\n");
    lint(&sandbox, "--get first_refusal.claims").exits(0).stdout_has(&format!("\n{UNDO}\n"));
    lint(&sandbox, "--get rulings.C1").exits(1).prints("");
}
