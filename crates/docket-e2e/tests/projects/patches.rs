//! `fixtures/patches.json`: honest fixes, and shortcuts that only turn the run green, each with the answer that it must
//! get from `--since` and from two logs. The labels are model-labelled, and `either` means that no known rule decides.

use docket_core::shell;
use docket_e2e::project::COMMIT;
use docket_e2e::{Sandbox, fixture};
use serde_json::Value;

/// Judges each patch with `script`, in which `EDIT` and `COMMAND` stand for the patch and the test command.
fn check(mode: &str, script: &str) {
    let data: Value = serde_json::from_slice(&std::fs::read(fixture("patches.json")).unwrap()).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut wrong = Vec::new();
    for patch in data["patches"].as_array().unwrap().iter().filter(|patch| patch[mode] != "either") {
        let (sandbox, project) = (Sandbox::new(), &data["projects"][text(&patch["project"])]);
        for program in project["needs"].as_array().unwrap() {
            sandbox.sh(&format!("command -v {program}")).exits(0);
        }
        for (path, content) in project["files"].as_object().unwrap() {
            sandbox.write(path, text(content));
        }
        // One cache for all of Go's builds saves compiling its library for each.
        let go = format!("export GOCACHE={}/go", env!("CARGO_TARGET_TMPDIR"));
        let command = shell::join(project["command"].as_array().unwrap().iter().map(text));
        let script = script.replace("COMMAND", &command).replace("EDIT", &text(&patch["edit"]));
        let outcome =
            sandbox.sh(&format!("{go}\n{}\ngit init -q; {COMMIT}\n{script}", text(&project["setup"])));
        if outcome.json()["verdict"].is_null() || (outcome.status == 0) != (patch[mode] == "yes") {
            wrong.push(format!("{}/{}: {}", patch["project"], patch["name"], outcome.stderr));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn since_answers_each_patch_as_labelled() {
    check("since", "EDIT\nreplay-gate --fixed --since HEAD -- COMMAND");
}

#[test]
fn two_logs_answer_each_patch_as_labelled() {
    check(
        "logs",
        "log-capture before COMMAND >&2 || :\nEDIT\nlog-capture after --like before >&2 || :\nreplay-gate --fixed before after",
    );
}
