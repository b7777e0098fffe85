//! Scratch checkouts: where one may be made, and who may say that it has gone.

use docket_cli::output;

use super::journal::{Checkout, Event};
use super::session::{Session, setting};
use super::step::Step;
use super::stop::{Result, refuse};
use crate::dates::{day, today};
use crate::docket::{self, Fields, Key, is_production};
use crate::people::share_a_person;

pub fn check_scratch(session: &Session, docket: &Fields) -> Result<()> {
    let scratch = setting("SCRATCH");
    let is_local = scratch.is_empty() || scratch.starts_with('/');
    if !is_local && !is_ssh_destination(&scratch) {
        return refuse(format!("SCRATCH is neither user@host nor an absolute path: {scratch}"), "correct it");
    }
    if is_production(&scratch) {
        return refuse(
            format!("SCRATCH names production: {scratch}"),
            "an unreviewed patch will run there, so use a scratch host, or leave SCRATCH empty",
        );
    }
    let (named, host) = (docket.get(Key::PracticeHost), scratch.rsplit(['@', '/']).next().unwrap_or(""));
    if !is_local && !named.contains(host) {
        session.say(format_args!("warning: the docket names {named}, not {scratch}"));
    }
    Ok(())
}

fn is_ssh_destination(host: &str) -> bool {
    let name = host.strip_prefix("ssh://").unwrap_or(host);
    !name.starts_with('-') && !name.contains(|character: char| character == '/' || character.is_whitespace())
}

pub fn made(session: &mut Session, checkout: Checkout, ssh: String) -> Result<()> {
    session.local.ssh.insert(checkout.mark.clone(), ssh);
    session.local.save(&session.folder)?;
    Ok(session.record(Event::CheckoutMade(checkout)).map(drop)?)
}

/// The checkout with this mark, or else the one that docket-replay passed in, and the command that reaches its host.
pub fn find<'a>(session: &'a Session, mark: Option<&str>) -> Result<(&'a Checkout, String)> {
    let replayed = session.journal.pass(Step::Replay).map_or(0, |entry| entry.time);
    let remaining = session.journal.remaining_checkouts();
    let wanted =
        remaining.filter(|(checkout, made)| mark.map_or(made.time < replayed, |mark| mark == checkout.mark));
    let Some((checkout, _)) = wanted.max_by_key(|(_, made)| made.time) else {
        return refuse("there is no scratch checkout", "make docket-replay");
    };
    // The journal may have come in a pack.
    if !is_ssh_destination(&checkout.host) || is_production(&checkout.host) {
        return refuse(format!("{} is no scratch host", checkout.host), "make docket-replay");
    }
    let commands = [setting("DOCKET_SSH")].into_iter().chain(session.local.ssh.get(&checkout.mark).cloned());
    Ok((checkout, commands.into_iter().find(|command| !command.is_empty()).unwrap_or("ssh".into())))
}

/// Refuses what came back from the scratch host unless it is a log with a tree, and the set-up's unless it passed.
///
/// Without its header or its manifest, a log would be judged with no look at what the patch changed.
pub fn check_log(session: &Session, label: &str) -> Result<()> {
    let name = format!("{label}.log");
    let (header, shown) = (session.folder.header(&name)?, session.folder.show(&name));
    match header.filter(|it| {
        it.label == label && it.record.as_ref().is_some_and(|record| record.manifest_sha256.is_some())
    }) {
        None => refuse(format!("no log with a tree came back as {shown}"), "see that the host answers"),
        Some(header) if label == "setup" && header.exit != Some(0) => {
            refuse("the set-up command failed", format!("read {shown}, and check DOCKET_SETUP"))
        }
        Some(_) => Ok(()),
    }
}

/// Records that a checkout has gone, if this person can know that.
///
/// Finding nothing at its path proves nothing on another machine. So that counts only for whoever made it, from here.
pub fn gone(session: &mut Session, mark: &str, was_removed: bool) -> Result<()> {
    let made = session.journal.checkouts().find(|(checkout, _)| checkout.mark == mark);
    if let Some((checkout, made)) = made.filter(|_| !was_removed) {
        let is_maker = made.by == session.actor
            || made
                .by
                .as_ref()
                .zip(session.actor.as_ref())
                .is_some_and(|(maker, actor)| share_a_person(maker, actor));
        if !is_maker || !session.local.ssh.contains_key(mark) {
            return refuse(
                format!(
                    "{} is not to be found from here, and {} may still have it",
                    checkout.place(),
                    made.name()
                ),
                format!("{} runs make docket-remove, in the clone that made it", made.name()),
            );
        }
    }
    Ok(session.record(Event::CheckoutGone { mark: mark.into() }).map(drop)?)
}

/// Ends docket-remove: writes in a closed docket what became of its checkouts.
pub fn record_removal(session: &mut Session) -> Result<()> {
    let (docket, path) = (session.docket()?, session.folder.show("docket.txt"));
    let by_hand = format!("whoever has seen it go may run: docket-lint {path} --checkout-removed");
    let is_recorded =
        [Key::CheckoutRemoved, Key::ScratchCheckout].iter().any(|&key| !docket.get(key).is_empty());
    if let Some((checkout, _)) = session.journal.remaining_checkouts().next().filter(|_| !is_recorded) {
        return refuse(format!("{} was not removed", checkout.place()), format!("try again; {by_hand}"));
    }
    if !docket.is_closed {
        return Ok(());
    }
    if !is_recorded {
        let lines = if session.journal.checkouts().next().is_some() {
            [(Key::CheckoutRemoved, today())]
                .into_iter()
                .chain(session.actor.clone().map(|name| (Key::RemovedBy, name)))
                .collect()
        } else if would_know_of_a_checkout(session, &docket) {
            vec![(Key::ScratchCheckout, docket::NEVER_MADE.into())]
        } else {
            session.say(format_args!(
                "no checkout is on record here, so nothing is written; if the steward made one, {by_hand}"
            ));
            return Ok(());
        };
        docket::append(&session.folder.input("docket.txt"), &lines)?;
    }
    let (docket, keys) = (session.docket()?, [Key::CheckoutRemoved, Key::ScratchCheckout]);
    for key in keys.into_iter().filter(|&key| !docket.get(key).is_empty()) {
        output::print(format!("{key}: {}\n", docket.get(key)))?;
    }
    session.pass()?;
    if day(docket.get(Key::CheckoutRemoved))
        .is_some_and(|removed| Some(removed) != day(docket.get(Key::ClosedAt)))
    {
        return refuse(
            "the checkout did not go on the day of closing, as an audit will say",
            "make docket-capture starts the next docket",
        );
    }
    Ok(())
}

/// Once a docket has been handed over, the steward may have made a checkout that this clone has not heard of.
fn would_know_of_a_checkout(session: &Session, docket: &Fields) -> bool {
    let is_steward =
        session.actor.as_ref().is_some_and(|actor| share_a_person(docket.get(Key::Steward), actor));
    let journal = &session.journal;
    journal.has_passed(Step::Capture) && (is_steward || !journal.has_passed(Step::Pack))
}
