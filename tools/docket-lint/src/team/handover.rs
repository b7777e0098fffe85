//! `docket-pack` and `docket-unpack`: handing a docket's evidence, and the tree that it is about, to another clone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use docket_cli::{Context, output};

use super::archive::{self, EVIDENCE, WORK};
use super::captured;
use super::folder::{Folder, JOURNAL, LOCAL, PACK, RECEIVED, rename};
use super::journal::{Entry, Event, Journal, Local};
use super::session::Session;
use super::step::Step;
use super::stop::{Result, refuse};

/// The pack has the whole captured tree, so that the next clone may be at any commit, with any edits of its own.
pub fn pack(session: &mut Session) -> Result<()> {
    let folder = session.folder.clone();
    // An earlier pack must not be sent in place of one that was refused.
    folder.remove(PACK)?;
    let mut members = Vec::new();
    // No step runs on a closed docket's tree, and by now the author may have applied the patch to it.
    if !session.docket()?.is_closed {
        let (root, files) = captured::files_to_send(session)?;
        members.extend(files.iter().map(|file| (Path::new(WORK).join(file), root.join(file))));
    }
    session.journal.note_edits(&folder, session.actor.clone())?;
    captured::refuse_secrets_in_evidence(session, &folder.evidence()?)?;
    session.pass()?;
    for name in folder.evidence()? {
        // The docket may be a link to a file elsewhere.
        let path =
            fs::canonicalize(folder.path(&name)).context(|| format!("cannot read {}", folder.show(&name)))?;
        members.push((Path::new(EVIDENCE).join(name), path));
    }
    archive::write_pack(&folder.temporary(PACK), &members)?;
    rename(&folder.temporary(PACK), &folder.path(PACK))?;
    Ok(output::print(format!("wrote {}\n", folder.show(PACK)))?)
}

/// Writes only in the evidence folder, and keeps whatever it displaces there.
pub fn unpack(session: &mut Session, pack: &Path) -> Result<()> {
    if pack.as_os_str().is_empty() {
        return refuse("there is no pack to take up", "name it: make docket-unpack FROM=FILE");
    }
    let folder = session.folder.clone();
    let unpacked = folder.temporary("incoming");
    let copy = folder.temporary(PACK);
    let names = archive::unpack(pack, &unpacked)?.evidence;
    let copied = File::open(pack).and_then(|mut pack| io::copy(&mut pack, &mut archive::create(&copy)?));
    copied.context(|| format!("cannot copy {}", pack.display()))?;
    let incoming = Folder(unpacked.join(EVIDENCE));
    let mut journal = Journal::read(&incoming)?;
    session.journal.note_edits(&folder, session.actor.clone())?;
    let relation = relation(&session.journal, &journal, pack)?;

    keep_displaced(session, &incoming, relation)?;
    if relation == Relation::OtherDocket {
        session.local = Local::default();
    } else {
        // A checkout that was made from here must still be removed.
        let ours = only_in(&session.journal, &journal).filter(|entry| !is_progress(entry));
        journal.entries.extend(ours.cloned().collect::<Vec<_>>());
    }
    rename(&copy, &folder.path(RECEIVED))?;
    for name in names.iter().filter(|name| *name != JOURNAL) {
        incoming.move_to(&folder, name)?;
    }
    session.journal = journal;
    session.pass()?;

    let last = session.journal.entries.iter().rfind(|entry| is_progress(entry) && entry.passed().is_some());
    let last = last.and_then(|entry| Some(format!(", as of docket-{} by {}", entry.passed()?, entry.name())));
    session.say(format_args!(
        "took up {} in {}{}",
        pack.display(),
        folder.0.display(),
        last.unwrap_or_default()
    ));
    session.say(format_args!("next: make docket-{}", next_step(session)?));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// The pack has every step that was taken here.
    Continues,
    /// Each side has steps that the other lacks, and the pack's are the later ones.
    Overtakes,
    OtherDocket,
}

/// Refuses a pack that is older than the evidence here, or that would make room for another send.
fn relation(ours: &Journal, theirs: &Journal, pack: &Path) -> Result<Relation> {
    let first = |journal: &Journal| journal.entries.first().map(|entry| entry.time);
    let is_same_docket = first(ours) == first(theirs);
    let unknown: Vec<&Entry> = only_in(ours, theirs).filter(|entry| is_progress(entry)).collect();
    let their_last = only_in(theirs, ours).filter(|entry| is_progress(entry)).map(|entry| entry.time).max();
    let is_final = |entry: &Entry| {
        matches!(entry.passed(), Some(Step::Send | Step::Resend | Step::Close | Step::Abandon))
    };
    if let Some(entry) =
        unknown.iter().rfind(|entry| Some(entry.time) > their_last || (is_same_docket && is_final(entry)))
    {
        let what = match entry.event {
            Event::Passed { step, .. } | Event::Withdrawn { step } => {
                format!("docket-{step} by {}", entry.name())
            }
            _ => "an edit to the docket, the reply or the patch".into(),
        };
        return refuse(
            format!("{} is older than the evidence here: it lacks {what}", pack.display()),
            "hand over this evidence with make docket-pack; or, to keep both, set RETRY_LOGS_DIR=.retry-logs/other for that pack's steps",
        );
    }
    Ok(match (is_same_docket, unknown.is_empty()) {
        (false, _) => Relation::OtherDocket,
        (true, true) => Relation::Continues,
        (true, false) => Relation::Overtakes,
    })
}

/// Packing the same evidence again does not make it newer.
fn is_progress(entry: &Entry) -> bool {
    match entry.event {
        Event::Passed { step, .. } => !matches!(step, Step::Pack | Step::Unpack),
        Event::Withdrawn { .. } | Event::Edited => true,
        _ => false,
    }
}

fn only_in<'a>(journal: &'a Journal, other: &Journal) -> impl Iterator<Item = &'a Entry> + use<'a> {
    let known: HashSet<u64> = other.entries.iter().map(|entry| entry.time).collect();
    journal.entries.iter().filter(move |entry| !known.contains(&entry.time))
}

/// Moves the evidence that the pack replaces to `earlier/N`. Another docket's goes whole, and can be used from there.
fn keep_displaced(session: &Session, incoming: &Folder, relation: Relation) -> Result<()> {
    let folder = &session.folder;
    let (_, earlier) = folder.numbered("earlier");
    for name in folder.evidence()? {
        if relation != Relation::Continues
            || (name != JOURNAL && folder.hash(&name)? != incoming.hash(&name)?)
        {
            folder.move_to(&earlier, &name)?;
        }
    }
    if relation == Relation::OtherDocket {
        for name in [LOCAL, RECEIVED, captured::AFTER_CAPTURE] {
            folder.move_to(&earlier, name)?;
        }
        let is_ours = |mark: &String| session.local.ssh.contains_key(mark);
        for (checkout, _) in
            session.journal.remaining_checkouts().filter(|(checkout, _)| is_ours(&checkout.mark))
        {
            let (place, earlier) = (checkout.place(), earlier.0.display());
            session.say(format_args!(
                "warning: {place} is still there; its docket's steps now need RETRY_LOGS_DIR={earlier}"
            ));
        }
    }
    if earlier.0.exists() {
        session.say(format_args!("the evidence that the pack replaces is in {}", earlier.0.display()));
    }
    Ok(())
}

fn next_step(session: &Session) -> Result<Step> {
    if session.docket()?.is_closed {
        return Ok(if session.journal.has_passed(Step::Remove) { Step::Capture } else { Step::Remove });
    }
    let path = [Step::Check, Step::Replay, Step::Freeze, Step::Send, Step::Rerun];
    let missing = path.into_iter().find(|&step| !session.journal.has_passed(step));
    Ok(if session.folder.has("docket.txt") { missing.unwrap_or(Step::Close) } else { Step::Draft })
}
