//! How a step ends early, and how it speaks to the person who runs it.

use std::fmt::Display;

use docket_cli::secrets::mask;
use docket_cli::{Error, output};
use docket_core::text::for_terminal;

use super::step::Step;

pub type Result<T, E = Stop> = std::result::Result<T, E>;

pub enum Stop {
    /// The step says no, and what to do next.
    Refused {
        reason: String,
        next: String,
    },
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub fn refuse<T>(reason: impl Into<String>, next: impl Into<String>) -> Result<T> {
    Err(Stop::Refused { reason: reason.into(), next: next.into() })
}

/// Writes a line to stderr, as `steps.sh` does.
pub fn say(step: Step, message: impl Display) {
    output::explain(&format!("docket-{step}: {}\n", for_terminal(&mask(&message.to_string()))));
}
