//! JSON, for programs. `docs/formats/verdict.md` describes it.

use docket_core::secrets;
use docket_core::testlog::State;
use serde::{Serialize, Serializer};

use super::{READ_THE_CHANGE, reason_of};
use crate::checks::Question;
use crate::finding::{Finding, Verdict};
use crate::side::Side;
use crate::verdict::Judgement;

#[derive(Serialize)]
struct Report {
    captured: Log,
    replay: Log,
    same_hash: bool,
    format: &'static str,
    mode: &'static str,
    verdict: &'static str,
    reasons: Vec<Masked>,
    not_checked: Vec<Masked>,
    tests: Vec<Masked>,
    changed: Vec<Changed>,
}

#[derive(Serialize)]
struct Log {
    sha256: String,
    failed: Option<bool>,
    cmd: Option<Masked>,
    tree_fingerprint: Option<String>,
    failing: Vec<Failing>,
    /// Where the command failed outside any test: the lines that tell why.
    #[serde(skip_serializing_if = "Option::is_none")]
    excerpt: Option<Masked>,
}

#[derive(Serialize)]
struct Failing {
    name: Masked,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<Masked>,
    reason: Masked,
}

#[derive(Serialize)]
struct Changed {
    status: &'static str,
    path: Masked,
}

/// Text from a log or the command line.
struct Masked(String);

impl Serialize for Masked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&secrets::mask(&self.0))
    }
}

pub fn judgement(judgement: &Judgement, question: &Question, [first, second]: [&Side; 2]) -> String {
    let reminder = (judgement.verdict == Verdict::Fixed).then(|| READ_THE_CHANGE.into());
    let findings = judgement.findings.iter().map(|finding| reason(finding, [first, second]));
    let changed = judgement.changed.iter().flatten();
    to_text(&Report {
        captured: log(first),
        replay: log(second),
        same_hash: first.reading.sha256 == second.reading.sha256,
        format: "replay-gate/1",
        mode: question.mode.name(),
        verdict: judgement.verdict.name(),
        reasons: findings.chain(judgement.notes.iter().cloned()).chain(reminder).map(Masked).collect(),
        not_checked: judgement.not_checked.iter().cloned().map(Masked).collect(),
        tests: question.tests.iter().cloned().map(Masked).collect(),
        changed: changed
            .map(|it| Changed { status: it.kind.name(), path: Masked(it.path.to_text().into()) })
            .collect(),
    })
}

pub fn side(side: &Side) -> String {
    to_text(&log(side))
}

/// A finding with what each log says about it on the lines below.
fn reason(finding: &Finding, sides: [&Side; 2]) -> String {
    let quotes = sides.iter().zip(super::quoted_lines(&finding.quotes));
    let quotes =
        quotes.flat_map(|(side, lines)| lines.into_iter().map(|line| format!("\n{}: {line}", side.name)));
    std::iter::once(finding.text.clone()).chain(quotes).collect()
}

fn log(side: &Side) -> Log {
    let failing = side.failures.iter();
    Log {
        sha256: side.reading.sha256.to_string(),
        failed: side.reading.failed(),
        cmd: side.reading.header().map(|header| Masked(header.cmd.clone())),
        tree_fingerprint: side.reading.record().and_then(|record| record.tree).map(|tree| tree.to_string()),
        failing: failing
            .map(|it| Failing {
                name: Masked(it.name.to_string()),
                task: (!it.task.is_empty()).then(|| Masked(it.task.clone())),
                reason: Masked(reason_of(it)),
            })
            .collect(),
        excerpt: (side.reading.state == State::CommandFailed).then(|| Masked(side.excerpt_text())),
    }
}

fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("these types hold only strings, booleans and lists") + "\n"
}
