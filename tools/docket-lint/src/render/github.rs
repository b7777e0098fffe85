//! Workflow commands, which GitHub shows on the lines of a pull request.

use docket_cli::{Error, Input};
use docket_core::text::{for_github, for_github_property};

use crate::report::Report;

pub fn annotations(report: &Report) -> String {
    let annotations = report.findings.iter().map(|finding| {
        let file = for_github_property(finding.file.as_ref().unwrap_or(&report.name));
        let (line, rule) = (finding.line.unwrap_or(1), finding.rule.name);
        let (message, help) = (for_github(&finding.message), for_github(&finding.help));
        format!("::{} file={file},line={line},title={rule}::{message}%0Ahelp: {help}\n", finding.severity)
    });
    annotations.collect()
}

pub fn error(input: &Input, error: &Error) -> String {
    format!("::error file={}::{}\n", for_github_property(&input.to_string()), for_github(error.message()))
}
