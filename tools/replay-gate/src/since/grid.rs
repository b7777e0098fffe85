//! Lining up the runs of `--since`: a row for each test, with what each log says of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use docket_core::testlog::{
    Counts, EarlyStop, Ending, ErrorKind, Name, Reason, Run, State, Verbosity, in_task,
};

use super::table::Outcome;
use crate::align::{Tasks, group_names, without_retries};
use crate::noise::Comparer;
use crate::side::Side;

pub struct Grid {
    pub rows: Vec<Row>,
    /// For each log, in the order in which they were given.
    pub columns: Vec<Column>,
}

pub struct Row {
    pub name: Name,
    task: String,
    pub kind: Kind,
    cells: Vec<Option<Cell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Test,
    /// A file or package that did not build or load, which kept its tests from running.
    LoadError,
    /// Any other failure outside the tests, such as a linter's. Where no test is named, the whole command.
    Error,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub counts: Counts,
    pub reasons: Vec<Reason>,
}

/// What a log shows as a whole.
pub struct Column {
    /// `None` where the runner prints none.
    pub totals: Option<Counts>,
    pub has_names: bool,
    /// How many targets ran tests.
    pub targets: usize,
    pub stopped_early: bool,
    /// It stopped early, or something failed to load that loads in another log.
    pub is_partial: bool,
    /// The outcome of a test that it does not name.
    unnamed: Outcome,
    failing: Vec<Name>,
}

impl Grid {
    /// `command` names the row of the whole command.
    pub fn new(logs: &[&Side], command: &str, comparer: Comparer<'_>) -> Self {
        let tasks = logs
            .first()
            .zip(logs.last())
            .map_or(Tasks::Ignored, |(first, last)| Tasks::by_labels([&first.reading, &last.reading]));
        let targets = count_targets(logs);
        let has_tests = targets.iter().any(|&count| count > 0);
        let mut grid = Self { rows: Vec::new(), columns: Vec::new() };
        for (column, log) in logs.iter().enumerate() {
            let mut entries = entries_of(log, tasks);
            if log.reading.state == State::CommandFailed || !has_tests && log.failures.is_empty() {
                let kind = if has_tests && targets[column] == 0 { Kind::LoadError } else { Kind::Error };
                entries
                    .entry((String::new(), kind))
                    .or_default()
                    .push((Name::new(command), command_cell(log)));
            }
            let mut groups: Vec<_> = entries.into_iter().collect();
            groups.sort_by_key(|((task, kind), _)| (*kind == Kind::Test, task.clone(), *kind as u8));
            for ((task, kind), entries) in groups {
                grid.add(column, logs.len(), (task, kind), entries, comparer);
            }
        }
        let is_silent_when_green = logs
            .iter()
            .any(|log| log.reading.distinct_runs().any(|run| run.verbosity == Verbosity::FailuresOnly));
        grid.columns =
            (0..logs.len()).map(|at| grid.column(at, logs[at], targets[at], is_silent_when_green)).collect();
        grid
    }

    /// Adds what one log says of the names of one task and kind, to the rows that earlier logs began or to new ones.
    fn add(
        &mut self,
        column: usize,
        width: usize,
        key: (String, Kind),
        entries: Vec<(Name, Cell)>,
        comparer: Comparer<'_>,
    ) {
        let known: Vec<_> = (0..self.rows.len())
            .filter(|&at| (&self.rows[at].task, self.rows[at].kind) == (&key.0, key.1))
            .collect();
        let known_names: Vec<_> = known.iter().map(|&at| &self.rows[at].name).collect();
        let names: Vec<_> = entries.iter().map(|(name, _)| name).collect();
        for group in group_names(&known_names, &names, comparer) {
            // Names that differ only in noise pair off in order.
            for (position, &entry) in group.second.iter().enumerate() {
                let (name, cell) = &entries[entry];
                let row = match group.first.get(position).or(group.first.last()) {
                    Some(&at) => &mut self.rows[known[at]],
                    None => self.rows.push_mut(Row {
                        name: name.clone(),
                        task: key.0.clone(),
                        kind: key.1,
                        cells: vec![None; width],
                    }),
                };
                let sum = row.cells[column].get_or_insert_default();
                sum.counts += cell.counts;
                sum.reasons.extend(cell.reasons.iter().cloned());
            }
        }
    }

    fn column(&self, at: usize, log: &Side, targets: usize, is_silent_when_green: bool) -> Column {
        let evidence = log.reading.evidence();
        let stopped_early = has_stopped_early(log);
        let is_own_load_error = |row: &Row| {
            row.kind == Kind::LoadError && row.cells[at].is_some() && row.cells.iter().any(Option::is_none)
        };
        let is_partial = stopped_early || self.rows.iter().any(is_own_load_error);
        let runs = without_retries(&log.reading.runs);
        let runs = if runs.is_empty() { vec![&log.reading.excerpt.results] } else { runs };
        let totals: Counts = runs.into_iter().filter_map(Run::totals).sum();
        let is_quiet = match log.reading.runs.is_empty() {
            true => is_silent_when_green,
            false => !evidence.has_names && targets > 0,
        };
        Column {
            totals: evidence.has_totals.then_some(totals),
            has_names: evidence.has_names,
            targets: targets + usize::from(log.reading.runs.is_empty() && is_quiet),
            stopped_early,
            is_partial,
            unnamed: match (is_partial, is_quiet) {
                (true, _) => Outcome::Unreached,
                (false, true) => Outcome::Unnamed,
                (false, false) => Outcome::Absent,
            },
            failing: log.failures.iter().map(|failure| failure.name.clone()).collect(),
        }
    }

    pub fn outcome(&self, row: &Row, column: usize) -> Outcome {
        let log = &self.columns[column];
        match (row.cell(column).map(|cell| cell.counts), row.kind) {
            (Some(Counts { failed: 1.., .. }), _) => Outcome::Failed,
            (Some(Counts { passed_on_retry: 1.., .. }), _) => Outcome::Flaky,
            (Some(Counts { passed: 1.., .. }), _) => Outcome::Passed,
            (Some(_), _) => Outcome::Skipped,
            // A test whose subtest failed is named only through that subtest.
            (None, Kind::Test) if log.unnamed == Outcome::Absent && log.has_failure_within(&row.name) => {
                Outcome::Unreached
            }
            (None, Kind::Test) => log.unnamed,
            (None, Kind::LoadError | Kind::Error) => Outcome::Unnamed,
        }
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.get(column)?.as_ref()
    }

    /// Its name, with its task where there are several.
    pub fn label(&self) -> String {
        format!("{}{}", self.name, in_task(&self.task))
    }
}

impl Column {
    fn has_failure_within(&self, parent: &Name) -> bool {
        const MOST: usize = 1000;
        self.failing
            .iter()
            .take(MOST)
            .any(|name| name.as_str().starts_with(parent.as_str()) && name.is_covered_by(parent.as_str()))
    }
}

/// Whether a failure may have kept later tests from running.
pub fn has_stopped_early(log: &Side) -> bool {
    let runs = &log.reading.runs;
    let was_told_to_go_on = log.reading.header().is_some_and(|header| header.cmd.contains("--no-fail-fast"));
    let ends_at_first_red_target = runs
        .iter()
        .position(|run| run.runner.early_stop == EarlyStop::BetweenTargets && run.is_red())
        .is_some_and(|at| at + 1 == runs.len());
    runs.iter().any(|run| run.ending == Ending::StoppedEarly)
        || ends_at_first_red_target && !was_told_to_go_on
}

/// How many targets ran tests in each log. One that shows no test ran none, if its runner names passes elsewhere.
fn count_targets(logs: &[&Side]) -> Vec<usize> {
    let all_runs = logs.iter().flat_map(|log| log.reading.distinct_runs());
    let naming: HashSet<_> =
        all_runs.filter(|run| run.named_counts().passed > 0).map(|run| run.runner).collect();
    let ran_tests = |run: &&Run| {
        let shows_tests = run.totals().is_some() || !run.tests.is_empty();
        let may_be_quiet = run.ending == Ending::Cached || !naming.contains(run.runner);
        run.has_tested() && (shows_tests || run.errors.is_empty() && may_be_quiet)
    };
    logs.iter().map(|log| without_retries(&log.reading.runs).into_iter().filter(ran_tests).count()).collect()
}

/// The tests and errors that a log names, by task and kind.
fn entries_of(log: &Side, tasks: Tasks) -> HashMap<(String, Kind), Vec<(Name, Cell)>> {
    let mut entries: HashMap<_, Vec<_>> = HashMap::new();
    for run in log.reading.distinct_runs() {
        let tests = run
            .tests
            .iter()
            .map(|(name, test)| (name.clone(), Cell { counts: test.counts, reasons: test.reasons.clone() }));
        entries.entry((tasks.of_label(&run.task).into(), Kind::Test)).or_default().extend(tests);
    }
    for failure in &log.failures {
        let Some(error) = failure.error else { continue };
        let kind = if error == ErrorKind::Load { Kind::LoadError } else { Kind::Error };
        let cell =
            Cell { counts: Counts { failed: 1, ..Counts::default() }, reasons: failure.reasons.clone() };
        entries
            .entry((tasks.of_label(&failure.task).into(), kind))
            .or_default()
            .push((failure.name.clone(), cell));
    }
    // Failures that a runner only counts, and tasks that fail beside the tests, must not go unseen.
    let counted = log
        .reading
        .distinct_runs()
        .filter(|run| run.is_red() && run.errors.is_empty() && run.failing().next().is_none());
    let unnamed: BTreeSet<_> = counted
        .map(|run| run.runner.name)
        .chain(log.reading.failed_tasks.iter().map(String::as_str))
        .collect();
    for name in unnamed {
        let cell =
            Cell { counts: Counts { failed: 1, ..Counts::default() }, reasons: vec![Reason::unseen()] };
        entries.entry((String::new(), Kind::Error)).or_default().push((Name::new(name), cell));
    }
    entries
}

fn command_cell(log: &Side) -> Cell {
    match log.reading.state {
        State::Green => Cell { counts: Counts { passed: 1, ..Counts::default() }, reasons: Vec::new() },
        _ => Cell {
            counts: Counts { failed: 1, ..Counts::default() },
            reasons: vec![Reason::new(&log.excerpt_text())],
        },
    }
}
