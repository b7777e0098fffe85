//! `--log`: the docket must describe the run that it cites.

use docket_core::manifest::Fingerprint;
use docket_core::shell::{same_command, same_command_unquoted};
use docket_core::testlog::State;

use super::log::{Log, list_of, names_test};
use crate::docket::record::Record;
use crate::docket::syntax::{Field, Key};
use crate::rule::{Finding, Rule, Severity, quote};
use crate::secret::SECRET_VALUE;
use crate::words::{mentions, words};

pub static LOG_INCOMPLETE: Rule = Rule {
    name: "log-incomplete",
    severity: Severity::Error,
    summary: "the log is not of a complete run",
    explanation: "\
The log given to --log is empty, is cut off, was altered after it was captured, or is of a run that timed \
out or was interrupted. Nothing can be said of the tests that it never reached.",
    wrong: "log-capture before --timeout 1s pytest -q    (timed out)",
    right: "log-capture before pytest -q",
};

pub static LOG_DID_NOT_FAIL: Rule = Rule {
    name: "log-did-not-fail",
    severity: Severity::Error,
    summary: "the log shows no failure",
    explanation: "A docket starts from a red run. With a green one there is nothing for a second pass to fix.",
    wrong: "docket-lint docket.txt --log after",
    right: "docket-lint docket.txt --log before",
};

pub static COMMAND_DIFFERS: Rule = Rule {
    name: "command-differs",
    severity: Severity::Error,
    summary: "the log is of another command",
    explanation: "\
The steward replays first_command, so that must be what the log ran. Commands compare as shell words, \
without redirections, the program by its base name, and python and python3 alike. A plain log records no \
command, and the pass says so.",
    wrong: "docket: first_command: pytest -q\nlog:    cmd=pytest -q -k vat",
    right: "docket: first_command: pytest -q\nlog:    cmd=.venv/bin/pytest -q",
};

pub static CHECK_DID_NOT_FAIL: Rule = Rule {
    name: "check-did-not-fail",
    severity: Severity::Error,
    summary: "the failing check did not fail in the log",
    explanation: "\
failing_check must be the name of a test that failed in the log, or a whole trailing part of that name. Where \
the log names no tests, as with a build or a shell script, it must appear in the command or in the output, \
on a line that does not call it passed.",
    wrong: "failing_check: gross_includes    (the log has tests/test_totals.py::test_gross_includes_vat)",
    right: "failing_check: test_gross_includes_vat",
};

pub static TREE_DIFFERS: Rule = Rule {
    name: "tree-differs",
    severity: Severity::Error,
    summary: "the log is from another tree",
    explanation: "\
The docket's tree_fingerprint and the log's differ, so the failure was seen in other code than the docket \
names. If either has none, the pass says that the tree was not checked.",
    wrong: "edit the code, capture again, and keep the old docket",
    right: "docket-lint --new docket --from before",
};

pub fn check(record: &Record, log: &Log, findings: &mut Vec<Finding>, not_checked: &mut Vec<String>) {
    findings.extend(log.secrets.iter().map(|secret| {
        let message = format!("the log holds what looks like a secret ({})", secret.kind);
        let finding = SECRET_VALUE.finding(message, "capture the run with log-capture, which masks it");
        Finding { line: Some(secret.line as usize), ..finding.in_file(&log.name) }
    }));
    match unusable(log) {
        Some(finding) => findings.push(finding),
        None => {
            findings.extend(
                record.written(Key::FailingCheck).and_then(|it| failing_check(record, it, log, not_checked)),
            );
        }
    }

    match (record.written(Key::FirstCommand), &log.header) {
        (Some(field), Some(header)) => {
            let is_same = if header.record.is_some() { same_command } else { same_command_unquoted };
            if !is_same(&field.value, &header.cmd) {
                let message = format!("{} is a run of {}", log.name, quote(&header.cmd));
                let help = "write the log's command here, or capture a run of this one";
                findings.push(record.finding(&COMMAND_DIFFERS, field, message, help));
            }
        }
        (_, None) => not_checked.push("the command (the log records none)".into()),
        (None, _) => {}
    }

    let ours = record.written(Key::TreeFingerprint).and_then(|it| Some((it, Fingerprint::parse(&it.value)?)));
    match (ours, log.tree()) {
        (Some((field, ours)), Some(theirs)) if !ours.matches(&theirs) => {
            let message = format!("{} was captured on {theirs}", log.name);
            let help = "capture the failure on the docket's tree, or start a new docket from this log";
            findings.push(record.finding(&TREE_DIFFERS, field, message, help));
        }
        (Some(_), Some(_)) => {}
        (_, None) => not_checked.push("the tree (the log records none)".into()),
        (None, _) => not_checked.push("the tree (the docket has no tree_fingerprint)".into()),
    }
}

/// Why no docket at all could rest on this log.
pub fn unusable(log: &Log) -> Option<Finding> {
    let finding = match &log.state {
        State::Unreadable(why) => LOG_INCOMPLETE
            .finding(format!("the log cannot be relied on: {why}"), "capture the run again, to its end"),
        State::Green => {
            LOG_DID_NOT_FAIL.finding("nothing failed in this run", "give the log of the run that failed")
        }
        State::TestsFailed | State::CommandFailed => return None,
    };
    Some(finding.in_file(&log.name))
}

fn failing_check(
    record: &Record,
    field: &Field,
    log: &Log,
    not_checked: &mut Vec<String>,
) -> Option<Finding> {
    let check = &*field.value;
    let (message, help) = if !log.failing.is_empty() {
        if log.failing.iter().any(|failure| names_test(check, &failure.name)) {
            return None;
        }
        (
            format!("{} shows the failure of {}, and not of this check", log.name, list_of(&log.failing)),
            "write the name of a test that failed",
        )
    } else {
        let in_command = log.header.as_ref().is_some_and(|header| mentions(&header.cmd, check));
        if in_command
            || log
                .text
                .lines()
                .any(|line| mentions(line, check) && !reports_success(&line.replace(check, "")))
        {
            not_checked.push("single tests (the log names none)".into());
            return None;
        }
        (
            format!("{} shows no failure of {}", log.name, quote(check)),
            "name the check in words from the log or its command",
        )
    };
    Some(record.finding(&CHECK_DID_NOT_FAIL, field, message, help))
}

fn reports_success(line: &str) -> bool {
    let words = words(line);
    let has_any = |list: &[&str]| words.split(' ').any(|word| list.contains(&word));
    has_any(&["ok", "pass", "passed", "skip", "skipped"]) && !has_any(&["not", "fail", "failed", "error"])
}
