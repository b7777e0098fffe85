//! The part of a wiki or pull-request page that every kind of record has.

use docket_core::text::for_markdown;

use crate::report::Report;

/// The verdict, the findings, and what was not checked.
pub fn verdict(report: &Report) -> String {
    let mut page: String =
        report.verdict.iter().map(|line| format!("**{}**\n\n", for_markdown(line))).collect();
    if !report.findings.is_empty() {
        page.push_str("| Finding | Where | What is wrong | What to do |\n|---|---|---|---|\n");
    }
    for finding in &report.findings {
        let line = finding.line.map(|line| format!("line {line}"));
        let place: Vec<_> = finding.file.iter().chain(&line).map(|part| for_markdown(part)).collect();
        page.push_str(&format!(
            "| {} `{}` | {} | {} | {} |\n",
            finding.severity,
            finding.rule.name,
            place.join(", "),
            for_markdown(&finding.message),
            for_markdown(&finding.help),
        ));
    }
    if !report.findings.is_empty() {
        page.push('\n');
    }
    if report.passes() && !report.not_checked.is_empty() {
        page.push_str(&format!("Not checked: {}.\n\n", for_markdown(&report.not_checked.join(", "))));
    }
    page
}
