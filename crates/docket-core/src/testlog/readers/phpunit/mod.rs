//! PHPUnit.
//!
//! Known limits: `--testdox` rewrites names, which are read back as `testCamelCase`, so a custom `@testdox` name does
//! not pair with the method's. `--fail-on-warning` is not read.

mod defect;
mod fatal;
mod listing;

use self::defect::{Defects, Section};
use self::fatal::Fatal;
use self::listing::Listing;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::{Counts, Ending, Outcome, Run, Runner};
use crate::text::AnyOf;

const RUNNER: Runner = Runner::new("PHPUnit", "--testdox");

#[derive(Default)]
pub(super) struct Phpunit {
    session: Option<Session>,
    /// What the process died of, unless a summary follows after all.
    fatal: Option<Fatal>,
}

#[derive(Default)]
struct Session {
    stage: Stage,
    /// From PHPUnit 10 on, a warning does not stop a test.
    is_modern: bool,
    has_started: bool,
    /// How many lines there have been with no sign that tests are running.
    doubts: u32,
    listing: Listing,
    defects: Defects,
    progress: Vec<Outcome>,
    has_progress_ended: bool,
    has_listing_ended: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Banner,
    /// Other lines have followed the banner, as they do that of `phpunit --version`.
    Doubtful,
    Testing,
    /// After `Time:`, no test is running that could print a summary.
    Reporting,
}

impl Reader for Phpunit {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("PHPUnit "),
            Cue::Start("ParaTest "),
            Cue::Start("Time: "),
            Cue::Start("PHP Fatal"),
            Cue::Start("PHP Parse"),
            Cue::Start("Fatal error"),
            Cue::Start("Parse error"),
            Cue::Start(fatal::INTERNAL_ERROR),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let is_reporting =
            self.session.as_ref().is_some_and(|it| it.stage == Stage::Reporting && !it.is_headless());
        if let Some(is_modern) = banner(line.text).filter(|_| !is_reporting) {
            // ParaTest prints its own banner and then PHPUnit's.
            if self.session.as_ref().is_some_and(|it| it.has_started)
                || self.fatal.as_ref().is_some_and(|it| it.is_phpunits)
            {
                self.finish(runs);
            }
            *self = Self { session: Some(Session { is_modern, ..Session::default() }), fatal: None };
        } else if line.text.starts_with("Time: ") && line.text.contains(", Memory: ") {
            self.session.get_or_insert_default().stage = Stage::Reporting;
            self.fatal = None;
        } else {
            if !is_reporting {
                self.read_fatal(line.text, runs);
            }
            if let Some(counts) = self.session.as_mut().and_then(|session| session.read(line)) {
                std::mem::take(self)
                    .session
                    .into_iter()
                    .for_each(|session| runs.close(session.into_run(counts)));
            }
        }
        self.session.take_if(Session::runs_out_of_doubt);
        match self.stage() {
            Some(Stage::Reporting) if self.session.as_ref().is_some_and(Session::is_headless) => Claim::Maybe,
            Some(Stage::Testing | Stage::Reporting) => Claim::Sure,
            None if self.fatal.is_none() => Claim::None,
            _ => Claim::Maybe,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        let is_cut_off =
            self.session.as_ref().is_some_and(|it| it.stage != Stage::Doubtful && !it.is_headless());
        match self.fatal.take().filter(Fatal::ends_the_log) {
            Some(fatal) => runs.add(fatal.into_run()),
            None if is_cut_off => runs.close(Run::new(&RUNNER)),
            None => {}
        }
    }
}

impl Phpunit {
    fn stage(&self) -> Option<Stage> {
        self.session.as_ref().map(|session| session.stage)
    }

    fn read_fatal(&mut self, text: &str, runs: &mut Runs) {
        let stage = self.stage();
        let Some(fatal) = &mut self.fatal else {
            self.fatal = Fatal::start(text, stage.is_some());
            return;
        };
        // While tests run, the error may be a child process's, and only the end of the log can tell.
        if !fatal.read(text) && stage < Some(Stage::Testing) {
            let fatal = self.fatal.take().filter(|fatal| fatal.is_phpunits);
            if let Some(fatal) = fatal {
                runs.add(fatal.into_run());
                self.session = None;
            }
        }
    }
}

impl Session {
    /// Other PHP tools print a line with their time and memory too.
    fn is_headless(&self) -> bool {
        self.stage == Stage::Reporting && !self.has_started && !self.defects.has_any()
    }

    fn runs_out_of_doubt(&mut self) -> bool {
        self.doubts += u32::from(self.stage == Stage::Doubtful || self.is_headless());
        self.doubts > 20
    }

    /// Returns the totals, once the run has ended.
    fn read(&mut self, line: &Line<'_>) -> Option<Counts> {
        let text = line.text;
        if text == "No tests executed!" {
            return Some(Counts::default());
        }
        if self.stage == Stage::Reporting {
            return self.read_report(line);
        }
        if text.starts_with("PHPUnit Finished (Shell Exit Code: ") {
            return Some(self.listing.counts());
        }
        let is_setting = text.starts_with_any(&[
            "Runtime: ",
            "Configuration: ",
            "Configuration read ",
            "Random Seed: ",
            "Random seed: ",
        ]);
        if self.read_progress(text) || self.listing.read(line) || is_setting {
            (self.stage, self.has_started) = (Stage::Testing, true);
        } else if self.stage == Stage::Banner && !text.is_empty() {
            self.stage = Stage::Doubtful;
        }
        None
    }

    /// `..F.S   5 / 5 (100%)`, which tests may break up with what they print.
    fn read_progress(&mut self, text: &str) -> bool {
        let length = text.bytes().take_while(|mark| b".FESIRWDN".contains(mark)).count();
        let (marks, rest) = text.split_at(length);
        let has_count =
            rest.trim_ascii_start().starts_with(|it: char| it.is_ascii_digit()) && rest.contains("%)");
        self.has_progress_ended |= rest.ends_with("(100%)") || (has_count && rest.contains("(100%)"));
        let is_progress = length > 0 && (has_count || (rest.is_empty() && self.stage != Stage::Doubtful));
        if is_progress {
            self.progress.extend(marks.bytes().map(|mark| match mark {
                b'F' | b'E' => Outcome::Failed,
                b'S' | b'I' | b'R' => Outcome::Skipped,
                _ => Outcome::Passed,
            }));
        }
        is_progress || (self.stage == Stage::Banner && text.starts_with('.'))
    }

    fn read_report(&mut self, line: &Line<'_>) -> Option<Counts> {
        let text = line.text;
        if let Some(rest) = text.strip_prefix("OK (").filter(|_| !self.defects.has_failures()) {
            let (passed, _) = counted(rest).filter(|(_, words)| words.starts_with("test"))?;
            return Some(Counts { passed, ..Counts::default() });
        }
        let is_verdict =
            |it: &str| matches!(it, "FAILURES!" | "ERRORS!" | "WARNINGS!") || it.starts_with("OK, but ");
        if text.starts_with("Tests: ") && line.recent.iter().find(|it| !it.is_empty()).is_some_and(is_verdict)
        {
            return self.totals(text);
        }
        // From PHPUnit 10 on, TestDox comes here. `--testdox-summary` then repeats what did not pass.
        self.has_listing_ended |= text.starts_with("Summary of ") || self.defects.has_any();
        if !(self.is_modern && !self.has_listing_ended && self.listing.read(line)) {
            self.defects.read(line, is_verdict(text));
        }
        None
    }

    /// `Tests: 11, Assertions: 8, Errors: 1, Failures: 3, Skipped: 1, Risky: 1.`
    fn totals(&mut self, text: &str) -> Option<Counts> {
        let (mut total, mut counts) = (None, Counts::default());
        for (label, number) in text.strip_suffix('.')?.split(", ").filter_map(|part| part.split_once(": ")) {
            let number = number.parse().ok()?;
            match label {
                "Tests" => total = Some(number),
                "Errors" | "Failures" => counts.add(Outcome::Failed, number),
                "Skipped" | "Incomplete" => counts.add(Outcome::Skipped, number),
                // A test whose assertions were taken out is risky, and proves nothing.
                "Risky" => counts.add(Outcome::Skipped, number.saturating_sub(self.defects.risky_failures())),
                "Warnings" if !self.is_modern => counts.add(Outcome::Skipped, number),
                _ => {}
            }
        }
        // These are among the errors, but not among the tests.
        counts.failed = counts.failed.saturating_sub(self.defects.count(Section::RunnerErrors));
        Some(Counts { passed: total?.saturating_sub(counts.total()), ..counts })
    }

    fn into_run(self, counts: Counts) -> Run {
        let has_stopped = counts.failed > 0 && !self.progress.is_empty() && !self.has_progress_ended;
        let ending = if has_stopped { Ending::StoppedEarly } else { Ending::Finished };
        let mut run = Run { ending, counts: Some(counts), progress: self.progress, ..Run::new(&RUNNER) };
        self.defects.add_to(&mut run);
        self.listing.add_to(&mut run, counts.failed > 0);
        run
    }
}

/// Whether this is PHPUnit 10 or later, if the line is its first.
fn banner(line: &str) -> Option<bool> {
    if line.starts_with("PHPUnit Started (") || line.starts_with("ParaTest v") {
        return Some(true);
    }
    let (major, rest) = line.strip_prefix("PHPUnit ")?.split_once('.')?;
    let is_banner = rest.contains(" by Sebastian Bergmann") || rest.contains(" #");
    major.parse::<u32>().ok().filter(|_| is_banner).map(|major| major >= 10)
}
