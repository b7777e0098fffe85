//! One section under pytest's FAILURES or ERRORS, and the reason in it.

use super::super::python::{self, Traceback};
use crate::run::search::Search;
use crate::run::{CUT, Name, Reason};

/// An assertion up to this long shows its values whole at every verbosity.
const UNCUT_LENGTH: usize = 40;

pub(super) struct Failure {
    title: String,
    phase: Phase,
    /// The `E` lines of the latest exception, without the `E`.
    lines: Vec<String>,
    /// The exceptions before it.
    causes: Reason,
    /// The statement that raised it.
    statement: String,
    /// Under `--tb=native`, and in a doctest's report, there are no `E` lines.
    native: Option<Traceback>,
    in_output: bool,
    is_after_frame: bool,
}

#[derive(PartialEq)]
enum Phase {
    Collection,
    Test,
    /// A tear-down or a subtest, which fails a test that may be counted as passed as well.
    Aftermath,
}

/// How pytest heads the section of a node id.
pub(super) fn title_of(id: &str) -> String {
    let title = id.cut("::").map_or(id, |(_, title)| title);
    let (path, parameters) = title.split_at(title.place("[").unwrap_or(title.len()));
    path.replace("::", ".") + parameters
}

impl Failure {
    pub(super) fn new(heading: &str) -> Self {
        let phases = [
            ("ERROR collecting ", Phase::Collection),
            ("ERROR at setup of ", Phase::Test),
            ("ERROR at teardown of ", Phase::Aftermath),
            ("[doctest] ", Phase::Test),
        ];
        let known = phases.into_iter().find_map(|(start, phase)| Some((heading.strip_prefix(start)?, phase)));
        let (title, phase) = known.unwrap_or_else(|| match super::listing::split_node_id(heading, " ") {
            (title, "") => (title, Phase::Test),
            (title, _subtest) => (title, Phase::Aftermath),
        });
        Self {
            title: title.into(),
            phase,
            lines: Vec::new(),
            causes: Reason::default(),
            statement: String::new(),
            native: None,
            in_output: false,
            is_after_frame: false,
        }
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// The test's name as far as the heading tells it.
    pub(super) fn name(&self) -> Name {
        let (path, parameters) = self.title.split_at(self.title.place("[").unwrap_or(self.title.len()));
        if self.is_collection() {
            Name::new(&self.title)
        } else {
            Name::new(&(path.replace('.', "::") + parameters))
        }
    }

    pub(super) fn is_collection(&self) -> bool {
        self.phase == Phase::Collection
    }

    pub(super) fn is_aftermath(&self) -> bool {
        self.phase == Phase::Aftermath
    }

    pub(super) fn is_in_output(&self) -> bool {
        self.in_output
    }

    pub(super) fn read(&mut self, line: &str) {
        // Captured output, and the reports of plugins, are under rules of dashes.
        self.in_output = self.in_output || super::framed(line, b'-').is_some();
        if self.in_output {
            return;
        }
        let is_after_frame = std::mem::take(&mut self.is_after_frame);
        if let Some(native) = &mut self.native {
            native.read(line);
        } else if let Some(text) = line.strip_prefix("E ") {
            if self.lines.len() < python::MOST_LINES {
                self.lines.push(text.into());
            }
        } else if python::is_chain_link(line) {
            self.causes = python::caused_by(&explain(
                &std::mem::take(&mut self.lines),
                std::mem::take(&mut self.causes),
            ));
        } else if Traceback::is_start(line)
            || line.starts_with("Expected")
            || line.starts_with("[XPASS(strict)]")
        {
            self.native.get_or_insert_default().read(line);
        } else if self.lines.is_empty() {
            // The long style marks the statement, and the short style puts it under the frame.
            if let Some(statement) = line.strip_prefix("> ").or(is_after_frame.then_some(line)) {
                statement.trim().clone_into(&mut self.statement);
            }
            self.is_after_frame = !line.starts_with(' ') && line.has(": in ");
        }
    }

    pub(super) fn finish(self) -> Option<Reason> {
        if let Some(native) = self.native.map(Traceback::finish) {
            let mut causes = Reason::default();
            native.details().iter().for_each(|(kind, text)| causes.push_detail(kind, text));
            return Some(explain(&native.message().lines().collect::<Vec<_>>(), causes));
        }
        let mut reason = (!self.lines.is_empty()).then(|| explain(&self.lines, self.causes))?;
        // Two assertions in one test can fail with the same values.
        if self.statement.starts_with("assert ") && !self.statement.ends_with(['(', '[', '{', '\\', ',']) {
            reason.push_detail("statement", &format!("> {}", self.statement));
        }
        Some(reason)
    }
}

/// An exception's first line, the same in every traceback style.
pub(super) fn headline(line: &str) -> String {
    // pytest drops the type before a rewritten `assert` only when the values hold no quotes.
    let line = line.trim();
    let line =
        line.strip_prefix("AssertionError: ").filter(|rest| rest.starts_with("assert")).unwrap_or(line);
    if line.starts_with("assert ") { mark_cuts(line) } else { line.into() }
}

/// pytest shortens values to `[1, 2, ...]` and `'abc...xyz'`, less so the more verbose it is.
fn mark_cuts(line: &str) -> String {
    line.replace(", ...", "...").replace("...", CUT.encode_utf8(&mut [0; 4]))
}

/// Sorts an exception's lines into what every verbosity shows, and details that only some do.
fn explain(lines: &[impl AsRef<str>], mut reason: Reason) -> Reason {
    let mut lines: Vec<&str> = lines.iter().map(|line| line.as_ref().trim()).collect();
    // A syntax error comes after the code that it points at.
    let start =
        if lines.first().is_some_and(|line| line.starts_with("File \"")) { lines.len() - 1 } else { 0 };
    lines.retain(|line| !line.is_empty() && !line.starts_with("? "));
    if !lines.iter().any(|line| line.starts_with("assert ") || line.starts_with("AssertionError: assert ")) {
        python::sort_members(&mut lines);
    }
    let mut lines = lines.into_iter().skip(start);
    let mut assertion = headline(lines.next().unwrap_or_default());
    reason.push(&assertion);
    while !assertion.starts_with("assert ") {
        let Some(line) = lines.next() else { return reason };
        if line.starts_with("assert ") {
            assertion = mark_cuts(line);
            reason.push_detail("assertion", &assertion);
        } else {
            reason.push_detail("message", line);
        }
    }
    let (operands, comparison): (Vec<_>, Vec<_>) = lines.partition(|line| {
        line.starts_with("+ ") && matches!(line[1..].split_whitespace().next(), Some("where" | "and"))
    });
    if matches!(assertion.trim_start_matches("assert ").trim_start_matches("not "), "False" | "True" | "None")
    {
        operands.iter().for_each(|line| reason.push_detail("operands", &mark_cuts(line)));
    }
    if assertion.contains(CUT) || assertion.has("approx") || assertion.len() > UNCUT_LENGTH {
        explain_comparison(&comparison, &mut reason);
    }
    reason
}

/// Where the assertion's values are cut short, the difference may show only in the comparison below it:
/// the items that differ, then with enough verbosity a diff. Either can itself be cut short.
fn explain_comparison(lines: &[&str], reason: &mut Reason) {
    const REMARKS: [&str; 4] = ["Use -v", "...Full output", "Omitting ", "Skipping "];
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let is_truncated = has("...Full output truncated");
    let is_change = |line: &&str| line.starts_with(['-', '+']);
    let diff_start = lines.iter().position(|line| line.starts_with("Full diff:") || is_change(line));

    let is_diff_of_text = diff_start.is_some() && !has("Full diff:");
    let mut items =
        if is_diff_of_text { Vec::new() } else { lines[..diff_start.unwrap_or(lines.len())].to_vec() };
    if has("Common items:") {
        items.drain(
            ..items.iter().position(|line| line.ends_with(':') && *line != "Common items:").unwrap_or(0),
        );
    }
    items.retain(|line| !line.starts_with_any(&REMARKS));
    python::sort_members(&mut items);
    let kind = if is_truncated && diff_start.is_none() { "first items" } else { "items" };
    items.iter().for_each(|line| reason.push_detail(kind, &mark_cuts(line)));

    let skipped = if has("Skipping ") { CUT.to_string() } else { String::new() };
    let changes: Vec<_> = lines.iter().copied().filter(is_change).map(|line| line.split_at(1)).collect();
    for (at, (sign, text)) in changes.iter().enumerate() {
        let text = text.trim_start();
        let is_last_shown = is_truncated && at + 1 == changes.len();
        let text = if is_last_shown {
            format!("{}{CUT}", text.trim_end_matches('.'))
        } else {
            format!("{text}{skipped}")
        };
        reason.push_detail("changes", &format!("{sign} {skipped}{text}"));
    }
}
