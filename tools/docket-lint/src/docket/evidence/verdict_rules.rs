//! `--verdict`: the replay must be of this docket's failure.

use docket_core::manifest::Fingerprint;
use docket_core::shell::same_command_unquoted;

use super::log::{Log, list_of, names_test};
use super::verdict::Verdict;
use crate::docket::record::{Purpose, Record};
use crate::docket::syntax::{Field, Key};
use crate::rule::{Finding, Rule, Severity, quote};

pub static NOT_REPRODUCED: Rule = Rule {
    name: "not-reproduced",
    severity: Severity::Error,
    summary: "the failure was not reproduced",
    explanation: "\
The second pass may start only if the practice host shows the same failure before any patch. Otherwise a \
green run afterwards would prove nothing. The verdict must come from replay-gate without --fixed, and must \
say reproduced.",
    wrong: "\"verdict\": \"different-failure\"",
    right: "\"verdict\": \"reproduced\"",
};

pub static VERDICT_UNRELATED: Rule = Rule {
    name: "verdict-unrelated",
    severity: Severity::Error,
    summary: "the verdict is about another check or command",
    explanation: "\
A verdict speaks for this docket only if its runs are of first_command and failing_check failed in the first \
of them. One that --test narrowed must include failing_check, since other tests may go on failing in it.",
    wrong: "replay-gate --fixed before after --test test_other",
    right: "replay-gate --fixed before after --test test_gross_includes_vat",
};

pub static VERDICT_OTHER_RUN: Rule = Rule {
    name: "verdict-other-run",
    severity: Severity::Warning,
    summary: "the verdict is about another run",
    explanation: "\
The verdict has the right check and command, but does not compare the log given to --log, or does not \
start from the docket's tree. It may be left over from an earlier attempt.",
    wrong: "replay-gate old replay | docket-lint docket.txt --log before --verdict -",
    right: "replay-gate before replay | docket-lint docket.txt --log before --verdict -",
};

pub fn check(
    record: &Record,
    verdict: &Verdict,
    log: Option<&Log>,
    findings: &mut Vec<Finding>,
    not_checked: &mut Vec<String>,
) {
    // `--close` makes an outcome of the answer, and an audit may be given the verdict that closed a docket.
    let judges_answer = record.purpose == Purpose::Gate || !verdict.is_about_fix;
    if judges_answer && (verdict.is_about_fix || verdict.answer != "reproduced") {
        let help = match verdict.is_about_fix {
            true => "compare the two red runs, without --fixed; a verdict on a fix goes with --close",
            false => "make the practice host show the same failure before any second pass",
        };
        let message = format!("the verdict is {}", verdict.summary());
        findings.push(NOT_REPRODUCED.finding(message, help).in_file(&verdict.name));
    }

    if let Some(field) = record.written(Key::FirstCommand) {
        let commands: Vec<&String> = verdict.captured.command.iter().chain(&verdict.replay.command).collect();
        // A verdict does not say whether its log kept the command's quotes.
        if let Some(other) = commands.iter().find(|command| !same_command_unquoted(command, &field.value)) {
            let message = format!("the verdict is about a run of {}", quote(other));
            findings.push(record.finding(&VERDICT_UNRELATED, field, message, "compare runs of this command"));
        } else if commands.is_empty() {
            not_checked.push("the verdict's command (its logs record none)".into());
        }
    }
    if let Some(field) = record.written(Key::FailingCheck) {
        if verdict.captured.failing.is_empty() && verdict.tests.is_empty() {
            not_checked.push("the verdict's check (its logs name no tests)".into());
        } else if let Some(message) = other_check(verdict, field) {
            let help = "compare runs in which this check failed, and name it if you use --test";
            findings.push(record.finding(&VERDICT_UNRELATED, field, message, help));
        }
    }
    findings.extend(other_run(record, verdict, log).map(|message| {
        VERDICT_OTHER_RUN
            .finding(message, "run replay-gate again, on this docket's log")
            .in_file(&verdict.name)
    }));
}

fn other_check(verdict: &Verdict, check: &Field) -> Option<String> {
    let failing = &verdict.captured.failing;
    let mut ours = failing.iter().filter(|failure| names_test(&check.value, &failure.name)).peekable();
    if ours.peek().is_none() {
        return Some(format!("the verdict is about the failure of {}", list_of(failing)));
    }
    let is_covered = verdict.tests.is_empty()
        || ours.all(|failure| verdict.tests.iter().any(|name| names_test(name, &failure.name)));
    (!is_covered).then(|| format!("the verdict was narrowed to {}", quote(&verdict.tests.join(", "))))
}

fn other_run(record: &Record, verdict: &Verdict, log: Option<&Log>) -> Option<String> {
    let sides = [&verdict.captured, &verdict.replay];
    // A fix is judged from the replay, which is a later run than the log.
    if let Some(log) = log.filter(|_| !verdict.is_about_fix)
        && sides.iter().all(|side| side.sha256.is_some_and(|hash| hash != log.sha256))
    {
        return Some(format!("neither of the verdict's runs is {}", log.name));
    }
    let (ours, theirs) = (Fingerprint::parse(record.text(Key::TreeFingerprint))?, verdict.captured.tree?);
    (ours.tree != theirs.tree)
        .then(|| format!("the verdict starts from tree {}, not the docket's", theirs.tree))
}
