//! Masking and finding secrets, with the values of this process's secret variables among them.
//!
//! Use [`mask`] on text that is shown or stored, and [`search`] on content that must leave the machine unchanged.

mod false_alarms;
mod leaks;

use std::borrow::Cow;
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;

use docket_core::secrets::{Census, Found, Known, Masker};
pub use false_alarms::{ALLOW_MARKER, ALLOW_VARIABLE, is_allowed_file};
pub use leaks::{Leak, refusal, search, search_file};

static KNOWN: LazyLock<Known> = LazyLock::new(|| gather(&[]));

/// `text` with `[redacted:KIND]` in place of each secret. Call it before cutting or quoting the text.
pub fn mask(text: &str) -> Cow<'_, str> {
    KNOWN.mask(text)
}

/// As [`mask`], for a stream.
pub fn masker() -> Masker {
    Masker::new(KNOWN.clone())
}

/// Where the secrets are that [`mask`] would hide.
pub fn find(text: &[u8]) -> Vec<Found> {
    KNOWN.find(text)
}

/// Counts the secrets in a stream.
pub fn census() -> Census {
    Census::new(KNOWN.clone())
}

/// The environment's secret values, and those of the variables in `forced`, whatever they are called.
pub fn known(forced: &[String]) -> Known {
    if forced.is_empty() { KNOWN.clone() } else { gather(forced) }
}

fn gather(forced: &[String]) -> Known {
    // Our own variable is named like a secret, but holds paths.
    let variables = std::env::vars_os().filter(|(name, _)| name != ALLOW_VARIABLE);
    let variables = variables.map(|(name, value)| (name.to_string_lossy().into_owned(), value.into_vec()));
    Known::of_variables(&variables.collect::<Vec<_>>(), forced)
}
