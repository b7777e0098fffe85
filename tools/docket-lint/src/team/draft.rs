//! Starting a docket, and making room for it when the last one has closed.

use std::fs;

use docket_cli::{Context, output};

use super::folder::{Folder, LOCAL, PACK, RECEIVED};
use super::journal::{Journal, Local};
use super::session::Session;
use super::stop::{Result, refuse};
use crate::docket::{self, Fields, Key, Log};

/// The patch that did not fix the last docket, for the next one's prompt.
pub const FAILED_PATCH: &str = "failed.patch";

pub fn draft(session: &mut Session) -> Result<()> {
    let (folder, path) = (&session.folder, session.folder.show("docket.txt"));
    if folder.has("docket.txt") {
        session.say(format_args!("{path} exists, and is left as it is; remove it to draft another"));
        return Ok(());
    }
    let log = Log::read(&folder.path("before.log"))?;
    let (last, _) = folder.numbered("closed");
    let last = last.map(|last| Fields::read_if_present(&last.path("docket.txt"))).transpose()?;
    let unfixed = last.filter(|last| last.is_closed && !last.is_fixed());
    folder.write("docket.txt", docket::draft(&log, session.actor.as_deref(), unfixed.as_ref())?)?;
    session.pass()?;
    Ok(output::print(format!("wrote {path}\n"))?)
}

/// Moves a closed docket and its evidence to `closed/N`.
pub fn put_away(session: &mut Session, docket: &Fields) -> Result<()> {
    let is_ours = |mark: &String| session.local.ssh.contains_key(mark);
    if let Some((checkout, made)) =
        session.journal.remaining_checkouts().max_by_key(|(it, _)| is_ours(&it.mark))
        && docket.get(Key::CheckoutRemoved).is_empty()
    {
        if is_ours(&checkout.mark) {
            return refuse("the last docket's checkout is not on record as removed", "make docket-remove");
        }
        session.say(format_args!(
            "warning: {} has still to remove the last docket's checkout, as far as is known here",
            made.name()
        ));
    }
    let folder = &session.folder;
    let (_, closed) = folder.numbered("closed");
    for name in folder.evidence()?.iter().map(String::as_str).chain([LOCAL, PACK]) {
        folder.move_to(&closed, name)?;
    }
    // log-capture reads these logs to know what the runs leave behind in the tree.
    for name in ["before.log", "before.tree", "again.log", "again.tree"] {
        copy_back(&closed, name, folder, name)?;
    }
    if !docket.is_fixed() {
        copy_back(&closed, "fix.patch", folder, FAILED_PATCH)?;
    }
    folder.remove(RECEIVED)?;
    session.say(format_args!("the last docket and its evidence are now in {}", closed.0.display()));
    (session.journal, session.local) = (Journal::default(), Local::default());
    Ok(())
}

fn copy_back(closed: &Folder, name: &str, folder: &Folder, new_name: &str) -> Result<()> {
    if closed.has(name) {
        fs::copy(closed.path(name), folder.path(new_name))
            .context(|| format!("cannot copy {}", closed.show(name)))?;
    }
    Ok(())
}
