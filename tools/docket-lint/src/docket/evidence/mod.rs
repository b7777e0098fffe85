//! What a docket is held against. It is read once, however many dockets there are.

mod hosts;
mod log;
mod log_rules;
mod prompt;
mod verdict;
mod verdict_rules;
mod wiki;

use docket_cli::{PROMPT_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::text::decode;
pub use hosts::HOST_NOT_LISTED;
pub use log::{Failure, Log, names_test};
pub use log_rules::{
    CHECK_DID_NOT_FAIL, COMMAND_DIFFERS, LOG_DID_NOT_FAIL, LOG_INCOMPLETE, TREE_DIFFERS, unusable,
};
pub use prompt::PROMPT_OMITS_FIELD;
pub use verdict::Verdict;
pub use verdict_rules::{NOT_REPRODUCED, VERDICT_OTHER_RUN, VERDICT_UNRELATED};
pub use wiki::WIKI_DISAGREES;

use super::record::{Purpose, Record};
use crate::docket::syntax::{Docket, Key};
use crate::flags::Options;
use crate::rule::Finding;
use crate::secret;
use crate::source::Source;

pub struct Evidence {
    pub log: Option<Log>,
    pub verdict: Option<Verdict>,
    /// With the hash of its bytes.
    pub prompt: Option<(Source, Sha256)>,
    wiki: Option<(Source, Docket)>,
    hosts: Option<Source>,
}

impl Evidence {
    pub fn read(options: &Options) -> Result<Self> {
        let prompt = options.prompt.as_ref().map(|input| {
            input.read(PROMPT_LIMIT).map(|bytes| (Source::new(input, &decode(&bytes)), Sha256::of(&bytes)))
        });
        let wiki = options.wiki.as_ref().map(Source::read).transpose()?;
        Ok(Self {
            log: options.log.as_deref().map(Log::read).transpose()?,
            verdict: options.verdict.as_ref().map(Verdict::read).transpose()?,
            prompt: prompt.transpose()?,
            wiki: wiki
                .map(|page| Record::read(&page, Purpose::Audit).map(|it| it.docket).map(|it| (page, it)))
                .transpose()?,
            hosts: options.hosts.as_ref().map(Source::read).transpose()?,
        })
    }

    /// Adds to `findings`, and returns what could not be checked.
    pub fn check(&self, record: &Record, findings: &mut Vec<Finding>) -> Vec<String> {
        let mut not_checked = Vec::new();
        let is_gate = record.purpose == Purpose::Gate;
        match &self.log {
            Some(log) => log_rules::check(record, log, findings, &mut not_checked),
            None if is_gate => not_checked.push("the failing run (--log)".into()),
            None => {}
        }
        match &self.verdict {
            Some(verdict) => {
                verdict_rules::check(record, verdict, self.log.as_ref(), findings, &mut not_checked)
            }
            None if is_gate => not_checked.push("the replay (--verdict)".into()),
            None => {}
        }
        if let Some((source, copy)) = &self.wiki {
            wiki::check(record, source, copy, findings);
        }
        if let Some((source, _)) = &self.prompt {
            prompt::check(record, source, findings);
        }
        if let Some((hosts, host)) = self.hosts.as_ref().zip(record.written(Key::PracticeHost)) {
            findings.extend(hosts::check(record, host, hosts));
        }
        for shared in self.wiki.iter().map(|(it, _)| it).chain(self.prompt.iter().map(|(it, _)| it)) {
            findings.extend(secret::check(shared).map(|finding| finding.in_file(&shared.name)));
        }
        not_checked
    }
}
