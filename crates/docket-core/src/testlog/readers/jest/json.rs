//! The report of `jest --json`, which Vitest's `json` reporter prints too. All of it is one line.
//!
//! Known limits: The report does not say where the project starts, so a file is known by its base name. Where both
//! streams share a pipe, a long report can land inside another line, which `--outputFile` avoids.

use serde::Deserialize;

use super::{NOT_RUN, RUNNER, SEPARATOR, failure};
use crate::testlog::clean::{Cue, Line, drawn};
use crate::testlog::languages::javascript::{split_code, vitest};
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{CUT, Detail, Ending, ErrorKind, Name, Outcome, Place, Reason, Run, SOME_FOLDER};
use crate::text::AnyOf;

const JEST_REPORT: &str = "{\"numFailedTestSuites\":";
const VITEST_REPORT: &str = "{\"numTotalTestSuites\":";

#[derive(Default)]
pub(crate) struct JestJson;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    success: bool,
    test_results: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    message: String,
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    /// Since Jest 21.
    #[serde(default)]
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    /// Vitest has a null for a thrown value that is no `Error`.
    failure_messages: Option<Vec<Option<String>>>,
    /// Jest counts the attempts. Vitest keeps the messages of those that failed.
    #[serde(default)]
    invocations: u32,
}

impl Reader for JestJson {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start(JEST_REPORT), Cue::Start(VITEST_REPORT)]
    }

    fn one_line_runs(&self) -> &'static [&'static str] {
        &[JEST_REPORT, VITEST_REPORT]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let is_vitests = line.text.starts_with(VITEST_REPORT);
        if is_vitests || line.text.starts_with(JEST_REPORT) {
            let mut run = Run::new(if is_vitests { &vitest::RUNNER } else { &RUNNER });
            let report = serde_json::Deserializer::from_str(line.text).into_iter::<Report>().next();
            report.and_then(Result::ok).into_iter().for_each(|report| report.add_to(&mut run));
            // Another reporter may just have shown the same run, and shows more of it.
            let is_alike = |shown: &Run| {
                let is_placed = |it: &Name| !it.scope().is_empty() && !it.scope().starts_with(SOME_FOLDER);
                let names_files = !shown.suites.is_empty() || shown.tests.keys().all(is_placed);
                shown.runner == run.runner
                    && names_files
                    && run.counts.is_none_or(|it| shown.counts == Some(it))
            };
            let shown = runs.reopen_if(is_alike);
            runs.add(shown.unwrap_or(run));
        }
        Claim::None
    }

    fn finish(&mut self, _: &mut Runs) {}
}

impl Report {
    fn add_to(self, run: &mut Run) {
        // If any path is outside of a directory, then the first or the last in order is.
        let names = || self.test_results.iter().map(|file| &file.name);
        let paths: Vec<_> = names().min().into_iter().chain(names().max()).cloned().collect();
        for file in self.test_results {
            // Its path is absolute, and the report does not say where the project is.
            let (folder, base) = file.name.rsplit_once(['/', '\\']).unwrap_or(("", &file.name));
            let subject = [SOME_FOLDER, base].concat();
            // A folder that some file is outside of is the project's own, and tells two `index.test.js` apart.
            let is_outside =
                |path: &String| !path.strip_prefix(folder).is_some_and(|it| it.starts_with(['/', '\\']));
            let folder = folder.rsplit(['/', '\\']).next().filter(|_| paths.iter().any(is_outside));
            if file.status == "failed" && file.assertion_results.iter().all(|test| test.status != "failed") {
                let has_run = file.assertion_results.iter().any(|test| test.status == "passed");
                let kind = if has_run { ErrorKind::Other } else { ErrorKind::Load };
                // Jest puts in the message what its other reporters have as a heading.
                let message = file.message.split_once(NOT_RUN).map_or(&*file.message, |(_, rest)| rest);
                run.add_error(kind, &subject, placed(reason(message, run), folder));
            }
            file.assertion_results.into_iter().for_each(|test| test.add_to(&subject, folder, run));
        }
        if !self.success && !run.is_red() && !run.tests.is_empty() {
            run.add_error(ErrorKind::Other, "", Reason::unseen());
        }
        (run.counts, run.ending) = (Some(run.named_counts()), Ending::Finished);
    }
}

impl Test {
    fn add_to(mut self, file: &str, folder: Option<&str>, run: &mut Run) {
        self.ancestor_titles.retain(|title| !title.is_empty());
        self.ancestor_titles.push(self.title);
        let name = if run.runner == &RUNNER {
            Name::within(file, SEPARATOR, &self.ancestor_titles.join(SEPARATOR))
        } else {
            vitest::test_name(&[file, " > ", &self.ancestor_titles.join(" > ")].concat())
        };
        let has_messages = self.failure_messages.as_ref().is_some_and(|messages| !messages.is_empty());
        let outcome = match &*self.status {
            "passed" if self.invocations > 1 || has_messages => Outcome::PassedOnRetry,
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        run.record(name.clone(), outcome);
        for message in self.failure_messages.iter().flatten().filter(|_| outcome == Outcome::Failed) {
            let reason = message.as_ref().map_or_else(Reason::unseen, |message| reason(message, run));
            run.explain(name.clone(), placed(reason, folder));
        }
    }
}

fn placed(mut reason: Reason, folder: Option<&str>) -> Reason {
    folder.into_iter().for_each(|folder| reason.push_place(Place::Directory, &[folder, "/"].concat()));
    reason
}

fn reason(message: &str, run: &Run) -> Reason {
    let is_jests = run.runner == &RUNNER;
    // Jest's own reporters drop the name of a plain error, and indent the rest.
    let message = message.strip_prefix("Error: ").filter(|_| is_jests).unwrap_or(message);
    let lines: Vec<_> = drawn(message).lines().map(|line| ["    ", line].concat()).collect();
    let mut lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
    if is_jests {
        return failure::reason(&lines);
    }
    let coded = lines.first().and_then(|first| split_code(first.trim_ascii_start()));
    if let Some((heading, _)) = &coded {
        lines[0] = heading;
    }
    // Vitest shortens large values, and leaves out the diff that would show them.
    let mut reason = match lines.first().filter(|line| line.contains_any(&["…", "Array(", "Object ("])) {
        Some(shortened) => Reason::new(&format!("{shortened}{CUT}")),
        None => vitest::reason(&lines),
    };
    coded.iter().for_each(|(_, code)| reason.push_detail(Detail::ErrorCode, code));
    reason
}
