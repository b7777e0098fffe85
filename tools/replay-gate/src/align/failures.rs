//! Pairs the failures of two logs by their tasks and names.

use std::collections::HashSet;

use docket_core::testlog::{Failure, Map, Name, SOME_FOLDER};

use super::{FIRST, SECOND, Tasks, group_names};
use crate::noise::Comparer;
use crate::side::Side;

/// The failures that go by one name in one task.
#[derive(Default)]
pub struct FailurePair<'a> {
    pub task: &'a str,
    /// The failures in each log. Either list may be empty.
    pub failures: [Vec<&'a Failure>; 2],
}

/// In each task, tests pair with tests and errors with errors. The errors come first.
pub fn pair_failures<'a>(sides: [&'a Side; 2], tasks: Tasks, comparer: Comparer<'_>) -> Vec<FailurePair<'a>> {
    let mut errors = pair_by_name(sides, true, tasks, comparer);
    join_errors_of_one_file(&mut errors, comparer);
    let mut tests = pair_by_name(sides, false, tasks, comparer);
    part_lookalikes(&mut tests, sides);
    errors.append(&mut tests);
    errors
}

fn pair_by_name<'a>(
    sides: [&'a Side; 2],
    are_errors: bool,
    tasks: Tasks,
    comparer: Comparer<'_>,
) -> Vec<FailurePair<'a>> {
    let mut by_task = Map::<_, [Vec<&Failure>; 2]>::default();
    for side in [FIRST, SECOND] {
        for failure in sides[side].failures.iter().filter(|it| it.error.is_some() == are_errors) {
            by_task.entry(tasks.of_failure(side, failure)).or_default()[side].push(failure);
        }
    }
    let mut pairs = Vec::new();
    for (task, lists) in by_task {
        let [first, second] = lists.each_ref().map(|list| list.iter().map(|it| &it.name).collect::<Vec<_>>());
        for group in group_names(&first, &second, comparer) {
            let members =
                |side: usize, indexes: &[usize]| indexes.iter().map(|&at| lists[side][at]).collect();
            pairs.push(FailurePair {
                task,
                failures: [members(FIRST, &group.first), members(SECOND, &group.second)],
            });
        }
    }
    pairs
}

/// Two names that differ in what looks like noise, such as a UUID, are two tests if one log has both.
fn part_lookalikes<'a>(pairs: &mut Vec<FailurePair<'a>>, sides: [&'a Side; 2]) {
    // Without its scope, a name can be that of several tests.
    let are_lookalikes = |pair: &FailurePair<'_>| match pair.failures.each_ref().map(|list| list.first()) {
        [Some(a), Some(b)] => a.name != b.name && a.name.scope().is_empty() == b.name.scope().is_empty(),
        _ => false,
    };
    if !pairs.iter().any(are_lookalikes) {
        return;
    }
    let mut parted = Vec::new();
    for side in [FIRST, SECOND] {
        let tests = sides[1 - side].reading.distinct_runs().flat_map(|run| &run.tests);
        let unfailed: HashSet<&Name> =
            tests.filter(|(_, test)| test.counts.failed == 0).map(|(name, _)| name).collect();
        for pair in pairs.iter_mut().filter(|pair| are_lookalikes(pair)) {
            for failure in pair.failures[side].extract_if(.., |it| unfailed.contains(&it.name)) {
                parted.push_mut(FailurePair { task: pair.task, ..FailurePair::default() }).failures[side]
                    .push(failure);
            }
        }
    }
    pairs.append(&mut parted);
}

/// An error's subject can be an absolute path in another checkout, or a file whose directory the log leaves out.
fn join_errors_of_one_file(pairs: &mut [FailurePair<'_>], comparer: Comparer<'_>) {
    /// The search is quadratic. Any errors past this many are reported as being in only one log.
    const MOST_JOINED: usize = 100;
    let [firsts, seconds] = [FIRST, SECOND].map(|side| {
        let unpaired = (0..pairs.len()).filter(|&at| pairs[at].failures[1 - side].is_empty());
        unpaired.take(MOST_JOINED).collect::<Vec<_>>()
    });
    for first in firsts {
        let is_same = |second: &&usize| match (
            &pairs[first].failures[FIRST][..],
            &pairs[**second].failures[SECOND][..],
        ) {
            ([a, ..], [b, ..]) if pairs[first].task == pairs[**second].task => {
                let [a, b] = [a.name.as_str(), b.name.as_str()];
                comparer.same_text(a, b) || may_be_one_file(a, b)
            }
            _ => false,
        };
        if let Some(&second) = seconds.iter().find(is_same) {
            pairs[first].failures[SECOND] = std::mem::take(&mut pairs[second].failures[SECOND]);
        }
    }
}

/// Whether one path leaves out its directories, and the other has the same base name.
fn may_be_one_file(first: &str, second: &str) -> bool {
    let [first_base, second_base] = [first, second].map(|path| path.rsplit(['/', '\\', ' ']).next());
    first.starts_with(SOME_FOLDER) != second.starts_with(SOME_FOLDER) && first_base == second_base
}
