//! Whether a step may begin: the docket is open, the steps before it still hold, and the right person runs it.

use docket_core::digest::Sha256;

use super::folder::{RECEIVED, SENT_DOCKET};
use super::journal::Event;
use super::session::{Session, setting};
use super::step::Step;
use super::stop::{Result, refuse};
use super::{captured, checkout, draft, reply};
use crate::docket::{Fields, Key};
use crate::people::share_a_person;
use crate::placeholder::is_placeholder;

pub fn begin(session: &mut Session) -> Result<()> {
    use Step::*;
    let step = session.step;
    if step == Unpack {
        return Ok(());
    }
    let docket = session.docket()?;
    match step {
        Capture if setting("DOCKET_TEST").is_empty() => {
            return refuse("there is no test command", "set it, as in: DOCKET_TEST = pytest -q");
        }
        Capture if docket.is_closed => draft::put_away(session, &docket)?,
        Remove | Pack => {}
        _ if docket.is_closed => {
            return refuse(
                "the docket is closed",
                "make docket-remove; then docket-capture starts a new one",
            );
        }
        Freeze | Send if session.journal.has_passed(Send) => return reply::refuse_second_send(session),
        _ => {}
    }
    for &earlier in step.needs() {
        require(session, earlier)?;
    }
    let has_docket = session.folder.has("docket.txt");
    let docket_path = session.folder.show("docket.txt");
    match step {
        Capture => session.folder.remove(RECEIVED)?,
        Check if !has_docket => return refuse(format!("there is no {docket_path}"), "make docket-draft"),
        Check => refuse_author(session, &docket)?,
        Replay => checkout::check_scratch(session, &docket)?,
        Send | Resend if setting("DOCKET_CLIENT").is_empty() => {
            return refuse(
                "there is no client",
                "set DOCKET_CLIENT to a command that reads a prompt and prints the reply",
            );
        }
        Resend => reply::check_resend(session)?,
        Abandon if !has_docket => {
            return refuse(
                format!("there is no {docket_path} to close"),
                "make docket-remove, if there is a scratch checkout",
            );
        }
        Remove if has_docket && !docket.is_closed && session.journal.has_passed(Replay) => {
            return refuse(
                "the docket is open, and needs its checkout",
                "make docket-close, or docket-abandon",
            );
        }
        Pack if !docket.is_closed => require(session, Capture)?,
        _ => {}
    }
    warn_of_other_role(session, &docket);
    if matches!(step, Capture | Check | Replay | Freeze | Rerun) {
        session.withdraw()?;
    }
    Ok(())
}

/// Refuses unless `earlier` has passed, and nothing that it rests on has changed since.
fn require(session: &Session, earlier: Step) -> Result<()> {
    let entry = session.journal.pass(earlier);
    let Some((Event::Passed { files, tree, .. }, time)) = entry.map(|entry| (&entry.event, entry.time))
    else {
        return refuse(format!("docket-{earlier} has not passed"), format!("make docket-{earlier}"));
    };
    let stale = |what: &str| {
        let next = match earlier {
            Step::Send => format!(
                "restore it (the docket that was sent is {}), or make docket-abandon",
                session.folder.show(SENT_DOCKET)
            ),
            _ => format!("make docket-{earlier}"),
        };
        refuse(format!("{what} has changed since docket-{earlier}"), next)
    };
    for (name, hash) in session.local.settings.get(&time).into_iter().flatten() {
        // A variable need not be repeated for each step.
        let value = setting(name);
        if !value.is_empty() && Sha256::of(value).to_string() != *hash {
            return stale(name);
        }
    }
    for &name in earlier.files() {
        if Some(&session.folder.hash(name)?) != files.get(name) {
            return stale(&session.folder.show(name));
        }
    }
    if tree.is_some() && *tree != session.captured_tree_id()? {
        return stale("the tree");
    }
    if earlier == Step::Capture { captured::check_unchanged(session) } else { Ok(()) }
}

/// Whoever opened the docket is its author, whatever name they then wrote in it.
fn refuse_author(session: &Session, docket: &Fields) -> Result<()> {
    let Some(actor) = session.actor.as_deref().filter(|name| !is_placeholder(name)) else {
        return refuse("cannot tell who is checking this docket", "set git's user.name, or DOCKET_AS=NAME");
    };
    let openers = session.journal.entries.first().into_iter().chain(session.journal.pass(Step::Draft));
    let mut authors = openers.filter_map(|entry| entry.by.as_deref()).chain([docket.get(Key::PatchAuthor)]);
    if authors.any(|author| share_a_person(author, actor)) {
        return refuse(
            format!("{actor} is the docket's author, and cannot be its clerk"),
            "make docket-pack, for the clerk; a clerk at this working copy runs make docket-check DOCKET_AS=NAME",
        );
    }
    Ok(())
}

fn warn_of_other_role(session: &Session, docket: &Fields) {
    let role = match session.step {
        Step::Check | Step::Close => Key::Clerk,
        Step::Replay | Step::Rerun | Step::Remove => Key::Steward,
        Step::Freeze | Step::Send | Step::Resend => Key::PatchAuthor,
        _ => return,
    };
    let named = docket.get(role);
    if let Some(actor) =
        session.actor.as_deref().filter(|actor| !named.is_empty() && !share_a_person(named, actor))
    {
        session.say(format_args!(
            "warning: the docket's {role} is {named}, and this step is recorded as run by {actor}"
        ));
    }
}
