//! Files that say two things at once.

use crate::docket::record::Record;
use crate::docket::syntax::Key;
use crate::rule::{Finding, Rule, Severity, quote};

pub static DUPLICATE_KEY: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Error,
    summary: "a key has two values",
    explanation: "\
A person reads the first value and a script takes the last, so a line added at the end can overturn what \
the clerk saw. A key that is repeated with the same value is fine.",
    wrong: "secrets_present: yes\nsecrets_present: no",
    right: "secrets_present: no",
};

pub static CONFLICT_MARKER: Rule = Rule {
    name: "conflict-marker",
    severity: Severity::Error,
    summary: "a merge conflict is unresolved",
    explanation: "The file holds both sides of a merge, and nobody has chosen between them.",
    wrong: "<<<<<<< HEAD\nclerk: dev.d\n=======\nclerk: dev.b\n>>>>>>> topic",
    right: "clerk: dev.b",
};

pub static TWO_DOCKETS: Rule = Rule {
    name: "two-dockets",
    severity: Severity::Error,
    summary: "two dockets in one file",
    explanation: "\
The file has two different ids. The fields of one docket could fill the gaps in the other, and one outcome \
would close both. To check several dockets at once, give each its own file and name them all.",
    wrong: "docket_id: RD-14\n...\ndocket_id: RD-15",
    right: "docket-lint RD-14.txt RD-15.txt",
};

pub fn check(record: &Record, findings: &mut Vec<Finding>) {
    if let Some(line) = record.docket.conflict_marker {
        let help = "keep one side, and delete the marker lines";
        findings.push(CONFLICT_MARKER.finding("a merge left this marker", help).at(record.source, line, ""));
    }
    for (first, second) in Key::ALL.iter().filter_map(|&key| record.contradiction(key)) {
        let (key, line) = (first.key, first.line);
        if key == Key::DocketId && !second.value.is_empty() {
            let message =
                format!("a second docket starts here, after {} on line {line}", quote(&first.value));
            findings.push(record.finding(
                &TWO_DOCKETS,
                second,
                message,
                "give each docket a file of its own",
            ));
            // That the two differ in their other fields is no news.
            return;
        }
        let message = format!("{key} was given another value on line {line}");
        findings.push(record.finding(
            &DUPLICATE_KEY,
            second,
            message,
            "keep the line that is true, and delete the other",
        ));
    }
}
