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
mod rerun;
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
    let result = match &*action.to_string_lossy() {
        "script" => Ok(include_str!("shell/steps.sh").into()),
        "host-script" => Ok(include_str!("shell/host.sh").into()),
        "help" => Ok(include_str!("shell/help.txt").into()),
        "quote" => Ok(quoted(arguments)),
        action => answer(&mut Session::open(step)?, action, arguments),
    };
    match result {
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
fn answer(session: &mut Session, action: &str, arguments: &[OsString]) -> Result<Vec<u8>> {
    let bytes = |path: &Path| path.as_os_str().as_bytes().to_vec();
    Ok(match (action, arguments) {
        ("begin", []) => {
            begin::begin(session)?;
            [assignment("root", &session.clone.root), assignment("folder", &session.clone.folder)].concat()
        }
        ("checkout", [] | [_]) => {
            let (Checkout { host, path, mark }, ssh) =
                checkout::find(session, arguments.first().map(text).as_deref())?;
            [
                assignment("host", host),
                assignment("checkout", path),
                assignment("mark", mark),
                assignment("ssh", ssh),
            ]
            .concat()
        }
        ("checkouts", []) => {
            let marks = session.journal.remaining_checkouts().map(|(checkout, _)| &*checkout.mark);
            marks.collect::<Vec<_>>().join(" ").into()
        }
        ("tree", []) => bytes(&captured::tree(session)?.root),
        ("attachments", files) => prompt::attachments(session, files)?,
        ("freeze-options", []) => quoted(options::for_freeze(session)?),
        ("allow-options", []) => quoted(options::allowed_globs(session)?),
        ("since-options", flags) => quoted(rerun::since_options(session, flags)?),
        ("transport-error", []) => reply::transport_error(session)?.into(),
        ("set-aside", [name]) => bytes(&session.folder.set_aside(&text(name))?.unwrap_or_default()),
        _ => perform(session, action, arguments).map(|()| Vec::new())?,
    })
}

/// The actions that have no answer for the script.
fn perform(session: &mut Session, action: &str, arguments: &[OsString]) -> Result<()> {
    match (action, arguments) {
        ("pass", []) => pass(session),
        ("withdraw", []) => Ok(session.withdraw()?),
        ("draft", []) => draft::draft(session),
        ("archive", [tar]) => captured::write_tar(session, Path::new(tar)),
        ("checkout-made", [host, path, mark, ssh]) => {
            let checkout = Checkout { host: text(host), path: text(path), mark: text(mark) };
            checkout::made(session, checkout, text(ssh))
        }
        ("checkout-gone", [mark, seen]) => checkout::gone(session, &text(mark), seen == "removed"),
        ("check-log", [label]) => checkout::check_log(session, &text(label)),
        ("take-reply", [status, errors]) => reply::take(session, &text(status), Path::new(errors)),
        ("clean-patch", []) => rerun::clean_patch(session),
        ("check-applied", [manifest]) => rerun::check_applied(session, Path::new(manifest)),
        ("take-since", [fetched]) => rerun::take_since(session, Path::new(fetched)),
        ("close", []) => close::close(session),
        ("record-removal", []) => checkout::record_removal(session),
        ("pack", []) => handover::pack(session),
        ("unpack", [pack]) => handover::unpack(session, Path::new(pack)),
        _ => Err(Error::usage(format!("--step has no action '{action}' with those arguments")).into()),
    }
}

fn pass(session: &mut Session) -> Result<()> {
    match session.step {
        Step::Capture => captured::note_after_capture(session)?,
        Step::Send | Step::Resend => reply::prepare(session)?,
        _ => {}
    }
    Ok(session.pass()?)
}

fn assignment(name: &str, value: impl AsRef<OsStr>) -> Vec<u8> {
    [name.as_bytes(), b"=", &quoted([value])].concat()
}

fn text(argument: &OsString) -> String {
    argument.to_string_lossy().into()
}
