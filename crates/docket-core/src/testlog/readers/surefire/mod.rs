//! A Maven build, with a run for each execution of Surefire or Failsafe in it.
//!
//! Known limit: Under `-T` the modules' lines are mixed, so all modules count as one run.

mod execution;
mod goal;
mod results;

use self::execution::Execution;
use self::goal::FailedGoals;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::{Ending, Run, Runner, Verbosity};
use crate::text::AnyOf;

const RUNNER: Runner = Runner::new("Maven Surefire", "-Dsurefire.reportFormat=plain");
/// A build can fail outside its tests.
const MAVEN: Runner = Runner::new("Maven", "");

#[derive(Default)]
pub(super) struct Surefire {
    stage: Stage,
    execution: Option<Execution>,
    /// Under `-T` the modules' lines are mixed, so all their tests make one run.
    is_parallel: bool,
    /// How many builds a test has started inside this one.
    nested: u32,
    has_run_tests: bool,
    has_skipped_tests: bool,
    is_red: bool,
    is_quiet: bool,
    goals: FailedGoals,
}

#[derive(Default, PartialEq, PartialOrd)]
enum Stage {
    /// Maven itself has said nothing, which under `-q` it does not until it fails.
    #[default]
    Unannounced,
    Building,
    /// The errors come after `BUILD FAILURE`.
    Failed,
    /// What is left is advice on how to find out more.
    Advising,
}

impl Reader for Surefire {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("[INFO]"), Cue::Start("[ERROR]"), Cue::Start("T E S T S"), Cue::Start("Results :")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let (level, text) = split_level(line.text);
        if self.nested > 0 {
            self.nested -= u32::from(build_result(level, text, line).is_some());
        } else if self.stage >= Stage::Failed {
            self.read_epilogue(level, text, line, runs);
        } else if !self.read_maven(level, text, line, runs) {
            self.read_tests(level, text, runs);
        }
        if self.stage == Stage::Unannounced && self.execution.is_none() {
            return Claim::None;
        }
        Claim::Sure
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.stage >= Stage::Failed && (self.is_red || self.goals.has_any()) {
            return self.end_build(runs);
        }
        self.end_execution(Ending::CutOff, runs);
        if self.stage != Stage::Unannounced {
            runs.add(Run::new(&MAVEN));
        }
    }
}

impl Surefire {
    /// Returns whether the line was Maven's own.
    fn read_maven(&mut self, level: Option<Level>, text: &str, line: &Line<'_>, runs: &mut Runs) -> bool {
        let Some(level) = level else { return false };
        let is_testing = self.execution.as_ref().is_some_and(Execution::is_under_way);
        if text.starts_with("Scanning for projects") {
            if is_testing {
                self.nested = 1;
            } else {
                // Whatever a quiet build before this one left behind.
                self.end_execution(Ending::CutOff, runs);
                (self.stage, self.is_red) = (Stage::Building, self.is_red && self.stage == Stage::Building);
            }
        } else if text.starts_with_any(&["Using the MultiThreadedBuilder", "Using the SmartBuilder"]) {
            self.is_parallel = !text.ends_with(" of 1");
        } else if let Some(heading) = Heading::parse(text) {
            self.start_goal(&heading, runs);
        } else if let Some(is_success) = build_result(Some(level), text, line) {
            self.end_execution(if is_success { Ending::CutOff } else { Ending::StoppedEarly }, runs);
            self.stage = Stage::Failed;
            self.goals.remember_output(line.recent);
            if is_success {
                self.end_build(runs);
            }
        } else if level == Level::Error && self.ends_without_result(text) {
            self.end_execution(Ending::StoppedEarly, runs);
            self.is_quiet = self.stage == Stage::Unannounced;
            self.stage = Stage::Failed;
            self.goals.remember_output(line.recent);
            self.goals.read(text);
        } else {
            // With `testFailureIgnore`, a crash is reported on the way and the build succeeds.
            return level == Level::Error && self.stage == Stage::Building && self.goals.read_crash(text);
        }
        true
    }

    /// Whether this error ends a build that prints no `BUILD FAILURE`.
    fn ends_without_result(&self, error: &str) -> bool {
        let is_unbuildable = error.starts_with("The build could not read ")
            || error.starts_with("Could not find the selected project");
        (is_unbuildable && self.execution.is_none())
            || (self.stage == Stage::Unannounced && error.starts_with("Failed to execute goal "))
    }

    fn start_goal(&mut self, heading: &Heading<'_>, runs: &mut Runs) {
        self.stage = Stage::Building;
        if !self.is_parallel {
            // A module whose JVM died leaves no totals, and under `-fae` the build goes on.
            self.end_execution(Ending::StoppedEarly, runs);
        }
        if heading.runs_tests() && self.execution.is_none() {
            let target = if self.is_parallel { String::new() } else { heading.target() };
            self.execution = Some(Execution::new(target, self.is_parallel));
        }
    }

    fn read_tests(&mut self, level: Option<Level>, text: &str, runs: &mut Runs) {
        if self.execution.is_none() && Execution::starts_at(level, text) {
            self.execution = Some(Execution::new(String::new(), false));
        }
        let Some(execution) = &mut self.execution else { return };
        execution.read(level, text);
        // Otherwise the next goal ends it, so that the last totals count and not some that a test printed.
        if self.stage == Stage::Unannounced && execution.has_totals() {
            self.end_execution(Ending::CutOff, runs);
        }
    }

    /// `unfinished` is the ending of tests that started and have no totals.
    fn end_execution(&mut self, unfinished: Ending, runs: &mut Runs) {
        let Some(execution) = self.execution.take() else { return };
        // `-q` hides the lines that are tagged, unless they are errors.
        let verbosity = verbosity(execution.is_tagged() && self.stage == Stage::Unannounced);
        let Some(run) = execution.finish(unfinished) else {
            self.has_skipped_tests = true;
            return;
        };
        self.has_run_tests = true;
        self.is_red |= run.is_red();
        self.goals.has_unfinished_tests |= run.ending == Ending::StoppedEarly && !run.is_red();
        runs.close(Run { verbosity, ..run });
    }

    fn read_epilogue(&mut self, level: Option<Level>, text: &str, line: &Line<'_>, runs: &mut Runs) {
        if (self.stage == Stage::Advising && level != Some(Level::Error))
            || text.starts_with("Scanning for projects")
        {
            self.end_build(runs);
            self.read_maven(level, text, line, runs);
        } else if self.stage == Stage::Advising
            || text.contains("re-run Maven with")
            || text.starts_with("Re-run Maven using")
        {
            self.stage = Stage::Advising;
        } else if level == Some(Level::Error) {
            self.goals.read(text);
        } else if level.is_none() {
            self.goals.read_continuation(text);
        }
    }

    fn end_build(&mut self, runs: &mut Runs) {
        let Self { goals, is_red, is_quiet, has_run_tests, has_skipped_tests, .. } = std::mem::take(self);
        let found_no_tests = goals.found_no_tests();
        match goals.finish(is_red) {
            Some(run) => runs.add(Run { verbosity: verbosity(is_quiet), ..run }),
            // A module that ran no tests is otherwise just missing: CI often builds once without them.
            None if (has_skipped_tests || found_no_tests) && !has_run_tests => {
                runs.add(Run { ending: Ending::NotRun("no tests ran"), ..Run::new(&MAVEN) });
            }
            None => {}
        }
    }
}

fn verbosity(is_quiet: bool) -> Verbosity {
    if is_quiet { Verbosity::FailuresOnly } else { Verbosity::Normal }
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Error,
    Other,
}

/// Maven's tag, which Surefire's own lines have only since 2.20, and the rest.
fn split_level(line: &str) -> (Option<Level>, &str) {
    const TAGS: [(&str, Level); 4] = [
        ("[INFO]", Level::Other),
        ("[ERROR]", Level::Error),
        ("[WARNING]", Level::Other),
        ("[WARN]", Level::Other),
    ];
    let tagged =
        TAGS.iter().find_map(|(tag, level)| Some((Some(*level), line.trim_ascii_start().strip_prefix(tag)?)));
    tagged.map_or((None, line), |(level, text)| (level, text.strip_prefix(' ').unwrap_or(text)))
}

/// Whether the build succeeded, if this line says so.
fn build_result(level: Option<Level>, text: &str, line: &Line<'_>) -> Option<bool> {
    let result = level.and(text.strip_prefix("BUILD "))?;
    let is_under_rule = line.recent.iter().take(2).any(|before| before.ends_with("--------"));
    matches!(result, "SUCCESS" | "SUCCESSFUL" | "FAILURE" | "ERROR")
        .then_some(result.starts_with('S'))
        .filter(|_| is_under_rule)
}

/// `--- maven-surefire-plugin:2.22.2:test (default-test) @ core ---`
struct Heading<'a> {
    plugin: &'a str,
    goal: &'a str,
    execution: &'a str,
    module: &'a str,
}

impl<'a> Heading<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (call, module) = text.strip_prefix("--- ")?.strip_suffix(" ---")?.rsplit_once(") @ ")?;
        let (coordinates, execution) = call.split_once(" (")?;
        Some(Self {
            plugin: coordinates.split_once(':')?.0,
            goal: coordinates.rsplit_once(':')?.1,
            execution,
            module,
        })
    }

    fn runs_tests(&self) -> bool {
        is_test_plugin(self.plugin) && matches!(self.goal, "test" | "integration-test" | "plugin-test")
    }

    fn target(&self) -> String {
        match self.execution {
            "default-test" => self.module.into(),
            "default" | "default-cli" if self.goal == "test" => self.module.into(),
            "default" | "default-cli" => format!("{} ({})", self.module, self.goal),
            execution => format!("{} ({execution})", self.module),
        }
    }
}

fn is_test_plugin(plugin: &str) -> bool {
    plugin.contains("surefire") || plugin.contains("failsafe")
}
