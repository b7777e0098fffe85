//! A report that comes after other output, such as `npm test`'s banner, or with a CI system's prefixes.

use super::{RUNNER, Report};
use crate::testlog::Run;
use crate::testlog::readers::{Claim, Cue, Line, Reader, Runs};
use crate::testlog::search::Search;

#[derive(Default)]
pub(in super::super) struct Printed(Option<Report>);

impl Reader for Printed {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("<testsuite"), Cue::Start("<?xml ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.0.is_none() && !line.text.starts_with_any(&["<testsuite", "<?xml "]) {
            return Claim::None;
        }
        let report = self.0.get_or_insert_with(Report::new);
        [line.text, "\n"].iter().for_each(|text| report.feed(text.as_bytes(), &mut |_| {}));
        if report.fault.is_none() && !(report.tree.has_root && report.scanner.is_whole()) {
            return if report.tree.has_root { Claim::Sure } else { Claim::Maybe };
        }
        if let Some(Ok(Some(run))) = self.0.take().map(Report::finish) {
            runs.close(run);
        }
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.0.take().is_some_and(|report| report.tree.has_root) {
            runs.close(Run::new(&RUNNER));
        }
    }
}
