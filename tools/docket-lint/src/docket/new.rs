//! Starting a docket: all that a log can tell, and blanks for what only a person can.

use std::path::Path;
use std::process::Command;

use docket_cli::secrets::mask;
use docket_cli::{Error, Result, output};
use docket_core::shell::same_command;
use docket_core::text::{count, for_terminal, shorten};

use super::evidence::{Failure, Log, names_test, unusable};
use super::fields::Fields;
use super::record::wanted;
use super::syntax::{FORMAT, Key, spell};
use super::values::STOP_RULE;
use crate::dates::day;

const ACTUAL_WIDTH: usize = 200;

/// `--new docket`.
pub fn new(from: Option<&Path>) -> Result<String> {
    write(from.map(Log::read).transpose()?.as_ref(), git_user().as_deref(), &Fields::default())
}

/// `make docket-draft`. If `unfixed` was about the same failure, the new docket follows it and starts from its fields.
pub fn draft(log: &Log, author: Option<&str>, unfixed: Option<&Fields>) -> Result<String> {
    let is_same_failure = |earlier: &&Fields| match &log.header {
        Some(header) if log.failing.is_empty() => same_command(&header.cmd, earlier.get(Key::FirstCommand)),
        _ => failure_named(log, earlier.get(Key::FailingCheck)).is_some(),
    };
    let none = Fields::default();
    let earlier = unfixed.filter(is_same_failure).unwrap_or(&none);
    let mut docket = write(Some(log), author, earlier)?;
    docket += &line(Key::MayChange, earlier.get(Key::MayChange)).unwrap_or(
        "# Optionally, write the globs of the files that the patch may change.\nmay_change:\n".into(),
    );
    if let Some(supersedes) = line(Key::Supersedes, earlier.get(Key::DocketId)) {
        docket +=
            &format!("{supersedes}# Write what a person will do differently this time.\nrewrite_plan:\n");
    }
    Ok(docket)
}

fn write(log: Option<&Log>, author: Option<&str>, earlier: &Fields) -> Result<String> {
    if let Some((log, finding)) = log.and_then(|log| Some((log, unusable(log)?))) {
        return Err(Error::new(format!("no docket can start from {}: {}", log.name, finding.message))
            .hint(finding.help));
    }
    let followed = log.and_then(|log| failure_named(log, earlier.get(Key::FailingCheck)));
    if let Some(log) = log.filter(|log| log.failing.len() > 1 && followed.is_none()) {
        output::note(format_args!("{} failed; the docket names the first", count(log.failing.len(), "test")));
    }

    let lines = Key::required().chain([Key::TreeFingerprint, Key::Format]).filter_map(|key| {
        let value = match key {
            Key::PatchAuthor => author.map(str::to_owned),
            Key::StopRule => Some(STOP_RULE.into()),
            Key::Format => Some(FORMAT.into()),
            _ => log.and_then(|log| from_log(key, log, followed.or(log.failing.first()))),
        };
        let blank = || key.is_required().then(|| format!("# Write {}.\n{key}:\n", wanted(key)));
        line(key, value.as_deref().unwrap_or(earlier.get(key))).or_else(blank)
    });
    Ok(lines.collect())
}

/// `None` for an empty value.
fn line(key: Key, value: &str) -> Option<String> {
    (!value.trim().is_empty()).then(|| format!("{key}: {}\n", spell(key, for_terminal(&mask(value)).trim())))
}

fn failure_named<'a>(log: &'a Log, check: &str) -> Option<&'a Failure> {
    log.failing.iter().find(|failure| !check.is_empty() && names_test(check, &failure.name))
}

fn from_log(key: Key, log: &Log, failure: Option<&Failure>) -> Option<String> {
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
            Some(shorten(&words.join(" "), ACTUAL_WIDTH).into_owned()).filter(|actual| !actual.is_empty())
        }
        Key::TreeFingerprint => Some(log.tree()?.to_string()),
        _ => None,
    }
}

/// Who git would name as a commit's author, where there is a git and it has been told.
pub fn git_user() -> Option<String> {
    let configured = |key| {
        let output = Command::new("git").args(["config", "--get", key]).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()).filter(|value| !value.is_empty())
    };
    let from_environment = std::env::var("GIT_AUTHOR_NAME").ok().filter(|name| !name.is_empty());
    from_environment.or_else(|| configured("user.name")).or_else(|| configured("user.email"))
}
