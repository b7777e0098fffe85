//! `replay-gate`, run as a user runs it.

mod bad_input;
mod context;
mod corpus;
mod labelled;
mod options;
mod output;
mod project;
mod properties;
mod scope;
