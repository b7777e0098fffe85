//! One section under pytest's FAILURES or ERRORS, and the reason in it.

use super::assertion::{explain, headline};
use super::output::Output;
use crate::testlog::languages::origin::Origin;
use crate::testlog::languages::python::{self, Traceback};
use crate::testlog::search::Search;
use crate::testlog::{CUT, Name, Reason};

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
    /// The soft assertions of pytest-check that failed.
    checks: Reason,
    /// Lines of no known form, which are all that `pytest.fail(pytrace=False)` and many plugins print.
    text: Reason,
    output: Option<Box<Output>>,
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
    let title = super::listing::without_instances(id.cut("::").map_or(id, |(_, title)| title));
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
            checks: Reason::default(),
            text: Reason::default(),
            output: None,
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
        self.output.is_some()
    }

    pub(super) fn ignores_output(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.is_listening())
    }

    pub(super) fn read(&mut self, line: &str) {
        // Captured output, and the reports of plugins, are under rules of dashes.
        if let Some(heading) = super::framed(line, b'-') {
            let error = self.native.as_ref().map_or(&self.lines[..], Traceback::lines);
            return self.output.get_or_insert_with(|| Box::new(Output::new(error))).enter(heading);
        }
        if let Some(output) = &mut self.output {
            return output.read(line);
        }
        self.is_from_worker |= line.starts_with("[gw");
        let file = self.file.take();
        if python::is_chain_link(line) {
            // Each exception has its own style: one from another process is always native.
            self.causes = python::caused_by(&self.take_exception().unwrap_or_default());
        } else if let Some(native) = &mut self.native {
            native.read(line);
        } else if let Some(text) = line.strip_prefix("E ") {
            self.text = Reason::default();
            if self.lines.len() < python::MOST_LINES {
                self.lines.push(text.into());
            }
        } else if Traceback::is_start(line)
            || line.starts_with("Expected")
            || line.starts_with("[XPASS(strict)]")
        {
            self.native.get_or_insert_default().read(line);
        } else if let Some(check) = line.strip_prefix("FAILURE: ") {
            self.checks.push(check);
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
        } else if self.lines.is_empty() && !line.starts_with("[gw") {
            self.text.push(line);
        }
    }

    /// The exception that has been read so far, with its causes.
    fn take_exception(&mut self) -> Option<Reason> {
        let (lines, causes) = (std::mem::take(&mut self.lines), std::mem::take(&mut self.causes));
        let mut origin = std::mem::take(&mut self.origin);
        let mut reason = match self.native.take() {
            Some(mut native) => {
                origin = std::mem::take(&mut native.origin);
                let (native, mut details) = (native.finish_unsorted(), causes);
                native.details().iter().for_each(|(kind, text)| details.push_detail(kind, text));
                explain(&native.message().lines().collect::<Vec<_>>(), details)
            }
            None if lines.is_empty() => return None,
            None => {
                // A syntax error is in code that never ran, and so has no frame.
                if let [place, code, ..] = &lines[..]
                    && let Some(file) = python::file_of(place.trim_ascii_start())
                {
                    origin.add_inner(file, &python::statement(code));
                }
                explain(&lines, causes)
            }
        };
        origin.add_to(&mut reason);
        Some(reason)
    }

    /// `summary` is what the short summary says, for a section that shows no exception.
    pub(super) fn finish(mut self, summary: Option<&str>) -> Option<Reason> {
        let exception = self.take_exception();
        let mut checks = self.checks.message().lines();
        let mut reason = match exception.or_else(|| checks.next().map(Reason::new)) {
            Some(reason) => reason,
            None => {
                let mut reason = summary_reason(summary?);
                reason.push_detail("text", self.text.message());
                reason
            }
        };
        checks.for_each(|check| reason.push_detail("checks", check));
        self.output.iter().for_each(|output| output.add_to(&mut reason));
        Some(reason)
    }
}

/// All that `--tb=no` leaves: the first line, cut to the terminal's width.
pub(super) fn summary_reason(message: &str) -> Reason {
    let Some(start) = message.strip_suffix("...") else {
        return if message.is_empty() { Reason::unseen() } else { Reason::new(&headline(message)) };
    };
    let start = headline(start.trim_end_matches(['.', ',', ' ']));
    let is_cut_in_its_prefix = "AssertionError: assert".starts_with(&start);
    if is_cut_in_its_prefix { Reason::unseen() } else { Reason::new(&format!("{start}{CUT}")) }
}

/// The file, and what follows the colon, in `shop/cart.py:12: ValueError`.
pub(super) fn located(line: &str) -> Option<(&str, &str)> {
    let end = (!line.starts_with(' ')).then(|| line.place(".py:"))?? + ".py".len();
    let (number, rest) = line[end + 1..].cut(":")?;
    (number.parse::<u32>().is_ok() && !line[..end].has_any(&[": ", " = "])).then(|| (&line[..end], rest))
}
