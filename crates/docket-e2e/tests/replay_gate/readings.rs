//! A snapshot of what is read from each fixture, kept beside the logs as `readings.snap`.
//!
//! After a change to a reader, `INSTA_UPDATE=always make test` rewrites them, and `git diff` shows what changed.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use docket_core::testlog::{self, Counts, Outcome, Reading, Run, State};
use docket_core::text::shorten;
use docket_e2e::fixture;

use crate::corpus::{self, Form};
use crate::libraries;

#[test]
fn each_fixture_is_read_as_its_snapshot_says() {
    for folder in corpus::folders() {
        let form = if folder.is_generic() { Form::WithExitCode } else { Form::Plain };
        let mut snapshot = Snapshot::default();
        for file in folder.runs.iter().map(|run| &run["file"]) {
            snapshot.add_log(file, &folder.log(file, form, &folder.output(file)));
        }
        snapshot.assert_is_stored_in(folder.path());
    }
    for folder in libraries::folders() {
        let mut snapshot = Snapshot::default();
        for file in ["red.log", "again.log", "other.log"] {
            snapshot.add_log(file, &fs::read(folder.join(file)).unwrap());
        }
        snapshot.assert_is_stored_in(&folder);
    }
}

/// Samples are written by hand, in the form of versions that could not be installed. Their names say what they show.
#[test]
fn each_sample_is_read_as_its_snapshot_says() {
    for folder in corpus::entries(&fixture("samples")) {
        let mut snapshot = Snapshot::default();
        for file in corpus::entries(&folder).iter().filter(|file| file.extension() == Some("log".as_ref())) {
            snapshot.add_log(file.file_name().unwrap().to_str().unwrap(), &fs::read(file).unwrap());
        }
        snapshot.assert_is_stored_in(&folder);
    }
}

/// The logs of one folder are much alike, so a list or reason that comes again only refers to its first place.
#[derive(Default)]
struct Snapshot {
    text: String,
    file: String,
    first_places: HashMap<String, String>,
}

impl Snapshot {
    fn add_log(&mut self, file: &str, log: &[u8]) {
        let reading = testlog::read(log).unwrap();
        self.file = file.into();
        self.text += &format!("{file}: {:?}\n", reading.state);
        reading.distinct_runs().for_each(|run| self.add_run(run));
        self.add_failures(&reading);
    }

    fn add_run(&mut self, run: &Run) {
        let totals = run.totals().map(totals_text).unwrap_or_default();
        let parts = [run.runner.name, &run.task, &run.target, &format!("{:?}", run.ending), &totals];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        self.text += &format!("  {}\n", parts.join(" | "));
        for outcome in [Outcome::Passed, Outcome::PassedOnRetry, Outcome::Skipped, Outcome::ExpectedFailure] {
            let tests = run.tests.iter().filter(|(_, test)| test.outcome() == outcome);
            let mut names: Vec<_> = tests.map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            self.add_section(&format!("{outcome:?}"), &names.join("; "));
        }
    }

    fn add_failures(&mut self, reading: &Reading) {
        let mut lines = Vec::new();
        for failure in reading.failures() {
            let kind = failure.error.map(|kind| format!(" ({kind:?} error)")).unwrap_or_default();
            let reasons: Vec<_> = failure.reasons.iter().map(ToString::to_string).collect();
            lines.push(format!("{}{kind}: {}", failure.name, shorten(&reasons.join("\n"), 600)));
        }
        if reading.state == State::CommandFailed {
            lines.push(reading.excerpt.required_lines().collect::<Vec<_>>().join("\n"));
        }
        lines.sort_unstable();
        self.add_section("Failed", &lines.join("\n").replace('\n', "\n      "));
    }

    fn add_section(&mut self, heading: &str, body: &str) {
        if let Some(file) = self.first_places.get(body) {
            self.text += &format!("    {heading}: as in {file}\n");
        } else if !body.is_empty() {
            self.text += &format!("    {heading}: {body}\n");
            self.first_places.insert(body.into(), self.file.clone());
        }
    }

    fn assert_is_stored_in(&self, folder: &Path) {
        insta::with_settings!(
            { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!("readings", self.text) }
        );
    }
}

fn totals_text(totals: Counts) -> String {
    let kinds = [
        (totals.failed, "failed"),
        (totals.passed, "passed"),
        (totals.passed_on_retry, "of them on a retry"),
        (totals.skipped, "skipped"),
        (totals.expected_failures, "expected to fail"),
        (totals.deselected, "deselected"),
    ];
    let kinds: Vec<_> = kinds.iter().filter(|(n, _)| *n > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    if kinds.is_empty() { "no tests".into() } else { kinds.join(", ") }
}
