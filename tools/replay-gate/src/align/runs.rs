//! Finds the run in the second log that stands for one in the first.
//!
//! Known limit: Shards in one log are runs of their own, so a new test that moves others to another shard makes them
//! seem deleted.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use docket_core::testlog::{Ending, Run, TargetNames, hash_in_any_order};

use super::{FIRST, SECOND, Tasks};

/// How far ahead a run is looked for, which keeps the search linear.
const WINDOW: usize = 16;

/// Returns each run of the first log with its counterpart, without repeats.
///
/// A run pairs only within its task and runner. Runs with a target pair by it. The rest pair by their tests, or else
/// in order, where up to `new_targets` smaller runs may be passed over because the patch added them.
pub fn pair_runs<'a>(
    first: &[&'a Run],
    second: &'a [Arc<Run>],
    tasks: Tasks,
    new_targets: usize,
) -> Vec<(&'a Run, Option<&'a Run>)> {
    let mut unpaired = Unpaired::new(second, tasks, new_targets);
    let mut partners = vec![None; first.len()];
    // The surest way comes first.
    for way in [Unpaired::by_target_and_test, Unpaired::by_test, Unpaired::by_target, Unpaired::in_order] {
        for (run, partner) in first.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = way(&mut unpaired, run).inspect(|&at| unpaired.remove(at));
        }
    }
    let mut seen = HashSet::new();
    let pairs = first.iter().zip(partners).map(|(&run, at)| (run, at.map(|at| &*second[at])));
    pairs
        .filter(|&(first, second)| seen.insert((std::ptr::from_ref(first), second.map(std::ptr::from_ref))))
        .collect()
}

/// A task and the name of a runner.
type Kind<'a> = (&'a str, &'static str);

/// The runs of the second log that have no partner yet, by their indexes.
struct Unpaired<'a> {
    runs: &'a [Arc<Run>],
    tasks: Tasks,
    by_kind: HashMap<Kind<'a>, BTreeSet<usize>>,
    by_target: HashMap<(Kind<'a>, &'a str), BTreeSet<usize>>,
    new_targets: usize,
}

impl<'a> Unpaired<'a> {
    fn new(runs: &'a [Arc<Run>], tasks: Tasks, new_targets: usize) -> Self {
        let mut unpaired =
            Self { runs, tasks, by_kind: HashMap::new(), by_target: HashMap::new(), new_targets };
        for (at, run) in runs.iter().enumerate() {
            let kind = unpaired.kind(SECOND, run);
            unpaired.by_kind.entry(kind).or_default().insert(at);
            unpaired.by_target.entry((kind, &run.target)).or_default().insert(at);
        }
        unpaired
    }

    fn kind(&self, side: usize, run: &'a Run) -> Kind<'a> {
        (self.tasks.of_run(side, run), run.runner.name)
    }

    fn remove(&mut self, at: usize) {
        let (run, kind) = (&self.runs[at], self.kind(SECOND, &self.runs[at]));
        self.by_kind.entry(kind).or_default().remove(&at);
        self.by_target.entry((kind, &run.target)).or_default().remove(&at);
    }

    fn by_target(&mut self, run: &'a Run) -> Option<usize> {
        self.by_target
            .get(&(self.kind(FIRST, run), &run.target))?
            .first()
            .copied()
            .filter(|_| !run.target.is_empty())
    }

    fn by_target_and_test(&mut self, run: &'a Run) -> Option<usize> {
        self.by_target(run).filter(|&at| !may_be_misnamed(run) || share_a_test(run, &self.runs[at]))
    }

    /// Targets' names can be swapped among runs, but a name that the second log has nowhere is no other run's.
    fn by_test(&mut self, run: &'a Run) -> Option<usize> {
        let kind = self.kind(FIRST, run);
        let may_be_it =
            |it: &'a Arc<Run>| self.kind(SECOND, it) == kind && may_be_one_target(&run.target, &it.target);
        let has_target = || {
            self.by_target.contains_key(&(kind, &run.target))
                || self.runs.iter().take(4 * WINDOW).any(may_be_it)
        };
        let unpaired = self
            .by_kind
            .get(&kind)
            .filter(|_| may_be_misnamed(run) && run.names_every_pass() && has_target())?;
        unpaired.iter().copied().take(4 * WINDOW).find(|&at| share_a_test(run, &self.runs[at]))
    }

    fn in_order(&mut self, run: &'a Run) -> Option<usize> {
        let (runs, kind) = (self.runs, self.kind(FIRST, run));
        let Some(unpaired) = self.by_kind.get_mut(&kind) else { return self.under_another_runner(run) };
        let next = unpaired.iter().copied().take(WINDOW);
        let next: Vec<_> = next.filter(|&at| may_be_one_target(&run.target, &runs[at].target)).collect();
        let find = |is_it: fn(&Run, &Run) -> bool| next.iter().copied().find(|&at| is_it(run, &runs[at]));
        let passed_over = next
            .iter()
            .take(self.new_targets + 1)
            .position(|&at| has_as_many_tests(run, &runs[at]))
            .unwrap_or(0);
        let by_tests = find(have_the_same_tests)
            .or_else(|| find(share_a_test).filter(|_| run.names_every_pass() || run.is_red()));
        let at = by_tests
            .or_else(|| next.get(passed_over).copied().inspect(|_| self.new_targets -= passed_over))?;
        if passed_over > 0 {
            unpaired.retain(|&other| other > at);
        }
        Some(at)
    }

    /// One runner can wrap another, as CTest does GoogleTest. Their totals differ, so both must name their tests.
    fn under_another_runner(&self, run: &'a Run) -> Option<usize> {
        self.runs.iter().take(WINDOW).position(|other| {
            self.tasks.of_run(FIRST, run) == self.tasks.of_run(SECOND, other)
                && run.names_every_pass()
                && share_a_test(run, other)
                && other.names_every_pass()
        })
    }
}

fn may_be_misnamed(run: &Run) -> bool {
    run.runner.target_names == TargetNames::OnAnotherStream
}

fn has_as_many_tests(first: &Run, second: &Run) -> bool {
    first.totals().zip(second.totals()).is_none_or(|(first, second)| second.judged() >= first.judged())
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

/// Returns values that identify a run by its tests' names and by their files, as far as the log lists all of them.
pub fn fingerprints(run: &Run) -> impl Iterator<Item = (&'static str, u32, u64)> {
    let total = run.totals().filter(|_| run.ending == Ending::Finished).map(|totals| totals.total());
    let names = run.names_every_pass().then(|| hash_in_any_order(run.tests.keys()));
    let files = (!run.suites.is_empty()).then(|| hash_in_any_order(run.suites.keys()));
    [names, files].into_iter().filter_map(move |list| Some((run.runner.name, total?, list?)))
}
