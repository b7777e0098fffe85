//! Finds the runs that are in a log twice only because a step failed and was retried.
//!
//! Known limit: A step that is retried without a word is not recognised, and its second run then seems to be missing
//! from the fixed log.

use std::sync::Arc;

use docket_core::testlog::{Attempt, Run};

/// How many runs one attempt may have, which bounds the search.
const MOST_RUNS: usize = 64;

/// Returns the runs without those that only repeat an earlier attempt. Two runs that are merely alike both stay, since
/// they may be on two versions of a language.
pub fn without_retries(runs: &[Arc<Run>]) -> Vec<&Run> {
    let mut kept: Vec<&Run> = Vec::new();
    // The runs of the step that is being tried, and those of them that the present attempt has yet to repeat.
    let (mut step, mut unrepeated) = (0..0_usize, 0..0);
    let mut is_new_step = true;
    for run in runs {
        if run.attempt == Attempt::Retry {
            unrepeated = step.start.max(step.end.saturating_sub(MOST_RUNS))..step.end;
            is_new_step = true;
        }
        // An attempt goes in the same order, so the search uses up all that it passes.
        let is_repeat = unrepeated.any(|at| is_repeated(kept[at], run));
        if !is_repeat && !kept.last().is_some_and(|last| has_only_its_failures(last, run)) {
            if std::mem::take(&mut is_new_step) {
                step.start = kept.len();
            }
            kept.push(run);
            step.end = kept.len();
        }
    }
    kept
}

fn is_repeated(first: &Run, second: &Run) -> bool {
    is_same_target(first, second)
        && first.totals() == second.totals()
        && first.tests.len() == second.tests.len()
        && first.tests.keys().all(|name| second.tests.contains_key(name))
}

/// Whether the second run repeats only the failures of the first, as after `pytest || pytest --last-failed`.
fn has_only_its_failures(first: &Run, second: &Run) -> bool {
    let Some((was, is)) = first.totals().zip(second.totals()) else { return false };
    let has_failed = |name| first.tests.get(name).is_some_and(|test| test.counts.failed > 0);
    is_same_target(first, second)
        && was.passed > 0
        && is.judged() == was.failed
        && second.failing().next().is_some()
        && second.tests.keys().all(has_failed)
}

fn is_same_target(first: &Run, second: &Run) -> bool {
    (first.runner, &first.target, &first.task, &first.heading)
        == (second.runner, &second.target, &second.task, &second.heading)
}
