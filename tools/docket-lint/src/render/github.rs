//! Workflow commands, which GitHub shows on the lines of a pull request.

use docket_cli::{Error, Input};
use docket_core::text::for_terminal;

use crate::report::Report;

pub fn annotations(report: &Report) -> String {
    let annotations = report.findings.iter().map(|finding| {
        let file = property(finding.file.as_ref().unwrap_or(&report.name));
        let (line, rule) = (finding.line.unwrap_or(1), finding.rule.name);
        let (message, help) = (data(&finding.message), data(&finding.help));
        format!("::{} file={file},line={line},title={rule}::{message}%0Ahelp: {help}\n", finding.severity)
    });
    annotations.collect()
}

pub fn error(input: &Input, error: &Error) -> String {
    format!("::error file={}::{}\n", property(&input.to_string()), data(error.message()))
}

fn data(text: &str) -> String {
    for_terminal(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
