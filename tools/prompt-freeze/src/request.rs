//! Telling which of the tool's jobs a command line asks for, and refusing one that is muddled.

use std::ffi::OsString;
use std::path::Path;

use docket_cli::{Error, Input, Result, output};

use crate::flags::Options;
use crate::situation::Situation;
use crate::{names, note, screen};

pub enum Request<'a> {
    Freeze(&'a Path),
    Resend { old: &'a Path, out: &'a Path },
    Note { freeze: &'a Path, sentence: &'a str },
    Check(Input),
    Send(&'a Path),
    Show(Input),
}

impl<'a> Request<'a> {
    pub fn new(options: &'a Options, command: &[OsString]) -> Result<Self> {
        check_values(options)?;
        check_command(options, command)?;
        check_pairings(options)?;
        match (&options.show, &options.check, &options.out) {
            (Some(freeze), None, None) => Ok(Self::Show(Input::new(freeze))),
            (Some(_), ..) => Err(Error::usage("--show cannot go with --out or --check")),
            (None, Some(freeze), _) => Self::check(freeze, options),
            (None, None, Some(out)) => Self::write(out, options),
            (None, None, None) => Err(Error::usage("need --out or --check, or else --show")),
        }
    }

    fn check(freeze: &'a Path, options: &Options) -> Result<Self> {
        // People reuse the line that wrote the freeze, and freeze_prompt.py lets them.
        for (flag, given) in [
            ("--out", options.out.is_some()),
            ("--allow-retry", options.allow_retry),
            ("--retry-owner", options.roles.retry_owner.is_some()),
        ] {
            if given {
                output::warn(format_args!("{flag} has no effect with --check"));
            }
        }
        match Input::new(freeze) {
            Input::Stdin if options.send => {
                Err(Error::usage("--send needs a file to record the send in, not -"))
            }
            _ if options.send => Ok(Self::Send(freeze)),
            input => Ok(Self::Check(input)),
        }
    }

    fn write(out: &'a Path, options: &'a Options) -> Result<Self> {
        match (&options.resend, &options.note) {
            _ if out.as_os_str() == "-" => Err(Error::usage("--out needs a file, not -")),
            (Some(old), _) => Ok(Self::Resend { old, out }),
            (None, Some(sentence)) => Ok(Self::Note { freeze: out, sentence }),
            (None, None) => Self::freeze(out, options),
        }
    }

    fn freeze(out: &'a Path, options: &Options) -> Result<Self> {
        let has_prompt = options.prompt.is_some();
        match options.situation {
            Some(Situation::PromptUnavailable) if has_prompt => {
                Err(Error::usage("--situation prompt-unavailable is recorded with no --prompt"))
            }
            Some(Situation::PromptUnavailable | Situation::Secrets) => Ok(Self::Freeze(out)),
            _ if has_prompt => Ok(Self::Freeze(out)),
            _ => Err(Error::usage("--out needs --prompt")
                .hint("if the text is lost, record that with --situation prompt-unavailable")),
        }
    }
}

/// An empty value is most often a variable that was not set, or a command that failed.
fn check_values(options: &Options) -> Result<()> {
    if options.tree.as_deref().is_some_and(|tree| names::fingerprint(tree).is_empty()) {
        return Err(Error::new("--tree is empty").hint("run tree-fp alone to see why it printed nothing"));
    }
    if options.caller.as_deref().is_some_and(|name| name.trim().is_empty()) {
        return Err(Error::usage("--as is empty"));
    }
    if options.note.as_deref().is_some_and(|it| it.trim().is_empty() || it.chars().count() > note::LONGEST) {
        return Err(Error::usage(format!(
            "--note takes one sentence, of up to {} characters",
            note::LONGEST
        )));
    }
    options.allowed_secrets.iter().try_for_each(|kind| screen::check_kind(kind))
}

fn check_command(options: &Options, command: &[OsString]) -> Result<()> {
    if !options.send && !command.is_empty() {
        return Err(Error::usage("a COMMAND needs --send, and every file needs a flag such as --check"));
    }
    // `--send -- $CLIENT` with the variable unset must not spend the permit on the terminal.
    if options.send && command.is_empty() && std::env::args_os().last().is_some_and(|last| last == "--") {
        return Err(Error::usage("there is no COMMAND after --"));
    }
    Ok(())
}

/// A flag that would be dropped unseen is an error.
fn check_pairings(options: &Options) -> Result<()> {
    let showing = ("--show", options.show.is_some());
    let checking = ("--check", options.check.is_some());
    let following_up = options.resend.is_some() || options.note.is_some();
    let any_write = ("--out, and not with --check", !checking.1 && !showing.1);
    let writing = ("--out, and not with --check, --resend or --note", any_write.1 && !following_up);
    let either = ("--out or --check, and not with --resend or --note", !showing.1 && !following_up);
    for (flag, given, (partner, present)) in [
        ("--format", options.format.is_some(), showing),
        ("--send", options.send, checking),
        ("--resend", options.resend.is_some(), any_write),
        ("--note", options.note.is_some(), any_write),
        ("--transport-error", options.transport_error.is_some(), ("--resend", options.resend.is_some())),
        ("--as", options.caller.is_some(), ("--check, --resend or --note", checking.1 || following_up)),
        ("--prompt-owner", options.roles.prompt_owner.is_some(), writing),
        ("--schema-owner", options.roles.schema_owner.is_some(), writing),
        ("--scribe", options.roles.scribe.is_some(), writing),
        ("--situation", options.situation.is_some(), writing),
        ("--supersedes", options.supersedes.is_some(), writing),
        ("--prompt", options.prompt.is_some(), either),
        ("--schema", options.schema.is_some(), either),
        ("--ticket", options.ticket.is_some(), either),
        ("--retry-owner", options.roles.retry_owner.is_some(), either),
        ("--tree", options.tree.is_some(), either),
        ("--allow-retry", options.allow_retry, either),
        ("--allow-secret", !options.allowed_secrets.is_empty(), either),
        ("--strict", options.strict, either),
    ] {
        if given && !present {
            return Err(Error::usage(format!("{flag} goes only with {partner}")));
        }
    }
    Ok(())
}
