//! The exception in a section of pytest's report, in any `--tb` style. A JUnit report holds the same text.

use super::Output;
use super::assertion::{explain, headline};
use super::traceback::{self, Traceback};
use crate::testlog::languages::origin::Origin;
use crate::testlog::{CUT, Detail, Reason};
use crate::text::AnyOf;

#[derive(Default)]
pub(crate) struct Section {
    /// The test ran in one of xdist's workers.
    pub(crate) is_from_worker: bool,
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

impl Section {
    pub(crate) fn has_exception(&self) -> bool {
        !self.lines.is_empty() || self.native.is_some()
    }

    pub(crate) fn is_in_output(&self) -> bool {
        self.output.is_some()
    }

    pub(crate) fn ignores_output(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.is_listening())
    }

    pub(crate) fn read(&mut self, line: &str) {
        // Captured output, and the reports of plugins, are under rules of dashes.
        if let Some(heading) = framed(line, b'-') {
            let error = self.native.as_ref().map_or(&self.lines[..], Traceback::lines);
            return self.output.get_or_insert_with(|| Box::new(Output::new(error))).enter(heading);
        }
        if let Some(output) = &mut self.output {
            return output.read(line);
        }
        self.is_from_worker |= line.starts_with("[gw");
        let file = self.file.take();
        if traceback::is_chain_link(line) {
            // Each exception has its own style: one from another process is always native.
            self.causes = traceback::caused_by(&self.take_exception().unwrap_or_default());
        } else if let Some(native) = &mut self.native {
            native.read(line);
        } else if let Some(text) = line.strip_prefix("E ") {
            self.text = Reason::default();
            traceback::hold(&mut self.lines, text);
        } else if Traceback::is_start(line)
            || line.starts_with("Expected")
            || line.starts_with("[XPASS(strict)]")
        {
            self.native.get_or_insert_default().read(line);
        } else if let Some(check) = line.strip_prefix("FAILURE: ") {
            self.checks.push(check);
        } else if let Some(statement) = line.strip_prefix("> ") {
            self.statement = traceback::statement(statement);
        } else if let Some((file, rest)) = located(line) {
            if rest.starts_with(" in ") {
                self.file = Some(file.into());
            } else if !self.statement.is_empty() {
                self.origin.add_inner(file, &std::mem::take(&mut self.statement));
            }
        } else if let Some(file) = file {
            self.origin.add_inner(&file, &traceback::statement(line));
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
                native.details().iter().for_each(|(kind, text)| details.push_detail(*kind, text));
                explain(&native.message().lines().collect::<Vec<_>>(), details)
            }
            None if lines.is_empty() => return None,
            None => {
                // A syntax error is in code that never ran, and so has no frame.
                if let [place, code, ..] = &lines[..]
                    && let Some(file) = traceback::file_of(place.trim_ascii_start())
                {
                    origin.add_inner(file, &traceback::statement(code));
                }
                explain(&lines, causes)
            }
        };
        origin.add_to(&mut reason);
        Some(reason)
    }

    /// `summary` is what the short summary says, for a section that shows no exception.
    pub(crate) fn finish(mut self, summary: Option<&str>) -> Option<Reason> {
        let exception = self.take_exception();
        let mut checks = self.checks.message().lines();
        let mut reason = match exception.or_else(|| checks.next().map(Reason::new)) {
            Some(reason) => reason,
            None => {
                let mut reason = summary_reason(summary?);
                reason.push_detail(Detail::Explanation, self.text.message());
                reason
            }
        };
        checks.for_each(|check| reason.push_detail(Detail::SoftAssertions, check));
        self.output.iter().for_each(|output| output.add_to(&mut reason));
        Some(reason)
    }
}

/// All that `--tb=no` leaves: the first line, cut to the terminal's width.
pub(crate) fn summary_reason(message: &str) -> Reason {
    let Some(start) = message.strip_suffix("...") else {
        return if message.is_empty() { Reason::unseen() } else { Reason::new(&headline(message)) };
    };
    let start = headline(start.trim_end_matches(['.', ',', ' ']));
    let is_cut_in_its_prefix = "AssertionError: assert".starts_with(&start);
    if is_cut_in_its_prefix { Reason::unseen() } else { Reason::new(&format!("{start}{CUT}")) }
}

/// The file, and what follows the colon, in `shop/cart.py:12: ValueError`.
pub(crate) fn located(line: &str) -> Option<(&str, &str)> {
    let end = (!line.starts_with(' ')).then(|| line.find(".py:"))?? + ".py".len();
    let (number, rest) = line[end + 1..].split_once(':')?;
    (number.parse::<u32>().is_ok() && !line[..end].contains_any(&[": ", " = "])).then(|| (&line[..end], rest))
}

/// The title in `==== title ====`.
#[inline(always)]
pub(crate) fn framed(line: &str, rule: u8) -> Option<&str> {
    let is_framed = matches!(line.as_bytes(), [first, .., last] if *first == rule && *last == rule);
    if is_framed { inside_rule(line, rule) } else { None }
}

fn inside_rule(line: &str, rule: u8) -> Option<&str> {
    let start = line.bytes().position(|byte| byte != rule)?;
    let end = line.bytes().rposition(|byte| byte != rule)?;
    line.get(start..=end)?.strip_prefix(' ')?.strip_suffix(' ')
}

/// Returns the reason in the lines of a section.
pub(crate) fn reason_in<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Reason> {
    let mut section = Section::default();
    lines.for_each(|line| section.read(line));
    section.finish(None)
}
