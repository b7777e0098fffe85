//! `--probe`: a short command whose answer goes in the header.

use std::path::Path;
use std::time::Duration;

use docket_cli::Result;
use docket_core::log::Probe;
use docket_core::text;

use crate::ending::End;
use crate::environment::Environment;
use crate::launch::Launch;
use crate::platform::Signals;
use crate::redaction::Redaction;
use crate::run::Run;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const CHARACTER_LIMIT: usize = 4096;

/// Runs `line` where and as the command will run. A probe that fails is an answer too.
pub fn run(
    line: &str,
    cwd: &Path,
    environment: &Environment,
    signals: &Signals,
    redaction: &Redaction,
) -> Result<Probe> {
    let words = ["/bin/sh", "-c", line].map(Into::into);
    let mut launch = Launch::new(&words, cwd, environment);
    launch.reads_stdin = false;
    let mut printed = Vec::new();
    let run = Run { launch, timeout: Some(TIME_LIMIT), masker: redaction.masker(), mirror: false };
    let outcome = run.complete(signals, |bytes| {
        if printed.len() <= CHARACTER_LIMIT * char::MAX_LEN_UTF8 {
            printed.extend_from_slice(bytes);
        }
        Ok(())
    })?;
    let printed = text::decode_8bit(&printed);
    let printed = text::shorten(printed.trim(), CHARACTER_LIMIT);
    let output = match outcome.end {
        End::Exited(0) => printed.into_owned(),
        End::TimedOut => format!("{printed} (timed out)"),
        end => format!("{printed} (exit {})", end.exit()),
    };
    Ok(Probe { command: redaction.text(line), output: output.trim_start().into() })
}
