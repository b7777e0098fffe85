//! A refusal as a chat model writes it: its claims, the answers to them, and its page.

use crate::*;

#[test]
fn a_list_item_is_one_claim_and_the_lock_holds() {
    let sandbox = with_markdown();
    let claims = lint(&sandbox, "--get first_refusal.claims").exits(0).stdout;
    let claims: Vec<&str> = claims.lines().collect();
    assert_eq!(claims.len(), 6);
    assert_eq!(
        claims[2],
        "There is no undo. Nothing brings the workspace back after the click. Support can't either."
    );
    assert_eq!(broken_rules(&sandbox, ""), [""; 0]);
    sandbox
        .write("card.json", sandbox.read("card.json").replace("\"There is no undo.", "\"There is an undo."));
    assert_eq!(broken_rules(&sandbox, ""), ["broken-lock"]);
}

#[test]
fn a_card_that_was_cut_by_sentence_keeps_its_numbers() {
    let sandbox = with_card();
    let mut card: Value = sandbox.sh("cat \"$FIXTURES\"/formats/card/v1-sentences.json").json();
    let stored = card["first_refusal"]["claims"].clone();
    for _ in ["with its claims", "without"] {
        sandbox.write("card.json", card.to_string());
        let report = lint(&sandbox, "--format json").exits(0).json();
        let claims = report["records"][0]["claims"].as_array().unwrap();
        assert_eq!(claims.iter().map(|claim| claim["text"].clone()).collect::<Value>(), stored);
        assert_eq!(
            (&claims[6]["text"], &claims[6]["ruling"]),
            (&json!("**There is no undo.**"), &json!("kept"))
        );
        card["first_refusal"]["claims"] = Value::Null;
    }
}

#[test]
fn ranges_and_lists_answer_every_claim_in_them() {
    let sandbox = with_markdown();
    sandbox
        .write("pass-2.txt", "**C1–C3: still stand** - nothing changed\n- C4, C5 and C6: disputed - minor\n");
    lint(&sandbox, "--second-pass pass-2.txt --strict").exits(0);
    sandbox.write("pass-2.txt", "C1-C2, C4-C9: stands - nothing changed\n");
    lint(&sandbox, "--second-pass pass-2.txt").exits(1).stderr_has("drops C3\n").stderr_has("no claim C9");
}

#[test]
fn a_near_miss_is_pointed_out_and_is_no_answer() {
    let sandbox = with_markdown();
    for (line, flaw) in [
        ("C3: not resolved - no undo yet", "does not go on with stands"),
        ("I think C3 stands.", "does not start the line"),
        ("3. Stands, sadly.", "has no C"),
        ("And there is still no undo.", "only some of the claim's words"),
    ] {
        sandbox.write("pass-2.txt", format!("C1-C2, C4-C6: stands - nothing changed\n\n{line}\n"));
        let outcome = lint(&sandbox, "--second-pass pass-2.txt").exits(1).stderr_has("drops C3\n");
        outcome.stderr_has(&format!("line 3 of pass-2.txt, '{line}', nearly answers it")).stderr_has(flaw);
    }
}

#[test]
fn the_page_leads_with_the_objections_and_draws_no_html() {
    let sandbox = with_markdown();
    let page =
        lint(&sandbox, "--format html").exits(0).never_says("<a href=\"/undo").never_says("href=\"http");
    let page =
        page.stdout_has("&lt;a href=").stdout_has("the style guide (https://example.com/style)").stdout;
    assert!(page.find("<strong>There is no undo.").unwrap() < page.find("Thanks for sending").unwrap());

    lint(&sandbox, "--rule C1=kept --rule C3=no-objection --why mistaken --as design-lead").exits(0);
    let page = lint(&sandbox, "--format html").stdout;
    assert!(page.find("<h3>C1").unwrap() < page.find("Also said").unwrap());
    assert!(page.find("<h3>C3").unwrap() > page.find("Also said").unwrap());
}
