//! The errors that end a failed Maven build.

use super::{MAVEN, is_test_plugin, split_level};
use crate::testlog::clean::Recent;
use crate::testlog::languages::jvm::{self, Diagnostics};
use crate::testlog::{Detail, Ending, ErrorKind, Reason, Run};

const CRASH: &str = "The forked VM terminated without";

#[derive(Default)]
pub(super) struct FailedGoals {
    goals: Vec<Goal>,
    /// Whether the last goal's message is still going on.
    is_open: bool,
    diagnostics: Diagnostics,
    crash: Option<Crash>,
    /// The last lines that a program printed during the build, latest first.
    output: Vec<String>,
    /// Tests started and never reported, so the build must not read as green.
    pub(super) has_unfinished_tests: bool,
}

struct Goal {
    /// Empty where the build failed before any plugin ran.
    plugin: String,
    module: String,
    reason: Reason,
}

/// The command line and the dump files of a crash differ from run to run, and the rest is repeated.
#[derive(Default)]
struct Crash {
    facts: Vec<String>,
    is_in_classes: bool,
}

impl FailedGoals {
    pub(super) fn read(&mut self, text: &str) {
        let message = text.split_once("-> [Help").map_or(text, |(message, _)| message);
        let failed = message.strip_prefix("Failed to execute goal ");
        if (failed.is_some() || self.goals.is_empty()) && !text.is_empty() {
            let named = failed
                .and_then(|rest| rest.split_once("on project "))
                .and_then(|(goal, rest)| Some((goal, rest.split_once(':')?)));
            let (goal, (module, message)) = named.unwrap_or(("", ("", message)));
            let plugin = goal.split(':').nth(1).unwrap_or_default();
            self.goals.push(Goal { plugin: plugin.into(), module: module.into(), reason: Reason::default() });
            self.is_open = true;
            self.read_continuation(message);
        } else {
            self.read_continuation(message);
        }
        // The problems of a project that cannot be read come after its first link.
        self.is_open &= message.len() == text.len() || text.starts_with("The build could not read ");
    }

    /// Old versions tag only the first line of a message.
    pub(super) fn read_continuation(&mut self, text: &str) {
        if !self.is_open || self.read_crash(text) {
            return;
        }
        self.diagnostics.read(text);
        let is_frame = jvm::is_frame(text.trim_ascii_start());
        if let Some(goal) = self
            .goals
            .last_mut()
            .filter(|it| !is_frame && (it.reason.is_empty() || !is_test_plugin(&it.plugin)))
        {
            goal.reason.push(text);
        }
    }

    /// Returns whether the line is about a test JVM that died.
    pub(super) fn read_crash(&mut self, text: &str) -> bool {
        if text.contains(CRASH) {
            self.crash.get_or_insert_default().is_in_classes = false;
            return true;
        }
        let Some(crash) = &mut self.crash else { return false };
        let is_fact =
            text.starts_with("Process Exit Code: ") || (crash.is_in_classes && jvm::is_class_name(text));
        crash.is_in_classes = text == "Crashed tests:" || (crash.is_in_classes && is_fact);
        if is_fact && crash.facts.len() < 100 && !crash.facts.iter().any(|fact| fact == text) {
            crash.facts.push(text.into());
        }
        is_fact
    }

    pub(super) fn remember_output(&mut self, recent: &Recent) {
        let lines = recent.iter().take_while(|line| !line.starts_with("[INFO] --- "));
        self.output = lines
            .filter(|line| !line.is_empty() && split_level(line).0.is_none())
            .take(5)
            .map(Into::into)
            .collect();
    }

    pub(super) fn has_any(&self) -> bool {
        !self.goals.is_empty()
    }

    pub(super) fn found_no_tests(&self) -> bool {
        self.goals.iter().any(Goal::found_no_tests)
    }

    /// The errors that failing tests do not account for, if there are any.
    pub(super) fn finish(self, have_tests_failed: bool) -> Option<Run> {
        let mut run = Run { ending: Ending::Finished, ..Run::new(&MAVEN) };
        let (has_crashed, has_diagnostics) = (self.crash.is_some(), !self.diagnostics.is_empty());
        for mut goal in self.goals {
            let message = goal.reason.message();
            let is_told_elsewhere = if is_test_plugin(&goal.plugin) {
                has_crashed || goal.found_no_tests() || (have_tests_failed && !message.contains("timeout"))
            } else {
                has_diagnostics && message.starts_with("Compilation failure")
            };
            if is_told_elsewhere {
                continue;
            }
            // Such a plugin only says that its command failed.
            if goal.plugin.starts_with("exec-") {
                self.output.iter().rev().for_each(|line| goal.reason.push_detail(Detail::Output, line));
            }
            run.add_error(ErrorKind::Other, &goal.module, goal.reason);
        }
        self.diagnostics.add_to(&mut run);
        if let Some(crash) = self.crash {
            let lines = ["the test JVM crashed or called System.exit"]
                .into_iter()
                .chain(crash.facts.iter().map(String::as_str));
            let mut reason: Reason = lines.collect();
            reason.push_detail(Detail::LastWords, self.output.first().map_or("", String::as_str));
            run.add_error(ErrorKind::Other, "", reason);
        }
        if self.has_unfinished_tests && !run.is_red() {
            run.ending = Ending::CutOff;
        }
        Some(run).filter(|run| run.is_red() || run.ending == Ending::CutOff)
    }
}

impl Goal {
    fn found_no_tests(&self) -> bool {
        is_test_plugin(&self.plugin) && self.reason.message().starts_with("No tests ")
    }
}
