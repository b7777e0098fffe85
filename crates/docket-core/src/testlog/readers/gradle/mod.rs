//! A Gradle build, with a run for each test task in it.
//!
//! Known limit: A test task that prints nothing is known only by a name such as `test` or `integrationTest`.

mod problem;
mod task;
mod thrown;

use self::problem::Problems;
use self::task::{Event, Heading, Task};
use self::thrown::Thrown;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::{Ending, Listing, Map, Run, Runner, Verbosity};

const RUNNER: Runner = Runner {
    listing: Listing::ByOutcome,
    uncached_flag: "--rerun-tasks",
    ..Runner::new("Gradle", "testLogging { events 'passed', 'skipped', 'failed' }")
};
/// A build can fail outside its tests.
const BUILD: Runner = Runner::new("Gradle build", "");

#[derive(Default)]
pub(super) struct Gradle {
    /// The test tasks, by path.
    tasks: Map<String, Task>,
    /// The task that the present lines are from.
    current: String,
    /// Under `-q`, totals are all that a task prints.
    unnamed: Vec<Task>,
    /// How many headings there have been. A terminal gets one only for a task that prints something.
    headings: u32,
    /// A terminal never gets the heading of a task that had nothing to do.
    has_idle_heading: bool,
    is_sure: bool,
    /// Whether a terminal's status area has been seen, and all of it, so that it names the tasks that ran.
    has_whole_status: Option<bool>,
    has_test_output: bool,
    failure: Option<(Event, Thrown)>,
    problems: Problems,
    /// Once the build has said so, whether it succeeded.
    succeeded: Option<bool>,
}

impl Reader for Gradle {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("> "),
            Cue::Start(":"),
            Cue::Start("<-"),
            Cue::Start("<="),
            Cue::Start("FAILURE: "),
            Cue::Start("BUILD "),
            Cue::End(" failed"),
            Cue::End(" skipped"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.succeeded.is_some() {
            std::mem::take(self).close(line.text, runs);
        } else if self.problems.read_message(line.text) {
        } else if line.indent() > 0 || line.text.is_empty() {
            self.read_indented(line);
        } else {
            self.end_failure();
            self.read_unindented(line, runs);
        }
        match self.headings {
            _ if self.is_sure => Claim::Sure,
            0 if self.unnamed.is_empty() && self.has_whole_status.is_none() => Claim::None,
            _ => Claim::Maybe,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.is_sure {
            self.end_failure();
            std::mem::take(self).close("", runs);
        }
    }
}

impl Gradle {
    /// Gradle indents whatever comes from a test, so that cannot pass for Gradle's own.
    fn read_indented(&mut self, line: &Line<'_>) {
        match &mut self.failure {
            Some((_, thrown)) => thrown.read(line.trimmed),
            None if self.problems.diagnostics.is_in_error() => self.problems.diagnostics.read(line.text),
            None => {}
        }
    }

    fn read_unindented(&mut self, line: &Line<'_>, runs: &mut Runs) {
        let text = line.text;
        if let Some(heading) = Heading::parse(text) {
            self.read_heading(&heading, line);
        } else if let Some(event) = (self.headings > 0).then(|| Event::parse(text)).flatten() {
            self.is_sure = true;
            self.failure = self.task().record(event).map(|event| (event, Thrown::default()));
        } else if let Some(counts) = task::totals(text) {
            if self.headings == 0 {
                self.unnamed.push_mut(Task::new("")).count(counts);
            } else if let Some(task) = self.tasks.values_mut().find(|task| task.awaits(counts)) {
                // Under `--parallel`, other tasks' headings come between a task's failures and its totals.
                task.count(counts);
            } else {
                self.task().count(counts);
            }
        } else if text.starts_with("FAILURE: Build ") {
            self.is_sure = true;
            self.problems.remember_output(line.recent);
        } else if let Some(result) = text.strip_prefix("BUILD ") {
            self.read_result(result, runs);
        } else if text.ends_with(" STANDARD_OUT") || text.ends_with(" STANDARD_ERROR") {
            self.has_test_output = true;
        } else if text.starts_with(['<', '>']) && (text.contains("% EXECUTING") || text.contains("> :")) {
            self.read_status(text);
        } else if self.is_sure {
            self.problems.read(text);
        }
    }

    fn read_heading(&mut self, heading: &Heading<'_>, line: &Line<'_>) {
        self.headings = self.headings.saturating_add(1);
        self.is_sure |= heading.is_unmistakable;
        self.has_idle_heading |= !matches!(heading.status, "" | "FAILED");
        heading.path.clone_into(&mut self.current);
        self.problems.diagnostics.end_error();
        self.problems.read(heading.output);
        if heading.status == "FAILED" {
            self.problems.remember_output(line.recent);
        }
        if task::is_test_task(heading.path) || self.tasks.contains_key(heading.path) {
            self.task().set_status(heading.status);
        }
    }

    /// `> :core:test > 7 tests completed`, many times over, as a terminal's status area is redrawn.
    fn read_status(&mut self, text: &str) {
        *self.has_whole_status.get_or_insert(true) &= !text.contains(" [long text n");
        for (at, _) in text.match_indices("> :") {
            let (path, doing) = text[at + 2..].split_once(' ').unwrap_or_default();
            let doing = doing
                .strip_prefix("> ")
                .unwrap_or_default()
                .trim_start_matches(|it: char| it.is_ascii_digit());
            if (doing.starts_with(" test") || doing.starts_with("Executing test"))
                && !self.tasks.contains_key(path)
            {
                self.tasks.insert(path.into(), Task::new(path));
                self.is_sure = true;
            }
        }
    }

    fn read_result(&mut self, result: &str, runs: &mut Runs) {
        let (word, duration) = result.split_once(" in ").unwrap_or((result, ""));
        let has_duration = duration.starts_with(|it: char| it.is_ascii_digit());
        // Ant's words are the same, without a duration.
        if matches!(word, "SUCCESSFUL" | "FAILED") && (self.is_sure || !self.tasks.is_empty() || has_duration)
        {
            self.succeeded = Some(word == "SUCCESSFUL");
            // The number of tasks is on the next line, except under `-q`.
            self.is_sure = true;
            if !has_duration || word == "FAILED" {
                std::mem::take(self).close("", runs);
            }
        }
    }

    fn task(&mut self) -> &mut Task {
        let index = self.tasks.get_index_of(&self.current);
        let index =
            index.unwrap_or_else(|| self.tasks.insert_full(self.current.clone(), Task::new(&self.current)).0);
        &mut self.tasks[index]
    }

    fn end_failure(&mut self) {
        if let Some((event, thrown)) = self.failure.take() {
            self.task().explain(event, thrown.finish());
        }
    }

    /// `tally` is `3 actionable tasks: 1 executed, 2 up-to-date`, where Gradle prints that.
    fn close(mut self, tally: &str, runs: &mut Runs) {
        let actionable =
            tally.split_once(" actionable task").and_then(|(number, _)| number.parse::<u32>().ok());
        let is_terminal = !self.has_idle_heading && actionable.is_some_and(|number| number > self.headings);
        if is_terminal && self.has_whole_status != Some(true) {
            let mut unseen = Task::new("");
            unseen.set_status(if tally.contains("executed") { "" } else { "UP-TO-DATE" });
            self.unnamed.push(unseen);
        } else if actionable.is_none()
            && self.headings == 0
            && self.succeeded == Some(true)
            && self.tasks.is_empty()
        {
            // Those three words alone are anyone's.
            return;
        }
        let tasks = self.tasks.into_values().chain(self.unnamed);
        let mut tasks: Vec<Run> = tasks.map(|task| task.into_run(self.succeeded == Some(true))).collect();
        let mut build = self.problems.finish(&mut tasks);
        build.ending = match self.succeeded {
            None => Ending::CutOff,
            Some(false)
                if !build.is_red()
                    && !tasks.iter().any(|it| it.is_red() || matches!(it.ending, Ending::NotRun(_))) =>
            {
                Ending::CutOff
            }
            Some(true) if tasks.is_empty() => Ending::NotRun("no test task"),
            Some(_) => Ending::Finished,
        };
        let build = Some(build).filter(|build| build.is_red() || build.ending != Ending::Finished);
        let verbosity = if self.headings == 0 { Verbosity::FailuresOnly } else { Verbosity::Normal };
        for (index, run) in tasks.into_iter().chain(build).enumerate() {
            let run = Run { verbosity, ..run };
            // Other runners' runs are real, started by some task, unless tests' own output is shown.
            if index == 0 && self.has_test_output { runs.close(run) } else { runs.add(run) }
        }
    }
}
