//! Python and prompt-freeze check each other's records.

use docket_e2e::{Outcome, Sandbox};

const PYTHON: &str = "python3 \"$FIXTURES/../crates/docket-e2e/baselines/freeze.py\"";
const OURS: &str = "prompt-freeze";

#[test]
fn either_side_checks_the_others_record_and_both_see_the_send() {
    for writer in [PYTHON, OURS] {
        let sandbox = Sandbox::new();
        let run = |program: &str, flags: &str| -> Outcome {
            sandbox.sh(&format!("{program} --prompt prompt --schema schema {flags}"))
        };
        let both_print = |lines: &str| {
            for checker in [PYTHON, OURS] {
                run(checker, "--check freeze.json").exits(i32::from(lines != "MATCH\n")).prints(lines);
            }
        };
        sandbox
            .write("prompt", b"caf\xE9\r\n")
            .write("schema", r#"{"é": [1e-5, -0, 1e22], "a": "\ud83d\ude00"}"#);

        run(writer, "--ticket RD-14 --retry-owner josé --out freeze.json").exits(0);
        both_print("MISMATCH\nprompt_ok=True schema_ok=True retry_allowed=False\n");
        run(writer, "--ticket RD-14 --retry-owner josé --out freeze.json --allow-retry").exits(0);
        both_print("MATCH\n");

        run(OURS, "--check freeze.json --send --as josé").exits(0);
        both_print("MISMATCH\nprompt_ok=True schema_ok=True retry_allowed=False\n");
        sandbox.write("prompt", "other").write("schema", "{}");
        both_print("MISMATCH\nprompt_ok=False schema_ok=False retry_allowed=False\n");
    }
}
