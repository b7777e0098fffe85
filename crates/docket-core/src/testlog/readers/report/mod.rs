//! What the readers of reports have in common. A report is a document, such as JUnit XML.

mod xml;

pub(super) use self::xml::{Elements, Xml};

use super::{Claim, Reader, Runs};
use crate::testlog::Run;
use crate::testlog::clean::{Cue, Line};

/// Parses a report that is pushed in piece by piece.
pub(crate) trait Report {
    /// Returns how the first line of the report looks.
    fn cues(&self) -> &'static [Cue];

    /// Takes the next bytes. Those that follow the report, and are no part of one, go to `on_other`.
    fn feed(&mut self, piece: &[u8], on_other: &mut dyn FnMut(&[u8]));

    fn progress(&self) -> Progress;

    /// Returns the run, or a clause that says what is wrong and where: "its XML is cut off at line 7".
    fn finish(self: Box<Self>) -> Result<Run, String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// The bytes so far could be the start of anything.
    Undecided,
    /// They are not this kind of report.
    Foreign,
    Open,
    /// The report has ended, or has a fault.
    Over,
}

/// Reads a report that comes after other output, such as the banner of `npm test`, or behind a CI system's prefixes.
#[derive(Default)]
pub(super) struct Printed<R>(Option<Box<R>>);

impl<R: Report + Default> Reader for Printed<R> {
    fn cues(&self) -> &'static [Cue] {
        R::default().cues()
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let report = self.0.get_or_insert_default();
        [line.text, "\n"].iter().for_each(|text| report.feed(text.as_bytes(), &mut |_| {}));
        match report.progress() {
            Progress::Undecided => return Claim::Maybe,
            Progress::Open => return Claim::Sure,
            Progress::Foreign | Progress::Over => self.finish(runs),
        }
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        let is_report = |report: &R| matches!(report.progress(), Progress::Open | Progress::Over);
        match self.0.take().filter(|report| is_report(report)).map(Report::finish) {
            Some(Ok(run)) => runs.close(run),
            Some(Err(fault)) => runs.report_fault = Some(format!("{fault} of the report that it prints")),
            None => {}
        }
    }
}
