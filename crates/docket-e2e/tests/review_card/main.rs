//! docket-lint on review cards, as its users run it.

mod hand_back;
mod lock;
mod markdown;
mod pages;
mod rules;
mod rulings;
mod second_pass;

use docket_e2e::{Outcome, Sandbox};
use serde_json::{Value, json};

const PASSES: &str = "card has the minimum refusal record\n";
const UNDO: &str = "The dialog offers no way to undo the deletion.";

/// A folder with a locked `card.json`, its `pass-1.txt`, and some second passes.
fn with_card() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh("cp \"$FIXTURES\"/cards/*.* .").exits(0);
    sandbox
}

/// The same, with the refusal in `refusal.md` locked in place of the card's own.
fn with_markdown() -> Sandbox {
    let fresh = with_card().sh("docket-lint --new card --from refusal.md").exits(0).json();
    with_edits(json!({"first_refusal": fresh["first_refusal"]}))
}

/// The first, with values put at keys such as `first_refusal.text`.
fn with_edits(edits: Value) -> Sandbox {
    let sandbox = with_card();
    let mut card: Value = serde_json::from_str(&sandbox.read("card.json")).unwrap();
    for (key, value) in edits.as_object().unwrap() {
        *key.split('.').fold(&mut card, |parent, key| &mut parent[key]) = value.clone();
    }
    sandbox.write("card.json", format!("{card:#}"));
    sandbox
}

fn lint(sandbox: &Sandbox, flags: &str) -> Outcome {
    sandbox.sh(&format!("docket-lint card.json {flags}"))
}

/// The names of the rules that a run finds broken.
#[track_caller]
fn broken_rules(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let report = lint(sandbox, &format!("{flags} --format json")).json();
    let findings = report["records"][0]["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["rule"].as_str().unwrap().into()).collect()
}

fn token() -> String {
    format!("ghp_{}", "aB3xZ9qLm2Kd7TfW1cYs5Hn8VjR4uE6gPo0i")
}
