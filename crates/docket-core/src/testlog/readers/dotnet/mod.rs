//! `dotnet test`, under VSTest or Microsoft.Testing.Platform.
//!
//! Projects run at once, and their results do not say whose they are. So all projects make one run, with a suite for
//! each assembly.

mod line;

use std::collections::HashSet;

use self::line::{Event, assembly_name};
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::dotnet;
use crate::testlog::{Counts, Ending, ErrorKind, Name, Outcome, Run, Runner};

const RUNNER: Runner =
    Runner::new("dotnet test", "--logger \"console;verbosity=normal\" (or --output detailed)");

#[derive(Default)]
pub(super) struct DotnetTest {
    session: Option<Session>,
    /// The assemblies of the latest run. One that starts again belongs to another command.
    assemblies: HashSet<String>,
}

struct Session {
    run: Run,
    /// The assemblies that have started and have no totals yet.
    running: u32,
    is_sure: bool,
    /// The failure that is being read. One without a name is the crash of a test host.
    failure: Option<(Option<Name>, Block)>,
    /// The totals so far, where they come a line each.
    totals: Option<(u32, Counts)>,
}

impl Reader for DotnetTest {
    fn cues(&self) -> &'static [Cue] {
        line::CUES
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let event = Event::parse(line);
        if let Some(Event::Start(assembly)) = event
            && !self.assemblies.insert(assembly.into())
        {
            self.finish(runs);
            self.assemblies = HashSet::from([assembly.into()]);
            self.session = Some(Session::new());
        }
        if self.session.is_none() && event.as_ref().is_none_or(|event| !event.can_open_run()) {
            return Claim::None;
        }
        let session = self.session.get_or_insert_with(Session::new);
        let awaits_failure = matches!(event, Some(Event::FailureFollows));
        session.read(line, event);
        match session.run.ending {
            Ending::CutOff if session.is_sure => return Claim::Sure,
            Ending::CutOff if awaits_failure || !session.is_empty() => return Claim::Maybe,
            _ => self.finish(runs),
        }
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        let Some(mut session) = self.session.take().filter(|session| session.is_sure) else { return };
        session.end_failure();
        let is_same_command = |earlier: &Run| {
            let is_new = |suite: &String| !earlier.suites.contains_key(suite);
            earlier.runner == &RUNNER && (self.assemblies.len() > 1 || session.run.suites.keys().all(is_new))
        };
        let run = match runs.reopen_if(is_same_command) {
            Some(earlier) => joined(earlier, session.run),
            None => session.run,
        };
        runs.close(run);
    }
}

impl Session {
    fn new() -> Self {
        Self { run: Run::new(&RUNNER), running: 0, is_sure: false, failure: None, totals: None }
    }

    fn is_empty(&self) -> bool {
        self.failure.is_none() && self.run.tests.is_empty() && self.totals.is_none()
    }

    fn read(&mut self, line: &Line<'_>, event: Option<Event<'_>>) {
        let Some(event) = event
            .filter(|event| self.totals.is_some() || !matches!(event, Event::Count(..) | Event::TotalsEnd))
        else {
            return self.failure.iter_mut().for_each(|(_, block)| block.push(line.text));
        };
        self.end_failure();
        match event {
            Event::Start(_) => (self.running, self.is_sure) = (self.running.saturating_add(1), true),
            Event::Result { name, outcome: Outcome::Failed, message } => {
                self.failure.insert((Some(Name::new(name)), Block::default())).1.push(message);
            }
            Event::Result { name, outcome: Outcome::PassedOnRetry, .. } => {
                self.run.pass_on_retry(Name::new(name))
            }
            Event::Result { name, outcome, .. } => self.run.record(Name::new(name), outcome),
            Event::FailureFollows | Event::Output => {}
            Event::Crash(message) => self.failure.insert((None, Block::default())).1.push(message),
            Event::Aborted => self.end_assembly(Ending::StoppedEarly),
            Event::BuildError { file, message } => {
                self.run.add_error(ErrorKind::Load, file, dotnet::reason(&[message]));
                self.running = self.running.saturating_add(1);
                self.end_assembly(Ending::Finished);
            }
            Event::Totals(assembly, counts) => self.add_totals(assembly, counts),
            Event::TotalsStart { is_of_all } => {
                self.totals = Some((0, Counts::default()));
                self.running = if is_of_all { 1 } else { self.running };
            }
            Event::Count(outcome, number) => {
                if let Some((total, counts)) = &mut self.totals {
                    outcome.map_or_else(|| *total = number, |outcome| counts.add(outcome, number));
                }
            }
            Event::TotalsEnd => {
                if let Some((_, counts)) =
                    self.totals.take().filter(|(total, counts)| counts.total() >= *total)
                {
                    self.add_totals("", counts);
                }
            }
        }
    }

    fn add_totals(&mut self, assembly: &str, counts: Counts) {
        *self.run.counts.get_or_insert_default() += counts;
        if !assembly.is_empty() {
            *self.run.suites.entry(assembly_name(assembly).into()).or_default().get_or_insert_default() +=
                counts;
        }
        self.end_assembly(Ending::Finished);
    }

    fn end_assembly(&mut self, ending: Ending) {
        (self.running, self.is_sure) = (self.running.saturating_sub(1), true);
        if self.running == 0 {
            self.run.ending = ending;
        }
    }

    fn end_failure(&mut self) {
        match self.failure.take() {
            Some((Some(name), block)) => self.run.fail(name, block.reason(dotnet::reason)),
            Some((None, block)) => self.run.add_error(ErrorKind::Other, "", block.reason(dotnet::reason)),
            None => {}
        }
    }
}

/// Adds the projects that ran later to those that had all ended before them.
fn joined(mut run: Run, later: Run) -> Run {
    for (suite, counts) in later.suites {
        *run.suites.entry(suite).or_default().get_or_insert_default() += counts.unwrap_or_default();
    }
    run.counts = run.counts.into_iter().chain(later.counts).reduce(|a, b| [a, b].into_iter().sum());
    run.add_results(later.tests, later.errors);
    Run { ending: if later.ending == Ending::Finished { run.ending } else { later.ending }, ..run }
}
