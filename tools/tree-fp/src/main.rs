//! Which tree is this? A fingerprint of a working tree's content, with or without git.

mod attributes;
mod blob;
mod expectation;
mod flags;
mod hidden;
mod ignore;
mod index;
mod paths;
mod platform;
mod report;
mod repository;
mod run;
mod script_form;
mod snapshot;
mod threads;
mod tree;
mod walk;

fn main() -> std::process::ExitCode {
    platform::keep_user_lookups_local();
    platform::grow_heaps_in_large_steps();
    flags::TOOL.main(run::run)
}
