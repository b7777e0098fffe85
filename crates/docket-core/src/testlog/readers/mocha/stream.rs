//! Mocha's `json-stream` reporter, which prints an event a line.

use super::RUNNER;
use super::json::Entry;
use crate::testlog::clean::{Cue, Line};
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{Ending, Outcome, Run};

const START: &str = "[\"start\",{\"total\":";

#[derive(Default)]
pub(crate) struct MochaStream(Option<Run>);

impl Reader for MochaStream {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start(START)]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if line.text.starts_with(START) {
            self.finish(runs);
            self.0 = Some(Run::new(&RUNNER));
        }
        let Some(run) = &mut self.0 else { return Claim::None };
        let Some((event, body)) =
            line.text.strip_prefix("[\"").and_then(|it| it.strip_suffix(']')?.split_once("\","))
        else {
            return Claim::Sure;
        };
        let number = |key: &str| body.split_once(key)?.1.split_once(',')?.0.parse::<u32>().ok();
        let entry = || serde_json::from_str::<Entry>(body).ok();
        match (event, number("\"pending\":").zip(number("\"failures\":"))) {
            ("pass", _) => entry().into_iter().for_each(|it| it.add_to(run, Outcome::Passed)),
            ("fail", _) => entry().into_iter().for_each(|it| it.add_to(run, Outcome::Failed)),
            // A failure whose line could not be read leaves the run cut off.
            ("end", Some((pending, failures))) if failures == 0 || run.is_red() => {
                run.counts.get_or_insert_default().skipped = pending;
                run.ending = Ending::Finished;
                self.finish(runs);
                return Claim::None;
            }
            _ => {}
        }
        Claim::Sure
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.0.take().into_iter().for_each(|run| runs.close(run));
    }
}
