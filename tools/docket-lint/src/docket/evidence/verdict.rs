//! Reading `replay-gate`'s JSON.

use docket_cli::{Error, Input, RECORD_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::json::{self, Value};
use docket_core::manifest::Fingerprint;
use docket_core::secrets::mask;
use docket_core::text::decode;

use super::log::Failure;
use crate::rule::quote;

const FORMAT: &str = "replay-gate/1";

pub struct Verdict {
    pub name: String,
    /// Of the bytes that were read.
    pub sha256: Sha256,
    /// Whether it answers `--fixed`, and not whether a failure was reproduced.
    pub is_about_fix: bool,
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
        let json = json::parse(&text).map_err(|error| not_ours(&error.to_string()))?;
        match string(&json, "format") {
            Some(format) if format == FORMAT => {}
            Some(format) if format.starts_with("replay-gate/") => {
                return Err(refusal(&format!(
                    "its format is {}, and this release reads {FORMAT}",
                    quote(&format)
                ))
                .hint("install a newer release of Docket"));
            }
            _ => return Err(not_ours(&format!("its format is not {FORMAT}"))),
        }
        let missing = |key: &str| not_ours(&format!("it has no valid \"{key}\""));
        let side = |key| json.get(key).and_then(Side::read).ok_or_else(|| missing(key));
        Ok(Self {
            name: input.to_string(),
            sha256: Sha256::of(&bytes),
            is_about_fix: match string(&json, "mode").as_deref() {
                Some("fixed") => true,
                Some("reproduced") => false,
                _ => return Err(missing("mode")),
            },
            answer: string(&json, "verdict").ok_or_else(|| missing("verdict"))?,
            reasons: strings(&json, "reasons").unwrap_or_default(),
            tests: strings(&json, "tests").ok_or_else(|| missing("tests"))?,
            captured: side("captured")?,
            replay: side("replay")?,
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
    fn read(side: &Value) -> Option<Self> {
        let failing = side.get("failing")?.as_array()?.iter().map(|failure| {
            Some(Failure {
                name: string(failure, "name")?,
                reason: string(failure, "reason").unwrap_or_default(),
            })
        });
        Some(Self {
            sha256: string(side, "sha256").as_deref().and_then(Sha256::from_hex),
            command: string(side, "cmd"),
            failing: failing.collect::<Option<_>>()?,
            tree: string(side, "tree_fingerprint").as_deref().and_then(Fingerprint::parse),
        })
    }
}

fn string(object: &Value, key: &str) -> Option<String> {
    Some(mask(object.get(key)?.as_str()?).into())
}

/// An absent list is an empty one, and anything but a list of strings is `None`.
fn strings(object: &Value, key: &str) -> Option<Vec<String>> {
    let Some(list) = object.get(key) else { return Some(Vec::new()) };
    list.as_array()?.iter().map(|item| Some(mask(item.as_str()?).into())).collect()
}
