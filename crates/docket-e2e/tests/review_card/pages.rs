//! What the pages say. How the HTML behaves in a browser is tested by `make test-browser`.

use crate::*;

const BLOCKED: &str = "<button type=\"button\" disabled aria-describedby=\"stop-reason\">Approve</button>";

#[test]
fn only_the_owners_rulings_open_the_way_to_approval() {
    let rulings = |last| json!({"C1": "rejected", "C2": "resolved", "C3": "resolved", "C4": last});
    for (edits, status, can_approve) in [
        (json!({}), 0, false),
        (json!({"rulings": rulings("")}), 0, false),
        (json!({"rulings": rulings("kept")}), 0, false),
        (json!({"rulings": rulings("resolved"), "owner": "TBD"}), 1, false),
        (json!({"rulings": rulings("resolved")}), 0, true),
    ] {
        let sandbox = with_edits(edits);
        sandbox.write(
            "pass-2.txt",
            (1..=4).map(|it| format!("C{it}: resolved - all fine\n")).collect::<String>(),
        );
        let page = lint(&sandbox, "--second-pass pass-2.txt --format html").exits(status).stdout;
        assert_eq!(page.contains(BLOCKED) && page.contains("id=\"stop-reason\""), !can_approve);
        assert_eq!(page.contains("\"retry_allowed\": true"), can_approve);
        let report = lint(&sandbox, "--second-pass pass-2.txt --format json").json();
        assert_eq!(report["records"][0]["can_approve"], can_approve);
    }
}

#[test]
fn an_edited_refusal_is_not_shown_as_word_for_word() {
    let sandbox = with_edits(json!({"first_refusal.text": "Looks good."}));
    lint(&sandbox, "--format html").exits(1).stdout_has("Altered").never_says("word for word");
}

#[test]
fn markup_stays_text() {
    let markup = "<img src=x> | [link](y) \u{202e} \u{1b}[2J";
    let sandbox = with_edits(json!({"owner": markup, "proposed_action": markup, "evidence": [markup]}));
    sandbox.write("pass-2.txt", sandbox.read("pass-2-honest.txt") + &format!("C1: stands - {markup}"));
    let report = |format| {
        lint(&sandbox, &format!("--second-pass pass-2.txt --format {format}")).exits(0).never_says("\u{1b}")
    };
    report("html").never_says("<img").stdout_has("&lt;img src=x&gt;");
    report("markdown").never_says(" <img").stdout_has("\\<img src=x\\> \\| \\[link\\]");
    report("text").stderr_has("\\u{202e}");
}
