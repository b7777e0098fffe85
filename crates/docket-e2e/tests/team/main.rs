//! `tools/docket.mk`, with a local folder as the scratch host. `make test-ssh` takes it through a real sshd.

mod checkouts;
mod freshness;
mod handover;
mod including;
mod patches;
mod path;
mod people;
mod project;
mod secrets;
mod sending;
mod tests_in_replies;
mod values;
