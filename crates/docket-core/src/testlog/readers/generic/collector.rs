//! Keeping the errors, the lines around them, and the end.

use std::collections::VecDeque;
use std::mem::take;

use super::{Excerpt, ExcerptLine, LAST, LONGEST_LINE, Role, chatter, marks, wording};
use crate::testlog::Outcome;
use crate::testlog::clean::Recent;
use crate::testlog::read::crash;
use crate::testlog::search::{Search, last_lines};
use crate::testlog::wrappers::ci::{Event, Stage};
use crate::testlog::wrappers::failures;
use crate::text::shorten;

/// How many lines before an error, and after it, must recur in the same failure.
const LEAD_UP: usize = 2;
const AFTERMATH: usize = 12;
/// As far as the collector looks back.
const LOOK_BACK: usize = 32;
const SHORT_OUTPUT: u64 = 100;
/// Up to this length, every line is looked at, so that passes can be counted.
const COUNTED_OUTPUT: u64 = 1000;
/// A bound on memory. The oldest lines go first.
pub(super) const MOST_LINES: usize = 4000;

#[derive(Default)]
pub(super) struct Collector {
    lines: VecDeque<ExcerptLine>,
    failed_steps: Vec<ExcerptLine>,
    earlier: Vec<ExcerptLine>,
    ending: Vec<String>,
    recent: Recent,
    /// The number of the first line that may be part of the excerpt, and of the one after the last.
    start: u64,
    end: Option<u64>,
    /// How many more lines are kept after the last error. The first `AFTERMATH` are its context.
    aftermath: usize,
    is_in_diff: bool,
    is_in_table: bool,
    error_indent: usize,
    /// No line since the last error has been empty, or less indented than it.
    is_unbroken: bool,
    listing: Vec<(Option<Outcome>, String)>,
    stage: Stage,
    reported_exit: Option<i32>,
    is_partial: bool,
}

impl Collector {
    /// After a CI job's failing step, nothing can make up for it.
    pub(super) fn is_closed(&self) -> bool {
        self.stage == Stage::Failed
    }

    pub(super) fn needs_every_line(&self) -> bool {
        self.aftermath > 0 || self.stage.needs_every_line() || self.is_counting()
    }

    fn is_counting(&self) -> bool {
        self.end.unwrap_or(self.recent.count()) - self.start < COUNTED_OUTPUT
    }

    pub(super) fn has_failed_steps(&self) -> bool {
        !self.failed_steps.is_empty()
    }

    /// Sets the output so far aside. Only the steps that failed, and any other errors, are kept.
    pub(super) fn end_run(&mut self) {
        if self.is_closed() {
            return;
        }
        let (mut failed, mut earlier) = (take(&mut self.failed_steps), take(&mut self.earlier));
        if let Some(last) = self.lines.iter().rposition(|line| line.text.has_any(failures::FAILED_STEP)) {
            let end =
                if failures::heads_its_output(&self.lines[last].text) { self.lines.len() } else { last + 1 };
            failed.extend(self.lines.drain(..end).take(MOST_LINES - failed.len()));
        }
        earlier.extend(self.lines.drain(..).take(MOST_LINES - earlier.len()));
        self.restart();
        (self.failed_steps, self.earlier) = (failed, earlier);
    }

    fn restart(&mut self) {
        if !self.is_closed() {
            let recent = take(&mut self.recent);
            let stage = if self.stage == Stage::Script { Stage::Script } else { Stage::Output };
            *self = Self { start: recent.count(), recent, stage, ..Self::default() };
        }
    }

    /// Takes whole lines that are of no interest unless an error follows them.
    pub(super) fn pass(&mut self, text: &str) {
        last_lines(text, LOOK_BACK).lines().for_each(|line| self.recent.push(line));
    }

    pub(super) fn read(&mut self, line: &str, is_alarming: bool) {
        match self.stage.advance(line) {
            Some(Event::StepStarts) => {
                self.recent.push(line);
                let stage = self.stage;
                self.restart();
                self.stage = stage;
                return;
            }
            Some(Event::StepsEnd) => self.close(),
            Some(Event::Exit(exit)) => {
                self.close();
                self.reported_exit = Some(exit);
            }
            None if self.end.is_none() => self.read_output(line, is_alarming),
            None => {}
        }
        self.recent.push(line);
    }

    fn read_output(&mut self, line: &str, is_alarming: bool) {
        let (number, text) = (self.recent.count(), chatter::bare(line.trim()));
        let indent = line.len() - line.trim_ascii_start().len();
        if self.is_counting() {
            self.listing.push((marks::outcome(text), shorten(text, LONGEST_LINE).into()));
        }
        let opens_plain_diff = chatter::opens_plain_diff(text);
        self.is_in_diff =
            opens_plain_diff || chatter::opens_diff(text) || (self.is_in_diff && self.aftermath > AFTERMATH);
        let is_difference =
            self.is_in_diff && text.starts_with(['+', '-', '<', '>']) && !chatter::is_rule(text);
        let above = self.recent.iter().next().unwrap_or_default().trim();
        self.is_in_table = text.has(" | ") && (self.is_in_table || above.has("-+-"));
        let is_value = self.is_in_table || chatter::introduces_a_value(above);
        let is_telling = || is_difference || is_value || !chatter::is_chatter(text);
        let is_alarming =
            is_alarming || (self.is_counting() && (wording::is_finding(text) || marks::is_failure(text)));
        if opens_plain_diff || (is_alarming && is_telling()) {
            self.look_back(LEAD_UP, true);
            self.keep(number, text, Role::Error);
            self.note_heading(indent);
            (self.aftermath, self.error_indent, self.is_unbroken) = (2 * AFTERMATH, indent, true);
        } else if is_difference && self.aftermath > 0 {
            // However long a diff is, all of it is the reason.
            self.keep(number, text, Role::Context);
            self.aftermath = 2 * AFTERMATH - 1;
        } else if text.is_empty() {
            self.is_unbroken = false;
        } else if self.aftermath > 0 {
            let underlines_error = self.aftermath == 2 * AFTERMATH;
            self.is_unbroken &= indent >= self.error_indent;
            // So is all of a value, which is indented below the error or with it.
            let is_indented = indent > self.error_indent || (indent > 0 && self.is_unbroken);
            let goes_on = is_indented && !marks::is_pass(text) && self.aftermath > AFTERMATH;
            self.aftermath -= usize::from(underlines_error || !goes_on);
            if is_telling() {
                self.keep(
                    number,
                    text,
                    if self.aftermath >= AFTERMATH { Role::Context } else { Role::Nearby },
                );
            } else if chatter::is_own_frame(text) || text.starts_with_any(&["warning: ", "Warning: "]) {
                self.keep(number, text, Role::Nearby);
            } else if chatter::is_rule(text) && !underlines_error {
                self.aftermath = self.aftermath.min(AFTERMATH);
            }
        }
    }

    /// Ties the error that was just kept to the line above it, if it does not stand by itself.
    fn note_heading(&mut self, indent: usize) {
        let above =
            self.recent.iter().next().filter(|_| self.is_counting() && self.recent.count() > self.start);
        let (Some(error), Some(above)) = (self.lines.back_mut(), above) else { return };
        let heading = above.trim_ascii_start();
        let is_dependent = indent > above.len() - heading.len() || !error.text.has(" ");
        if is_dependent && !heading.is_empty() && !marks::is_pass(heading) {
            error.heading = Some(shorten(heading, LONGEST_LINE).into());
        }
    }

    /// Keeps the recent lines, the last `wanted` of them as context.
    fn look_back(&mut self, mut wanted: usize, stops_at_break: bool) {
        let recent = take(&mut self.recent);
        let mut earlier = Vec::new();
        let mut kept = self.lines.iter_mut().rev().peekable();
        let seen_up_to = kept.peek().map(|line| line.number);
        for (number, text) in
            (self.start..recent.count()).rev().zip(recent.iter().map(|it| chatter::bare(it.trim())))
        {
            let role = if wanted > 0 { Role::Context } else { Role::Nearby };
            if stops_at_break && (text.is_empty() || chatter::is_rule(text)) {
                wanted = 0;
            } else if seen_up_to.is_some_and(|seen| number <= seen) {
                if wanted == 0 {
                    break;
                }
                if let Some(line) = kept.next_if(|line| line.number == number)
                    && !chatter::is_own_frame(text)
                {
                    line.role = line.role.max(role);
                    wanted -= 1;
                }
            } else if !chatter::is_chatter(text) {
                earlier.push((number, text, role));
                wanted = wanted.saturating_sub(1);
            } else if chatter::is_own_frame(text) {
                earlier.push((number, text, Role::Nearby));
            }
        }
        earlier.into_iter().rev().for_each(|(number, text, role)| self.keep(number, text, role));
        self.recent = recent;
    }

    fn keep(&mut self, number: u64, text: &str, role: Role) {
        if self.lines.len() >= MOST_LINES {
            self.lines.pop_front();
            self.is_partial = true;
        }
        self.is_partial |= role > Role::Nearby && text.len() > LONGEST_LINE;
        self.lines.push_back(ExcerptLine::new(number, text, role));
    }

    /// Takes the output to end here, unless it has ended already.
    fn close(&mut self) {
        if self.end.is_some() {
            return;
        }
        self.look_back(LAST, false);
        self.keep_lone_warnings();
        self.keep_last_pass();
        self.keep_last_command();
        let last = (self.start..self.recent.count()).zip(self.recent.iter());
        self.ending = last.map(|(_, line)| shorten(line.trim(), LONGEST_LINE).into()).collect();
        self.ending.reverse();
        (self.end, self.aftermath) = (Some(self.recent.count()), 0);
    }

    /// Where a command fails with nothing but warnings, it may have been told to fail on them.
    fn keep_lone_warnings(&mut self) {
        if self.lines.iter().all(|line| failures::is_epilogue(&line.text)) {
            let recent = (self.start..self.recent.count()).rev().zip(self.recent.iter().map(str::trim));
            for (number, text) in recent.filter(|(_, text)| chatter::is_warning(text)) {
                self.lines.push_front(ExcerptLine::new(number, text, Role::Nearby));
            }
        }
    }

    /// Where a program dies without a word, the last check that it passed is all that says how far it got.
    fn keep_last_pass(&mut self) {
        let has_died = |text: &str| crash::signal_told_by(text).is_some();
        let is_silent = |text: &str| text.is_empty() || failures::is_epilogue(text) || has_died(text);
        let mut errors = self.lines.iter().filter(|line| line.role == Role::Error).map(|line| &*line.text);
        if !errors.clone().all(is_silent) && !errors.any(has_died) {
            return;
        }
        self.keep_last(&is_silent, |text| marks::is_pass(text) || chatter::is_dots(text));
    }

    /// Under `set -ex` a script can end without a word, and the command that it stopped at is the reason.
    fn keep_last_command(&mut self) {
        let is_silent = |text: &str| text.is_empty() || failures::is_epilogue(text);
        if self.lines.iter().any(|line| line.role == Role::Error && !is_silent(&line.text)) {
            return;
        }
        let is_closing = |text: &str| is_silent(text) || chatter::is_clean_up(text);
        self.keep_last(&is_closing, |text| text.starts_with("+ ") && chatter::is_chatter(text));
    }

    /// Keeps the last line above the closing ones as context, if it is a wanted one.
    fn keep_last(&mut self, is_closing: &dyn Fn(&str) -> bool, is_wanted: fn(&str) -> bool) {
        let mut recent = (self.start..self.recent.count()).rev().zip(self.recent.iter().map(str::trim));
        let last = recent.find(|(_, text)| !is_closing(text));
        if let Some((number, text)) = last.filter(|(_, text)| is_wanted(text)) {
            let line = ExcerptLine::new(number, text, Role::Context);
            self.lines.insert(self.lines.partition_point(|line| line.number < number), line);
        }
    }

    pub(super) fn finish(mut self) -> Excerpt {
        // A CI system that ends a step without an exit code has let it pass.
        let is_open = self.end.is_none();
        self.close();
        let length = self.end.map_or(0, |end| end - self.start);

        let ends_with =
            |is_so: fn(&str) -> bool| self.lines.iter().rev().take(LAST).any(|line| is_so(&line.text));
        let implied_exit = ends_with(failures::is_make_failure)
            .then_some(2)
            .or(ends_with(wording::is_leak_report).then_some(1));
        let has_failed_for_good =
            self.failed_steps.iter().any(|line| failures::is_failed_for_good(&line.text));
        Excerpt {
            has_surrendered: is_open && (has_failed_for_good || failures::is_surrender(&self.ending)),
            listing: self.is_counting().then_some(self.listing),
            is_short: length <= SHORT_OUTPUT,
            lines: without_process_id(renumbered(self.lines.into())),
            failed_steps: renumbered(self.failed_steps),
            earlier: renumbered(self.earlier),
            has_earlier: false,
            ending: self.ending,
            reported_exit: self.reported_exit.or(implied_exit),
            is_partial: self.is_partial,
        }
    }
}

/// A number that one line gives as a process id is that in the others too, where nothing else would say so.
/// A logger's brackets can as well hold an order's number, so that is noise only in the same place.
fn without_process_id(mut lines: Vec<ExcerptLine>) -> Vec<ExcerptLine> {
    let first = |id_in: fn(&str) -> Option<&str>| {
        lines.iter().filter(|line| line.role < Role::Error).find_map(|line| id_in(&line.text))
    };
    let logged = first(wording::logged_id).map(|id| format!(" [{id}]"));
    let declared = first(wording::process_id).map(|id| format!(" {id}"));
    for line in &mut lines {
        if let Some((level, rest)) = logged.as_ref().and_then(|id| line.text.cut(id))
            && level.trim_end().bytes().all(|it| it.is_ascii_uppercase())
        {
            line.text = format!("{level} [PID]{rest}");
        }
        if let Some(start) = declared.as_ref().and_then(|id| line.text.strip_suffix(id))
            && !start.ends_with("pid")
        {
            line.text = format!("{start} PID");
        }
    }
    lines
}

/// Quoted code is numbered afresh. It is known by numbers that count up, or by that of the error above it.
fn renumbered(mut lines: Vec<ExcerptLine>) -> Vec<ExcerptLine> {
    for at in 1..lines.len() {
        if let Some(code) = chatter::quoted_below(&lines[at - 1].text, &lines[at].text) {
            lines[at].text = code.into();
        }
    }
    let gutters: Vec<_> = lines.iter().map(|line| chatter::gutter(&line.text)).collect();
    let mut lines_left = &mut lines[..];
    for quote in gutters.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.0 + 1 == b.0)) {
        let quoted = lines_left.split_off_mut(..quote.len()).filter(|_| quote.len() > 1).unwrap_or_default();
        for (number, (line, (_, length))) in (1..).zip(quoted.iter_mut().zip(quote.iter().flatten())) {
            line.text = format!("{number}:{}", &line.text[*length..]);
        }
    }
    lines
}
