//! One section under pytest's FAILURES or ERRORS, and the reason in it.

use super::super::origin::Origin;
use super::super::python::{self, Traceback};
use crate::run::search::Search;
use crate::run::{CUT, Name, Reason};

/// An assertion up to this long shows its values whole at every verbosity.
const UNCUT_LENGTH: usize = 40;
pub(super) const SUBTEST: &str = "subtest";

pub(super) struct Failure {
    title: String,
    /// What tells a subtest from its siblings: `[heavy] (grams=2000)`.
    subtest: String,
    is_from_worker: bool,
    phase: Phase,
    /// The `E` lines of the latest exception, without the `E`.
    lines: Vec<String>,
    /// The exceptions before it.
    causes: Reason,
    origin: Origin,
    /// The long style marks a frame's statement, and names its file afterwards.
    statement: String,
    /// The short style names the file first.
    file: Option<String>,
    /// Under `--tb=native`, and in a doctest's report, there are no `E` lines.
    native: Option<Traceback>,
    in_output: bool,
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
        let (title, subtest, phase) = match (known, super::listing::split_node_id(heading, " ")) {
            (Some((title, phase)), _) => (title, "", phase),
            (None, (_, "")) => (heading, "", Phase::Test),
            (None, (title, subtest)) if subtest.starts_with(['[', '(']) => (title, subtest, Phase::Aftermath),
            // A parameter can close a bracket that it did not open.
            (None, (title, _)) if title.ends_with(']') => (heading, "", Phase::Test),
            (None, (title, _)) => (title, "", Phase::Aftermath),
        };
        Self {
            title: title.into(),
            subtest: subtest.into(),
            is_from_worker: false,
            phase,
            lines: Vec::new(),
            causes: Reason::default(),
            origin: Origin::default(),
            statement: String::new(),
            file: None,
            native: None,
            in_output: false,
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

    /// The subtest's description, as a place. xdist quotes its values again, so that is another kind.
    pub(super) fn subtest(&self) -> (&'static str, String) {
        (if self.is_from_worker { "quoted subtest" } else { SUBTEST }, self.subtest.clone())
    }

    pub(super) fn is_collection(&self) -> bool {
        self.phase == Phase::Collection
    }

    pub(super) fn is_aftermath(&self) -> bool {
        self.phase == Phase::Aftermath
    }

    pub(super) fn has_exception(&self) -> bool {
        !self.lines.is_empty() || self.native.is_some()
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
        self.is_from_worker |= line.starts_with("[gw");
        let file = self.file.take();
        if let Some(native) = &mut self.native {
            native.read(line);
        } else if let Some(text) = line.strip_prefix("E ") {
            if self.lines.len() < python::MOST_LINES {
                self.lines.push(text.into());
            }
        } else if python::is_chain_link(line) {
            self.origin = Origin::default();
            self.causes = python::caused_by(&explain(
                &std::mem::take(&mut self.lines),
                std::mem::take(&mut self.causes),
            ));
        } else if Traceback::is_start(line)
            || line.starts_with("Expected")
            || line.starts_with("[XPASS(strict)]")
        {
            self.native.get_or_insert_default().read(line);
        } else if let Some(statement) = line.strip_prefix("> ") {
            self.statement = python::statement(statement);
        } else if let Some((file, rest)) = located(line) {
            if rest.starts_with(" in ") {
                self.file = Some(file.into());
            } else if !self.statement.is_empty() {
                self.origin.add_inner(file, &std::mem::take(&mut self.statement));
            }
        } else if let Some(file) = file {
            self.origin.add_inner(&file, &python::statement(line));
        }
    }

    pub(super) fn finish(self) -> Option<Reason> {
        let (mut reason, origin) = match self.native {
            Some(mut native) => {
                let (origin, native, mut causes) =
                    (std::mem::take(&mut native.origin), native.finish(), Reason::default());
                native.details().iter().for_each(|(kind, text)| causes.push_detail(kind, text));
                (explain(&native.message().lines().collect::<Vec<_>>(), causes), origin)
            }
            None if self.lines.is_empty() => return None,
            None => {
                let mut origin = self.origin;
                // A syntax error is in code that never ran, and so has no frame.
                if let [place, code, ..] = &self.lines[..]
                    && let Some(file) = python::file_of(place.trim_ascii_start())
                {
                    origin.add_inner(file, &python::statement(code));
                }
                (explain(&self.lines, self.causes), origin)
            }
        };
        origin.add_to(&mut reason);
        Some(reason)
    }
}

/// The file, and what follows the colon, in `shop/cart.py:12: ValueError`.
pub(super) fn located(line: &str) -> Option<(&str, &str)> {
    let end = (!line.starts_with(' ')).then(|| line.place(".py:"))?? + ".py".len();
    let (number, rest) = line[end + 1..].cut(":")?;
    (number.parse::<u32>().is_ok() && !line[..end].has_any(&[": ", " = "])).then(|| (&line[..end], rest))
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
    if start > 1 {
        reason.push_detail(python::BAD_SYNTAX, lines[1]);
    }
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
    // Operands are full of noise, so they count only where the assertion itself shows no value, or only a length.
    let is_bare = assertion
        .split([' ', '(', ')'])
        .all(|word| matches!(word, "" | "assert" | "not" | "and" | "or" | "False" | "True" | "None"));
    let telling = operands.iter().filter(|line| is_bare || line.has(" = len("));
    telling.for_each(|line| reason.push_detail("operands", &mark_cuts(line)));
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
    // `-vv` also lists what is alike.
    let mut is_alike = false;
    items.retain(|line| {
        if line.ends_with(':') {
            is_alike = matches!(*line, "Common items:" | "Matching attributes:");
        }
        !is_alike && !line.starts_with_any(&REMARKS)
    });
    python::sort_members(&mut items);
    let kind = if is_truncated && diff_start.is_none() { "first items" } else { "items" };
    items.iter().for_each(|line| reason.push_detail(kind, &mark_cuts(line)));

    let skipped = if has("Skipping ") { CUT.to_string() } else { String::new() };
    let changes: Vec<_> = lines.iter().copied().filter(is_change).map(|line| line.split_at(1)).collect();
    for (at, (sign, text)) in changes.iter().enumerate() {
        let (gap, text) = (if text.is_empty() { "" } else { " " }, text.trim_start());
        let is_last_shown = is_truncated && at + 1 == changes.len();
        let text = if is_last_shown {
            format!("{}{CUT}", text.trim_end_matches('.'))
        } else {
            format!("{text}{skipped}")
        };
        reason.push_detail("changes", &format!("{sign}{gap}{skipped}{text}"));
    }
}
