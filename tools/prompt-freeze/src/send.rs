//! `--send`: spending the permit, and handing on the bytes that were checked.
//!
//! The spend is on disk before a byte leaves or COMMAND starts. So a kill can cost the send, but can
//! never earn a second one.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use docket_cli::files::Locked;
use docket_cli::secrets::mask;
use docket_cli::{Context, Error, Input, RECORD_LIMIT, Result, Status, output};

use crate::flags::Options;
use crate::inputs::Given;
use crate::record::{ClientExit, Record};
use crate::{check, copies, stdout};

pub fn run(freeze: &Path, command: &[OsString], options: &Options) -> Result<Status> {
    if stdout::is_closed() {
        let lost = if command.is_empty() { "prompt" } else { "reply" };
        return Err(Error::new(format!("stdout is closed, so the {lost} would be lost"))
            .hint("the send is not spent; redirect stdout to a file or a pipe"));
    }
    // A slow pipe must not keep the other callers waiting for the lock.
    let given = Given::read(options)?;
    let mut file = Locked::open(freeze)?;
    let unspent = file.read(RECORD_LIMIT)?;
    let record = Record::parse(&unspent, &freeze.display())?;
    let verdict = check::judge(&record, &Input::File(freeze.into()), given, options)?;
    let announce = |lock: Locked| {
        drop(lock);
        output::explain(&verdict.lines());
        verdict.explain();
    };
    let Some(prompt) = verdict.permitted() else {
        announce(file);
        return Ok(Status::NO);
    };
    let spent = spend(record, options);

    let Some((program, arguments)) = command.split_first() else {
        file.replace(spent.to_json().as_bytes())?;
        announce(file);
        return print(prompt).map(|()| Status::YES);
    };
    let stdin =
        nameless_file(prompt, freeze).context(|| format!("cannot write beside {}", freeze.display()))?;
    file.replace(spent.to_json().as_bytes())?;
    let size_before = size_of_stdout();
    let child = Command::new(program).args(arguments).stdin(stdin).spawn();
    if child.is_err() {
        // We still hold the lock, so no other sender has seen the spend.
        file.replace(&unspent)?;
    }
    let mut child = child
        .context(|| format!("cannot start {}", program.display()))
        .map_err(|error| error.hint("the send is not spent"))?;
    announce(file);
    let status = child.wait().context(|| format!("cannot wait for {}", program.display()))?;
    let code = status.code().or_else(|| status.signal().map(|signal| 128 + signal));
    let status = code.and_then(|code| u8::try_from(code).ok()).map_or(Status::CANNOT_TELL, Status);
    let printed_nothing = size_before.is_some() && size_before == size_of_stdout();
    if let Err(error) = record_exit(freeze, &spent.id, ClientExit { status: status.0, printed_nothing }) {
        output::warn(format_args!("the client's exit status is not recorded: {}", error.message()));
    }
    Ok(status)
}

fn spend(mut record: Record, options: &Options) -> Record {
    record.allow_secrets(&options.allowed_secrets);
    let caller = options.caller.as_ref().map(|name| format!("by {}", mask(name.trim())));
    record.spent_at = Some(record.log("sent", caller));
    record
}

/// Unlike [`output::print`], this fails if the reader has gone away: then nobody got the prompt.
fn print(prompt: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    (stdout.write_all(prompt).and_then(|()| stdout.flush()))
        .context(|| "cannot write the prompt to stdout".into())
        .map_err(|error| {
            error.hint("the send is spent, since part may have gone out; --resend allows one more")
        })
}

/// COMMAND's stdin. A pipe would end early if we were killed, and half a prompt would go out as if whole.
fn nameless_file(bytes: &[u8], freeze: &Path) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(Path::new(".").join(copies::folder_of(freeze)))?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// The size of stdout, if it is a regular file. COMMAND writes to it directly, so that a reply is not lost
/// if we are killed, and this is all that we can learn about the reply.
fn size_of_stdout() -> Option<u64> {
    let metadata = File::from(io::stdout().as_fd().try_clone_to_owned().ok()?).metadata().ok()?;
    metadata.is_file().then_some(metadata.len())
}

fn record_exit(freeze: &Path, id: &str, exit: ClientExit) -> Result<()> {
    let mut file = Locked::open(freeze)?;
    let mut record = Record::parse(&file.read(RECORD_LIMIT)?, &freeze.display())?;
    if record.id != id {
        return Err(Error::new(format!("{} now holds another freeze", freeze.display())));
    }
    record.client_exit = Some(exit);
    file.replace(record.to_json().as_bytes())
}
