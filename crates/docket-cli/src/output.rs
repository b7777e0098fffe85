//! Everything that the tools print: results on stdout, explanations on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use docket_core::text::for_terminal;

use crate::{Context, Error, Result, secrets};

static TOOL_NAME: OnceLock<&str> = OnceLock::new();

pub(crate) fn set_tool_name(name: &'static str) {
    TOOL_NAME.get_or_init(|| name);
}

/// Writes a result to stdout.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    print_with(|stdout| stdout.write_all(bytes.as_ref()))
}

/// Streams a long result to stdout.
///
/// A reader that went away is no error, so the caller still ends with its verdict: a zero here would
/// turn a refusal into permission. A full disk is an error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = io::BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context(|| "cannot write to stdout".into()),
    }
}

/// Writes text to stderr as it stands. The caller has escaped users' text in it.
pub fn explain(text: &str) {
    // With stderr gone there is nowhere left to complain.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// `tool: message`, on one line of stderr, with any secret masked.
pub fn note(message: impl Display) {
    let tool = TOOL_NAME.get().unwrap_or(&"docket");
    explain(&format!("{tool}: {}\n", for_terminal(&secrets::mask(&message.to_string()))));
}

/// `tool: warning: message`, on one line of stderr.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// `tool: hint: message`, on one line of stderr: the next step.
pub fn hint(message: impl Display) {
    note(format_args!("hint: {message}"));
}

/// Prints an error, for a tool that goes on to its other inputs.
pub fn report(error: &Error) {
    note(format_args!("error: {}", error.message));
    error.hints.iter().for_each(hint);
}

#[derive(Clone, Copy, Debug)]
pub enum Style {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

/// Colours text for a terminal, and leaves it alone anywhere else or under `NO_COLOR`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Painter {
    enabled: bool,
}

impl Painter {
    pub fn for_stream(stream: &impl IsTerminal) -> Self {
        let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self { enabled: stream.is_terminal() && !declined }
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.enabled { format!("\x1b[{}m{text}\x1b[0m", style as u8) } else { text.to_string() }
    }
}
