//! Finding the run in the second log that stands for one in the first.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use docket_core::testlog::Run;

use super::Tasks;

/// How far ahead a run is looked for, which keeps the search linear.
const WINDOW: usize = 16;

/// What two runs must have in common, from the surest sign to the least.
#[derive(Clone, Copy)]
enum Way {
    TargetAndTest,
    Test,
    Target,
}

fn share_a_test(first: &Run, second: &Run) -> bool {
    first.tests.keys().take(WINDOW).any(|name| second.tests.contains_key(name))
}

/// Packages can have a test of one name, and run in any order.
fn have_the_same_tests(first: &Run, second: &Run) -> bool {
    !first.tests.is_empty()
        && first.tests.len() == second.tests.len()
        && first.tests.keys().all(|name| second.tests.contains_key(name))
        && first.names_every_pass()
}

/// A log may leave a target unnamed, or give only the `shop` of cargo's `src/lib.rs (shop)`.
fn may_be_one_target(first: &str, second: &str) -> bool {
    let shortens = |short: &str, long: &str| {
        short.is_empty()
            || long.strip_suffix(')').and_then(|it| it.rsplit_once('(')).is_some_and(|it| it.1 == short)
    };
    shortens(first, second) || shortens(second, first)
}

/// Each run of the first log with its counterpart, without repeats.
///
/// A run pairs only within its task. Runs with a target pair by it. The rest pair by their tests, or else in order,
/// where up to `new_targets` runs that `is_enough` turns down may be passed over as the patch's own.
pub fn pair_runs<'a>(
    first: &[&'a Run],
    second: &'a [Arc<Run>],
    tasks: Tasks,
    mut new_targets: usize,
    is_enough: impl Fn(&Run, &Run) -> bool,
) -> Vec<(&'a Run, Option<&'a Run>)> {
    let kind = |run: &'a Run| (tasks.key(&run.task), run.runner.name);
    let mut by_target: HashMap<_, BTreeSet<usize>> = HashMap::new();
    let mut by_runner: HashMap<_, BTreeSet<usize>> = HashMap::new();
    for (at, run) in second.iter().enumerate() {
        by_runner.entry(kind(run)).or_default().insert(at);
        if !run.target.is_empty() {
            by_target.entry((kind(run), &*run.target)).or_default().insert(at);
        }
    }
    // Names can be swapped among runs, but one that the second log has nowhere is not another run's.
    let targets: HashSet<_> = second.iter().map(|run| (kind(run), &*run.target)).collect();
    let is_gone = |run: &'a Run| {
        let may_be_it =
            |it: &'a Arc<Run>| kind(it) == kind(run) && may_be_one_target(&run.target, &it.target);
        !targets.contains(&(kind(run), &*run.target)) && !second.iter().take(4 * WINDOW).any(may_be_it)
    };
    let mut named = vec![None; first.len()];
    for way in [Way::TargetAndTest, Way::Test, Way::Target] {
        for (run, pair) in first.iter().zip(&mut named).filter(|(_, pair)| pair.is_none()) {
            let Some(free) = by_runner.get_mut(&kind(run)) else { continue };
            let namesakes = by_target.get_mut(&(kind(run), &*run.target));
            let namesake = namesakes.as_ref().and_then(|it| it.first().copied());
            *pair = match way {
                Way::TargetAndTest => {
                    namesake.filter(|&at| !run.may_be_misnamed || share_a_test(run, &second[at]))
                }
                Way::Test if run.may_be_misnamed && run.names_every_pass() && !is_gone(run) => {
                    free.iter().copied().take(4 * WINDOW).find(|&at| share_a_test(run, &second[at]))
                }
                Way::Test => None,
                Way::Target => namesake,
            };
            if let Some(at) = pair {
                free.remove(at);
                by_target.get_mut(&(kind(run), &*second[*at].target)).map(|it| it.remove(at));
            }
        }
    }

    let mut in_order = |run: &'a Run| {
        let Some(free) = by_runner.get_mut(&kind(run)) else {
            // One runner can wrap another, as CTest does GoogleTest. Names then stand in for the totals.
            let is_wrapped = |other: &Arc<Run>| {
                tasks.key(&run.task) == tasks.key(&other.task)
                    && run.names_every_pass()
                    && share_a_test(run, other)
                    && other.names_every_pass()
            };
            return second.iter().take(WINDOW).position(is_wrapped);
        };
        let window = || {
            free.iter().copied().take(WINDOW).filter(|&at| may_be_one_target(&run.target, &second[at].target))
        };
        let shares_a_test = |&at: &usize| share_a_test(run, &second[at]);
        let passed_over =
            window().take(new_targets + 1).position(|at| is_enough(run, &second[at])).unwrap_or(0);
        let at = window().find(|&at| have_the_same_tests(run, &second[at]));
        let at =
            at.or_else(|| window().filter(|_| run.names_every_pass() || run.is_red()).find(shares_a_test));
        let at = at.or_else(|| window().nth(passed_over).inspect(|_| new_targets -= passed_over))?;
        if passed_over > 0 {
            free.retain(|&other| other > at);
        }
        free.remove(&at);
        Some(at)
    };
    let mut seen = HashSet::new();
    let pairs =
        first.iter().zip(named).map(|(&run, at)| (run, at.or_else(|| in_order(run)).map(|at| &second[at])));
    pairs
        .filter(|(first, second)| seen.insert((std::ptr::from_ref(*first), second.map(Arc::as_ptr))))
        .map(|(first, second)| (first, second.map(Arc::as_ref)))
        .collect()
}
