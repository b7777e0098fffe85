//! `docket-close` and `docket-abandon`: the outcome, with the patch and the people behind it.

use docket_cli::output;

use super::session::Session;
use super::step::Step;
use super::stop::{Result, refuse};
use crate::docket::{self, Evidence, Key};
use crate::flags::{Format, Options};
use crate::render::Renderer;

const RUN_BY: [(Step, Key); 7] = [
    (Step::Capture, Key::CapturedBy),
    (Step::Check, Key::CheckedBy),
    (Step::Replay, Key::ReplayedBy),
    (Step::Freeze, Key::FrozenBy),
    (Step::Send, Key::SentBy),
    (Step::Resend, Key::ResentBy),
    (Step::Rerun, Key::RerunBy),
];

pub fn close(session: &mut Session) -> Result<()> {
    let (folder, is_abandoned) = (&session.folder, session.step == Step::Abandon);
    let options = match is_abandoned {
        true => Options { human_rewrite: true, ..Options::default() },
        false => Options {
            verdict: Some(folder.input("after.json")),
            log: Some(folder.path("before.log")),
            prompt: Some(folder.input("prompt.txt")),
            ..Options::default()
        },
    };
    let (input, lines) = (folder.input("docket.txt"), closing_lines(session)?);
    match Evidence::read(&options).and_then(|evidence| docket::close(&input, &options, &evidence, &lines)) {
        Ok(report) => {
            let mut renderer = Renderer::new(Format::Text, 1);
            renderer.report(&report).and_then(|()| renderer.finish(report.status))?;
        }
        Err(error) => output::report(&error),
    }

    let docket = session.docket()?;
    match (docket.is_closed, is_abandoned) {
        (true, _) => session.pass()?,
        (false, true) => {
            return refuse(
                "only a complete docket can be closed",
                format!("correct {input}; or remove it, if nothing was sent"),
            );
        }
        (false, false) => {
            return refuse(
                "that verdict closes no docket",
                "correct the run and make docket-rerun, or make docket-abandon",
            );
        }
    }
    if is_abandoned || docket.is_fixed() {
        Ok(())
    } else {
        refuse("the docket is closed with no fix", "make docket-remove; a person takes over")
    }
}

fn closing_lines(session: &Session) -> Result<Vec<(Key, String)>> {
    let mut lines = Vec::new();
    if let Some(hash) = session.folder.hash("fix.patch")? {
        let is_reply = if session.journal.is_models_patch(&hash) { "yes" } else { "no" };
        lines.extend([(Key::PatchSha256, hash), (Key::PatchIsModelReply, is_reply.into())]);
    }
    let names = RUN_BY.iter().filter_map(|&(step, key)| Some((key, session.journal.pass(step)?.by.clone()?)));
    lines.extend(names.chain(session.actor.clone().map(|name| (Key::ClosedBy, name))));
    Ok(lines)
}
