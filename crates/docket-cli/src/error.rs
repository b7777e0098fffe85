//! The one kind of error: something that kept a tool from answering.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Ends the run with the tool's "cannot tell" status. A plain no is a [`crate::Status`], not an error.
#[derive(Debug)]
pub struct Error {
    pub(crate) message: String,
    pub(crate) hints: Vec<String>,
    pub(crate) is_usage: bool,
}

impl Error {
    /// The message is one lower-case line that names the path, line or value at fault.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new(), is_usage: false }
    }

    /// A mistake on the command line, shown with the tool's usage lines.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { is_usage: true, ..Self::new(message) }
    }

    /// Adds a next step.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

/// The message, and each hint on a line of its own.
impl Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)?;
        self.hints.iter().try_for_each(|hint| write!(formatter, "\nhint: {hint}"))
    }
}

impl From<lexopt::Error> for Error {
    fn from(error: lexopt::Error) -> Self {
        Self::usage(error.to_string())
    }
}

/// Says what was being done when a lower layer failed.
pub trait Context<T> {
    fn context(self, doing: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, doing: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.to_string();
            // The number repeats what the words say.
            let cause = cause.split_once(" (os error ").map_or(&*cause, |(words, _)| words);
            Error::new(format!("{}: {cause}", doing()))
        })
    }
}
