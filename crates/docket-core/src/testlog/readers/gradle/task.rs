//! One test task, and the lines that are about it.

use super::RUNNER;
use crate::testlog::clean::counted;
use crate::testlog::languages::jvm;
use crate::testlog::{Counts, Ending, ErrorKind, Name, Outcome, Reason, Run};
use crate::text::AnyOf;

pub(super) struct Task {
    run: Run,
    /// How many of the failures in the totals are a class's, and not a test's.
    class_failures: u32,
    /// Either the test-retry plugin ran these again, or two tests share the name.
    passed_after_failing: Vec<Name>,
}

impl Task {
    pub(super) fn new(path: &str) -> Self {
        let run = Run { target: path.into(), ending: Ending::Finished, ..Run::new(&RUNNER) };
        Self { run, class_failures: 0, passed_after_failing: Vec::new() }
    }

    pub(super) fn set_status(&mut self, status: &str) {
        self.run.ending = match status {
            "UP-TO-DATE" | "FROM-CACHE" => Ending::Cached,
            "NO-SOURCE" => Ending::NotRun("NO-SOURCE"),
            "SKIPPED" => Ending::NotRun("SKIPPED"),
            _ => Ending::Finished,
        };
    }

    /// Gives back an event whose reason is to follow.
    pub(super) fn record(&mut self, event: Event) -> Option<Event> {
        if event.outcome == Outcome::Passed {
            self.passed_after_failing.extend(self.has_failed(&event.name).then(|| event.name.clone()));
        }
        if event.outcome != Outcome::Failed {
            self.run.record(event.name, event.outcome);
            return None;
        }
        match event.class_failure() {
            Some(_) => self.class_failures = self.class_failures.saturating_add(1),
            None => self.run.record(event.name.clone(), Outcome::Failed),
        }
        Some(event)
    }

    pub(super) fn explain(&mut self, event: Event, reason: Reason) {
        match event.class_failure() {
            Some((kind, class)) => {
                // JUnit 4 has one name for a class's set-up and its tear-down. Only the latter follows its tests.
                let is_own =
                    |(name, _): (&Name, _)| name.title().rsplit_once(" > ").is_some_and(|it| it.0 == class);
                let is_tear_down =
                    event.name.title().ends_with("classMethod") && self.run.tests.last().is_some_and(is_own);
                self.run.add_error(if is_tear_down { ErrorKind::Other } else { kind }, class, reason);
            }
            None => self.run.explain(event.name, reason),
        }
    }

    /// Whether these totals count just the failures that the task has listed, and it has none yet.
    pub(super) fn awaits(&self, counts: Counts) -> bool {
        self.run.counts.is_none()
            && self.run.named_counts().failed.saturating_add(self.class_failures) == counts.failed
    }

    pub(super) fn count(&mut self, counts: Counts) {
        self.run.counts =
            Some(Counts { failed: counts.failed.saturating_sub(self.class_failures), ..counts });
    }

    fn has_failed(&self, name: &Name) -> bool {
        self.run.tests.get(name).is_some_and(|test| test.counts.failed > 0)
    }

    /// A build that succeeds although a test failed and then passed has retried that test.
    pub(super) fn into_run(mut self, has_build_succeeded: bool) -> Run {
        if has_build_succeeded && !self.passed_after_failing.is_empty() {
            self.passed_after_failing.into_iter().for_each(|name| self.run.pass_on_retry(name));
            // The totals count every attempt.
            self.run.counts = None;
        }
        self.run
    }
}

/// `CartTest > Empty > isFree() FAILED`
pub(super) struct Event {
    name: Name,
    outcome: Outcome,
}

impl Event {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (mut path, word) = line.rsplit_once(' ')?;
        let outcome = match word {
            "PASSED" => Outcome::Passed,
            "FAILED" => Outcome::Failed,
            "SKIPPED" => Outcome::Skipped,
            _ => return None,
        };
        let mut is_in_suite = false;
        // A finer `displayGranularity` shows the workers, whose numbers vary. TestNG adds its own suites.
        while let Some((_, rest)) = path.starts_with("Gradle ").then(|| path.split_once(" > ")).flatten() {
            (path, is_in_suite) = (rest, true);
        }
        let name = match path.split_once(" > ") {
            Some((class, method)) => jvm::test_name(class, " > ", method),
            None if is_in_suite || (jvm::is_class_name(path) && path.contains('.')) => Name::new(path),
            None => return None,
        };
        Some(Self { name, outcome })
    }

    fn class_failure(&self) -> Option<(ErrorKind, &str)> {
        let (class, method) = self.name.title().rsplit_once(" > ")?;
        Some((jvm::class_failure(method)?, class))
    }
}

/// `13 tests completed, 5 failed, 1 skipped`, which is printed only when some failed.
pub(super) fn totals(line: &str) -> Option<Counts> {
    let mut parts = line.starts_with(|it: char| it.is_ascii_digit()).then(|| line.split(", "))?;
    let (total, _) =
        counted(parts.next()?).filter(|(_, words)| matches!(*words, "test completed" | "tests completed"))?;
    let mut counts = Counts::default();
    for part in parts {
        match counted(part)? {
            (number, "failed") => counts.failed = number,
            (number, "skipped") => counts.skipped = number,
            _ => return None,
        }
    }
    Some(Counts { passed: total.saturating_sub(counts.total()), ..counts }).filter(|_| counts.failed > 0)
}

/// `> Task :core:test FAILED`, or `:core:test FAILED` before Gradle 4.
pub(super) struct Heading<'a> {
    pub(super) path: &'a str,
    pub(super) status: &'a str,
    pub(super) output: &'a str,
    /// A bare `:name` could be any program's.
    pub(super) is_unmistakable: bool,
}

impl<'a> Heading<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        const STATUSES: [&str; 6] = ["", "UP-TO-DATE", "FROM-CACHE", "NO-SOURCE", "SKIPPED", "FAILED"];
        let marked = line.strip_prefix("> Task ");
        let text = marked.unwrap_or(line);
        let is_in_path = |it: char| it.is_alphanumeric() || ":-_.+".contains(it);
        text.strip_prefix(':').filter(|name| name.starts_with(char::is_alphanumeric))?;
        let (path, rest) = text.split_at(text.find(|it| !is_in_path(it)).unwrap_or(text.len()));
        let status = rest.trim_ascii_start();
        if STATUSES.contains(&status) {
            let is_unmistakable = marked.is_some() || !status.is_empty() || path.ends_with(":compileJava");
            return Some(Self { path, status, output: "", is_unmistakable });
        }
        // In old versions, what a task writes to stderr follows its name at once: `:testPicked up ...`.
        let (project, name) = path.trim_end_matches(':').rsplit_once(':').filter(|_| marked.is_none())?;
        let length =
            name.rfind("Test").or_else(|| name.find("test")).map_or(name.len(), |at| at + "test".len());
        let (path, output) = text.split_at(project.len() + 1 + length);
        Some(Self { path, status: "", output, is_unmistakable: false })
    }
}

/// A task that passes may print nothing, and then only its name says that it runs tests.
pub(super) fn is_test_task(path: &str) -> bool {
    const OTHER_WORK: &str = "animalsniffer assemble bundle check checkstyle clean codenarc compile detekt findbugs \
        forbidden generate jacoco java kapt ksp ktlint license lint merge package pmd pre prepare process spotbugs";
    let name = path.rsplit(':').next().unwrap_or(path);
    let verb = name.split(char::is_uppercase).next().unwrap_or(name);
    if verb == "test" {
        return !name.contains_any(&["Classes", "Jar", "Report", "Fixtures", "Resources"]);
    }
    let is_named_so = name.ends_with_any(&["Test", "Tests", "-test", "-tests", "Spec", "Specs"]);
    (is_named_so && !OTHER_WORK.split_whitespace().any(|other| other == verb))
        || matches!(name, "tests" | "integration" | "functional" | "acceptance" | "e2e" | "it" | "itest")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_tasks_are_known_by_name() {
        for path in [":test", ":a:integrationTest", ":app:testDebugUnitTest", ":jvmTest", ":testOn17"] {
            assert!(is_test_task(path), "{path}");
        }
        for path in [":testClasses", ":test:jar", ":checkstyleTest", ":compileTestJava", ":testFixturesJar"] {
            assert!(!is_test_task(path), "{path}");
        }
    }
}
