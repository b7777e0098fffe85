//! `--new docket`: all that a log can tell, and blanks for what only a person can.

use std::path::Path;
use std::process::Command;

use docket_cli::secrets::mask;
use docket_cli::{Error, Result, output};
use docket_core::text::{count, for_terminal, shorten};

use super::evidence::{Log, unusable};
use super::record::wanted;
use super::syntax::{FORMAT, Key, spell};
use super::values::{STOP_RULE, day};

const ACTUAL_WIDTH: usize = 200;

pub fn new(from: Option<&Path>) -> Result<String> {
    let log = from.map(Log::read).transpose()?;
    if let Some((log, finding)) = log.as_ref().and_then(|log| Some((log, unusable(log)?))) {
        return Err(Error::new(format!("no docket can start from {}: {}", log.name, finding.message))
            .hint(finding.help));
    }
    if let Some(log) = log.as_ref().filter(|log| log.failing.len() > 1) {
        output::note(format_args!("{} failed; the docket names the first", count(log.failing.len(), "test")));
    }

    let mut docket = String::new();
    for key in Key::required().chain([Key::TreeFingerprint, Key::Format]) {
        let value = match key {
            Key::PatchAuthor => git_identity(),
            Key::StopRule => Some(STOP_RULE.into()),
            Key::Format => Some(FORMAT.into()),
            _ => log.as_ref().and_then(|log| from_log(key, log)),
        };
        match value.filter(|value| !value.trim().is_empty()) {
            Some(value) => {
                docket.push_str(&format!("{key}: {}\n", spell(key, for_terminal(&mask(&value)).trim())))
            }
            None if key.is_required() => docket.push_str(&format!("# Write {}.\n{key}:\n", wanted(key))),
            None => {}
        }
    }
    Ok(docket)
}

fn from_log(key: Key, log: &Log) -> Option<String> {
    let failure = log.failing.first();
    match key {
        // The same log always gives the same id, and no other log does.
        Key::DocketId => {
            let day = log.header.as_ref().and_then(|header| day(&header.utc)).map(|day| format!("{day}-"));
            Some(format!("RD-{}{}", day.unwrap_or_default(), &log.sha256.short()[..6]))
        }
        Key::FailingCheck => Some(failure?.name.clone()),
        Key::FirstCommand => Some(log.header.as_ref()?.cmd.replace('\n', " ")),
        Key::Actual => {
            let reason = failure.map(|failure| &failure.reason).or(log.first_error.as_ref())?;
            let words: Vec<&str> = reason.split_whitespace().collect();
            Some(shorten(&words.join(" "), ACTUAL_WIDTH).into())
        }
        Key::TreeFingerprint => Some(log.tree()?.to_string()),
        _ => None,
    }
}

/// Who git would name as a commit's author, where there is a git and it has been told.
fn git_identity() -> Option<String> {
    let configured = |key| {
        let output = Command::new("git").args(["config", "--get", key]).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()).filter(|value| !value.is_empty())
    };
    let from_environment = std::env::var("GIT_AUTHOR_NAME").ok().filter(|name| !name.is_empty());
    from_environment.or_else(|| configured("user.name")).or_else(|| configured("user.email"))
}
