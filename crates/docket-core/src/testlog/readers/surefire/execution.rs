//! What Surefire prints while it runs one module's tests.

use super::results::Results;
use super::{Level, RUNNER};
use crate::testlog::languages::jvm::{self, Trace};
use crate::testlog::{Counts, Ending, ErrorKind, Name, Outcome, Run};

const ELAPSED: &str = " Time elapsed: ";

pub(super) struct Execution {
    run: Run,
    /// Whether the totals of several modules are to be added up.
    is_parallel: bool,
    /// How many times tests have started, less the totals that have come.
    unfinished: u32,
    /// Whether Surefire's own lines have Maven's tags, so that one without is a test's.
    is_tagged: bool,
    /// The class that the lines are about.
    class: String,
    /// Whether the present lines follow a class's totals, where its tests are listed.
    is_in_listing: bool,
    /// Whether the class ran any test, so that its own failure was in the tear-down.
    has_class_run: bool,
    failure: Option<(Failing, Trace)>,
    /// The `Results` that are being read.
    results: Option<Results>,
    /// The number of failures in the totals that are not one more test.
    surplus: u32,
    has_retries: bool,
}

enum Failing {
    Test(Name),
    Class(ErrorKind, String),
}

impl Execution {
    pub(super) fn new(target: String, is_parallel: bool) -> Self {
        Self {
            run: Run { target, ..Run::new(&RUNNER) },
            is_parallel,
            unfinished: 0,
            is_tagged: false,
            class: String::new(),
            is_in_listing: false,
            has_class_run: false,
            failure: None,
            results: None,
            surplus: 0,
            has_retries: false,
        }
    }

    /// Whether tests must be running, though no goal was announced.
    pub(super) fn starts_at(level: Option<Level>, text: &str) -> bool {
        // CI often prints the report files after a failure. They have the same lines, without tags.
        let is_failure = (text.starts_with("Tests run: ") && text.contains(" <<< "))
            || matches!(text, "Failures:" | "Errors:");
        matches!(text, " T E S T S" | "Results :") || (level == Some(Level::Error) && is_failure)
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.unfinished > 0
    }

    pub(super) fn is_tagged(&self) -> bool {
        self.is_tagged
    }

    pub(super) fn has_totals(&self) -> bool {
        self.run.counts.is_some()
    }

    pub(super) fn read(&mut self, level: Option<Level>, text: &str) {
        let is_own = level.is_some() || !self.is_tagged;
        if is_own && self.read_own(level, text) {
            return;
        }
        if let Some(results) = &mut self.results {
            results.read(is_own, text);
        } else if let Some((_, trace)) = &mut self.failure {
            if text.is_empty() && trace.is_in_frames() {
                self.end_failure();
            } else {
                trace.read(text);
            }
        }
    }

    /// Returns whether the line was one of Surefire's headings or totals.
    fn read_own(&mut self, level: Option<Level>, text: &str) -> bool {
        if text == " T E S T S" {
            self.unfinished = if self.is_parallel { self.unfinished.saturating_add(1) } else { 1 };
            self.is_tagged = level.is_some();
        } else if let Some(class) =
            text.strip_prefix("Running ").filter(|it| level.is_some() || jvm::is_class_name(it))
        {
            class.clone_into(&mut self.class);
            self.is_in_listing = false;
            self.results.take_if(|_| !self.is_parallel);
        } else if let Some((counts, rest)) = totals(text) {
            match rest.split_once(ELAPSED) {
                Some((_, rest)) => self.end_class(counts, rest, level),
                None if self.results.is_some() || level.is_some() => self.end(counts),
                None => return false,
            }
        } else if matches!(text, "Results:" | "Results :") {
            self.results = Some(Results::default());
        } else if self.results.is_none() && level == Some(Level::Error) && Results::is_heading(text) {
            // `-q` leaves out the line above.
            self.is_tagged = true;
            self.results.get_or_insert_default().read(true, text);
        } else if let Some((test, rest)) =
            (self.is_in_listing || text.ends_with('!')).then(|| text.split_once(ELAPSED)).flatten()
        {
            self.end_failure();
            self.read_test(test.trim_end_matches(" --").trim_ascii(), rest);
            return true;
        } else {
            return false;
        }
        self.end_failure();
        true
    }

    fn end_class(&mut self, counts: Counts, rest: &str, level: Option<Level>) {
        self.end_failure();
        if let Some((_, class)) = rest.split_once("- in ") {
            class.clone_into(&mut self.class);
        }
        self.unfinished = self.unfinished.max(1);
        self.is_tagged |= level.is_some();
        (self.is_in_listing, self.has_class_run) = (true, counts.passed > 0);
        if !self.class.is_empty() {
            *self.run.suites.entry(self.class.clone()).or_default().get_or_insert_default() += counts;
        }
    }

    fn read_test(&mut self, test: &str, rest: &str) {
        let (class, method) = split_test(test, &self.class);
        let name = jvm::test_name(class, ".", method);
        if !(rest.ends_with("<<< FAILURE!") || rest.ends_with("<<< ERROR!")) {
            return self
                .run
                .record(name, if rest.contains("<<< ") { Outcome::Skipped } else { Outcome::Passed });
        }
        let of_class = if self.has_class_run { ErrorKind::Other } else { ErrorKind::Load };
        let kind = jvm::class_failure(method).or(method.is_empty().then_some(of_class));
        // JUnit counts a test twice when its tear-down fails too. Only TestNG gives two tests one name.
        let is_repeat =
            self.class != "TestSuite" && self.run.tests.get(&name).is_some_and(|it| it.counts.failed > 0);
        let failing = kind.map_or(Failing::Test(name), |kind| Failing::Class(kind, class.into()));
        if kind.is_some() || is_repeat {
            self.surplus = self.surplus.saturating_add(1);
            if let Some(Some(counts)) = self.run.suites.get_mut(&self.class) {
                counts.failed = counts.failed.saturating_sub(1);
            }
        }
        self.failure = Some((failing, Trace::default()));
    }

    fn end_failure(&mut self) {
        match self.failure.take() {
            Some((Failing::Test(name), trace)) => self.run.explain(name, trace.finish()),
            Some((Failing::Class(kind, class), trace)) => self.run.add_error(kind, &class, trace.finish()),
            None => {}
        }
    }

    fn end(&mut self, counts: Counts) {
        self.end_failure();
        if let Some(results) = self.results.take() {
            self.has_retries |= results.has_retries;
            results.add_to(&mut self.run, &mut self.surplus);
        }
        let mut sum = self.run.counts.filter(|_| self.is_parallel).unwrap_or_default();
        sum += counts;
        self.run.counts = Some(sum);
        self.unfinished = self.unfinished.saturating_sub(1);
        self.is_in_listing = false;
    }

    /// `None` if no test ran.
    pub(super) fn finish(mut self, unfinished: Ending) -> Option<Run> {
        self.end_failure();
        let mut run = self.run;
        run.ending =
            if self.unfinished > 0 || self.results.is_some() { unfinished } else { Ending::Finished };
        if self.has_retries {
            // A class's totals count every attempt.
            run.suites.values_mut().for_each(|counts| *counts = None);
        }
        // Surefire 3 takes two tests of one name for a rerun, and may then leave a skip out of its totals.
        let skipped = run.suites.values().flatten().fold(0, |sum, it| it.skipped.saturating_add(sum));
        if let Some(counts) = run.counts.as_mut().filter(|counts| counts.skipped < skipped) {
            (counts.passed, counts.skipped) =
                (counts.passed.saturating_sub(skipped - counts.skipped), skipped);
        }
        let named = run.named_counts().failed;
        match &mut run.counts {
            None if run.ending == Ending::Finished => return None,
            // What looked like failures were passing tests' output.
            Some(counts) if counts.failed == 0 && run.ending == Ending::Finished => {
                run.errors.clear();
                run.tests.retain(|_, test| test.counts.failed == 0);
            }
            Some(counts) => {
                let surplus = if self.has_retries {
                    u32::try_from(run.errors.len()).unwrap_or(0)
                } else {
                    self.surplus
                };
                let is_explained = named > 0 || !run.errors.is_empty();
                counts.failed = counts
                    .failed
                    .saturating_sub(if is_explained { surplus } else { 0 })
                    .max(named.min(counts.failed));
            }
            None => {}
        }
        Some(run)
    }
}

/// `Tests run: 4, Failures: 1, Errors: 0, Skipped: 0`, and what follows.
fn totals(text: &str) -> Option<(Counts, &str)> {
    let mut rest = text;
    let mut number = |label: &str| {
        let after = rest.strip_prefix(label)?;
        let digits;
        (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        digits.parse::<u32>().ok()
    };
    let total = number("Tests run: ")?;
    let failed = number(", Failures: ")?.saturating_add(number(", Errors: ")?);
    let skipped = number(", Skipped: ")?;
    let passed_on_retry = number(", Flakes: ").unwrap_or(0);
    let passed = total.saturating_sub(failed).saturating_sub(skipped);
    Some((Counts { passed, passed_on_retry, failed, skipped, ..Counts::default() }, rest))
}

/// The class and the method in `total(shop.CartTest)`, `shop.CartTest.total` or a bare `total`.
/// The method is empty where the class itself is meant.
pub(super) fn split_test<'a>(test: &'a str, running: &'a str) -> (&'a str, &'a str) {
    if test == running {
        return (running, "");
    }
    if let Some((method, class)) = test.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        // `total(Cart)` is a method and the type of its parameter.
        if class == running || (class.contains('.') && jvm::is_class_name(class)) {
            let method = method.strip_prefix(class).map_or(method, |rest| rest.trim_start_matches('.'));
            return (class, method);
        }
    }
    if let Some(method) = test.strip_prefix(running).and_then(|rest| rest.strip_prefix('.')) {
        return (running, method);
    }
    let path = test.split(['(', '[', '{', ' ']).next().unwrap_or(test);
    let is_class =
        |class: &str| class.rsplit('.').next().is_some_and(|it| it.starts_with(char::is_uppercase));
    match path.rsplit_once('.') {
        Some((class, _)) if is_class(class) => (class, &test[class.len() + 1..]),
        Some(_) if path == test && is_class(test) => (test, ""),
        _ => (running, test),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_version_names_a_test_in_its_own_way() {
        for (test, class, method) in [
            ("total(shop.CartTest)", "shop.CartTest", "total"),
            ("total[0: f(1.5)](shop.Other)", "shop.Other", "total[0: f(1.5)]"),
            ("shop.CartTest.total(shop.CartTest)", "shop.CartTest", "total"),
            ("total{int}[2]", "shop.CartTest", "total{int}[2]"),
            ("shop.CartTest.total(Cart)", "shop.CartTest", "total(Cart)"),
            ("shop.CartTest$Empty.total(int)[2]", "shop.CartTest$Empty", "total(int)[2]"),
            ("shop.Other", "shop.Other", ""),
            ("shop.CartTest(shop.CartTest)", "shop.CartTest", ""),
        ] {
            assert_eq!(super::split_test(test, "shop.CartTest"), (class, method));
        }
    }
}
