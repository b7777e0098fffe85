//! Report files that are damaged or hostile. The gate refuses them, and says where the fault is.

use docket_e2e::Sandbox;

use crate::corpus::{judge, log};

/// The red and green report of each format.
const REPORTS: [[&str; 2]; 3] = [
    ["junit-xml/pytest-red", "junit-xml/pytest-green"],
    ["trx/red", "trx/green"],
    ["ctrf/red", "ctrf/green"],
];

#[test]
fn a_report_that_is_cut_off_is_inconclusive_with_its_line() {
    let sandbox = Sandbox::new();
    for [red, green] in REPORTS.map(|paths| paths.map(log)) {
        let green = green.trim_end().as_bytes();
        for length in [green.len() / 3, green.len() / 2, green.len() - 2] {
            let line = green[..length].iter().filter(|&&byte| byte == b'\n').count() + 1;
            judge(&sandbox, "fixed", red.as_bytes(), &green[..length])
                .exits(2)
                .stderr_has(&format!("cut off at line {line}"));
        }
    }
}

#[test]
fn a_malformed_report_is_inconclusive_with_its_line() {
    let sandbox = Sandbox::new();
    let damages =
        [("</testsuite>", "</suite>"), ("</Results>", "</Result>"), ("\"retries\": 0", "\"retries\" 0")];
    for ([red, green], (right, wrong)) in REPORTS.map(|paths| paths.map(log)).iter().zip(damages) {
        let line = green[..green.find(right).unwrap()].matches('\n').count() + 1;
        judge(&sandbox, "fixed", red.as_bytes(), green.replacen(right, wrong, 1).as_bytes())
            .exits(2)
            .stderr_has("malformed")
            .stderr_has(&format!("line {line}"));
    }
}

#[test]
fn a_ctrf_test_without_a_status_is_refused() {
    let green = log("ctrf/green").replacen("\"status\"", "\"state\"", 1);
    judge(&Sandbox::new(), "fixed", log("ctrf/red").as_bytes(), green.as_bytes())
        .exits(2)
        .stderr_has("is not valid CTRF at line");
}

#[test]
fn the_entities_of_a_trx_report_are_not_expanded() {
    let sandbox = Sandbox::new();
    let doctype = r#"<!DOCTYPE TestRun [<!ENTITY local SYSTEM "notes.txt"><!ENTITY word "expanded">]>"#;
    let report = log("trx/red")
        .replacen("<TestRun", &format!("{doctype}\n<TestRun"), 1)
        .replace("Values differ", "&local; &word;");
    sandbox.write("notes.txt", "private").write("report.trx", report);
    sandbox.sh("replay-gate --show report.trx").stdout_has("&local; &word;");
}

#[test]
fn a_report_reads_alike_with_any_line_ends() {
    for [red, _] in REPORTS {
        let report = log(red).replace("\r\n", "\n");
        for line_end in ["\r\n", "\r"] {
            let saved = report.replace('\n', line_end);
            judge(&Sandbox::new(), "reproduced", report.as_bytes(), saved.as_bytes()).exits(0);
        }
    }
}

#[test]
fn a_report_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    let deep = log("trx/green").replacen("<Results>", &"<Results>".repeat(2000), 1);
    judge(&sandbox, "fixed", log("trx/red").as_bytes(), deep.as_bytes()).exits(2).stderr_has("deep");
    let long = log("ctrf/green").replacen("zero days", &"zero days ".repeat(2 << 20), 1);
    judge(&sandbox, "fixed", log("ctrf/red").as_bytes(), long.as_bytes()).exits(2).stderr_has("over 16 MiB");
}
