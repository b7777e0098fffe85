//! `tools/docket.mk`, with a local folder as the scratch host. `make test-ssh` takes it through a real sshd.

mod checkouts;
mod freshness;
mod including;
mod patches;
mod path;
mod project;
mod sending;
mod values;
