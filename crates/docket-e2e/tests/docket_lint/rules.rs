//! Every rule against its fixtures, and the lines that scripts read.

use std::fs;

use docket_e2e::{Sandbox, fixture};

use crate::{COMPLETE, desk, edit, token};

#[test]
fn every_rule_has_an_explanation_and_a_fixture_on_each_side() {
    let sandbox = Sandbox::new();
    sandbox.sh(r#"cp -R "$FIXTURES/dockets/evidence" .."#).exits(0);
    let list = sandbox.sh("docket-lint --explain all").exits(0).stdout;
    let listed = list.lines().skip(1).take_while(|line| !line.is_empty());
    let rules: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(rules.len() * 2, fs::read_dir(fixture("dockets/rules")).unwrap().count());

    let manual = fs::read_to_string(docket_e2e::checkout().join("docs/docket-lint.md")).unwrap();
    for rule in rules {
        assert!(manual.contains(&format!("| `{rule}`")), "the manual lacks {rule}");
        sandbox
            .sh(&format!("docket-lint --explain {rule}"))
            .exits(0)
            .stdout_has(rule)
            .stdout_has("\nRight:\n");
        for (side, status, broken) in [("pass", 0, vec![]), ("fail", 1, vec![rule])] {
            let text = fs::read_to_string(fixture(&format!("dockets/rules/{rule}.{side}.txt"))).unwrap();
            let flags = text.lines().next().unwrap().strip_prefix("# Check with: ").unwrap_or("");
            sandbox.write("docket.txt", text.replace("{{TOKEN}}", &token()));
            let report =
                sandbox.sh(&format!("docket-lint docket.txt --format json {flags}")).exits(status).json();
            let findings = report["records"][0]["findings"].as_array().unwrap();
            let found: Vec<_> = findings.iter().map(|finding| finding["rule"].as_str().unwrap()).collect();
            assert_eq!(found, broken, "{rule}.{side}");
        }
    }
}

#[test]
fn pasted_dockets_get_their_right_answers_and_so_do_their_pages() {
    let sandbox = Sandbox::new();
    for (folder, status) in [("accepted", 0), ("rejected", 1)] {
        for entry in fs::read_dir(fixture(&format!("dockets/{folder}"))).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let docket = format!(r#""$FIXTURES/dockets/{folder}/{name}""#);
            sandbox.sh(&format!("docket-lint {docket} --format markdown > page.md")).exits(status);
            sandbox.sh(&format!("docket-lint page.md --wiki {docket}")).exits(status);
        }
    }
}

#[test]
fn the_scripts_lines_come_first_and_in_their_order() {
    let sandbox = desk();
    sandbox.sh("docket-lint docket.txt").exits(0).prints(COMPLETE);
    for (old, new) in [
        ("scratch-2", "prod"),
        ("dev.b", "dev.a"),
        ("one-second-pass-then-human", "TBD"),
        ("present: no", "present: yes"),
        ("steward: dev.c", "steward:"),
        ("docket_id", "ticket"),
        ("test_gross_includes_vat", "n/a"),
    ] {
        edit(&sandbox, "docket.txt", old, new);
    }
    sandbox.sh("docket-lint docket.txt").exits(1).prints(
        "reject: missing docket_id, steward\n\
         reject: secrets must be no\n\
         reject: stop rule drifted\n\
         reject: author cannot clerk their own docket\n\
         reject: placeholder in failing_check\n\
         reject: the practice host is production\n",
    );
}

#[test]
fn a_finding_shows_the_line_and_what_to_write() {
    let sandbox = desk();
    edit(&sandbox, "docket.txt", "clerk: dev.b", "- **Clerk:** @Dev.A");
    let outcome = sandbox.sh("docket-lint docket.txt").exits(1);
    let wanted = "\
error[author-is-clerk]: the clerk is an author of the patch, 'dev.a' on line 2
  --> docket.txt:12
   |
12 | - **Clerk:** @Dev.A
   |              ^^^^^^
   = help: write who checks this docket, someone other than the author

";
    assert_eq!(outcome.stderr, wanted);
    edit(&sandbox, "docket.txt", "- **Clerk:**", "clrek:");
    sandbox
        .sh("docket-lint docket.txt")
        .exits(1)
        .stderr_has("docket.txt:12")
        .stderr_has("start it with 'clerk:'");
}

#[test]
fn a_warning_stops_the_gate_only_when_strict() {
    let sandbox = desk();
    edit(&sandbox, "docket.txt", "dev.c", "dev.a");
    sandbox
        .sh("docket-lint docket.txt")
        .exits(0)
        .prints(COMPLETE)
        .stderr_has("warning[steward-has-two-roles]");
    sandbox
        .sh("docket-lint docket.txt --strict")
        .exits(1)
        .prints("reject: the steward holds a second role\n");
}

#[test]
fn stored_dockets_still_open_and_a_newer_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.sh(r#"cp "$FIXTURES"/formats/docket/* .; docket-lint script.txt"#).exits(0).prints(COMPLETE);
    sandbox.sh("docket-lint --audit script.txt v1-closed.txt").exits(0).prints("");
    sandbox.sh("docket-lint --get outcome v1-closed.txt").exits(0).prints("fixed\n");
    sandbox.sh("echo 'format: plain text' >> script.txt; docket-lint script.txt").exits(0);
    sandbox
        .sh("echo 'format: docket/2' >> script.txt; docket-lint script.txt")
        .exits(2)
        .stderr_has("newer release");
}
