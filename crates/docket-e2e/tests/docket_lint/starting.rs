//! From a log to a docket, and from the docket to the prompt.

use crate::{COMPLETE, desk, edit, token};

#[test]
fn a_new_docket_fails_until_a_person_has_written_it() {
    let sandbox = desk();
    sandbox.sh("docket-lint --new docket --from red.log > new.txt").exits(0).stderr_has("2 tests failed");
    sandbox.sh("docket-lint new.txt --log red.log").exits(1).prints(
        "reject: missing expected, must_change, must_stay, secrets_present, practice_host, clerk, steward\n",
    );
    sandbox
        .sh("for key in patch_author failing_check actual; do docket-lint --get $key new.txt; done")
        .stdout_has("dev.a\ntests/test_labels.py::test_currency[swiss franc]\nassert 'EUR' == 'CHF'\n");
    for line in [
        "expected: CHF",
        "must_change: the table",
        "must_stay: EUR",
        "secrets_present: no",
        "practice_host: s1",
        "clerk: b",
        "steward: c",
    ] {
        let (key, _) = line.split_once(' ').unwrap();
        edit(&sandbox, "new.txt", &format!("\n{key}\n"), &format!("\n{line}\n"));
    }
    sandbox.sh("docket-lint new.txt --log red.log --strict").exits(0).prints(COMPLETE).never_says("the tree");
}

#[test]
fn the_author_is_whoever_git_would_name() {
    let sandbox = desk();
    let author = "docket-lint --new docket | docket-lint --get patch_author -";
    sandbox.sh(&format!("unset GIT_AUTHOR_NAME; {author}")).exits(1);
    sandbox
        .sh(&format!("unset GIT_AUTHOR_NAME; git config --global user.name 'Dev D'; {author}"))
        .prints("Dev D\n");
}

#[test]
fn no_docket_starts_from_a_green_or_broken_log() {
    let sandbox = desk();
    sandbox.sh("docket-lint --new docket --from green.log").exits(2).prints("").stderr_has("nothing failed");
    sandbox.sh("docket-lint --new docket --from cut-off.log").exits(2).prints("").stderr_has("cut off");
}

#[test]
fn a_secret_in_the_log_stays_out_of_a_new_docket() {
    let sandbox = desk();
    sandbox.write("leak.log", sandbox.read("plain.log").replace("EUR", &token()));
    sandbox
        .sh("docket-lint --new docket --from leak.log")
        .exits(0)
        .stdout_has("[redacted:")
        .never_says(&token());
}

#[test]
fn the_brief_cites_the_docket_and_the_failure() {
    let sandbox = desk();
    sandbox
        .sh("docket-lint docket.txt --log red.log --verdict reproduced.json --format brief | tee brief.txt")
        .stdout_has(
            "Must change: apply the country rate in gross()\nMust stay: signature of gross(net, country)\n",
        )
        .stdout_has(
            "Tree: none:4b825dc642cb6eb9a060e54bf8d69288fbee4904\nLockfile: requirements.txt sha256=2d7116",
        )
        .stdout_has(r#">       assert gross(1.00, "DE") == 1.19"#)
        .never_says("complete:");
    sandbox.sh("docket-lint docket.txt --prompt brief.txt").exits(0);
}

#[test]
fn the_brief_of_a_long_log_is_short_and_holds_the_failure() {
    let sandbox = desk();
    let noise = "a line that some build step printed\n".repeat(3000);
    sandbox.write("long.log", format!("{noise}{}{noise}", sandbox.read("plain.log")));
    let brief = sandbox.sh("docket-lint docket.txt --log long.log --format brief").exits(0);
    assert!(brief.stdout_has("tests/test_totals.py:9: AssertionError").stdout.len() < 6000);
}

#[test]
fn there_is_no_brief_unless_the_gate_is_open() {
    let sandbox = desk();
    let brief = "docket-lint docket.txt --format brief --verdict";
    sandbox.sh(&format!("{brief} not-reproduced.json")).exits(1).prints("").stderr_has("the replay is green");
    sandbox.sh(&format!("{brief} -")).exits(2).prints("");
    sandbox.sh(&format!("{brief} reproduced.json --audit")).exits(2).prints("");
}
