//! pytest, with or without xdist.
//!
//! Known limits: pytest counts passing and skipped subtests only with `-q` or `-v`, so two logs with subtests need the
//! same flags. Under `-s`, code that prints a whole and consistent summary can pass for pytest.

mod crash;
mod failure;
mod listing;
mod report;
mod summary;

use self::listing::Listing;
use self::report::Report;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::python::section::framed;
use crate::testlog::{Counts, Ending, ErrorKind, Reason, Run, Runner};

const RUNNER: Runner = Runner::new("pytest", "-v and no -q");

const INTERNAL_ERROR: &str = "INTERNALERROR> ";
const SUGAR_BANNER: &str = "Test session starts (platform: ";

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
    is_sugared: bool,
    /// How many sessions a test has started inside this one.
    nested: u32,
    section: Section,
    /// The width of the section rules, which a test that imitates one is unlikely to hit.
    width: usize,
    listing: Listing,
    report: Report,
    missed_coverage: Option<Reason>,
    /// The last line of pytest's own traceback, which a summary of what had passed follows.
    internal_error: Option<Reason>,
    stopped_early: bool,
    reruns: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Listing,
    Failures,
    /// What passing tests printed, with `-rP` or `-rA`.
    Passes,
    ShortSummary,
    /// The tests that were tried again, with `-rR`.
    Reruns,
    /// The totals of pytest-sugar and pytest-pretty, a line each.
    Results,
    Other,
}

impl Reader for Pytest {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("=="),
            Cue::Start("0"),
            Cue::Start("!!"),
            Cue::Start("no tests ran"),
            Cue::End("0%]"),
            Cue::Start(SUGAR_BANNER),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.session.as_ref().is_some_and(|session| session.is_a_tests_output(line.text)) {
            Claim::Sure
        } else {
            self.read_own(line, runs)
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(session) = self.session.take() {
            if session.listing.crash.is_unfinished() && session.run.ending == Ending::CutOff {
                runs.await_more(&RUNNER);
            }
            runs.close(session.into_run());
        }
    }
}

impl Pytest {
    /// Takes a line that may be pytest's.
    #[inline(never)]
    fn read_own(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let title = framed(line.text, b'=');
        // pytest counts failures first. `6 passed, 1 failed in 0.2s` is some script's own.
        let is_imitation =
            || line.text.split_once(" passed, ").is_some_and(|(_, rest)| rest.contains(" failed"));
        let summary = summary::parse(title.unwrap_or(line.text)).filter(|_| !is_imitation());
        // Under `-s`, the banner of a session that a test starts follows that test's name.
        let is_banner = line.text.trim_end_matches('=').ends_with("= test session starts ")
            || line.text.starts_with(SUGAR_BANNER);
        let Some(session) = &mut self.session else {
            // Under `-q`, the notice of `pytest.exit` follows the summary.
            if framed(line.text, b'!').is_some_and(is_interruption)
                && let Some(run) = runs.reopen_if(|run| run.runner == &RUNNER)
            {
                runs.add(Run { ending: Ending::CutOff, ..run });
            }
            let has_start = is_banner || listing::is_quiet_progress(line.text);
            if !(has_start || summary.is_some() || title.is_some_and(|it| section(it) != Section::Other)) {
                return Claim::None;
            }
            let session = self.session.insert(Session::new(has_start, is_banner));
            session.is_sugared = line.text.starts_with(SUGAR_BANNER);
            // A progress line that `-x` ends has no percentage, and is not known for what it is until now.
            if let Some(previous) = line.recent.iter().next().filter(|_| !has_start) {
                session.listing.read(previous, &mut session.run);
            }
            if let Some(error) =
                line.recent.iter().take(3).find(|it| summary.is_some() && it.starts_with(INTERNAL_ERROR))
            {
                session.read(error, None);
            }
            return if is_banner { Claim::Sure } else { self.read(line, runs) };
        };
        if session.section == Section::Results {
            if line.indent() > 0 {
                session.read_result(line.text);
                return Claim::Sure;
            }
            self.session.take().into_iter().for_each(|session| runs.close_before_line(session.into_run()));
            return self.read(line, runs);
        }
        match summary {
            _ if is_banner => session.nested = session.nested.saturating_add(1),
            Some(_) if session.nested > 0 => session.nested -= 1,
            Some(counts) if session.can_end_with(counts, title.map(|_| line.text)) => {
                // Two summaries to one start: the first was printed by a test under `-s`.
                if !session.has_start && self.was_unannounced {
                    runs.reopen_if(|run| {
                        run.runner == &RUNNER && run.errors.is_empty() && run.failing().next().is_none()
                    });
                }
                self.was_unannounced = !session.listing.is_complete();
                session.run.counts = Some(counts);
                session.run.subtests = summary::number_before(" subtests passed", line.text);
                session.reruns = summary::number_before(" rerun", line.text).unwrap_or(0);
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
}

impl Session {
    fn new(has_start: bool, has_banner: bool) -> Self {
        Self {
            run: Run::new(&RUNNER),
            has_start,
            has_banner,
            is_sugared: false,
            nested: 0,
            section: Section::Listing,
            width: 0,
            listing: Listing::default(),
            report: Report::default(),
            missed_coverage: None,
            internal_error: None,
            stopped_early: false,
            reruns: 0,
        }
    }

    /// A large log is mostly what its tests print, which the first byte of a line tends to give away.
    #[inline(always)]
    fn is_a_tests_output(&self, line: &str) -> bool {
        const RULE: u8 = "―".as_bytes()[0];
        let may_be_own = matches!(
            line.as_bytes(),
            [] | [
                b'=' | b'!' | b'_' | b'-' | b'+' | b'~' | RULE | b'[' | b' ' | b'0'
                    ..=b'9' | b'E' | b'F' | b'P' | b'R' | b'S' | b'T' | b'X' | b'n' | b'x',
                ..
            ]
        );
        !may_be_own
            && !line.starts_with(INTERNAL_ERROR)
            && match self.section {
                Section::Listing => self.listing.is_amid_output(line) && !self.report.has_early(),
                Section::Failures => self.report.ignores_output(),
                Section::Passes | Section::Other => true,
                Section::ShortSummary | Section::Reruns | Section::Results => false,
            }
    }

    fn is_in_output(&self) -> bool {
        self.section == Section::Passes || (self.section == Section::Failures && self.report.is_in_output())
    }

    /// pytest's own rules fill the terminal's width, which one that a test prints seldom does.
    fn is_own_rule(&self, line: &str) -> bool {
        !self.is_in_output() || line.chars().count() + 1 >= self.width
    }

    /// `rule` is the summary's line, if it is framed.
    fn can_end_with(&self, counts: Counts, rule: Option<&str>) -> bool {
        let fits_progress = !self.is_in_output()
            || self.listing.totals().total() == 0
            || self.listing.totals().passed == counts.passed;
        rule.map_or(!self.has_banner, |rule| self.is_own_rule(rule))
            && (counts.failed > 0 || !self.report.has_any())
            && fits_progress
            && !self.listing.is_amid_a_test(counts)
    }

    fn read(&mut self, line: &str, title: Option<&str>) {
        if let Some(title) =
            title.filter(|title| self.section != Section::Listing || section(title) != Section::Other)
        {
            if self.is_own_rule(line) {
                self.width = line.chars().count();
                self.section = section(title);
                if title == "FAILURES" {
                    self.report.start_failures();
                }
            }
        } else if let Some(notice) = framed(line, b'!') {
            self.read_notice(notice);
        } else if line.starts_with("Results (") && line.ends_with("s):") && self.may_have_results() {
            self.section = Section::Results;
        } else if let Some(error) =
            line.strip_prefix(INTERNAL_ERROR).filter(|_| self.section == Section::Listing)
        {
            (self.internal_error, self.stopped_early) = (Some(Reason::new(error)), true);
        } else if line.starts_with("FAIL Required test coverage of ") {
            self.missed_coverage = Some(Reason::new(line));
        } else {
            match self.section {
                Section::Listing => {
                    self.listing.read(line, &mut self.run);
                    self.report.read_early(line);
                }
                Section::Failures => self.report.read_section(line, self.is_own_rule(line)),
                Section::ShortSummary => self.report.read_short_summary(line, &mut self.run),
                Section::Reruns => self.listing.read_rerun(line),
                Section::Passes | Section::Other | Section::Results => {}
            }
        }
    }

    /// A test can print the same heading, so it counts only once the tests are over.
    fn may_have_results(&self) -> bool {
        self.is_sugared || self.listing.is_complete() || self.section != Section::Listing
    }

    /// No line closes these totals, so they are whole only once they account for the results above.
    fn read_result(&mut self, line: &str) {
        let Some(item) = counted(line) else { return };
        let counts = self.run.counts.get_or_insert_default();
        summary::add(item, counts);
        let is_red = self.report.has_early() || self.report.has_any();
        if counts.failed > 0 || !is_red && counts.total() >= self.listing.totals().total() {
            self.run.ending = Ending::Finished;
        }
    }

    /// `!!! stopping after 1 failures !!!`. After Ctrl-C or `pytest.exit` a summary follows all the same.
    fn read_notice(&mut self, notice: &str) {
        self.stopped_early = true;
        self.listing.was_interrupted |= is_interruption(notice);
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
        let counted_twice = self.report.add_to(&mut self.run, std::mem::take(&mut self.listing.failed));
        let named = self.run.named_counts().failed;
        if let Some(counts) = self.run.counts.as_mut().filter(|_| named > 0 || !self.run.errors.is_empty()) {
            // The summary also counts collection errors, tear-downs and subtests, which are not tests.
            counts.failed = named;
            counts.passed = counts.passed.saturating_sub(counted_twice);
            let excess = self.listing.selected.map_or(0, |selected| counts.total().saturating_sub(selected));
            counts.passed = counts.passed.saturating_sub(excess);
        }
        if let Some(reason) = self.missed_coverage.filter(|_| !self.run.is_red()) {
            self.run.add_error(ErrorKind::Other, "coverage", reason);
        }
        if let Some(reason) = self.internal_error {
            self.run.add_error(ErrorKind::Other, "", reason);
        }
        self.listing.mark_retries(&mut self.run, self.reruns);
        self.listing.finish(&mut self.run, counted_twice == 0);
        self.run
    }
}

fn is_interruption(notice: &str) -> bool {
    notice.contains("KeyboardInterrupt") || notice.contains("Exit: ")
}

fn section(title: &str) -> Section {
    match title {
        "FAILURES" | "ERRORS" => Section::Failures,
        "rerun test summary info" => Section::Reruns,
        "PASSES" => Section::Passes,
        "short test summary info" => Section::ShortSummary,
        _ => Section::Other,
    }
}
