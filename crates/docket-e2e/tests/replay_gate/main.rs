//! `replay-gate`, run as a user runs it.

mod bad_input;
mod ci_jobs;
mod context;
mod corpus;
mod cut_off;
mod generic;
mod headings;
mod hints;
mod labelled;
mod libraries;
mod options;
mod output;
mod project;
mod properties;
mod readings;
mod reports;
mod retries;
mod scope;
mod tasks;
