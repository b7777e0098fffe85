//! The team path behind `docket.mk`.
//!
//! `shell/steps.sh` runs the commands of each step: the tests, the model's client, ssh. For all that needs a look
//! into Docket's records it calls `docket-lint --step STEP ACTION`, which this module answers. The scripts ship in
//! the binary, so the actions are private to the two and may change in any release.

mod archive;
mod begin;
mod captured;
mod checkout;
mod close;
mod draft;
mod folder;
mod handover;
mod journal;
mod options;
mod prompt;
mod reply;
mod session;
mod step;
mod stop;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use docket_cli::{Error, Status, output};
use journal::Checkout;
use options::quoted;
use session::Session;
use step::Step;
use stop::{Result, Stop};

pub fn run(step: &str, operands: &[OsString]) -> docket_cli::Result<Status> {
    let step = Step::from_name(step).ok_or_else(|| {
        Error::new(format!("there is no step '{step}'")).hint("use the docket.mk of this release")
    })?;
    let Some((action, arguments)) = operands.split_first() else {
        return Err(Error::usage("--step needs an action"));
    };
    let answer = match &*action.to_string_lossy() {
        "script" => Ok(include_str!("shell/steps.sh").into()),
        "host-script" => Ok(include_str!("shell/host.sh").into()),
        "help" => Ok(include_str!("shell/help.txt").into()),
        "quote" => Ok(quoted(arguments)),
        action => act(&mut Session::open(step)?, action, arguments),
    };
    match answer {
        Ok(stdout) => output::print(stdout).map(|()| Status::YES),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Refused { reason, next }) => {
            stop::say(step, reason);
            stop::say(step, format_args!("next: {next}"));
            Ok(Status::NO)
        }
    }
}

/// Returns what the script reads from stdout.
fn act(session: &mut Session, action: &str, arguments: &[OsString]) -> Result<Vec<u8>> {
    let text = |argument: &OsString| argument.to_string_lossy().into_owned();
    match (action, arguments) {
        ("begin", []) => {
            begin::begin(session)?;
            return Ok(assignments([
                ("root", session.clone.root.as_ref()),
                ("folder", session.clone.folder.as_ref()),
            ]));
        }
        ("checkout", [] | [_]) => {
            let (Checkout { host, path, mark }, ssh) =
                checkout::find(session, arguments.first().map(text).as_deref())?;
            return Ok(assignments(
                [("host", host), ("checkout", path), ("mark", mark), ("ssh", &ssh)]
                    .map(|(name, value)| (name, value.as_ref())),
            ));
        }
        ("checkouts", []) => {
            return Ok(session
                .journal
                .remaining_checkouts()
                .flat_map(|(it, _)| format!("{}\n", it.mark).into_bytes())
                .collect());
        }
        ("tree", []) => return Ok(captured::tree(session)?.root.as_os_str().as_bytes().into()),
        ("attachments", files) => return prompt::attachments(session, files),
        ("freeze-options", []) => return Ok(quoted(options::for_freeze(session)?)),
        ("allow-options", []) => return Ok(quoted(options::allowed_globs(session)?)),
        ("transport-error", []) => return Ok(reply::transport_error(session)?.into()),
        ("set-aside", [name]) => {
            return Ok(session
                .folder
                .set_aside(&text(name))?
                .unwrap_or_default()
                .as_os_str()
                .as_bytes()
                .into());
        }

        ("pass", []) => pass(session)?,
        ("withdraw", []) => session.withdraw()?,
        ("draft", []) => draft::draft(session)?,
        ("archive", [tar]) => {
            let (root, files) = captured::files_to_send(session)?;
            archive::write_tar(
                Path::new(tar),
                &files.into_iter().map(|file| (file.clone(), root.join(file))).collect::<Vec<_>>(),
            )?;
        }
        ("checkout-made", [host, path, mark, ssh]) => checkout::made(
            session,
            Checkout { host: text(host), path: text(path), mark: text(mark) },
            text(ssh),
        )?,
        ("checkout-gone", [mark, seen]) => checkout::gone(session, &text(mark), seen == "removed")?,
        ("check-log", [label]) => checkout::check_log(session, &text(label))?,
        ("take-reply", [status, errors]) => reply::take(session, &text(status), Path::new(errors))?,
        ("clean-patch", []) => reply::clean_patch(session)?,
        ("check-applied", [manifest]) => reply::check_applied(session, Path::new(manifest))?,
        ("close", []) => close::close(session)?,
        ("record-removal", []) => checkout::record_removal(session)?,
        ("pack", []) => handover::pack(session)?,
        ("unpack", [pack]) => handover::unpack(session, Path::new(pack))?,
        _ => return Err(Error::usage(format!("--step has no action '{action}' with those arguments")).into()),
    }
    Ok(Vec::new())
}

fn pass(session: &mut Session) -> Result<()> {
    match session.step {
        Step::Capture => captured::note_after_capture(session)?,
        Step::Send | Step::Resend => reply::prepare(session)?,
        _ => {}
    }
    Ok(session.pass()?)
}

fn assignments<const N: usize>(values: [(&str, &OsStr); N]) -> Vec<u8> {
    values.iter().flat_map(|(name, value)| [name.as_bytes(), b"=", &quoted([value])].concat()).collect()
}
