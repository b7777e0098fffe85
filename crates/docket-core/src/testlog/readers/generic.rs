//! Output that no other reader knows: its errors with their context, its totals, and its `ok` and `FAIL` marks.

use crate::testlog::Excerpt;
use crate::testlog::languages::plain;
use crate::testlog::{Ending, Name, Role, Run, Runner};

const RUNNER: Runner = Runner::new("the output", "");

/// The errors are looked for in `lines`, and the results in `all`.
pub(crate) fn read(lines: &[&str], all: &[&str]) -> Excerpt {
    let mut results = Run { ending: Ending::Finished, ..Run::new(&RUNNER) };
    for (name, outcome) in all.iter().filter_map(|line| plain::mark(line.trim())) {
        results.record(Name::new(name), outcome);
    }
    results.counts = plain::totals(all, results.named_counts());
    let lines = plain::excerpt_lines(lines);
    let has_only_totals = lines.iter().all(|line| line.role < Role::Error || plain::has_totals(&line.text));
    let only_counts_failures = has_only_totals && results.counts.is_some_and(|counts| counts.failed > 0);
    Excerpt { lines, results, only_counts_failures, shows_cause: true, is_partial: false }
}
