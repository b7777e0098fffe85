//! `--send`: spending the permit, and handing on the bytes that were checked.
//!
//! The spend is on disk before a byte leaves or COMMAND starts. So a kill can cost the send, but can
//! never earn a second one.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use docket_cli::files::Locked;
use docket_cli::{Context, Input, RECORD_LIMIT, Result, Status, output};
use docket_core::secrets::mask;

use crate::flags::Options;
use crate::inputs::Given;
use crate::record::Record;
use crate::{check, copies};

pub fn run(freeze: &Path, command: &[OsString], options: &Options) -> Result<Status> {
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
    let spent = spend(record, options).to_json();

    let Some((program, arguments)) = command.split_first() else {
        file.replace(spent.as_bytes())?;
        announce(file);
        output::print(prompt)
            .map_err(|error| error.hint("the send is spent, since part may have gone out"))?;
        return Ok(Status::YES);
    };
    let stdin =
        nameless_file(prompt, freeze).context(|| format!("cannot write beside {}", freeze.display()))?;
    file.replace(spent.as_bytes())?;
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
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(Status::CANNOT_TELL, Status))
}

fn spend(mut record: Record, options: &Options) -> Record {
    if record.from_script {
        record.allowed_secrets.clone_from(&options.allowed_secrets);
    }
    let caller = options.caller.as_ref().map(|name| format!("by {}", mask(name.trim())));
    record.spent_at = Some(record.log("sent", caller));
    record
}

/// COMMAND's stdin. A pipe would end early if we were killed, and half a prompt would go out as if whole.
fn nameless_file(bytes: &[u8], freeze: &Path) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(Path::new(".").join(copies::folder_of(freeze)))?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
