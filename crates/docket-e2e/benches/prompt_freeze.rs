//! prompt-freeze beside a plain Python freeze, on a 100 KB prompt and a schema of 50 tools.

use std::process::Command;

use docket_e2e::bench::{measure, python, race, report_ratio};
use docket_e2e::{Sandbox, binary};
use serde_json::{Value, json};

const INPUTS: [&str; 4] = ["--prompt", "prompt.txt", "--schema", "tools.json"];

fn main() {
    let sandbox = Sandbox::new();
    sandbox.write("prompt.txt", prompt()).write("tools.json", format!("{:#}\n", tools()));
    let python = python(&sandbox, "freeze.py");
    let ours = || sandbox.command(binary("prompt-freeze"));
    let run = |mut command: Command, flags: &[&str]| measure(command.args(INPUTS).args(flags), 0);

    for (writer, whose) in [(ours(), "its own"), (python(), "Python's")] {
        run(writer, &["--ticket", "RD-14", "--retry-owner", "sam", "--allow-retry", "--out", whose]);
        let costs = race(101, || run(ours(), &["--check", whose]), || run(python(), &["--check", whose]));
        report_ratio(
            &format!("prompt-freeze --check of {whose} record, 100 KB and 50 tools / Python"),
            costs,
            Some(1.0 / 15.0),
        );
    }
}

fn prompt() -> String {
    let line = |number| {
        format!("{number}. The test for a late return expects a fee of 4.50, and the code gives 5.\n")
    };
    (1..).flat_map(|number: u32| line(number).into_bytes()).take(100_000).map(char::from).collect()
}

fn tools() -> Value {
    let tool = |number| {
        json!({
            "name": format!("lookup_{number}"),
            "description": "Looks up one record by its id, and returns its fields as they were last saved.",
            "parameters": {
                "type": "object",
                "required": ["id"],
                "properties": {
                    "id": {"type": "string", "description": "The record's id.", "pattern": "^[A-Z]{2}-\\d+$"},
                    "limit": {"type": "integer", "minimum": 1, "maximum": 100},
                    "tolerance": {"type": "number", "default": 0.001},
                    "order": {"type": "string", "enum": ["oldest", "newest"]},
                },
            },
        })
    };
    (0..50).map(tool).collect()
}
