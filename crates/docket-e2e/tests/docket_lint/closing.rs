//! `--close`, `--checkout-removed` and `--audit`.

use std::fs;

use docket_core::digest::Sha256;

use crate::{desk, edit};

const CLOSE: &str = "docket-lint docket.txt --verdict fixed.json --close";

#[test]
fn a_docket_closes_once_and_keeps_its_lines() {
    let sandbox = desk();
    let open = sandbox.read("docket.txt");
    sandbox.sh(CLOSE).exits(0).prints("fixed\n");
    let closed = sandbox.read("docket.txt");
    let added = closed.strip_prefix(&open).unwrap();
    assert!(added.starts_with("outcome: fixed\nclosed_at: 2"), "{added}");
    for (key, file) in [("before", "red.log"), ("after", "green.log"), ("verdict", "fixed.json")] {
        assert!(added.contains(&format!("{key}_sha256: {}\n", Sha256::of(sandbox.read(file)))), "{added}");
    }
    sandbox.sh(CLOSE).exits(1).prints("closed: fixed\n");
    sandbox.sh("docket-lint docket.txt").exits(1).prints("closed: fixed\n");
    assert_eq!(sandbox.read("docket.txt"), closed);
}

#[test]
fn each_verdict_has_its_outcome_or_none() {
    let lost =
        ["still-failing", "regressed", "evaded", "different-failure"].map(|it| (it, 1, "still-failing\n"));
    let slips =
        ["out-of-scope", "unexplained", "inconclusive", "context-differs", "Fixed"].map(|it| (it, 2, ""));
    for (verdict, status, outcome) in lost.into_iter().chain(slips) {
        let sandbox = desk();
        edit(&sandbox, "fixed.json", r#""verdict": "fixed""#, &format!(r#""verdict": "{verdict}""#));
        sandbox.sh(CLOSE).exits(status).prints(outcome);
        sandbox.sh("docket-lint --get outcome docket.txt").prints(outcome);
    }
}

#[test]
fn nothing_is_written_without_a_verdict_on_this_fix() {
    let sandbox = desk();
    let open = sandbox.read("docket.txt");
    for flags in ["", "--verdict -", "--verdict reproduced.json", "--outcome fixed"] {
        sandbox.sh(&format!("docket-lint docket.txt --close {flags}")).exits(2).prints("");
    }
    sandbox
        .sh("sed s/test_totals.py\\ -q/x/ fixed.json | docket-lint docket.txt --close --verdict -")
        .exits(1);
    assert_eq!(sandbox.read("docket.txt"), open);
    sandbox.sh("docket-lint docket.txt --close --outcome human-rewrite").exits(1).prints("human-rewrite\n");
}

#[test]
fn a_docket_closes_in_whatever_form_it_was_saved() {
    let sandbox = desk();
    for entry in fs::read_dir(docket_e2e::fixture("dockets/accepted")).unwrap() {
        let open = fs::read(entry.unwrap().path()).unwrap();
        sandbox
            .write("docket.txt", &open)
            .sh("docket-lint docket.txt --close --outcome human-rewrite")
            .prints("human-rewrite\n");
        assert!(fs::read(sandbox.path("docket.txt")).unwrap().starts_with(&open));
        sandbox.sh("docket-lint docket.txt").exits(1).prints("closed: human-rewrite\n");
    }
    sandbox.sh(&format!(r#"cp "$FIXTURES/dockets/accepted/crlf.txt" docket.txt; {CLOSE}"#)).exits(0);
    assert!(sandbox.read("docket.txt").contains("\r\noutcome: fixed\r\n"));
}

#[test]
fn of_many_who_close_at_once_one_does() {
    let sandbox = desk();
    let outcome = sandbox.sh(&format!("for _ in $(seq 12); do {CLOSE} & done; wait"));
    assert_eq!(outcome.stdout.lines().filter(|line| *line == "fixed").count(), 1);
    assert_eq!(sandbox.read("docket.txt").matches("outcome:").count(), 1);
}

#[test]
fn an_audit_wants_the_checkout_gone() {
    let sandbox = desk();
    sandbox.sh("docket-lint --checkout-removed docket.txt").exits(2).stderr_has("is not closed");
    sandbox
        .sh("echo 'outcome: fixed\nclosed_at: 2020-01-01' >> docket.txt; docket-lint --audit docket.txt")
        .exits(1);
    sandbox.sh("docket-lint --checkout-removed docket.txt").exits(1).stderr_has("closed on 2020-01-01");
    let today = sandbox.sh("docket-lint --get checkout_removed docket.txt").exits(0).stdout;
    edit(&sandbox, "docket.txt", "2020-01-01", today.trim());
    let recorded = sandbox.read("docket.txt");
    sandbox
        .sh("docket-lint --checkout-removed docket.txt && docket-lint --audit docket.txt")
        .exits(0)
        .prints("");
    assert_eq!(sandbox.read("docket.txt"), recorded);
}

#[test]
fn an_audit_lets_a_draft_have_gaps_but_not_faults() {
    let sandbox = desk();
    sandbox.write("draft.txt", "docket_id: RD-1\nstatus: draft\nclerk: TBD\nsecrets_present: TBD\n");
    sandbox.sh("docket-lint --audit draft.txt docket.txt").exits(0);
    sandbox.sh("echo 'practice_host: prod' >> draft.txt; docket-lint --audit draft.txt").exits(1);
    sandbox.sh("docket-lint --audit - < /dev/null").exits(1);
}

#[test]
fn a_closed_docket_reads_as_its_outcome_and_holds_the_patchs_hash() {
    let sandbox = desk();
    sandbox.sh(&format!("{CLOSE} --patch prompt.txt")).exits(0);
    sandbox
        .sh("docket-lint docket.txt --get patch_sha256")
        .prints(&format!("{}\n", Sha256::of(sandbox.read("prompt.txt"))));
    for format in ["text", "markdown"] {
        let outcome = sandbox.sh(&format!("docket-lint docket.txt --format {format}")).exits(1);
        outcome.stdout_has("closed: fixed").never_says("reject").never_says("error");
    }
    let json = sandbox.sh("docket-lint docket.txt --format json").exits(1).json();
    assert_eq!(json["records"][0]["findings"][0]["rule"], "closed-docket");
}

#[test]
fn a_stored_verdict_still_closes_its_docket() {
    desk()
        .sh(r#"docket-lint docket.txt --close --verdict "$FIXTURES/formats/verdict/v1-fixed.json""#)
        .exits(0)
        .prints("fixed\n");
}
