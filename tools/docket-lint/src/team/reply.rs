//! What a client sent back: a reply that gives a patch, one that does not, or a transport error.

use std::path::Path;

use docket_cli::secrets::mask;
use docket_cli::{Input, RECORD_LIMIT, output};
use docket_core::digest::Sha256;
use docket_core::text::{decode, for_terminal};

use super::captured;
use super::folder::SENT_DOCKET;
use super::journal::Event;
use super::session::Session;
use super::step::Step;
use super::stop::{Result, refuse};
use crate::patch::Patch;

/// What the client said when it failed with no reply.
const SEND_ERROR: &str = "send-error.txt";
const ERROR_LINES: usize = 3;

pub fn refuse_second_send(session: &Session) -> Result<()> {
    let next = if check_resend(session).is_ok() { "make docket-resend" } else { "make docket-rerun" };
    refuse("this docket has no send left", format!("{next}, or docket-abandon"))
}

pub fn check_resend(session: &Session) -> Result<()> {
    let folder = &session.folder;
    // A step that was killed has left no error, only an empty reply.
    let has_text = folder.path("reply.txt").metadata().is_ok_and(|reply| reply.len() > 0);
    if folder.has("fix.patch") || (has_text && !folder.has(SEND_ERROR)) {
        return refuse(
            "the client gave a reply, so this docket has no send left",
            "make docket-rerun, or docket-abandon",
        );
    }
    if session.journal.has_passed(Step::Resend) {
        return refuse(
            "this docket has had its one resend, and there is no third send",
            "make docket-abandon",
        );
    }
    Ok(())
}

pub fn transport_error(session: &Session) -> Result<String> {
    if !session.folder.has(SEND_ERROR) {
        return Ok("docket-send was interrupted before a reply came".into());
    }
    Ok(decode(&session.folder.input(SEND_ERROR).read(RECORD_LIMIT)?).into())
}

/// Makes room for the reply, and keeps the docket as it is sent.
pub fn prepare(session: &Session) -> Result<()> {
    let folder = &session.folder;
    folder.set_aside("fix.patch")?;
    folder.set_aside("reply.txt")?;
    folder.set_aside(SEND_ERROR)?;
    Ok(folder.write(SENT_DOCKET, folder.input("docket.txt").read(RECORD_LIMIT)?)?)
}

/// Deals with what a client printed, given its exit status and the file that holds its stderr.
pub fn take(session: &mut Session, status: &str, errors: &Path) -> Result<()> {
    let (folder, shown) = (session.folder.clone(), session.folder.show("reply.txt"));
    let errors = mask(&decode(&Input::File(errors.into()).read(RECORD_LIMIT)?)).into_owned();
    output::explain(&errors.lines().map(|line| format!("{}\n", for_terminal(line))).collect::<String>());
    let bytes = folder.input("reply.txt").read(RECORD_LIMIT)?;
    session.record(Event::Replied { sha256: Sha256::of(&bytes).to_string() })?;
    let reply = decode(&bytes);
    let (has_failed, is_blank) = (status != "0", reply.trim().is_empty());
    if !has_failed && !is_blank {
        return extract(session, "reply.txt")
            .and_then(|_| Ok(output::print(format!("wrote {}\n", folder.show("fix.patch")))?));
    }

    // Many clients print the server's error on stdout. That is no reply, unless it has something of a patch.
    let patch = Patch::read(&folder.input("reply.txt"), &captured::tree(session)?)?;
    if !patch.is_err_and(|problem| problem.is_no_patch()) {
        return refuse(
            "the client failed partway, and the send is spent",
            format!("if {shown} is whole, make docket-rerun; or make docket-abandon"),
        );
    }
    let reply = mask(&reply);
    let mut said: Vec<&str> = errors
        .lines()
        .chain(reply.lines())
        .map(str::trim)
        .filter(|line| !matches!(*line, "" | "MATCH"))
        .collect();
    said.drain(..said.len().saturating_sub(ERROR_LINES));
    folder.write(SEND_ERROR, format!("the client exited with {status} and no reply\n{}", said.join("\n")))?;
    let reason = if has_failed {
        "the client failed with no reply, and the send is spent"
    } else {
        "the client printed nothing, and the send is spent"
    };
    let resend = if session.step == Step::Send { "make docket-resend, once; or " } else { "" };
    refuse(
        reason,
        format!(
            "{resend}save a reply that came another way as {shown}, and make docket-rerun; or make docket-abandon"
        ),
    )
}

/// Converts a file of the evidence folder, and writes the result as `fix.patch`.
pub fn extract(session: &mut Session, source: &str) -> Result<Patch> {
    let (folder, input) = (session.folder.clone(), session.folder.input(source));
    let patch = match Patch::read(&input, &captured::tree(session)?)? {
        Ok(patch) => patch,
        Err(problem) => {
            return refuse(
                problem.message(&input),
                format!("mend {input} and make docket-rerun, or make docket-abandon"),
            );
        }
    };
    let sha256 = Sha256::of(&patch.bytes).to_string();
    if folder.hash("fix.patch")?.as_ref() != Some(&sha256) {
        if let Some(original) = folder.set_aside("fix.patch")? {
            session.say(format_args!(
                "{input} is rewritten as a clean patch; the original is {}",
                original.display()
            ));
        }
        folder.write("fix.patch", &patch.bytes)?;
    }
    if source == "reply.txt" && is_as_received(session)? {
        session.record(Event::Extracted { sha256 })?;
    }
    Ok(patch)
}

fn is_as_received(session: &Session) -> Result<bool> {
    let received = session.journal.entries.iter().rev().find_map(|entry| match &entry.event {
        Event::Replied { sha256 } => Some(sha256),
        _ => None,
    });
    Ok(received.is_some() && received == session.folder.hash("reply.txt")?.as_ref())
}
