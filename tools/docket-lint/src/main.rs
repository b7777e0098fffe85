//! Checks a handoff record against its rules and its evidence.
//!
//! Each kind of record has a module that turns a [`source::Source`] into a [`report::Report`].
//! Rules yield findings and print nothing; `render` has a writer for each format.

mod card;
mod dates;
mod docket;
mod explain;
mod flags;
mod kind;
mod patch;
mod people;
mod placeholder;
mod render;
mod report;
mod rule;
mod run;
mod secret;
mod source;
mod team;
mod visible;
mod words;

fn main() -> std::process::ExitCode {
    flags::TOOL.main(run::run)
}
