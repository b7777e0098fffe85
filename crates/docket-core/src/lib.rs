//! Parsing and hashing for the Docket tools.
//!
//! This crate never prints, spawns, opens a file or reads the clock: callers hand it bytes.
//! It is published so that the tools can be, and its API is not stable.

pub mod classify;

pub mod digest;

pub mod json;

pub mod log;

pub mod manifest;

mod named;

pub mod secrets;

pub mod shell;

pub mod source;
pub mod testlog;

pub mod text;

pub mod verdict;
