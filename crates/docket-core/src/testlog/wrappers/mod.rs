//! What task runners and CI systems print around the commands that they run. Nothing here reads tests.

pub(crate) mod ci;
pub(crate) mod failures;
mod headings;
mod retries;

pub(crate) use self::headings::{Heading, Headings};
pub(crate) use self::retries::{announces_retry, without_retries};
