//! `replay-gate`, run as a user runs it.

mod corpus;
mod labelled;
mod properties;
