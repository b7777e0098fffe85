//! The review card's page in a real Chromium. `make test-browser` runs it.
//!
//! This writes the pages, and `page.test.js` drives the browser.

use docket_e2e::{Outcome, Sandbox, checkout};
use serde_json::{Value, json};

const MARKUP: &str = "</title></style><img src=x onerror=alert(1)><script>alert(1)</script> &amp; \"quoted\"";

#[test]
fn the_page_works_by_keyboard_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.sh("cp \"$FIXTURES\"/cards/*.* .").exits(0);
    let card: Value = serde_json::from_str(&sandbox.read("card.json")).unwrap();
    let page = |name: &str, card: &Value, second_pass: &str, status| {
        sandbox.write("card.json", format!("{card:#}"));
        sandbox.sh(&format!("docket-lint card.json {second_pass} --format html > {name}.html")).exits(status);
    };

    let mut ruled = card.clone();
    ruled["rulings"] = json!({"C2": "resolved"});
    page("stopped", &ruled, "--second-pass pass-2-drops-undo.txt", 1);
    ruled["rulings"] = json!({"C2": "resolved", "C3": "kept"});
    page("open", &ruled, "--second-pass pass-2-honest.txt", 0);
    ruled["rulings"] = json!({"C1": "rejected", "C2": "resolved", "C3": "resolved", "C4": "rejected"});
    page("ready", &ruled, "--second-pass pass-2-severity.txt", 0);
    page("blank", &json!({}), "", 1);

    let mut markdown = card.clone();
    markdown["first_refusal"] =
        sandbox.sh("docket-lint --new card --from refusal.md").exits(0).json()["first_refusal"].take();
    sandbox.write("card.json", format!("{markdown:#}"));
    let rule = "docket-lint card.json --as design-lead --rule";
    sandbox
        .sh(&format!(
            "{rule} C2=kept,evidence --why 'Support has eleven such tickets.'
         {rule} C1=no-objection --rule C6=no-objection --why 'Greetings.'
         {rule} C4=rejected --why 'The shared files are listed on the screen before.'"
        ))
        .exits(0);
    sandbox.write(
        "pass-2.txt",
        "C2: resolved - the new label is friendly and clear.\n\nC4-C5: disputed - a minor matter.\n",
    );
    sandbox.sh("docket-lint card.json --second-pass pass-2.txt --format html > markdown.html").exits(1);

    sandbox.write("markup.txt", MARKUP).write("reply.txt", format!("C1: stands - {MARKUP}"));
    let mut hostile = sandbox.sh("docket-lint --new card --from markup.txt").exits(0).json();
    for key in ["decision_id", "owner", "user_moment", "proposed_action", "harm_if_wrong", "reversible_until"]
    {
        hostile[key] = json!(format!("{key} {MARKUP}"));
    }
    for key in ["stops", "noise", "evidence", "hypotheses"] {
        hostile[key] = json!([format!("{key} {MARKUP}"), "long".repeat(100)]);
    }
    hostile["rulings"] = json!({"C1": "kept", MARKUP: "kept"});
    page("markup", &hostile, "--second-pass reply.txt", 1);

    let mut node = std::process::Command::new("node");
    node.args(["--test", "page.test.js"]).current_dir(checkout().join("crates/docket-e2e/tests/browser"));
    Outcome::of(node.env("PAGES", sandbox.path("")).env("MARKUP", MARKUP)).exits(0);
}
