//! How findings name and quote failures.

use docket_core::testlog::{Run, in_task};

use crate::align::FailurePair;
use crate::finding::some_of;
use crate::side::Side;

/// Returns the name of a pair of failures, with its task.
pub(super) fn name(pair: &FailurePair<'_>) -> String {
    let name = pair.failures.iter().flatten().next().map_or("", |failure| failure.name.as_str());
    [name, &in_task(pair.task)].concat()
}

/// Returns the reasons that each log gives.
pub(super) fn reasons(pair: &FailurePair<'_>) -> [Option<String>; 2] {
    /// Thousands of failures can share a name, and only the start of a quote is shown.
    const MOST_REASONS: usize = 100;
    pair.failures.each_ref().map(|failures| {
        let reasons = failures.iter().flat_map(|failure| &failure.reasons).take(MOST_REASONS);
        (!failures.is_empty()).then(|| reasons.map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    })
}

/// Returns the names of a log's failures, or its excerpt if it names none.
pub(super) fn summary(side: &Side) -> Option<String> {
    let names = some_of(side.failures.iter().map(|failure| &failure.name));
    Some(if names.is_empty() { side.excerpt_text() } else { names })
}

/// Returns "; what failed there: a, b", or nothing.
pub(super) fn what_failed(run: &Run) -> String {
    listed_as_failed(run.failing().map(|(name, _)| name))
}

pub(super) fn listed_as_failed(names: impl Iterator<Item = impl ToString>) -> String {
    let names = some_of(names);
    if names.is_empty() { names } else { format!("; what failed there: {names}") }
}
