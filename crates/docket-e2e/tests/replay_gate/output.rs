//! The three formats.

use serde_json::json;

use crate::project::logs;

#[test]
fn text_shows_the_two_reasons_and_nothing_that_stayed() {
    logs().sh("replay-gate red.log red-value.log --format text").exits(1).prints(
        "different-failure: tests/test_totals.py::test_gross_includes_vat failed for another reason\n\
         \x20       red.log | assert 1.0 == 1.19\n\
         \x20 red-value.log | assert 1.02 == 1.19\n\
         \x20 hint: if what differs is only noise, hide it with --mask REGEX\n",
    );
}

#[test]
fn json_has_the_keys_that_scripts_read() {
    let sandbox = logs();
    let outcome = sandbox.sh("sed 's/$/\\r/' red.log > crlf.log; replay-gate red.log crlf.log").exits(0);
    let report = outcome.json();
    assert_eq!(outcome.stderr.lines().count(), 1);
    assert_eq!(
        report["captured"]["sha256"],
        docket_core::digest::Sha256::of(sandbox.read("red.log")).to_string()
    );
    for (key, value) in
        [("same_hash", json!(true)), ("format", json!("replay-gate/1")), ("mode", json!("reproduced"))]
    {
        assert_eq!(report[key], value);
    }
    assert_eq!(report["replay"]["failed"], true);
    assert_eq!(report["replay"]["failing"][1]["name"], "tests/test_totals.py::test_gross_includes_vat");
    assert_eq!(sandbox.sh("replay-gate --show red.log").exits(0).json(), report["captured"]);
}

#[test]
fn a_tests_words_stay_text_and_its_secrets_stay_out() {
    let sandbox = logs();
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let log = sandbox.read("red.log").replace("1.0 == 1.19", &format!("{token} ``` \u{202E}"));
    sandbox.write("odd.log", log.replace("swiss franc", "<img src=x>"));
    for format in ["json", "text", "markdown"] {
        for logs in ["red.log odd.log", "--show odd.log"] {
            sandbox
                .sh(&format!("replay-gate {logs} --format {format}"))
                .stdout_has("[redacted:")
                .never_says(&token);
        }
    }
    sandbox.sh("replay-gate red.log odd.log --format text").never_says("\u{202E}");
    sandbox
        .sh("replay-gate red.log odd.log --format markdown")
        .stdout_has("\\<img src=x\\>")
        .stdout_has("````diff");
}

#[test]
fn a_closed_stdout_keeps_the_verdict() {
    let sandbox = logs();
    for (log, status) in [("red-host.log", 0), ("red-value.log", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut gate = sandbox.command(docket_e2e::binary("replay-gate"));
        docket_e2e::Outcome::of(gate.args(["red.log", log]).stdout(writer)).exits(status).never_says("pipe");
    }
}
