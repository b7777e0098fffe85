//! Naming runs after their headings, so that one package cannot stand in for another.
//!
//! A heading can be stale, or hold the name of a checkout. So it counts only where two logs bear each other out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Reading;
use crate::testlog::Run;
use crate::testlog::wrappers::Heading;

/// How many folders of one log are tried against those of the other, which bounds the search.
const TRIED: usize = 256;

impl Reading {
    /// Takes each run's heading for its task in both logs, or in neither. Says whether it did.
    pub fn name_packages(first: &mut Self, second: &mut Self) -> bool {
        let Some(starts) = starts_of_names([first, second]) else { return false };
        for (reading, start) in [first, second].into_iter().zip(starts) {
            // Runs that were one allocation stay one.
            let mut renamed = HashMap::<*const Run, Arc<Run>>::new();
            for run in &mut reading.runs {
                let known = renamed.entry(Arc::as_ptr(run)).or_insert_with(|| {
                    let task = run.heading.as_ref().map_or("", |heading| name(heading, start)).into();
                    Arc::make_mut(run).task = task;
                    Arc::clone(run)
                });
                *run = Arc::clone(known);
            }
        }
        true
    }

    /// Those of all runs, unless one has none or labels tell them apart already.
    fn headings(&self) -> Option<Vec<&Heading>> {
        let task = &self.runs.first()?.task;
        self.distinct_runs().map(|run| run.heading.as_ref().filter(|_| run.task == *task)).collect()
    }
}

fn name(heading: &Heading, start: usize) -> &str {
    match heading {
        Heading::Name(name) => name,
        Heading::Folder(folder) => folder.get(start..).unwrap_or(folder),
    }
}

/// How much of each log's folders is the checkout's, if the headings can be compared.
fn starts_of_names([first, second]: [&Reading; 2]) -> Option<[usize; 2]> {
    let headings = [first.headings()?, second.headings()?];
    let starts = match headings.each_ref().map(|headings| folders(headings)) {
        [first, second] if first.is_empty() && second.is_empty() => [0, 0],
        [first, second] => checkouts(&first, &second)?.map(str::len),
    };
    let [first, second] =
        [0, 1].map(|at| headings[at].iter().map(|it| name(it, starts[at])).collect::<HashSet<_>>());
    // A run that stopped at its first package shares no name with one that no longer tests it.
    let are_alike = !first.is_disjoint(&second) || first.len().min(second.len()) == 1;
    (are_alike && first.len().max(second.len()) > 1).then_some(starts)
}

fn folders<'a>(headings: &[&'a Heading]) -> Vec<&'a str> {
    let folder = |heading: &&'a Heading| match heading {
        Heading::Folder(folder) => Some(folder.as_str()),
        Heading::Name(_) => None,
    };
    headings.iter().filter_map(folder).collect()
}

/// The folder of each log below which their paths agree.
fn checkouts<'a>(first: &[&'a str], second: &[&'a str]) -> Option<[&'a str; 2]> {
    let parents = [common_parent(first)?, common_parent(second)?];
    let pairs = first.iter().take(TRIED).flat_map(|a| second.iter().take(TRIED).map(move |b| [*a, *b]));
    let by_a_folder = pairs.into_iter().find_map(|[a, b]| {
        let path = std::cmp::max_by_key(&a[parents[0].len()..], &b[parents[1].len()..], |it| it.len());
        let above = |folder: &'a str| folder.strip_suffix(path).filter(|it| it.ends_with('/'));
        Some([above(a)?, above(b)?])
    });
    let [ours, theirs] = parents.map(|parent| parent.rsplit('/').nth(1));
    by_a_folder.or((ours == theirs).then_some(parents))
}

/// With its last slash. `None` if one folder is within another, since the outer one may be the checkout itself.
fn common_parent<'a>(folders: &[&'a str]) -> Option<&'a str> {
    let slashes = |folder: &'a str| folder.rmatch_indices('/').map(|(at, _)| at);
    let known: HashSet<_> = folders.iter().copied().collect();
    if folders.iter().any(|folder| slashes(folder).any(|at| known.contains(&folder[..at]))) {
        return None;
    }
    let first = folders.first()?;
    slashes(first).map(|at| &first[..=at]).find(|parent| folders.iter().all(|it| it.starts_with(parent)))
}

#[cfg(test)]
mod tests {
    use super::checkouts;

    #[test]
    fn checkouts_are_found_by_what_is_below_them() {
        let found = |first: &'static str, second: &'static str| {
            let [first, second] = [first, second].map(|it| it.split(' ').collect::<Vec<_>>());
            checkouts(&first, &second).map(|it| it.join(" ")).unwrap_or_default()
        };
        assert_eq!(found("/a/api /a/web", "/ci/b/web /ci/b/api"), "/a/ /ci/b/");
        assert_eq!(found("/a/web/tests", "/b/api/tests /b/web/tests"), "/a/ /b/");
        assert_eq!(found("/a/lib/x /a/lib/y", "/b/lib/x /b/app/x"), "/a/ /b/");
        assert_eq!(found("/a/packages/api", "/b/packages/web"), "/a/packages/ /b/packages/");
        assert_eq!(found("/home/shop", "/ci/build"), "");
        assert_eq!(found("/home/shop", "/ci/build /ci/build/shop"), "");
        assert_eq!(found("/a/cart", "/b/xcart /b/web"), "");
    }
}
