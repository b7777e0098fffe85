//! The lines that VSTest, Microsoft.Testing.Platform and MSBuild's terminal logger print.

use crate::testlog::clean::{Cue, Line};
use crate::testlog::{Counts, Outcome};
use crate::text::AnyOf;

pub(super) const CUES: &[Cue] = &[
    Cue::Start("Test run "),
    Cue::Start("Test Run "),
    Cue::Start("Test summary: "),
    Cue::Start("Running tests from "),
    Cue::Start("Run tests: "),
    Cue::Start("Passed"),
    Cue::Start("Failed"),
    Cue::Start("Skipped"),
    Cue::Start("passed "),
    Cue::Start("failed "),
    Cue::Start("skipped "),
    Cue::Start("No test "),
    Cue::Start("The active test run "),
    Cue::End("TESTERROR:"),
    Cue::End("proj]"),
];

pub(super) enum Event<'a> {
    /// The tests of the assembly at this path start.
    Start(&'a str),
    /// `message` is the start of a failure's message, if the line has it.
    Result {
        name: &'a str,
        outcome: Outcome,
        message: &'a str,
    },
    /// The terminal logger has a failure on the next line.
    FailureFollows,
    /// What follows is no part of a failure's message.
    Output,
    Crash(&'a str),
    Aborted,
    BuildError {
        file: &'a str,
        message: &'a str,
    },
    /// The totals of an assembly, whose name may be empty.
    Totals(&'a str, Counts),
    /// Totals follow, a line each. They are those of one assembly, or of all.
    TotalsStart {
        is_of_all: bool,
    },
    /// One line of the totals. The line that counts all tests has no outcome.
    Count(Option<Outcome>, u32),
    TotalsEnd,
}

impl<'a> Event<'a> {
    pub(super) fn parse(line: &Line<'a>) -> Option<Self> {
        result(line)
            .or_else(|| notice(line.trimmed))
            .or_else(|| totals(line.trimmed))
            .or_else(|| build_error(line.trimmed))
    }

    pub(super) fn can_open_run(&self) -> bool {
        !matches!(self, Self::Output | Self::Count(..) | Self::TotalsEnd)
    }
}

/// Reads VSTest's `  Failed Fees.Late [6 ms]`, the platform's `failed Late (6ms)`, or the terminal logger's
/// `Fees.Late (6ms): Error Message: ...`.
fn result<'a>(line: &Line<'a>) -> Option<Event<'a>> {
    if line.previous().ends_with("TESTERROR:") {
        let (title, message) = line.trimmed.split_once("): ")?;
        return Some(Event::Result { name: title.rsplit_once(" (")?.0, outcome: Outcome::Failed, message });
    }
    let (word, rest) = line.trimmed.split_once(' ')?;
    let (outcome, opener) = match (line.indent(), word) {
        (2, "Passed") => (Outcome::Passed, " ["),
        (2, "Failed") => (Outcome::Failed, " ["),
        (2, "Skipped") => (Outcome::Skipped, " ["),
        (0, "passed") if rest.starts_with("(try ") && !rest.starts_with("(try 1)") => {
            (Outcome::PassedOnRetry, " (")
        }
        (0, "passed") => (Outcome::Passed, " ("),
        (0, "failed") => (Outcome::Failed, " ("),
        (0, "skipped") => (Outcome::Skipped, " ("),
        _ => return None,
    };
    let rest = rest
        .split_once(") ")
        .filter(|_| rest.starts_with_any(&["(try ", "(canceled)"]))
        .map_or(rest, |(_, rest)| rest);
    let timed = rest.rsplit_once(opener).filter(|(_, time)| time.ends_with_any(&["s]", "m]", "s)"]));
    // VSTest leaves out a duration of zero.
    let name = timed
        .map(|(name, _)| name)
        .or(Some(rest).filter(|_| opener == " [" && rest.contains('.') || !rest.contains(' ')))?;
    Some(Event::Result { name, outcome, message: "" })
}

fn notice(text: &str) -> Option<Event<'_>> {
    let after = |starts: &[&str]| starts.iter().find_map(|start| text.strip_prefix(start));
    let is_assembly_end = text.contains(".dll (") && text.contains_any(&[") failed with ", ") passed ("]);
    if let Some(path) =
        after(&["Test run for ", "Running tests from ", "Run tests: '"]).filter(|it| it.contains(".dll"))
    {
        Some(Event::Start(path))
    } else if let Some(reason) = after(&["The active test run was aborted. Reason: "]) {
        Some(Event::Crash(reason))
    } else if text.ends_with("TESTERROR:") {
        Some(Event::FailureFollows)
    } else if text.starts_with("Test Run Aborted") {
        Some(Event::Aborted)
    } else if let Some(rest) =
        after(&["No test matches the given testcase filter ", "No test is available in "])
    {
        Some(Event::Totals(&rest[..rest.find(".dll")? + ".dll".len()], Counts::default()))
    } else {
        let is_output = text.starts_with_any(&[
            "Standard Output",
            "Standard output",
            "Standard Error",
            "Error output",
            "Debug Trace:",
            "[xUnit.net ",
            "Results File: ",
            "Attachments:",
            "A total of ",
            "Starting test execution",
            "VSTest version",
        ]);
        let is_other_project = text.ends_with(".dll") && text.contains(" -> ");
        (is_output || is_other_project || is_assembly_end).then_some(Event::Output)
    }
}

fn totals(text: &str) -> Option<Event<'_>> {
    let (label, rest) = text.split_once(':').unwrap_or((text, ""));
    let count = |outcome| Some(Event::Count(outcome, rest.trim_start().split(' ').next()?.parse().ok()?));
    match label {
        "Test Run Successful." | "Test Run Failed." => Some(Event::TotalsStart { is_of_all: false }),
        "Test run summary" => Some(Event::TotalsStart { is_of_all: true }),
        "Total tests" | "total" => count(None),
        "Total time" | "duration" => Some(Event::TotalsEnd),
        "Test summary" => Some(Event::Totals("", counts_in(rest)?)),
        _ if label.contains("! ") => {
            let (counts, assembly) = text.split_once(" - ")?.1.rsplit_once(" - ")?;
            Some(Event::Totals(assembly, counts_in(counts)?))
        }
        _ => count(Some(outcome(label)?)),
    }
}

/// Reads `Failed: 1, Passed: 3, Skipped: 0, Total: 4, Duration: 3 ms`.
fn counts_in(text: &str) -> Option<Counts> {
    let mut counts = Counts::default();
    for (label, number) in text.split(',').filter_map(|part| part.split_once(':')) {
        if let Some(outcome) = outcome(label.trim()) {
            counts.add(outcome, number.trim().parse().ok()?);
        }
    }
    text.contains("uration: ").then_some(counts)
}

fn outcome(label: &str) -> Option<Outcome> {
    match label {
        "Passed" | "succeeded" => Some(Outcome::Passed),
        "Failed" | "failed" => Some(Outcome::Failed),
        "Skipped" | "skipped" => Some(Outcome::Skipped),
        _ => None,
    }
}

/// Reads `/src/Fees.cs(1,80): error CS0103: The name 'rate' does not exist [/src/Depot.csproj]`.
fn build_error(text: &str) -> Option<Event<'_>> {
    let (place, message) = text.strip_suffix("proj]")?.rsplit_once(" [")?.0.split_once("): error ")?;
    Some(Event::BuildError { file: place.rsplit_once('(')?.0.rsplit(['/', '\\']).next()?, message })
}

/// Returns the `Depot.Tests.dll` of a path, or of `Depot.Tests.dll (net8.0)`.
pub(super) fn assembly_name(text: &str) -> &str {
    let path = text.split_once(".dll").map_or(text, |(start, _)| &text[..start.len() + ".dll".len()]);
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
