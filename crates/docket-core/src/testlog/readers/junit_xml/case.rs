//! A `<testcase>`: what it is called, and whether it is a test at all.

use super::failure::Failure;
use crate::testlog::languages::jvm;
use crate::testlog::languages::xml::Tag;
use crate::testlog::{Counts, ErrorKind, Name, Outcome, Reason, Run};
use crate::text::AnyOf;

/// The names of the open `<testsuite>` elements.
#[derive(Default)]
pub(super) struct Suites {
    path: String,
    lengths: Vec<usize>,
}

impl Suites {
    /// The path goes into the name of each test, so it is bounded.
    const LONGEST_PATH: usize = 1000;

    pub(super) fn enter(&mut self, name: &str) {
        self.lengths.push(self.path.len());
        if !name.is_empty() && self.path.len() + name.len() < Self::LONGEST_PATH {
            let separator = if self.path.is_empty() { "" } else { " > " };
            self.path.extend([separator, portable(name)]);
        }
    }

    pub(super) fn leave(&mut self) {
        self.path.truncate(self.lengths.pop().unwrap_or_default());
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }
}

pub(super) struct Case {
    name: Name,
    /// Unless it holds a failure.
    pub(super) outcome: Outcome,
    has_failed: bool,
    /// Writers report a file or class that broke as a test that no later run will have.
    stands_for: Option<(ErrorKind, String)>,
    is_pytest: bool,
}

impl Case {
    pub(super) fn new(tag: &Tag<'_>, suites: &Suites) -> Result<Self, String> {
        let [title, class, status, result] = tag.attributes(["name", "classname", "status", "result"])?;
        let is_pytest = suites.path() == "pytest";
        let name = match &*class {
            // Node gives every test the class `test`.
            "" | "test" if !is_pytest => Name::within(suites.path(), " > ", &title),
            // Jest and Mocha repeat the title, and the title holds the suites.
            class if title.ends_with(class) => Name::new(&title),
            class if is_pytest => within_module(class, &title),
            class => Name::within(portable(class), ".", &title),
        };
        let says = |words: &[&str]| {
            [&status, &result].iter().any(|it| words.iter().any(|word| it.eq_ignore_ascii_case(word)))
        };
        let outcome = if says(&["fail", "failed", "failure", "error", "errored"]) {
            Outcome::Failed
        } else if says(&["skipped", "disabled", "notrun", "suppressed", "pending", "ignored"]) {
            Outcome::Skipped
        } else {
            Outcome::Passed
        };
        // CTest, which gives each case a status, repeats every test's name as its class.
        let stands_for = stands_for(&class, &title).filter(|_| status.is_empty() || class != title);
        Ok(Self { name, outcome, has_failed: false, stands_for, is_pytest })
    }

    pub(super) fn fail(&mut self, failure: &Failure, run: &mut Run) {
        if self.outcome == Outcome::ExpectedFailure {
            return;
        }
        if failure.message == "collection failure" {
            self.stands_for = Some((ErrorKind::Load, self.name.title().into()));
        }
        // Vitest reports a hook's failure as a case with its suite's name, after the tests in that suite.
        if let Some((_, inner)) = run.tests.last().filter(|(last, _)| {
            last.as_str().strip_prefix(self.name.as_str()).is_some_and(|rest| rest.starts_with(" > "))
        }) {
            let kind = if inner.counts.skipped > 0 { ErrorKind::Load } else { ErrorKind::Other };
            self.stands_for.get_or_insert((kind, self.name.to_string()));
        }
        let mut reason = failure.reason(self.name.title(), self.is_pytest);
        let mut is_first = !std::mem::replace(&mut self.has_failed, true);
        // unittest's writers give each failed subtest a case, `test_half (n=3)`, and those that pass none.
        if let Some((method, subtest)) =
            self.name.title().split_once(' ').filter(|_| !self.is_pytest && self.stands_for.is_none())
            && method.starts_with("test")
            && subtest.starts_with(['(', '['])
            && failure.is_traceback()
        {
            reason.push(subtest);
            self.name = Name::within(self.name.scope(), "", method);
            is_first = !run.tests.contains_key(&self.name);
        }
        match &self.stands_for {
            // jest-junit repeats the error as the JSON of its object.
            Some(_) if failure.is_json() && !run.errors.is_empty() => {}
            Some((kind, subject)) => run.add_error(*kind, subject, reason),
            None => {
                if is_first {
                    run.record(self.name.clone(), Outcome::Failed);
                }
                run.explain(self.name.clone(), reason);
            }
        }
    }

    pub(super) fn finish(self, run: &mut Run) {
        // pytest has no twins, but writes a case for each rerun and for a failed tear-down.
        if let Some(test) = self.is_pytest.then(|| run.tests.get_mut(&self.name)).flatten() {
            if test.counts.failed > 0 {
                test.counts = Counts { failed: 1, ..Counts::default() };
                return;
            }
            if self.outcome == Outcome::Passed && test.counts.passed > 0 {
                return run.pass_on_retry(self.name);
            }
            test.counts.passed = 0;
        }
        match self.outcome {
            _ if self.has_failed => {}
            Outcome::Failed => run.explain(self.name, Reason::unseen()),
            outcome => run.record(self.name, outcome),
        }
    }
}

/// pytest's console can leave out a test's module, but never its class.
fn within_module(path: &str, title: &str) -> Name {
    let mut module = path;
    while let Some((outer, _)) = module.rsplit_once('.').filter(|(_, it)| it.starts_with(char::is_uppercase))
    {
        module = outer;
    }
    match path.get(module.len() + 1..) {
        Some(classes) => Name::within(module, ".", &[classes, ".", title].concat()),
        None => Name::within(portable(path), ".", title),
    }
}

/// What failed, if a failing case with these names is not a test.
fn stands_for(class: &str, title: &str) -> Option<(ErrorKind, String)> {
    let is_script = title.rsplit_once('.').is_some_and(|(file, extension)| {
        matches!(extension, "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "tsx") && !file.contains(' ')
    });
    let (kind, subject) = if is_script || class == "Test suite failed to run" {
        (ErrorKind::Load, portable(title))
    } else if class == "nose.failure.Failure" {
        (ErrorKind::Load, "")
    } else if class.starts_with("<nose.suite") {
        (if title.ends_with(":teardown") { ErrorKind::Other } else { ErrorKind::Load }, title)
    } else if let Some(kind) = jvm::class_failure(title) {
        (kind, class)
    } else if matches!(title, "" | "[build failed]" | "[setup failed]" | "TestMain")
        || (title == class && class.contains('.') && jvm::is_class_name(class))
    {
        (ErrorKind::Load, class)
    } else if title.starts_with_any(&["setUpClass (", "setUpModule ("]) {
        (ErrorKind::Load, title)
    } else if title.starts_with_any(&["tearDownClass (", "tearDownModule ("]) {
        (ErrorKind::Other, title)
    } else if title.contains("\" hook") {
        (if title.contains("\"before ") { ErrorKind::Load } else { ErrorKind::Other }, title)
    } else {
        return None;
    };
    Some((kind, subject.into()))
}

/// Of an absolute path, only the last part is the same on every host.
fn portable(name: &str) -> &str {
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":\\");
    name.rsplit(['/', '\\']).next().filter(|last| is_absolute && last.contains('.')).unwrap_or(name)
}
