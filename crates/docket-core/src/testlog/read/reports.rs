//! Reads an output that is one report from its first byte, such as a JUnit XML file.

use crate::testlog::Run;
use crate::testlog::readers::{Progress, READERS, Report};

/// The kinds of report that the output may still be.
pub(super) struct Reports(Vec<Box<dyn Report>>);

impl Reports {
    pub(super) fn new() -> Self {
        Self(READERS.iter().filter_map(|row| row.new_report).map(|new| new()).collect())
    }

    /// Hands `on_text` whatever is not part of a report, which is all of the output unless it starts as one.
    pub(super) fn feed(&mut self, piece: &[u8], on_text: &mut dyn FnMut(&[u8])) {
        self.0.iter_mut().for_each(|report| report.feed(piece, on_text));
        if self.0.iter().any(|report| is_recognised(report.as_ref())) {
            self.0.retain(|report| is_recognised(report.as_ref()));
        } else {
            self.0.retain(|report| report.progress() == Progress::Undecided);
            on_text(piece);
        }
    }

    /// Returns `None` if the output was no report.
    pub(super) fn finish(self) -> Option<Result<Run, String>> {
        self.0.into_iter().find(|report| is_recognised(report.as_ref())).map(|report| report.finish())
    }
}

fn is_recognised(report: &dyn Report) -> bool {
    matches!(report.progress(), Progress::Open | Progress::Over)
}
