//! Python's tracebacks, and pytest's own way to show an exception.

pub(crate) mod assertion;
mod output;
pub(crate) mod section;
mod traceback;

pub(crate) use self::output::Output;
pub(crate) use self::traceback::{Traceback, file_of};
