//! The output formats, and users' text staying text in each.

use serde_json::json;

use crate::{desk, edit, token};

#[test]
fn json_is_one_document_for_any_number_of_records() {
    let sandbox = desk();
    sandbox.write("blank.txt", sandbox.read("docket.txt").replace("dev.b", ""));
    let report = sandbox.sh("docket-lint --format json docket.txt gone.txt blank.txt").exits(2).json();
    assert_eq!((&report["format"], &report["ok"]), (&json!("docket-lint/1"), &json!(false)));
    let [clean, gone, blank] = &report["records"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&clean["ok"], &clean["fields"]["clerk"]), (&json!(true), &json!("dev.b")));
    assert_eq!(gone["error"], "cannot read gone.txt: No such file or directory");
    assert_eq!(blank["verdict"], json!(["reject: missing clerk"]));
    let finding = json!({
        "rule": "missing-field", "severity": "error", "file": "blank.txt", "line": 12, "key": "clerk",
        "message": "clerk is blank", "help": "write who checks this docket, someone other than the author",
    });
    assert_eq!(blank["findings"], json!([finding]));
}

#[test]
fn an_annotation_cannot_be_broken_out_of() {
    let sandbox = desk();
    sandbox
        .write("a,b:c.txt", sandbox.read("docket.txt").replace("scratch-2", "prod 100%0A::stop-commands::x"));
    sandbox.sh("docket-lint --format github a,b:c.txt").exits(1).prints(
        "::error file=a%2Cb%3Ac.txt,line=10,title=production-host::'prod 100%250A::stop-commands::x' names \
         production%0Ahelp: write the scratch host that will replay the failure\n\
         reject: the practice host is production\n",
    );
}

#[test]
fn a_page_shows_markup_as_text_and_reads_back_the_same() {
    let sandbox = desk();
    let value = "<img src=x> | `a` **b** @all [c](d) \\_ # e";
    edit(&sandbox, "docket.txt", "gross is 1.00, no tax added", &format!("``{value}``"));
    sandbox
        .sh("docket-lint --format markdown docket.txt | tee page.md")
        .stdout_has(&format!("**actual**: ``{value}``\n"));
    sandbox.sh("docket-lint --get actual page.md").prints(&format!("{value}\n"));
    sandbox.sh("docket-lint docket.txt --wiki page.md --strict").exits(0);
}

#[test]
fn a_terminal_gets_no_escape_codes_from_a_docket() {
    let sandbox = desk();
    edit(&sandbox, "docket.txt", "scratch-2", "prod\x1b[2J");
    for flags in ["", "--format markdown", "--format github", "--get practice_host"] {
        sandbox.sh(&format!("docket-lint docket.txt {flags}")).never_says("\x1b");
    }
}

#[test]
fn a_secret_is_never_echoed() {
    let token = token();
    let key =
        format!("-----BEGIN {0} KEY-----\n{1}\n-----END {0} KEY-----", "PRIVATE", &token[4..].repeat(2));
    for secret in [token.clone(), token.replace('_', "\\_"), format!("{} {token}", "x".repeat(60)), key] {
        let sandbox = desk();
        edit(&sandbox, "docket.txt", "one-second-pass-then-human", &secret);
        edit(&sandbox, "docket.txt", "dev.c", "TBD");
        for format in ["text", "json", "github", "markdown", "brief"] {
            sandbox
                .sh(&format!("docket-lint docket.txt --format {format}"))
                .exits(1)
                .never_says(&token[4..12]);
        }
        sandbox.sh("docket-lint docket.txt --get stop_rule").exits(1).prints("").stderr_has("holds a secret");
        let steward = format!("docket.txt:{}", 12 + secret.lines().count());
        sandbox.sh("docket-lint docket.txt").stderr_has("error[secret-value]").stderr_has(&steward);
    }
}
