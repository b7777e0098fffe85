//! `--format json`, which prints the whole report as one line.

use serde::Deserialize;

use super::failure::is_frame;
use super::{Failure, RUNNER, Subject, example_name, outside, record_pass};
use crate::testlog::clean::{Line, Recent};
use crate::testlog::{Counts, Ending, ErrorKind, Outcome, Reason, Run};

pub(super) const START: &str = "{\"version\":";

#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    messages: Vec<String>,
    examples: Vec<Example>,
    summary: Summary,
}

#[derive(Deserialize)]
struct Example {
    description: String,
    full_description: String,
    status: String,
    exception: Option<Exception>,
}

#[derive(Deserialize)]
struct Exception {
    class: String,
    message: String,
}

#[derive(Deserialize)]
struct Summary {
    #[serde(default)]
    errors_outside_of_examples_count: u32,
}

pub(super) fn read(text: &str) -> Option<Run> {
    if !text.starts_with(START) {
        return None;
    }
    // No line break follows it, so what is printed next is on the same line.
    let Ok::<Report, _>(report) = serde_json::Deserializer::from_str(text).into_iter().next()? else {
        return text.contains("\"examples\":[{\"id\":\"").then(|| Run::new(&RUNNER));
    };
    let mut run = Run { ending: Ending::Finished, ..Run::new(&RUNNER) };
    let mut counts = Counts::default();
    for example in report.examples {
        let name = example_name(&example.full_description);
        let outcome = match example.status.as_str() {
            "passed" => Outcome::Passed,
            "pending" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        counts.add(outcome, 1);
        match example.full_description.strip_suffix(&example.description) {
            Some(group) if outcome == Outcome::Passed => record_pass(&mut run, group, &example.description),
            _ => run.record(name.clone(), outcome),
        }
        if let Some(Exception { class, message }) = example.exception.filter(|_| outcome == Outcome::Failed) {
            // The other formatters name every class but RSpec's own.
            let text = if class.contains("RSpec") { message } else { format!("{class}:\n{message}") };
            // `not_to raise_error` quotes a backtrace.
            run.explain(name, text.lines().filter(|line| !is_frame(line.trim())).collect());
        }
    }
    run.counts = Some(counts);
    if report.summary.errors_outside_of_examples_count > 0 {
        report.messages.iter().for_each(|message| read_error(message, &mut run));
        if run.errors.is_empty() {
            run.add_error(ErrorKind::Other, "", Reason::unseen());
        }
    }
    Some(run)
}

fn read_error(message: &str, run: &mut Run) {
    let mut lines = message.trim().lines();
    if let Some(Subject::Outside(kind, subject)) = lines.next().and_then(outside) {
        let (mut failure, recent) = (Failure::new(false), Recent::default());
        lines.for_each(|text| _ = failure.read(&Line::new(text, &recent)));
        run.add_error(kind, &subject, failure.finish());
    }
}
