//! `--rule`, and `--hand-back` under a name.

use crate::*;

const SIGNED: &str = "--why 'legal wants <this> wording' --as design-lead";

fn card(sandbox: &Sandbox) -> Value {
    serde_json::from_str(sandbox.read("card.json").trim_start_matches('\u{FEFF}')).unwrap()
}

#[test]
fn a_ruling_is_kept_with_its_reason_name_and_date_in_every_report() {
    let sandbox = with_card();
    lint(&sandbox, &format!("--rule C2=rejected,hypothesis {SIGNED}"))
        .exits(0)
        .prints("C2: rejected, hypothesis\n");
    let today = sandbox.sh("date -u +%Y-").stdout;
    let decision = &card(&sandbox)["decisions"][0];
    assert!(decision["date"].as_str().unwrap().starts_with(today.trim()));
    assert_eq!(
        (&card(&sandbox)["rulings"], &decision["by"]),
        (&json!({"C2": "rejected"}), &json!("design-lead"))
    );
    for format in ["text", "json", "markdown", "html"] {
        let outcome = lint(&sandbox, &format!("--second-pass pass-2-honest.txt --format {format}")).exits(0);
        let report = outcome.stdout + &outcome.stderr;
        assert!(["legal wants", "hypothesis", today.trim()].iter().all(|it| report.contains(it)), "{report}");
    }
    lint(&sandbox, "--format html").stdout_has("legal wants &lt;this&gt;");
    lint(&sandbox, "--format brief").exits(0).never_says("legal wants");
}

#[test]
fn no_ruling_allows_the_retry() {
    let sandbox = with_card();
    lint(&sandbox, &format!("--rule C1=no-objection --rule C2-C4=resolved {SIGNED}")).exits(0);
    let report = lint(&sandbox, "--format json").exits(0).json();
    assert_eq!(
        (&report["records"][0]["can_approve"], &card(&sandbox)["retry_allowed"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn a_new_ruling_keeps_the_earlier_one_and_an_edit_by_hand_is_not_signed() {
    let sandbox = with_card();
    lint(&sandbox, "--rule C3=kept --why 'no undo yet' --as design-lead").exits(0);
    lint(&sandbox, "--rule C3=evidence --why 'seen in the test' --as dev.b").exits(0).stderr_has("owner is");
    lint(&sandbox, "--rule C3=resolved --why 'undo added' --as design-lead").exits(0);
    lint(&sandbox, "--format html")
        .stdout_has("Earlier kept")
        .stdout_has("no undo yet")
        .stdout_has("undo added");
    sandbox.write(
        "card.json",
        sandbox.read("card.json").replace("\"C3\": \"resolved\"", "\"C3\": \"rejected\""),
    );
    let claim = lint(&sandbox, "--format json").json()["records"][0]["claims"][2].take();
    assert_eq!(
        (&claim["ruling"], &claim["basis"], &claim["by"]),
        (&json!("rejected"), &json!("evidence"), &Value::Null)
    );
}

#[test]
fn a_ruling_only_adds_to_the_file() {
    let sandbox = with_card();
    let saved = format!(
        "\u{FEFF}{}",
        sandbox.read("card.json").replace("  \"rulings\": {},\n", "").replace('\n', "\r\n")
    );
    lint(sandbox.write("card.json", &saved), &format!("--rule C1=kept {SIGNED}")).exits(0);
    let edited = sandbox.read("card.json");
    assert!(edited.starts_with(saved.trim_end_matches(['\r', '\n', '}'])), "{edited}");
    assert_eq!(edited.matches('\n').count(), edited.matches("\r\n").count());
    assert_eq!(card(&sandbox)["rulings"]["C1"], "kept");
}

#[test]
fn a_mistake_writes_nothing() {
    let sandbox = with_card();
    let before = sandbox.read("card.json");
    for (flags, why) in [
        ("--rule C2=kept --as design-lead".into(), "needs --why"),
        ("--rule C2=kept --why because".into(), "needs --as"),
        ("--rule C2=kept --why TBD --as design-lead".into(), "placeholder"),
        ("--as design-lead".into(), "go with --rule"),
        (format!("--rule C2=kept --why {} --as design-lead", token()), "github-token"),
        (format!("--rule C1=kept --rule C5=kept {SIGNED}"), "no claim C5"),
        (format!("--rule C2=fine {SIGNED}"), "write one of kept"),
        (format!("--rule retry_allowed=true {SIGNED}"), "as in C2=rejected"),
        (format!("--rule C2=kept,rejected {SIGNED}"), "already given as kept"),
    ] {
        lint(&sandbox, &flags).exits(2).stderr_has(why).never_says("aB3x");
        assert_eq!(sandbox.read("card.json"), before);
    }
    let altered = with_edits(json!({"first_refusal.text": "Looks good."}));
    lint(&altered, &format!("--rule C1=resolved {SIGNED}")).exits(2).stderr_has("cannot rule");
}

#[test]
fn a_hand_back_under_a_name_is_recorded() {
    let sandbox = with_edits(json!({"retry_allowed": true}));
    lint(&sandbox, "--hand-back --as design-lead").exits(0).prints("handed back: retry_allowed is false\n");
    assert_eq!(
        (&card(&sandbox)["retry_allowed"], &card(&sandbox)["decisions"][0]["action"]),
        (&json!(false), &json!("hand-back"))
    );
    for format in ["html", "markdown"] {
        lint(&sandbox, &format!("--format {format}")).stdout_has("Handed back by design-lead, 2");
    }
}

#[test]
fn no_ruling_is_lost_when_many_are_given_at_once() {
    let sandbox = with_card();
    sandbox
        .sh(&format!("for id in 1 2 3 4; do docket-lint card.json --rule C$id=kept {SIGNED} & done; wait"))
        .exits(0);
    assert_eq!(card(&sandbox)["decisions"].as_array().unwrap().len(), 4);
}
