//! All that is known about one record, before it is put into any format.

use docket_cli::Status;

use crate::kind::Kind;
use crate::rule::{Finding, Severity};
use crate::source::Source;

pub struct Report {
    pub kind: Kind,
    pub name: String,
    pub status: Status,
    pub findings: Vec<Finding>,
    /// The answer, in the lines that scripts read.
    pub verdict: Vec<String>,
    /// Whether the text format puts those lines on stderr.
    pub verdict_on_stderr: bool,
    /// Lines for a person, which go to stderr before the findings.
    pub remarks: String,
    /// What a pass does not vouch for.
    pub not_checked: Vec<String>,
    /// What JSON says of this kind of record alone.
    pub details: serde_json::Map<String, serde_json::Value>,
    /// The Markdown, the HTML or the brief, where that is the format. A brief is shown only on a pass.
    pub page: Option<String>,
}

impl Report {
    /// The one place where findings become a yes or a no.
    pub fn new(kind: Kind, source: &Source, mut findings: Vec<Finding>, strict: bool) -> Self {
        if strict {
            findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
        }
        let is_stopped = findings.iter().any(|finding| finding.severity == Severity::Error);
        Self {
            kind,
            name: source.name.clone(),
            status: if is_stopped { Status::NO } else { Status::YES },
            findings,
            verdict: Vec::new(),
            verdict_on_stderr: false,
            remarks: String::new(),
            not_checked: Vec::new(),
            details: serde_json::Map::new(),
            page: None,
        }
    }

    pub fn passes(&self) -> bool {
        self.status == Status::YES
    }

    /// The findings that stop the gate.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }
}
