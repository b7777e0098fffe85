//! A docket held against logs, verdicts and pages, beyond what each rule's fixtures show.

use crate::{COMPLETE, desk, edit, token};

#[test]
fn a_pass_says_what_it_did_not_check() {
    let sandbox = desk();
    sandbox
        .sh("docket-lint docket.txt")
        .exits(0)
        .stderr_has("not checked: the failing run (--log), the replay");
    sandbox
        .sh("docket-lint docket.txt --log - < plain.log")
        .exits(0)
        .prints(COMPLETE)
        .stderr_has("the command (");
}

#[test]
fn a_label_names_a_log_in_the_evidence_folder() {
    let sandbox = desk();
    sandbox
        .sh("mkdir .retry-logs; mv red.log .retry-logs/before.log; docket-lint docket.txt --log before")
        .exits(0);
    sandbox.sh("docket-lint docket.txt --log after").exits(2).prints("").stderr_has(".retry-logs/after.log");
}

#[test]
fn a_four_line_log_has_lost_its_quotes() {
    let sandbox = desk();
    sandbox.write(
        "old.log",
        format!("label=a\nutc=b\ncmd=pytest -k vat or franc\nexit=1\n{}", sandbox.read("plain.log")),
    );
    edit(&sandbox, "docket.txt", "python3 -m pytest tests/test_totals.py -q", "pytest -k 'vat or franc'");
    sandbox.sh("docket-lint docket.txt --log old.log").exits(0);
}

#[test]
fn an_empty_or_altered_log_never_passes() {
    let sandbox = desk();
    sandbox.sh("docket-lint docket.txt --log -").exits(1).stderr_has("it is empty");
    edit(&sandbox, "red.log", "1.0 == 1.19", "1.1 == 1.19");
    sandbox.sh("docket-lint docket.txt --log red.log").exits(1).stderr_has("altered");
}

#[test]
fn a_secret_in_a_log_is_named_by_line() {
    let sandbox = desk();
    edit(&sandbox, "plain.log", "country = 'CH'", &token());
    sandbox
        .sh("docket-lint docket.txt --log plain.log")
        .exits(1)
        .stderr_has("plain.log:5")
        .never_says(&token());
}

#[test]
fn output_without_tests_must_still_blame_the_check() {
    let sandbox = desk();
    sandbox.write("sh.log", "label=a\nutc=b\ncmd=sh smoke.sh\nexit=1\nlogin: ok\nerror: checkout gave 500\n");
    edit(&sandbox, "docket.txt", "python3 -m pytest tests/test_totals.py -q", "sh smoke.sh");
    let docket = sandbox.read("docket.txt");
    for (check, status) in [("checkout", 0), ("smoke.sh", 0), ("login", 1), ("check", 1), ("search", 1)] {
        sandbox.write("docket.txt", docket.replace("test_gross_includes_vat", check));
        sandbox.sh("docket-lint docket.txt --log sh.log").exits(status);
    }
}

#[test]
fn only_a_whole_verdict_of_replay_gate_is_read() {
    let sandbox = desk();
    for (verdict, why) in [
        ("true", "it is empty"),
        ("head -c 300 reproduced.json", "line 11"),
        (r#"echo '{"verdict": "reproduced"}'"#, "its format is not replay-gate/1"),
        ("sed s,gate/1,gate/2, reproduced.json", "newer release"),
        ("sed s,captured,first, reproduced.json", "missing field `captured`"),
        ("cat reproduced.json reproduced.json", "cannot read the verdict"),
    ] {
        sandbox
            .sh(&format!("{verdict} | docket-lint docket.txt --verdict -"))
            .exits(2)
            .prints("")
            .stderr_has(why);
    }
    sandbox.sh("docket-lint docket.txt --verdict fixed.json").exits(1).stderr_has("goes with --close");
}

#[test]
fn a_narrowed_verdict_must_include_the_check() {
    let sandbox = desk();
    edit(&sandbox, "fixed.json", r#""tests": []"#, r#""tests": ["test_currency[swiss franc]"]"#);
    sandbox.sh("docket-lint docket.txt --verdict fixed.json --close").exits(1).stderr_has("narrowed to");
    edit(&sandbox, "fixed.json", r#""tests": ["#, r#""tests": ["test_totals.py::test_gross_includes_vat", "#);
    sandbox.sh("docket-lint docket.txt --verdict fixed.json --close").exits(0);
}

#[test]
fn a_wiki_page_may_be_prose_but_not_silent_or_out_of_date() {
    let sandbox = desk();
    for (page, status) in [
        ("We are retrying `test_gross_includes_vat` today.", 0),
        ("Failing check: test_gross_includes_vat\nStatus: complete\nOutcome:", 0),
        ("We are retrying test_gross_includes_vat_ch today.", 1),
        ("Failing check: test_net\n\nIt was test_gross_includes_vat.", 1),
        ("Failing check: test_gross_includes_vat\nStatus: draft", 1),
        ("Failing check: test_gross_includes_vat\nOutcome: still failing", 1),
        ("", 1),
    ] {
        sandbox.write("page.md", page).sh("docket-lint docket.txt --wiki page.md").exits(status);
    }
}

#[test]
fn a_host_that_is_retired_or_commented_out_is_not_live() {
    let sandbox = desk();
    for (hosts, status) in [
        ("\u{FEFF}scratch-1, scratch-2\r\n", 0),
        ("- `scratch-2` # up since Monday", 0),
        ("scratch-2 retired", 1),
        ("# scratch-2", 1),
        ("scratch-22\nscratch-3 (was scratch-1, scratch-2)", 1),
        ("", 1),
    ] {
        sandbox.write("hosts.txt", hosts).sh("docket-lint docket.txt --hosts hosts.txt").exits(status);
    }
}
