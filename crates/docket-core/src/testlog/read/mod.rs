//! Reads a whole log in one pass.

mod crash;
mod dispatch;
mod reading;
mod reports;
mod state;
mod task_end;
mod tasks;
mod text_hash;
mod unclaimed;

use std::io::{self, Read};
use std::sync::Arc;

pub use self::reading::Reading;
use self::reports::Reports;
pub use self::state::State;
use self::state::{Content, End};
use self::tasks::Output;
use self::text_hash::TextHasher;
use crate::log;
use crate::secrets::Masker;
use crate::testlog::RunnerKind;
use crate::testlog::clean::{Clean, Splitter};
use crate::testlog::languages::last_words;
use crate::text::decode_stream;

/// Reads a log of any kind and size. Secrets of a known shape are masked first, so no part of one is in the reading.
pub fn read(source: impl Read) -> io::Result<Reading> {
    read_with(source, Masker::default(), |_| {})
}

/// As [`read`], with a masker that may know the values of secret variables too.
/// `watch` is shown each piece of the masked output.
pub fn read_with(mut source: impl Read, masker: Masker, mut watch: impl FnMut(&[u8])) -> io::Result<Reading> {
    read_pieces(&mut source, masker, &mut watch)
}

/// This is not generic, so that its loop is compiled once.
fn read_pieces(
    source: &mut dyn Read,
    mut masker: Masker,
    watch: &mut dyn FnMut(&[u8]),
) -> io::Result<Reading> {
    let mut source = TextHasher::new(decode_stream(source)?);
    let (mut reports, mut splitter, mut output) =
        (Reports::new(), Splitter::default(), Output::new(String::new(), 0));
    let (mut masked, mut is_blank) = (Vec::new(), true);
    let mut on_masked = |masked: &mut Vec<u8>| {
        watch(masked);
        is_blank = is_blank && masked.trim_ascii().is_empty();
        reports.feed(masked, &mut |text| splitter.feed(text, &mut |line| _ = output.read(line)));
        masked.clear();
    };
    let contents = log::read(&mut source, |piece| {
        masker.push(piece, &mut masked);
        on_masked(&mut masked);
    })?;
    masker.finish(&[], &mut masked);
    on_masked(&mut masked);
    splitter.finish(&mut |line| _ = output.read(Clean { is_unended: true, ..line }));

    let last_words = last_words::at_end(output.last_lines()).map(String::from);
    let (mut ended, unclaimed) = output.finish();
    let found = &mut ended.found;
    // A job that prints its report after running the tests has shown them already.
    if found.runs.iter().any(|run| run.runner.kind != RunnerKind::Report) {
        found.runs.retain(|run| run.runner.kind != RunnerKind::Report);
        found.report_fault = None;
    }
    match reports.finish() {
        Some(Ok(run)) => found.runs.push(Arc::new(run)),
        Some(Err(fault)) => found.report_fault = Some(fault),
        None => {}
    }
    let content = match (splitter.saw_nul, is_blank) {
        (true, _) => Content::Binary,
        (_, true) => Content::Blank,
        _ => Content::Text,
    };
    Ok(End { ended, unclaimed, content, last_words }.into_reading(contents, source.finish()))
}
