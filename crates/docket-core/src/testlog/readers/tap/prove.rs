//! What Perl says on stderr. `prove` relays a script's results late, so there it all comes before the stream.

use std::collections::VecDeque;

use super::RUNNER;
use super::diagnostics::{Diagnostics, Form};
use super::point::{Point, plan};
use crate::testlog::clean::Recent;
use crate::testlog::{Ending, ErrorKind, Map, Reason, Run, Runner};
use crate::text::AnyOf;

/// It has no runs of its own, only a summary of its scripts'.
pub(super) const PROVE: Runner = Runner::new("prove", "-v");

#[derive(Default)]
pub(super) struct EarlyDiagnostics {
    /// By the title of their result, or by its number under `Test.pm`, which has no titles.
    by_result: Map<String, VecDeque<Diagnostics>>,
    /// The result that the present comments are about.
    result: Option<String>,
}

impl EarlyDiagnostics {
    /// Says whether the line is one of them.
    pub(super) fn read(&mut self, line: &str) -> bool {
        let Some(comment) = line.strip_prefix('#') else {
            self.result = None;
            return false;
        };
        if let Some(result) = subject(comment) {
            self.by_result.entry(result.into()).or_default().push_back(Diagnostics::default());
            self.result = Some(result.into());
        }
        let diagnostics = self.result.as_ref().and_then(|result| self.by_result.get_mut(result)?.back_mut());
        diagnostics.map(|diagnostics| diagnostics.push(Form::Comments, comment)).is_some()
    }

    pub(super) fn take(&mut self, point: &Point<'_>) -> Diagnostics {
        let mut take = |result: &str| self.by_result.get_mut(result)?.pop_front();
        take(&point.title).or_else(|| take(&point.number?.to_string())).unwrap_or_default()
    }
}

/// The result that a comment starts to explain.
fn subject(comment: &str) -> Option<&str> {
    if let Some(rest) = comment.strip_prefix("   Failed test ") {
        return Some(rest.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or_default());
    }
    let (number, rest) =
        comment.strip_prefix(" Test ").or(comment.strip_prefix(" Failed test "))?.split_once(' ')?;
    (number.parse::<u32>().is_ok() && rest.starts_with_any(&["got: ", "in "])).then_some(number)
}

/// What a script wrote to stderr before `prove` named it.
pub(super) struct Stderr {
    pub(super) script: String,
    pub(super) last_words: Reason,
    /// Perl's test library has said that the script ended early.
    pub(super) has_died: bool,
}

impl Stderr {
    /// `None` unless the lines above end with a heading of `prove`'s, and perhaps comments on what followed.
    pub(super) fn above(recent: &Recent) -> Option<Self> {
        let mut lines = recent.iter().skip_while(|line| line.starts_with_any(&["#", "Dubious, "]));
        let script = heading(lines.next()?)?.into();
        let lines: Vec<_> = lines.collect();
        let has_died = lines.first().is_some_and(|line| is_obituary(line.trim_start_matches("# ")));
        Some(Self { script, last_words: last_words(&lines), has_died })
    }

    /// The run of a script that printed no result.
    pub(super) fn into_run(self) -> Run {
        let mut run = Run { target: self.script, ending: Ending::StoppedEarly, ..Run::new(&RUNNER) };
        let reason = if self.last_words.is_empty() { Reason::unseen() } else { self.last_words };
        run.add_error(ErrorKind::Load, "", reason);
        run
    }
}

/// The script in `t/fee.t ......`, which `--timer` puts the time before.
fn heading(line: &str) -> Option<&str> {
    let script = line.strip_suffix("..")?.trim_end_matches('.').strip_suffix(' ')?;
    Some(script.split_once("] ").map_or(script, |(_, script)| script)).filter(|script| script.ends_with(".t"))
}

pub(super) fn is_obituary(comment: &str) -> bool {
    comment.starts_with_any(&["Looks like your test exited", "Tests were run but"])
}

/// The last line of `prove`, which is another after `Bail out!`.
pub(super) fn is_farewell(line: &str) -> bool {
    matches!(line, "Result: PASS" | "Result: FAIL" | "Result: NOTESTS") || line.starts_with("FAILED--Further")
}

/// Whether `prove` is saying what became of a script that did not pass.
pub(super) fn is_verdict(line: &str) -> bool {
    line.starts_with("Dubious, test returned ")
        || line == "No subtests run"
        || (line.starts_with_any(&["Failed ", "All "]) && line.contains(" subtests"))
}

/// The message that a script died with, from the lines above its end, the latest first.
/// Perl adds a place to each line of one, unless the message ends with a line break.
pub(super) fn last_words(above: &[&str]) -> Reason {
    let is_placed = |line: &str| line.contains(" at ") && line.contains(" line ");
    let is_message = |line: &str| {
        !(line.is_empty() || line == "ok" || line.starts_with('#') || is_verdict(line))
            && Point::parse(line.trim_ascii_start()).is_none()
            && plan(line).is_none()
    };
    let above = &above[above.iter().take_while(|line| line.trim_ascii_start().starts_with('#')).count()..];
    let length =
        above.iter().enumerate().take_while(|&(at, line)| is_message(line) && (at == 0 || is_placed(line)));
    above[..length.count()].iter().rev().filter(|line| !line.contains(" called at ")).collect()
}
