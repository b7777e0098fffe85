//! `--hand-back` changes one value, and nothing else changes any.

use docket_core::text::Encoding;

use crate::*;

#[test]
fn every_other_byte_stays_as_it_was_saved() {
    let card = "{\r\n\t\"stops\": [\"caf\u{e9} \\u00e9\", 1.10],\r\n\t\"old\": {\"retry_allowed\": true},\r\n\t\
                \"note\": \"\\\"retry_allowed\\\": true\",  \"retry_allowed\" :  FLAG }";
    for encoding in [
        Encoding::Utf8 { bom: true },
        Encoding::Utf16 { big_endian: false, bom: true },
        Encoding::Windows1252,
    ] {
        for flag in ["true", "\"yes\"", "false"] {
            let sandbox = Sandbox::new();
            sandbox.write("card.json", encoding.encode(&card.replace("FLAG", flag)));
            lint(&sandbox, "--hand-back").exits(0).prints("handed back: retry_allowed is false\n");
            let saved = std::fs::read(sandbox.path("card.json")).unwrap();
            assert_eq!(saved, encoding.encode(&card.replace("FLAG", "false")));
        }
    }
}

#[test]
fn a_missing_flag_is_added_in_the_files_own_layout() {
    let sandbox = Sandbox::new();
    lint(sandbox.write("card.json", "{\n    \"stops\": []\n}\n"), "--hand-back").exits(0);
    assert_eq!(sandbox.read("card.json"), "{\n    \"stops\": [],\n    \"retry_allowed\": false\n}\n");
}

#[test]
fn only_a_card_is_handed_back() {
    let sandbox = Sandbox::new();
    for text in ["docket_id: RD-14\n", "{\"ticket\": \"RD-14\", \"retry_allowed\": true}", ""] {
        lint(sandbox.write("card.json", text), "--hand-back").exits(2).stderr_has("is not one");
        assert_eq!(sandbox.read("card.json"), text);
    }
}

#[test]
fn no_report_writes_to_a_card_that_is_ready() {
    let sandbox = with_edits(
        json!({"rulings": {"C1": "rejected", "C2": "resolved", "C3": "resolved", "C4": "resolved"}}),
    );
    let before = sandbox.read("card.json");
    for format in ["text", "json", "github", "markdown", "html", "brief"] {
        lint(&sandbox, &format!("--second-pass pass-2-honest.txt --format {format}")).exits(0);
        assert_eq!(sandbox.read("card.json"), before);
    }
}
