//! What Go's compiler, runtime and `testing` package print.

pub(crate) mod compiler;
pub(crate) mod line;
pub(crate) mod message;
pub(crate) mod quoted;
pub(crate) mod race;
pub(crate) mod suites;
