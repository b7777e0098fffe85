//! `--resend`: a new freeze that allows one more send, after a client failed with no reply.

use std::path::Path;

use docket_cli::files::{self, Locked};
use docket_cli::{Error, Input, RECORD_LIMIT, Result, Status};

use crate::flags::Options;
use crate::inputs::Part;
use crate::record::{ClientExit, Frozen, Record, Role, State};
use crate::refusal::Refusal;
use crate::situation::Situation;
use crate::{check, copies, freeze, note};

pub fn run(old: &Path, out: &Path, options: &Options) -> Result<Status> {
    // The lock is held to the end, so that only one of two callers gets the resend.
    let mut file = Locked::open(old)?;
    let unmarked = file.read(RECORD_LIMIT)?;
    let mut first = Record::parse(&unmarked, &old.display())?;
    if let Some(refusal) = objection(&first, options) {
        return Ok(freeze::refuse(&[refusal]));
    }
    let taken =
        || Error::new(format!("{} exists", out.display())).hint("a resend needs a new name for --out");
    if out.symlink_metadata().is_ok() {
        return Err(taken());
    }
    let mut resend = successor(&first, transport_error(&first, options)?);
    resend.prompt = carry_over(Part::Prompt, &first, old, out)?;
    resend.schema = carry_over(Part::Schema, &first, old, out)?;
    resend.open(Some(format!("supersedes {}: a resend", first.id)));
    resend.log("allowed", None);
    if let Some(sentence) = &options.note {
        note::add(&mut resend, sentence, options);
    }

    // The first freeze is marked before the new one exists, so a kill cannot leave room for two resends.
    first.resent_as = Some(resend.id.clone());
    file.replace(first.to_json().as_bytes())?;
    match files::create(out, resend.to_json().as_bytes(), files::SHARED) {
        Ok(true) => freeze::announce(out, true),
        failure => {
            file.replace(&unmarked)?;
            Err(failure.err().unwrap_or_else(taken))
        }
    }
}

/// Why `first` cannot be sent again, if it cannot.
fn objection(first: &Record, options: &Options) -> Option<Refusal> {
    let id = &first.id;
    if let Some(row) = first.situation.filter(|situation| situation.forbids_retry()) {
        return Some(Refusal::by_table(format!("{row} allows no retry"), row, &first.roles));
    }
    if first.state() != State::Spent {
        let next_step = format!("{} makes its own send first", first.roles.who(Role::RetryOwner));
        return Some(Refusal::of_send(format!("{id} has not been sent"), next_step));
    }
    if let Some(other) = &first.resent_as {
        let next_step = format!("{} sends {other}, if it is unspent", first.roles.who(Role::RetryOwner));
        return Some(Refusal::of_send(format!("{id} already has its one resend, {other}"), next_step));
    }
    if first.earlier_sends > 0 {
        return Some(first.no_third_send());
    }
    if first.client_exit.is_some_and(|exit| exit.failure().is_none()) {
        let next_step = format!(
            "a person reads the reply; only {} can start over, with --supersedes",
            first.roles.who(Role::PromptOwner)
        );
        return Some(Refusal::of_send(
            format!("the client of {id} succeeded, so no reply was lost"),
            next_step,
        ));
    }
    check::wrong_caller(first, options).into_iter().next()
}

/// What we saw of the client's failure, and what the caller says about it.
fn transport_error(first: &Record, options: &Options) -> Result<String> {
    let seen = first.client_exit.and_then(ClientExit::failure);
    let told = options.transport_error.as_deref().map(note::one_line).filter(|text| !text.is_empty());
    let parts: Vec<_> = seen.into_iter().chain(told).collect();
    if parts.is_empty() {
        return Err(Error::new(format!("{} does not record how its client failed", first.id))
            .hint("say how, with --transport-error TEXT"));
    }
    Ok(parts.join(": "))
}

/// The same job as `first`, with a permit and as yet no inputs.
fn successor(first: &Record, transport_error: String) -> Record {
    Record {
        ticket: first.ticket.clone(),
        roles: first.roles.clone(),
        tree: first.tree.clone(),
        allowed_secrets: first.allowed_secrets.clone(),
        situation: Some(Situation::TransportError),
        supersedes: Some(first.id.clone()),
        earlier_sends: first.sends(),
        transport_error: Some(transport_error),
        retry_allowed: true,
        ..Record::default()
    }
}

/// One input of `first`, with its copy and its path made to fit a record at `out`.
fn carry_over(part: Part, first: &Record, old: &Path, out: &Path) -> Result<Option<Frozen>> {
    let Some(frozen) = part.of(first) else { return Ok(None) };
    let old = Input::File(old.into());
    let content = copies::intact(frozen, part, &old).ok_or_else(|| {
        Error::new(format!("{old} has no intact copy of the {part}"))
            .hint(format!("restore the copy by freezing the same inputs again, with --out {old}"))
    })?;
    let path = copies::original_of(frozen, &old).and_then(|original| copies::relative_path(&original, out));
    Ok(Some(Frozen { copy: Some(copies::keep(&content, out)?), path, ..Frozen::of(&content) }))
}
