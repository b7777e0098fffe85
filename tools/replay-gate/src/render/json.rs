//! JSON, for programs. `docs/formats/verdict.md` describes it.

use docket_core::testlog::State;
use docket_core::verdict::{self, Changed, Failing, Groups, Log, Since};

use super::{READ_THE_CHANGE, Report, ages_of, quoted_lines, reason_of};
use crate::checks::Mode;
use crate::finding::{Finding, Verdict};
use crate::replay::Base;
use crate::side::Side;
use crate::since::{Run, Trial};

pub fn report(report: &Report<'_>) -> String {
    let Report { judgement, question, sides: [first, second], trial } = *report;
    let reminder = (judgement.verdict == Verdict::Fixed).then(|| READ_THE_CHANGE.into());
    let reasons = judgement.findings.iter().map(|finding| reason(report, finding));
    let mut hints: Vec<_> = judgement.findings.iter().filter_map(|finding| finding.hint.as_ref()).collect();
    hints.dedup();
    let changed = judgement.changed.iter().flatten();
    to_text(&verdict::Report {
        captured: log(first),
        replay: log(second),
        same_hash: first.reading.sha256 == second.reading.sha256,
        format: verdict::FORMAT.into(),
        mode: match (trial, question.mode) {
            (Some(_), _) => verdict::Mode::Since,
            (None, Mode::Fixed) => verdict::Mode::Fixed,
            (None, Mode::Reproduced) => verdict::Mode::Reproduced,
        },
        verdict: judgement.verdict.to_string(),
        reasons: all_masked(reasons.chain(judgement.notes.iter().cloned()).chain(reminder)),
        hints: all_masked(hints),
        not_checked: all_masked(&judgement.not_checked),
        tests: all_masked(&question.tests),
        accepted: all_masked(&judgement.accepted),
        changed: changed
            .map(|it| Changed { status: it.kind.to_string(), path: masked(it.path.to_text()) })
            .collect(),
        since: trial.map(since),
    })
}

pub fn side(side: &Side) -> String {
    to_text(&log(side))
}

fn since((trial, base): (&Trial, &Base)) -> Since {
    let run = |run: &Run| verdict::Run {
        log: masked(&run.log.name),
        source: ages_of(run)[0].into(),
        tests: ages_of(run)[1].into(),
        exit: run.log.reading.exit(),
        sha256: run.log.reading.sha256.to_string(),
        tree_fingerprint: fingerprint_of(&run.log),
    };
    let groups = &trial.groups;
    Since {
        base: base.manifest.fingerprint.to_string(),
        runs: trial.runs.iter().map(run).collect(),
        groups: Groups {
            proofs: all_masked(&groups.proofs),
            weak_proofs: all_masked(&groups.weak_proofs),
            regressed: all_masked(&groups.regressed),
            still_failing: all_masked(&groups.still_failing),
            expectation_changed: all_masked(&groups.expectation_changed),
            evaded: all_masked(&groups.evaded),
            old_failures: all_masked(&groups.old_failures),
            dropped: all_masked(&groups.dropped),
            flaky: all_masked(&groups.flaky),
        },
    }
}

/// A finding with what each log says about it on the lines below.
fn reason(report: &Report<'_>, finding: &Finding) -> String {
    let labels = finding.labels.unwrap_or(report.sides.map(|side| &*side.name));
    let quotes = labels.into_iter().zip(quoted_lines(&finding.quotes));
    let quotes =
        quotes.flat_map(|(label, lines)| lines.into_iter().map(move |line| format!("\n{label}: {line}")));
    std::iter::once(finding.text.clone()).chain(quotes).collect()
}

fn log(side: &Side) -> Log {
    let failing = side.failures.iter().map(|failure| Failing {
        name: masked(failure.name.as_str()),
        task: (!failure.task.is_empty()).then(|| masked(&failure.task)),
        reason: masked(reason_of(failure)),
    });
    Log {
        sha256: side.reading.sha256.to_string(),
        failed: side.reading.failed(),
        cmd: side.reading.header().map(|header| masked(&header.cmd)),
        tree_fingerprint: fingerprint_of(side),
        failing: failing.collect(),
        excerpt: (side.reading.state == State::CommandFailed).then(|| masked(side.excerpt_text())),
    }
}

fn fingerprint_of(side: &Side) -> Option<String> {
    Some(side.reading.record()?.tree?.to_string())
}

fn masked(text: impl AsRef<str>) -> String {
    docket_cli::secrets::mask(text.as_ref()).into_owned()
}

fn all_masked(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    texts.into_iter().map(masked).collect()
}

fn to_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("these types hold only strings, numbers, booleans and lists")
        + "\n"
}
