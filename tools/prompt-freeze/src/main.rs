//! prompt-freeze: is this the input that was frozen, and is its one send unspent?

mod amend;
mod check;
mod copies;
mod diff;
mod flags;
mod freeze;
mod inputs;
mod names;
mod note;
mod record;
mod refusal;
mod request;
mod resend;
mod screen;
mod send;
mod show;
mod situation;
mod stdout;
mod tools;

use request::Request;

fn main() -> std::process::ExitCode {
    flags::TOOL.main(|options, command| match Request::new(&options, &command)? {
        Request::Freeze(out) => freeze::run(out, &options),
        Request::Resend { old, out } => resend::run(old, out, &options),
        Request::Note { freeze, sentence } => note::run(freeze, sentence, &options),
        Request::Check(freeze) => check::run(&freeze, &options),
        Request::Send(freeze) => send::run(freeze, &command, &options),
        Request::Show(freeze) => show::run(&freeze, options.format.unwrap_or(show::Format::Markdown)),
    })
}
