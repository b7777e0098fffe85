//! The summary that gotestsum ends with, which in most of its formats stands in for `go test`'s own lines.

use super::package::parents;
use crate::testlog::clean::{Recent, counted};
use crate::testlog::languages::go::line::Trailer;
use crate::testlog::languages::go::quoted::Quoted;
use crate::testlog::readers::Runs;
use crate::testlog::{Counting, Counts, Detail, Ending, ErrorKind, Name, Outcome, Reason, Run, Runner};

pub(super) const RUNNER: Runner = Runner::new("gotestsum", "--format standard-verbose");

#[derive(Default)]
pub(super) struct Summary {
    /// `go test`'s own lines came first, and have been read.
    follows_packages: bool,
    section: Section,
    skipped: Vec<Name>,
    failures: Vec<Failure>,
    /// What `go test` wrote to stderr: the compiler's errors.
    errors: Reason,
}

#[derive(Default, PartialEq)]
enum Section {
    #[default]
    Skipped,
    Failed,
    Errors,
}

struct Failure {
    package: String,
    /// Empty where the package itself failed.
    test: String,
    rerun: u32,
    output: Quoted,
}

/// `DONE 2 runs, 7 tests, 1 skipped, 1 failure in 0.833s`.
#[derive(Default)]
pub(super) struct Totals {
    reruns: u32,
    tests: u32,
    skipped: u32,
    failures: u32,
    errors: u32,
}

impl Totals {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (counts, _) = text.strip_prefix("DONE ")?.strip_suffix('s')?.rsplit_once(" in ")?;
        let mut totals = Self::default();
        for part in counts.split(',') {
            match counted(part)? {
                (runs, "runs") => totals.reruns = runs.saturating_sub(1),
                (tests, "tests") => totals.tests = tests,
                (skipped, "skipped") => totals.skipped = skipped,
                (failures, "failure" | "failures") => totals.failures = failures,
                (errors, "error" | "errors") => totals.errors = errors,
                _ => return None,
            }
        }
        counts.contains(" tests").then_some(totals)
    }
}

impl Summary {
    pub(super) fn start(text: &str, recent: &Recent) -> Option<Self> {
        let starts =
            matches!(text, "=== Skipped" | "=== Failed" | "=== Errors") || Totals::parse(text).is_some();
        let is_trailer = |text| Trailer::parse(text).is_some();
        let follows_packages =
            || recent.iter().find(|it| !matches!(*it, "" | "FAIL")).is_some_and(is_trailer);
        starts.then(|| Self { follows_packages: follows_packages(), ..Self::default() })
    }

    pub(super) fn read(&mut self, text: &str) {
        let heading = |mark| {
            text.strip_prefix(mark)?
                .split_once(' ')
                .and_then(|(package, rest)| Some((package, rest.split_once(' ')?)))
        };
        if text == "=== Failed" {
            self.section = Section::Failed;
        } else if text == "=== Errors" {
            self.section = Section::Errors;
        } else if let Some((_, (test, _))) = heading("=== SKIP: ") {
            self.skipped.push(Name::new(test));
        } else if let Some((package, (test, rest))) = heading("=== FAIL: ") {
            let rerun =
                rest.strip_prefix("(re-run ").and_then(|it| it.split_once(')')?.0.parse().ok()).unwrap_or(0);
            self.failures.push(Failure {
                package: package.into(),
                test: test.into(),
                rerun,
                output: Quoted::new(test),
            });
        } else if self.section == Section::Errors && !text.starts_with("go: downloading ") {
            self.errors.push(text);
        } else if let (Section::Failed, Some(failure)) = (&self.section, self.failures.last_mut()) {
            failure.output.read(text);
        }
    }

    pub(super) fn close(mut self, totals: &Totals, runs: &mut Runs) {
        if self.follows_packages && is_repeat(totals, runs) {
            return;
        }
        let mut run = Run { ending: Ending::Finished, counting: Counting::WithParents, ..Run::new(&RUNNER) };
        // Each round of reruns has its totals. The first counts the tests, and the last says which still fail.
        let first_round =
            (0..totals.reruns).map_while(|_| runs.reopen_if(|run| run.runner == &RUNNER)).last();
        let earlier_failures: Vec<_> = self.failures.extract_if(.., |it| it.rerun != totals.reruns).collect();
        let parents = parents(self.failures.iter().map(|failure| failure.test.as_str()));
        let mut failed = if self.section == Section::Skipped { totals.failures } else { 0 };
        for failure in &self.failures {
            let mut reason = failure.output.reason();
            if failure.test.is_empty() {
                let kind = if failure.output.is_not_built { ErrorKind::Load } else { ErrorKind::Other };
                run.add_error(kind, &failure.package, reason);
                continue;
            }
            failed += 1;
            if !(failure.output.is_silent() && parents.contains(failure.test.as_str())) {
                reason.push_detail(Detail::Package, &failure.package);
                run.explain(Name::new(&failure.test), reason);
            }
        }
        for name in earlier_failures.iter().filter(|it| !it.test.is_empty()).map(|it| Name::new(&it.test)) {
            if !run.tests.contains_key(&name) && !parents.contains(name.as_str()) {
                run.pass_on_retry(name);
            }
        }
        if totals.errors > 0 && !self.errors.is_empty() {
            run.add_error(ErrorKind::Load, "", self.errors);
        }
        self.skipped.into_iter().for_each(|name| run.record(name, Outcome::Skipped));
        let (tests, skipped) = first_round
            .and_then(|it| it.counts)
            .map_or((totals.tests, totals.skipped), |it| (it.total(), it.skipped));
        let passed = tests.saturating_sub(skipped).saturating_sub(failed);
        run.counts = Some(Counts { passed, failed, skipped, ..Counts::default() });
        if self.follows_packages { runs.add(run) } else { runs.close(run) }
    }
}

/// Whether the packages' own runs have named their tests. Under `standard-quiet` they say only `ok` or `FAIL`,
/// so those that failed are taken back, for the summary to explain.
fn is_repeat(totals: &Totals, runs: &mut Runs) -> bool {
    let (mut packages, mut is_repeat) = (Vec::new(), false);
    while let Some(run) = runs.reopen_if(|run| !is_repeat && run.runner == &super::RUNNER) {
        is_repeat = !run.tests.is_empty();
        packages.push(run);
    }
    let is_kept = |run: &Run| is_repeat || !run.is_red() || (totals.failures, totals.errors) == (0, 0);
    packages.into_iter().rev().filter(is_kept).for_each(|run| runs.add(run));
    is_repeat
}
