//! pytest, with or without xdist.

mod failure;
mod listing;

use std::collections::VecDeque;

use self::failure::Failure;
use self::listing::{Listing, node_name};
use super::{Claim, Cue, Line, Map, Reader, Runs, counted};
use crate::run::search::Search;
use crate::run::{CUT, Counts, Ending, ErrorKind, Outcome, Reason, Run, Runner};

const RUNNER: Runner = Runner { name: "pytest", verbose_flag: "-v in place of -q" };

#[derive(Default)]
pub(super) struct Pytest {
    session: Option<Session>,
    /// Whether the last summary came without a progress line that reached 100%, as under `-s`.
    was_unannounced: bool,
}

struct Session {
    run: Run,
    /// Whether it began with the banner or a progress line, and not in the middle.
    has_start: bool,
    has_banner: bool,
    /// How many sessions a test has started inside this one.
    nested: u32,
    section: Section,
    /// The width of the section rules, which a test that imitates one is unlikely to hit.
    width: usize,
    listing: Listing,
    failures: Vec<Failure>,
    /// The messages under FAILURES when it has no headings.
    one_liners: Option<Vec<String>>,
    summarised: Vec<Summarised>,
    stopped_early: bool,
}

/// A failure's line in the short summary.
#[derive(Default)]
struct Summarised {
    id: String,
    message: String,
    is_error: bool,
    is_subtest: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Listing,
    Failures,
    ShortSummary,
    Other,
}

impl Reader for Pytest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("=="), Cue::Start("0"), Cue::Start("no tests ran"), Cue::End("0%]")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let title = framed(line.text, b'=');
        // pytest counts failures first. `6 passed, 1 failed in 0.2s` is some script's own.
        let is_imitation = || line.text.cut(" passed, ").is_some_and(|(_, rest)| rest.has(" failed"));
        let summary = summary(title.unwrap_or(line.text)).filter(|_| !is_imitation());
        let is_banner = title == Some("test session starts");
        let Some(session) = &mut self.session else {
            let has_start = is_banner || listing::is_quiet_progress(line.text);
            if !(has_start || summary.is_some() || title.is_some_and(|it| section(it) != Section::Other)) {
                return Claim::None;
            }
            let session = self.session.insert(Session::new(has_start, is_banner));
            // A progress line that `-x` ends has no percentage, and is not known for what it is until now.
            if let Some(previous) = line.recent.iter().next().filter(|_| !has_start) {
                session.listing.read(previous, &mut session.run);
            }
            return if is_banner { Claim::Sure } else { self.read(line, runs) };
        };
        match summary {
            _ if is_banner => session.nested = session.nested.saturating_add(1),
            Some(_) if session.nested > 0 => session.nested -= 1,
            Some(counts) if session.can_end_with(counts, title.is_some()) => {
                // Two summaries to one start: the first was printed by a test under `-s`.
                if !session.has_start && self.was_unannounced {
                    runs.reopen_if(|run| {
                        run.runner == &RUNNER && run.errors.is_empty() && run.failing().next().is_none()
                    });
                }
                self.was_unannounced = !session.listing.is_complete();
                session.run.counts = Some(counts);
                session.run.ending =
                    if session.stopped_early { Ending::StoppedEarly } else { Ending::Finished };
                self.finish(runs);
                return Claim::None;
            }
            _ if session.nested > 0 => {}
            _ => session.read(line.text, title),
        }
        Claim::Sure
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(session) = self.session.take() {
            runs.close(session.into_run());
        }
    }
}

impl Session {
    fn new(has_start: bool, has_banner: bool) -> Self {
        Self {
            run: Run::new(&RUNNER),
            has_start,
            has_banner,
            nested: 0,
            section: Section::Listing,
            width: 0,
            listing: Listing::default(),
            failures: Vec::new(),
            one_liners: None,
            summarised: Vec::new(),
            stopped_early: false,
        }
    }

    fn can_end_with(&self, counts: Counts, is_framed: bool) -> bool {
        let in_output =
            self.section == Section::Failures && self.failures.last().is_some_and(Failure::is_in_output);
        let has_failed = !self.failures.is_empty() || !self.summarised.is_empty();
        let fits_progress =
            !in_output || self.listing.totals().total() == 0 || self.listing.totals().passed == counts.passed;
        (is_framed || !self.has_banner)
            && (counts.failed > 0 || !has_failed)
            && fits_progress
            && !self.listing.is_amid_a_test(counts)
    }

    fn read(&mut self, line: &str, title: Option<&str>) {
        let in_output =
            self.section == Section::Failures && self.failures.last().is_some_and(Failure::is_in_output);
        let is_own = |width: usize| !in_output || line.chars().count() + 1 >= width;
        if let Some(title) =
            title.filter(|title| self.section != Section::Listing || section(title) != Section::Other)
        {
            if is_own(self.width) {
                self.width = line.chars().count();
                self.section = section(title);
                if title == "FAILURES" {
                    self.one_liners = Some(Vec::new());
                }
            }
        } else if let Some(notice) = framed(line, b'!') {
            self.read_notice(notice);
        } else {
            match self.section {
                Section::Listing => self.listing.read(line, &mut self.run),
                Section::Failures => self.read_failures(line, is_own(self.width)),
                Section::ShortSummary => self.read_short_summary(line),
                Section::Other => {}
            }
        }
    }

    fn read_failures(&mut self, line: &str, may_be_heading: bool) {
        if let Some(heading) =
            framed(line, b'_').filter(|heading| may_be_heading && !heading.starts_with("_ _"))
        {
            self.one_liners = None;
            self.failures.push(Failure::new(heading));
        } else if let Some(messages) = &mut self.one_liners {
            // This is all that `--tb=line` prints of a failure.
            messages.extend(
                failure::located(line).and_then(|(_, rest)| rest.strip_prefix(' ')).map(String::from),
            );
        } else if let Some(failure) = self.failures.last_mut() {
            failure.read(line);
        }
    }

    /// `!!! stopping after 1 failures !!!`. After Ctrl-C or `pytest.exit` a summary follows all the same.
    fn read_notice(&mut self, notice: &str) {
        self.stopped_early = true;
        if notice.has("KeyboardInterrupt") || notice.has("Exit: ") {
            self.listing.was_interrupted = true;
        }
    }

    fn read_short_summary(&mut self, line: &str) {
        let Some((word, rest)) = listing::split_outcome_word(line) else { return };
        let (id, message) = listing::split_node_id(rest, " - ");
        match word {
            Outcome::Failed if !id.has(" ") || id.has("::") => {
                let (is_error, is_subtest) = (line.starts_with("ERROR"), line.starts_with("SUB"));
                self.summarised.push(Summarised {
                    id: id.into(),
                    message: message.into(),
                    is_error,
                    is_subtest,
                });
            }
            Outcome::Passed | Outcome::ExpectedFailure if !self.run.tests.contains_key(&node_name(id)) => {
                self.run.record(node_name(id), word);
            }
            _ => {}
        }
    }

    fn into_run(mut self) -> Run {
        if self.run.counts.is_none() && self.nested == 0 && !self.has_banner && self.listing.is_complete() {
            // `-qq` prints no summary.
            self.run.counts = Some(self.listing.totals());
            self.run.ending = Ending::Unconfirmed;
        }
        if self.run.counts.is_some_and(|counts| counts.failed == 0) {
            self.listing.failed.clear();
        }
        let counted_twice = self.name_failures();
        let named = self.run.named_counts().failed;
        if let Some(counts) = self.run.counts.as_mut().filter(|_| named > 0 || !self.run.errors.is_empty()) {
            // The summary also counts collection errors, tear-downs and subtests, which are not tests.
            counts.failed = named;
            counts.passed = counts.passed.saturating_sub(counted_twice);
            let excess = self.listing.selected.map_or(0, |selected| counts.total().saturating_sub(selected));
            counts.passed = counts.passed.saturating_sub(excess);
        }
        self.listing.finish(&mut self.run, counted_twice == 0);
        self.run
    }

    /// Joins the node ids to the sections that explain them, which are headed without the file.
    /// Returns how many failed tests the summary also counts as passed.
    fn name_failures(&mut self) -> u32 {
        let mut sections: Map<String, VecDeque<Failure>> = Map::default();
        for failure in std::mem::take(&mut self.failures) {
            sections.entry(failure.title().into()).or_default().push_back(failure);
        }
        let mut listed = std::mem::take(&mut self.summarised);
        if listed.is_empty() {
            listed.extend(self.listing.failed.drain(..).map(|id| Summarised { id, ..Summarised::default() }));
        }
        let failed = listed.iter().filter(|entry| !entry.is_error).count();
        let one_liners =
            self.one_liners.take().filter(|messages| messages.len() == failed).unwrap_or_default();
        for (entry, message) in listed.iter_mut().filter(|entry| !entry.is_error).zip(one_liners) {
            entry.message = message;
        }
        let mut explained = Vec::new();
        for entry in listed {
            let section = sections.get_mut(&failure::title_of(&entry.id)).and_then(VecDeque::pop_front);
            explained.push((node_name(&entry.id), section, entry));
        }
        let unlisted = sections.into_values().flatten();
        explained.extend(unlisted.map(|section| (section.name(), Some(section), Summarised::default())));

        let mut ends_only = Map::default();
        for (name, section, Summarised { message, is_subtest, .. }) in explained {
            let is_collection = section.as_ref().map_or(name.scope().is_empty(), Failure::is_collection);
            let is_aftermath = is_subtest || section.as_ref().is_some_and(Failure::is_aftermath);
            let reason = section.and_then(Failure::finish).unwrap_or_else(|| summary_reason(&message));
            if is_collection {
                self.run.add_error(ErrorKind::Load, name.as_str(), reason);
            } else {
                *ends_only.entry(name.clone()).or_insert(true) &= is_aftermath;
                self.run.tests.entry(name.clone()).or_default().counts.passed = 0;
                self.run.explain(name, reason);
            }
        }
        ends_only.into_values().map(u32::from).sum()
    }
}

/// All that `--tb=no` leaves: the first line, cut to the terminal's width.
fn summary_reason(message: &str) -> Reason {
    let Some(start) = message.strip_suffix("...") else {
        return if message.is_empty() { Reason::unseen() } else { Reason::new(&failure::headline(message)) };
    };
    let start = failure::headline(start.trim_end_matches(['.', ',', ' ']));
    let is_cut_in_its_prefix = "AssertionError: assert".starts_with(&start);
    if is_cut_in_its_prefix { Reason::unseen() } else { Reason::new(&format!("{start}{CUT}")) }
}

/// The title in `==== title ====`.
#[inline(always)]
fn framed(line: &str, rule: u8) -> Option<&str> {
    let is_framed = matches!(line.as_bytes(), [first, .., last] if *first == rule && *last == rule);
    is_framed.then(|| line.trim_matches(char::from(rule)))?.strip_prefix(' ')?.strip_suffix(' ')
}

fn section(title: &str) -> Section {
    match title {
        "FAILURES" | "ERRORS" => Section::Failures,
        "short test summary info" => Section::ShortSummary,
        _ => Section::Other,
    }
}

/// `2 failed, 4 passed, 1 warning in 0.28s`, with errors counted as failed.
fn summary(line: &str) -> Option<Counts> {
    if !matches!(line.as_bytes(), [b'0'..=b'9' | b'n', .., b's' | b')']) {
        return None;
    }
    let (items, time) = line.cut_last(" in ")?;
    let time = time.split(" (").next()?;
    time.strip_suffix(" seconds")
        .or_else(|| time.strip_suffix('s'))
        .filter(|seconds| super::is_decimal(seconds))?;
    let mut counts = Counts::default();
    let mut is_known = items == "no tests ran";
    for item in items.split(", ").filter(|item| *item != "no tests ran") {
        match counted(item)? {
            (number, "passed") => counts.passed = number,
            (number, "failed" | "error" | "errors") => counts.add(Outcome::Failed, number),
            (number, "skipped") => counts.skipped = number,
            (number, "xfailed" | "xpassed") => counts.add(Outcome::ExpectedFailure, number),
            (number, "deselected") => counts.deselected = number,
            (_, "warning" | "warnings") => {}
            _ => continue,
        }
        is_known = true;
    }
    is_known.then_some(counts)
}

/// The reason in a failure's section, which a JUnit report holds too.
pub(super) fn reason_in<'a>(section: impl Iterator<Item = &'a str>) -> Option<Reason> {
    let mut failure = Failure::new("");
    section.for_each(|line| failure.read(line));
    failure.finish()
}
