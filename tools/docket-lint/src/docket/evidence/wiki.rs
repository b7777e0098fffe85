//! `--wiki`: the copy that people read must say what the copy that is checked says.

use super::log::names_test;
use crate::docket::record::{Record, holds_placeholder};
use crate::docket::syntax::{Docket, Field, Key, Stage};
use crate::docket::values::same_value;
use crate::rule::{Finding, Rule, Severity, quote};
use crate::source::Source;
use crate::words::mentions;

pub static WIKI_DISAGREES: Rule = Rule {
    name: "wiki-disagrees",
    severity: Severity::Error,
    summary: "the wiki page disagrees with the docket",
    explanation: "\
The page given to --wiki must name the same failing check, in a field or in its prose. It may leave out any \
other field, but those that it has must agree. --format markdown writes such a page.",
    wrong: "docket: clerk: dev.b\npage:   **Clerk:** dev.d",
    right: "docket: clerk: dev.b\npage:   **Clerk:** @Dev.B",
};

const HELP: &str = "correct whichever is out of date, or write the page with --format markdown";

pub fn check(record: &Record, page: &Source, copy: &Docket, findings: &mut Vec<Finding>) {
    if let Some(check) = record.written(Key::FailingCheck)
        && copy.get(Key::FailingCheck).is_none()
        && !mentions(&page.text.replace("\\_", "_"), &check.value)
    {
        let message = format!("{} does not name the failing check", page.name);
        findings.push(record.finding(&WIKI_DISAGREES, check, message, HELP));
    }
    for &key in Key::ALL {
        let Some(theirs) = copy.all(key).find(|field| !agrees(record, field)) else { continue };
        let message = match record.docket.get(key) {
            Some(ours) => format!("the docket's {key} is {}, on line {}", quote(&ours.value), ours.line),
            None => format!("the docket has no {key}"),
        };
        let finding = WIKI_DISAGREES.finding(message, HELP).about(key);
        findings.push(finding.at(page, theirs.line, &theirs.value).in_file(&page.name));
    }
}

fn agrees(record: &Record, theirs: &Field) -> bool {
    let key = theirs.key;
    if theirs.value.is_empty() || (!key.is_required() && holds_placeholder(theirs)) {
        return true;
    }
    match (key, record.written(key)) {
        (Key::FailingCheck, Some(ours)) => {
            names_test(&ours.value, &theirs.value) || names_test(&theirs.value, &ours.value)
        }
        (Key::Status, _) if Stage::read(&theirs.value) == Some(record.stage().unwrap_or(Stage::Complete)) => {
            true
        }
        (_, Some(ours)) => same_value(key, &ours.value, &theirs.value),
        // A gap in the docket has been reported already.
        (_, None) => key.is_required() || key == Key::Format,
    }
}
