//! The output of one package's test binary.
//!
//! With `-v` a test's messages come as it logs them, before its verdict. Without, and before Go 1.14, they
//! follow the verdict, one level deeper.

mod ending;

pub(super) use self::ending::parents;
use super::RUNNER;
use crate::testlog::clean::Recent;
use crate::testlog::languages::go::line::{self, Turn, Verdict};
use crate::testlog::languages::go::message::{Crash, Log, Unlogged, last_words};
use crate::testlog::languages::go::race::Races;
use crate::testlog::languages::go::suites::{self, Suite};
use crate::testlog::{Map, Name, Outcome, Run};

#[derive(Clone)]
pub(super) struct Package {
    /// A test is listed from its start, and known by its place in the list.
    run: Run,
    is_running: Vec<bool>,
    running: usize,
    has_started: bool,
    is_verbose: bool,
    /// What the running tests have logged.
    logs: Map<usize, Log>,
    failures: Vec<(Name, Log)>,
    /// The running test whose turn it is.
    speaker: Option<usize>,
    /// The verdicts that a message could be under: each one's depth, and its place among the failures.
    headings: Vec<(usize, Option<usize>)>,
    /// The message that deeper lines go on with, and its depth.
    message: Option<(Owner, usize)>,
    crash: Option<Crash>,
    suite: Suite,
    races: Races,
    /// What came before the latest failure that is no subtest's. Its subtests' verdicts follow it.
    printed: Unlogged,
    /// The binary's own last word, `PASS` or `FAIL`.
    has_passed: Option<bool>,
}

#[derive(Clone, Copy)]
enum Owner {
    Running(usize),
    Failed(usize),
    Nobody,
}

impl Default for Package {
    fn default() -> Self {
        Self {
            run: Run::new(&RUNNER),
            is_running: Vec::new(),
            running: 0,
            has_started: false,
            is_verbose: false,
            logs: Map::default(),
            failures: Vec::new(),
            speaker: None,
            headings: Vec::new(),
            message: None,
            crash: None,
            suite: Suite::default(),
            races: Races::default(),
            printed: Unlogged::default(),
            has_passed: None,
        }
    }
}

impl Package {
    pub(super) fn read(&mut self, text: &str, recent: &Recent) {
        let trimmed = text.trim_ascii_start();
        let depth = line::depth(&text[..text.len() - trimmed.len()]);
        if let Some((owner, _)) = self.message.filter(|(_, start)| depth >= start + 4 || text.is_empty()) {
            self.log_of(owner).into_iter().for_each(|log| log.read(trimmed));
            return;
        }
        self.message = None;
        if let Some(turn) = Turn::parse(text) {
            self.take_turn(&turn);
        } else if let Some(verdict) = Verdict::parse(trimmed) {
            // Tools that wrap `go test` quote the verdicts of subtests again when it has ended.
            if depth == 0 || self.has_clues() || self.has_started {
                self.has_started = true;
                self.conclude(&verdict, depth, recent);
            }
        } else if let Some(message) = (depth > 0).then(|| line::logged(trimmed)).flatten() {
            let owner = self.owner_at(depth);
            self.message = Some((owner, depth));
            self.log_of(owner).into_iter().for_each(|log| log.start(message));
        } else if matches!(text, "PASS" | "FAIL") {
            if (self.has_started || !self.failures.is_empty()) && self.running == 0 {
                self.has_passed = Some(text == "PASS");
            }
            self.headings.clear();
        } else {
            self.read_output(text, depth, recent);
        }
    }

    /// A line that is neither a message nor, at its start, `go test`'s.
    fn read_output(&mut self, text: &str, depth: usize, recent: &Recent) {
        if let Some(verdict) = Verdict::after_output(text).filter(|_| depth == 0 || self.running > 0) {
            self.conclude(&verdict, 0, recent);
        } else if let Some(turn) =
            self.has_started.then(|| Turn::parse(&text[text.find("=== ")?..])).flatten()
        {
            self.take_turn(&turn);
        } else if let Some(test) = self.speaker.filter(|_| self.crash.is_none())
            && let Some(message) = line::logged_after_output(text)
        {
            self.message = Some((Owner::Running(test), line::depth("\t")));
            self.logs.entry(test).or_default().start(message);
        } else if let Some(crash) =
            Crash::start(text).filter(|_| !self.crash.as_ref().is_some_and(Crash::has_frames))
        {
            self.crash = Some(crash);
        } else if let Some(crash) = &mut self.crash {
            crash.read(text);
        } else if let Some((name, log)) = self.failures.last_mut()
            && name.title().starts_with("Example")
            && !self.headings.is_empty()
        {
            // An example's `got:` and `want:` are not indented.
            log.start(text);
        } else if text.starts_with("Benchmark") && !text.contains(char::is_whitespace) {
            // With `-v`, a benchmark's name stands in for `=== RUN`.
            self.speaker = Some(self.enlist(text));
            self.headings.clear();
        } else {
            if let Some(specs) = suites::judged(text) {
                self.run.subtests = Some(self.run.subtests.unwrap_or(0).saturating_add(specs));
            }
            self.suite.read(text.trim_ascii_start(), recent.iter().next().unwrap_or_default());
            self.races.read(text);
            if text.starts_with("    ") && !self.suite.is_open() && !self.races.is_open() {
                self.log_of(self.owner_at(depth)).into_iter().for_each(|log| log.read_output(text));
            }
        }
    }

    fn take_turn(&mut self, turn: &Turn<'_>) {
        self.headings.clear();
        self.speaker = match *turn {
            Turn::Start(name) => {
                let test = self.enlist(name);
                self.running += usize::from(!std::mem::replace(&mut self.is_running[test], true));
                (self.has_started, self.is_verbose, self.has_passed, self.crash) = (true, true, None, None);
                Some(test)
            }
            Turn::Resume(name) => self.find(name),
            Turn::Pause => None,
        };
    }

    fn conclude(&mut self, verdict: &Verdict<'_>, depth: usize, recent: &Recent) {
        let test = match self.find(verdict.name) {
            Some(test) if self.is_running[test] => test,
            // Every test is announced with `-v`, so a running one printed this. Benchmarks are the exception.
            _ if self.running > 0 && !verdict.name.starts_with("Benchmark") => return,
            _ => self.enlist(verdict.name),
        };
        self.running -= usize::from(std::mem::take(&mut self.is_running[test]));
        (self.speaker, self.crash, self.has_passed) = (None, None, None);
        let mut log = self.logs.swap_remove(&test).unwrap_or_default();
        let failure = (verdict.outcome == Outcome::Failed).then_some(self.failures.len());
        if depth == 0 && (failure.is_some() || self.suite.has_failures()) {
            let (suite, races) =
                (std::mem::take(&mut self.suite).failures(), std::mem::take(&mut self.races).writers());
            self.printed = Unlogged { last_words: last_words(recent).join("\n"), suite, races };
        }
        if failure.is_some() {
            log.printed = self.printed.clone();
            self.failures.push((Name::new(verdict.name), log));
        } else {
            self.run.tests[test].counts.add(verdict.outcome, 1);
        }
        self.headings.retain(|(outer, _)| *outer < depth);
        self.headings.push((depth, failure));
    }

    fn enlist(&mut self, name: &str) -> usize {
        let entry = self.run.tests.entry(Name::new(name));
        let test = entry.index();
        entry.or_default();
        self.is_running.resize(self.run.tests.len(), false);
        test
    }

    fn find(&self, name: &str) -> Option<usize> {
        let is_called =
            |&test: &usize| self.run.tests.get_index(test).is_some_and(|it| it.0.as_str() == name);
        self.speaker.filter(is_called).or_else(|| self.run.tests.get_index_of(&Name::new(name)))
    }

    fn owner_at(&self, depth: usize) -> Owner {
        match (self.speaker, self.headings.iter().rfind(|(outer, _)| *outer < depth)) {
            (Some(test), _) => Owner::Running(test),
            (None, Some((_, Some(failure)))) => Owner::Failed(*failure),
            _ => Owner::Nobody,
        }
    }

    fn log_of(&mut self, owner: Owner) -> Option<&mut Log> {
        match owner {
            Owner::Running(test) => Some(self.logs.entry(test).or_default()),
            Owner::Failed(failure) => Some(&mut self.failures[failure].1),
            Owner::Nobody => None,
        }
    }

    /// A JSON event names its test, in place of `=== NAME`.
    pub(super) fn listen_to(&mut self, name: &str) {
        self.speaker = self.find(name).filter(|&test| self.is_running[test]).or(self.speaker);
    }

    pub(super) fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether there were lines that matter if a package's last line follows, but could be any program's.
    pub(super) fn has_clues(&self) -> bool {
        self.crash.is_some()
            || !self.run.tests.is_empty()
            || self.suite.has_failures()
            || self.races.has_any()
    }

    pub(super) fn is_amid_a_crash(&self) -> bool {
        self.crash.as_ref().is_some_and(|crash| crash.has_frames() && !crash.has_whole_stack)
    }

    pub(super) fn running(&self) -> usize {
        self.running
    }

    /// Whether the line is the verdict of a test that is running.
    pub(super) fn awaits(&self, text: &str) -> bool {
        let test = Verdict::after_output(text).and_then(|verdict| self.find(verdict.name));
        test.is_some_and(|test| self.is_running[test])
    }
}
