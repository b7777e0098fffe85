//! Prompts that are JSON requests, and schemas that are an MCP server's replies.

use serde_json::{Value, json};

use crate::*;

fn reply(id: u32, tools: &[(&str, &str)]) -> Value {
    let tools: Value = tools.iter().map(|(name, text)| json!({"name": name, "description": text})).collect();
    json!({"jsonrpc": "2.0", "id": id, "result": {"tools": tools, "_meta": {"request": id}}})
}

const FEE: (&str, &str) = ("fee", "Finds a fee.");
const TAX: (&str, &str) = ("tax", "Finds a tax.");

fn with_frozen_reply() -> Sandbox {
    let sandbox = with_inputs();
    sandbox.write("tools.json", reply(1, &[FEE, TAX]).to_string());
    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(0);
    sandbox
}

#[test]
fn the_next_reply_of_an_unchanged_server_matches() {
    let sandbox = with_frozen_reply();
    let before = record(&sandbox, "freeze.json");
    let whole = docket_core::json::parse(&sandbox.read("tools.json")).unwrap().canonical();
    assert_eq!(before["schema_sha256"], docket_core::digest::Sha256::of(whole).to_string());

    sandbox.write("tools.json", reply(2, &[FEE, TAX]).to_string()).sh(CHECK).exits(0).never_says("warning");
    sandbox.write("tools.json", reply(3, &[TAX, FEE]).to_string());
    sandbox
        .sh("prompt-freeze --check freeze.json")
        .exits(0)
        .stderr_has("tools of $.result.tools are reordered");
    sandbox.sh(&format!("{} --supersedes freeze.json", FREEZE.replace("freeze.json", "next.json"))).exits(0);
    assert_eq!(record(&sandbox, "next.json")["new_experiment"], false);
    sandbox.sh(&format!("rm freeze.*.schema.json; {FREEZE} --allow-retry; {CHECK}")).exits(0);
    assert_eq!(record(&sandbox, "freeze.json"), before);
}

#[test]
fn a_record_with_no_hash_of_the_tools_uses_its_copy() {
    let sandbox = with_frozen_reply();
    let mut stored = record(&sandbox, "freeze.json");
    stored.as_object_mut().unwrap().remove("tools_sha256").unwrap();
    sandbox.write("freeze.json", stored.to_string());
    sandbox.write("tools.json", reply(2, &[FEE, TAX]).to_string()).sh(CHECK).exits(0);
}

#[test]
fn a_changed_tool_is_shown_by_its_name() {
    let sandbox = with_frozen_reply();
    sandbox.write("tools.json", reply(2, &[TAX, ("fee", "Finds a fee. Then mails it.")]).to_string());
    sandbox.sh(CHECK).exits(1).never_says("$.id").never_says("tax").stderr_has(
        "  changed $.result.tools[name=\"fee\"].description (line 1)
    - line 1: Finds a fee.
    + line 1: Finds a fee. Then mails it.
",
    );
    let mut longer = reply(2, &[FEE, TAX]);
    longer["result"]["nextCursor"] = "page-2".into();
    sandbox
        .write("tools.json", longer.to_string())
        .sh(CHECK)
        .exits(1)
        .stderr_has("added $.result.nextCursor");
}

#[test]
fn every_change_in_a_json_prompt_has_its_path() {
    let request = |system: &str, temperature: u8| {
        let messages = json!([{"role": "user", "content": "word ".repeat(200)}]);
        json!({"system": system, "messages": messages, "temperature": temperature})
    };
    let sandbox = with_inputs();
    sandbox.write("prompt.txt", request("Short.", 0).to_string()).sh(FREEZE).exits(0);
    sandbox
        .write("prompt.txt", request("Long.", 1).to_string())
        .sh(CHECK)
        .exits(1)
        .stderr_has("changed $.system (line 1)\n    - line 1: Short.\n    + line 1: Long.\n")
        .stderr_has("changed $.temperature from 0 to 1")
        .never_says("word");
    sandbox.write("prompt.txt", format!("{}\n", request("Short.", 0)));
    sandbox.sh(CHECK).exits(1).stderr_has("same values").stderr_has("a newline (LF) was added");
}
