//! libtest's `--format json`, which prints an event a line.

use serde::Deserialize;

use super::{RUNNER, test_name};
use crate::testlog::clean::drawn;
use crate::testlog::languages::rust::panic::Panics;
use crate::testlog::readers::Runs;
use crate::testlog::{Counts, Ending, Outcome, Run};

pub(super) const START: &str = "{ \"type\": ";

#[derive(Default)]
pub(super) struct Events(Option<Run>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    event: String,
    /// Empty in an event of the whole target.
    name: String,
    stdout: String,
    message: String,
    filtered_out: u32,
}

impl Events {
    /// Says whether a run is in progress after this line.
    pub(super) fn read(&mut self, text: &str, target: &mut String, runs: &mut Runs) -> bool {
        let event = text.starts_with(START).then(|| serde_json::from_str::<Event>(text).ok()).flatten();
        match (event, &mut self.0) {
            (Some(event), _) if event.name.is_empty() && event.event == "started" => {
                self.finish(runs);
                self.0 = Some(Run { target: std::mem::take(target), ..Run::new(&RUNNER) });
            }
            (Some(event), Some(run)) if event.name.is_empty() && matches!(&*event.event, "ok" | "failed") => {
                let named = run.named_counts();
                // A line that was too long to read leaves a failure unnamed.
                let failed = named.failed.max(u32::from(event.event == "failed"));
                run.counts = Some(Counts { failed, deselected: event.filtered_out, ..named });
                run.ending = Ending::Finished;
                self.finish(runs);
            }
            (Some(event), Some(run)) => event.add_to(run),
            _ => {}
        }
        self.0.is_some()
    }

    pub(super) fn finish(&mut self, runs: &mut Runs) {
        self.0.take().into_iter().for_each(|run| runs.close(run));
    }
}

impl Event {
    fn add_to(self, run: &mut Run) {
        let name = test_name(&self.name);
        match &*self.event {
            "ok" => run.record(name, Outcome::Passed),
            "ignored" => run.record(name, Outcome::Skipped),
            "failed" => {
                let mut panics = Panics::default();
                let note =
                    if self.message.is_empty() { self.message } else { format!("note: {}", self.message) };
                drawn(&[self.stdout, note].join("\n")).lines().for_each(|line| panics.read(line));
                run.fail(name, panics.finish());
            }
            _ => {}
        }
    }
}
