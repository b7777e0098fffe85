//! prompt-freeze, as its users run it.

mod canonical;
mod check;
mod formats;
mod freeze;
mod json;
mod resend;
mod secrets;
mod send;
mod situations;

use docket_e2e::Sandbox;

const PROMPT: &str = "System: use lookup_fee only.\nUser: what does a late return cost?\n";
const SCHEMA: &str =
    "{\n  \"name\": \"lookup_fee\",\n  \"parameters\": {\"type\": \"object\", \"maxItems\": 3}\n}\n";
const FREEZE: &str = "prompt-freeze --prompt prompt.txt --schema tools.json --ticket RD-14 --retry-owner sam --out freeze.json";
const CHECK: &str = "prompt-freeze --prompt prompt.txt --schema tools.json --check freeze.json";
const NOT_ALLOWED: &str = "MISMATCH\nprompt_ok=True schema_ok=True retry_allowed=False\n";

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("prompt.txt", PROMPT).write("tools.json", SCHEMA);
    sandbox
}

fn with_permit() -> Sandbox {
    let sandbox = with_inputs();
    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(0);
    sandbox
}

#[track_caller]
fn record(sandbox: &Sandbox, name: &str) -> serde_json::Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

fn events(sandbox: &Sandbox) -> Vec<String> {
    let record = record(sandbox, "freeze.json");
    record["history"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["event"].as_str().unwrap().into())
        .collect()
}
