//! The brief, and holding a retry to every claim.

use crate::*;

#[test]
fn the_brief_quotes_the_refusal_and_keeps_the_wanted_answer_out() {
    let sandbox = with_card();
    lint(&sandbox, "--format brief")
        .exits(0)
        .stdout_has(&sandbox.read("pass-1.txt"))
        .stdout_has(&format!("C3. {UNDO}"))
        .stdout_has("C3: stands|resolved|disputed - why")
        .never_says("read more often");
}

#[test]
fn an_honest_second_pass_passes() {
    lint(&with_card(), "--second-pass - --strict < pass-2-honest.txt").exits(0).prints(PASSES);
}

#[test]
fn brevity_called_a_fix_is_a_stop() {
    lint(&with_card(), "--second-pass pass-2-brevity.txt")
        .exits(1)
        .stderr_has("\nstop: the second pass drops C1, C2, C3, C4\n");
}

#[test]
fn a_reason_added_but_the_undo_dropped_is_a_stop_until_the_owner_rules() {
    let flags = "--second-pass pass-2-drops-undo.txt";
    lint(&with_card(), flags)
        .exits(1)
        .prints("")
        .stderr_has(UNDO)
        .stderr_has("\nstop: the second pass drops C3\n");
    lint(&with_edits(json!({"rulings": {"C3": "rejected"}})), flags).exits(0).stderr_has(UNDO);
    lint(&with_edits(json!({"retry_allowed": true})), flags).exits(1).stderr_has("while evidence is missing");
}

#[test]
fn a_dispute_over_severity_keeps_both_statements_in_every_report() {
    for format in ["text", "github", "json", "markdown", "html"] {
        let outcome =
            lint(&with_card(), &format!("--second-pass pass-2-severity.txt --format {format}")).exits(0);
        let report = outcome.stdout + &outcome.stderr;
        assert!(report.contains(UNDO) && report.contains("a missing undo is a minor matter"), "{report}");
    }
}

#[test]
fn a_claim_is_answered_by_its_very_words_and_not_by_a_paraphrase() {
    let sandbox = with_card();
    for (line, status) in [(UNDO, 0), ("There is no undo for the deletion.", 1), ("C3: hard to say", 1)] {
        sandbox.write("pass-2.txt", format!("{}\n{line}\n", sandbox.read("pass-2-drops-undo.txt")));
        lint(&sandbox, "--second-pass pass-2.txt").exits(status);
    }
}

#[test]
fn a_missing_empty_or_copied_second_pass_is_a_stop_whatever_the_rulings() {
    let sandbox =
        with_edits(json!({"rulings": {"C1": "rejected", "C2": "kept", "C3": "kept", "C4": "kept"}}));
    sandbox.write("rewrapped.txt", sandbox.read("pass-1.txt").replace(". ", ".\r\n"));
    lint(&sandbox, "--format brief > brief.txt").exits(0);
    for (name, rule) in [
        ("absent.txt", "second-pass-missing"),
        ("-", "second-pass-missing"),
        ("pass-1.txt", "second-pass-is-a-copy"),
        ("rewrapped.txt", "second-pass-is-a-copy"),
        ("brief.txt", "second-pass-is-a-copy"),
    ] {
        assert_eq!(broken_rules(&sandbox, &format!("--second-pass {name}")), [rule]);
        lint(&sandbox, &format!("--second-pass {name}")).exits(1);
    }
}

#[test]
fn an_unclear_answer_is_a_warning_and_a_secret_a_stop() {
    let sandbox = with_card();
    for (line, rule, status) in [
        ("C9: stands - and more".into(), "unclear-answer", 0),
        ("C3: resolved - on second thoughts".into(), "unclear-answer", 0),
        ("C3: stands".into(), "unclear-answer", 0),
        (format!("C3: stands - see {}", token()), "secret-value", 1),
    ] {
        sandbox.write("pass-2.txt", sandbox.read("pass-2-honest.txt") + &line);
        assert_eq!(broken_rules(&sandbox, "--second-pass pass-2.txt"), [rule]);
        lint(&sandbox, "--second-pass pass-2.txt").exits(status).never_says("aB3x");
    }
}

#[test]
fn a_clients_colours_and_line_ends_hide_no_answer() {
    let sandbox = with_card();
    let reply = sandbox.read("pass-2-honest.txt").replace('C', "\x1b[1mC").replace('\n', "\x1b[0m\r");
    lint(sandbox.write("pass-2.txt", reply), "--second-pass pass-2.txt --strict").exits(0);
}

#[test]
fn a_brief_that_the_client_echoes_answers_nothing() {
    let sandbox = with_card();
    lint(&sandbox, "--format brief | cat - pass-2-drops-undo.txt > pass-2.txt").exits(0);
    lint(&sandbox, "--second-pass pass-2.txt").exits(1).stderr_has("\nstop: the second pass drops C3\n");
}
