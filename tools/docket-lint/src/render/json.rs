//! One JSON document for the whole run, written a record at a time.

use docket_cli::{Error, Input, Status};
use serde_json::{Value, json};

use crate::report::Report;

pub fn record(report: &Report, index: usize) -> String {
    let findings = report.findings.iter().map(|finding| {
        json!({
            "rule": finding.rule.name,
            "severity": finding.severity.name(),
            "file": finding.file.as_ref().unwrap_or(&report.name),
            "line": finding.line,
            "key": finding.key,
            "message": finding.message,
            "help": finding.help,
        })
    });
    let mut record = json!({
        "file": report.name,
        "kind": report.kind.name(),
        "ok": report.passes(),
        "verdict": report.verdict,
        "findings": findings.collect::<Vec<_>>(),
        "not_checked": report.not_checked,
    });
    for (key, value) in &report.details {
        record[key] = value.clone();
    }
    element(&record, index)
}

pub fn error(input: &Input, error: &Error, index: usize) -> String {
    element(&json!({ "file": input.to_string(), "ok": false, "error": error.message() }), index)
}

/// Every run has at least one record, so the document is open by now.
pub fn end(status: Status) -> String {
    format!("\n],\"ok\":{}}}\n", status == Status::YES)
}

fn element(record: &Value, index: usize) -> String {
    let before = if index == 0 { r#"{"format":"docket-lint/1","records":["# } else { "," };
    format!("{before}\n{record}")
}
