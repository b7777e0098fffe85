//! For tests of versions that cannot be installed: all that was read from a log, as text.

use crate::testlog::read;

/// A line for each run, with its passed, failed and skipped tests, and then a line for each failure.
pub(super) fn account(log: &str) -> Vec<String> {
    let reading = read(log.as_bytes()).expect("reading from memory cannot fail");
    let runs = reading.runs.iter().map(|run| {
        let totals = run.totals().map(|it| format!(" {}/{}/{}", it.passed, it.failed, it.skipped));
        format!("{} [{}] {:?}{}", run.runner.name, run.target, run.ending, totals.unwrap_or_default())
    });
    let failures = reading.failures().into_iter().map(|failure| {
        let reasons: Vec<_> = failure.reasons.iter().map(ToString::to_string).collect();
        let kind = failure.error.map(|kind| format!(" ({kind:?})")).unwrap_or_default();
        format!("{}{kind}: {}", failure.name, reasons.join("\n"))
    });
    runs.chain(failures).collect()
}
