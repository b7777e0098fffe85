//! Reading `replay-gate`'s JSON.

use docket_cli::secrets::mask;
use docket_cli::{Error, Input, RECORD_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::manifest::Fingerprint;
use docket_core::text::decode;
use docket_core::verdict::{self, FORMAT, Mode, Report};

use super::log::Failure;
use crate::rule::quote;

pub struct Verdict {
    pub name: String,
    /// Of the bytes that were read.
    pub sha256: Sha256,
    /// Whether it answers `--fixed` or `--since`, and not whether a failure was reproduced.
    pub is_about_fix: bool,
    pub is_since: bool,
    pub answer: String,
    pub reasons: Vec<String>,
    /// The names that `--test` narrowed it to.
    pub tests: Vec<String>,
    pub captured: Side,
    pub replay: Side,
}

/// One of the two runs that were compared.
pub struct Side {
    pub sha256: Option<Sha256>,
    pub command: Option<String>,
    pub failing: Vec<Failure>,
    pub tree: Option<Fingerprint>,
}

impl Verdict {
    pub fn read(input: &Input) -> Result<Self> {
        let bytes = input.read(RECORD_LIMIT)?;
        let refusal = |why: &str| Error::new(format!("cannot read the verdict in {input}: {why}"));
        let text = decode(&bytes);
        if text.trim().is_empty() {
            return Err(refusal("it is empty").hint("replay-gate gave no verdict; see its own message"));
        }
        let not_ours = |why: &str| refusal(why).hint("give it the output of: replay-gate --format json");
        let json: serde_json::Value =
            serde_json::from_str(&text).map_err(|error| not_ours(&error.to_string()))?;
        match json["format"].as_str() {
            Some(FORMAT) => {}
            Some(format) if format.starts_with("replay-gate/") => {
                return Err(refusal(&format!(
                    "its format is {}, and this release reads {FORMAT}",
                    quote(&mask(format))
                ))
                .hint("install a newer release of Docket"));
            }
            _ => return Err(not_ours(&format!("its format is not {FORMAT}"))),
        }
        // Unlike the value above, this refuses a key that is given twice.
        let report: Report =
            serde_json::from_str(&text).map_err(|error| not_ours(&mask(&error.to_string())))?;
        let mut captured = Side::of(report.captured);
        if let Some(since) = report.since {
            // That run had the new tests, and may not have got as far as the one that proves the fix.
            captured.tree = Fingerprint::parse(&since.base);
            let proofs = all_masked(since.groups.proofs.into_iter().chain(since.groups.weak_proofs));
            captured.failing.extend(proofs.into_iter().map(|name| Failure { name, reason: String::new() }));
        }
        Ok(Self {
            name: input.to_string(),
            sha256: Sha256::of(&bytes),
            is_about_fix: report.mode != Mode::Reproduced,
            is_since: report.mode == Mode::Since,
            answer: mask(&report.verdict).into(),
            reasons: all_masked(report.reasons),
            tests: all_masked(report.tests),
            captured,
            replay: Side::of(report.replay),
        })
    }

    /// The answer, with the first reason for it.
    pub fn summary(&self) -> String {
        let reason =
            self.reasons.first().map(|reason| format!(": {}", docket_core::text::shorten(reason, 200)));
        format!("{}{}", quote(&self.answer), reason.unwrap_or_default())
    }
}

impl Side {
    fn of(log: verdict::Log) -> Self {
        let failure =
            |it: verdict::Failing| Failure { name: mask(&it.name).into(), reason: mask(&it.reason).into() };
        Self {
            sha256: Sha256::from_hex(&log.sha256),
            command: log.cmd.map(|command| mask(&command).into()),
            failing: log.failing.into_iter().map(failure).collect(),
            tree: log.tree_fingerprint.as_deref().and_then(Fingerprint::parse),
        }
    }
}

fn all_masked(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    texts.into_iter().map(|text| mask(&text).into()).collect()
}
