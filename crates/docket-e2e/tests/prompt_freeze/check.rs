//! Checking, and what a mismatch says.

use docket_core::text::Encoding;

use crate::*;

#[test]
fn a_changed_prompt_shows_its_lines() {
    let sandbox = with_permit();
    sandbox.write("prompt.txt", PROMPT.replace("late", "lost").replace('\n', "\r\n"));
    let outcome =
        sandbox.sh(CHECK).exits(1).prints("MISMATCH\nprompt_ok=False schema_ok=True retry_allowed=True\n");
    assert_eq!(
        outcome.stderr,
        "prompt-freeze: refused: prompt.txt is not the prompt that was frozen
  line ends changed from LF to CRLF on 2 lines, from line 1
  - line 2: User: what does a late return cost?
  + line 2: User: what does a lost return cost?
prompt-freeze: next: the prompt owner restores the text, or makes a new freeze with --supersedes
"
    );
}

#[test]
fn a_changed_schema_shows_its_paths_and_its_row() {
    with_permit()
        .write("tools.json", SCHEMA.replace('3', "4"))
        .sh(CHECK)
        .exits(1)
        .prints("MISMATCH\nprompt_ok=True schema_ok=False retry_allowed=True\n")
        .stderr_has("changed $.parameters.maxItems from 3 to 4 (line 3)")
        .stderr_has("(schema-differs): the schema owner repairs the file");
}

#[test]
fn a_schema_saved_otherwise_matches_and_only_reordering_warns() {
    let sandbox = with_permit();
    for encoding in [Encoding::Utf8 { bom: true }, Encoding::Utf16 { big_endian: false, bom: true }] {
        sandbox.write("tools.json", encoding.encode(&SCHEMA.replace('\n', "\r\n")));
        sandbox.sh(CHECK).exits(0).never_says("warning");
    }
    sandbox.write("tools.json", r#"{"name":"lookup_fee","parameters":{"maxItems":3,"type":"object"}}"#);
    sandbox.sh(CHECK).exits(0).prints("MATCH\n").stderr_has("the keys of $.parameters are reordered");
}

#[test]
fn alone_it_checks_the_copies_wherever_the_folder_goes() {
    let sandbox = with_permit();
    sandbox
        .sh("rm prompt.txt tools.json; mkdir moved; mv freeze.* moved; ln -s moved/freeze.json link")
        .exits(0);
    sandbox.sh("prompt-freeze --check link").exits(0).prints("MATCH\n");
    sandbox.sh("chmod u+w moved/*.txt; echo more | tee -a moved/*.txt").exits(0);
    sandbox.sh("prompt-freeze --check link").exits(1).stdout_has("prompt_ok=False");
    sandbox.sh("rm moved/*.txt; prompt-freeze --check link").exits(2).stderr_has("prompt-unavailable");
}

#[test]
fn alone_it_also_checks_the_files_that_were_frozen() {
    let sandbox = with_inputs();
    sandbox
        .sh(&format!("mkdir records; {} --allow-retry", FREEZE.replace("freeze.json", "records/f.json")))
        .exits(0);
    // The paths are relative to the record, so they hold in a copy of the project and from any folder.
    let check = "cd ../clone/records; prompt-freeze --check f.json";
    sandbox.sh(&format!("cp -R . ../clone; echo other > prompt.txt; {check}")).exits(0);
    sandbox
        .write("../clone/tools.json", "{}")
        .sh(check)
        .exits(1)
        .stdout_has("prompt_ok=True schema_ok=False");
    sandbox.sh(&format!("{check} --prompt ../prompt.txt --send")).exits(1).prints("");
    sandbox.sh(&format!("rm ../clone/tools.json; {check}")).exits(0).stderr_has("../tools.json is gone");
    sandbox.sh("prompt-freeze --check records/f.json").exits(1).stderr_has("+ line 1: other");
}

#[test]
fn a_pass_says_which_input_it_did_not_see() {
    let freeze = format!("{} --allow-retry < tools.json", FREEZE.replace("tools.json", "/dev/stdin"));
    with_inputs()
        .sh(&format!("{freeze}; prompt-freeze --prompt prompt.txt --check freeze.json < prompt.txt"))
        .exits(0)
        .stderr_has("no --schema");
}

#[test]
fn a_schema_that_was_never_frozen_does_not_match() {
    let sandbox = with_inputs();
    sandbox.sh(&format!("{} --allow-retry", FREEZE.replace("--schema tools.json", ""))).exits(0);
    sandbox.sh("prompt-freeze --check freeze.json").exits(0);
    sandbox.sh(CHECK).exits(1).stdout_has("schema_ok=False");
}

#[test]
fn the_caller_the_ticket_and_the_tree_must_be_the_records() {
    let sandbox = with_inputs();
    sandbox.sh(&format!("{FREEZE} --allow-retry --tree tree_fingerprint=aa:bb")).exits(0);
    sandbox.sh(&format!("{CHECK} --as @Sam --ticket RD-14 --tree aa:bb")).exits(0);
    for flags in ["--as samuel", "--ticket RD-1", "--ticket ''", "--tree aa:cc"] {
        sandbox.sh(&format!("{CHECK} {flags}")).exits(1).prints(NOT_ALLOWED).stderr_has("of this freeze is");
    }
}

#[test]
fn a_muddled_command_line_spends_nothing() {
    let sandbox = with_permit();
    for flags in ["--send --", "-- cat", "--send --as ''", "--send --situation secrets", "--format json"] {
        sandbox.sh(&format!("{CHECK} {flags}")).exits(2).prints("").stderr_has("usage:");
    }
    sandbox.sh("prompt-freeze --check - --send < freeze.json").exits(2).prints("");
    sandbox.sh("prompt-freeze --prompt prompt.txt").exits(2).stderr_has("need --out or --check");
    sandbox.sh(CHECK).exits(0);
}
