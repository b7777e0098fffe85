//! Names runs after their headings, so that one package cannot stand in for another.
//!
//! A heading can be stale, or hold the name of a checkout. So headings count only if the two logs' headings agree.

use std::collections::HashSet;

use docket_core::testlog::{Heading, Reading};

/// How many directories of one log are tried against those of the other, which bounds the search.
const TRIED: usize = 256;

/// Returns the name of a heading's package. `checkout` is the length of the checkout's path.
pub(super) fn name(heading: &Heading, checkout: usize) -> &str {
    match heading {
        Heading::Name(name) => name,
        Heading::Directory(path) => path.get(checkout..).unwrap_or(path),
    }
}

/// Returns the headings of all runs, unless a run has none or labels already tell the runs apart.
fn headings(reading: &Reading) -> Option<Vec<&Heading>> {
    let task = &reading.runs.first()?.task;
    reading.distinct_runs().map(|run| run.heading.as_ref().filter(|_| run.task == *task)).collect()
}

/// Returns the length of the checkout's path in each log, if their headings can be compared.
pub(super) fn checkout_lengths([first, second]: [&Reading; 2]) -> Option<[usize; 2]> {
    let headings = [headings(first)?, headings(second)?];
    let starts = match headings.each_ref().map(|headings| directories(headings)) {
        [first, second] if first.is_empty() && second.is_empty() => [0, 0],
        [first, second] => checkouts(&first, &second)?.map(str::len),
    };
    let [first, second] =
        [0, 1].map(|at| headings[at].iter().map(|it| name(it, starts[at])).collect::<HashSet<_>>());
    // A run that stopped at its first package shares no name with one that no longer tests it.
    let are_alike = !first.is_disjoint(&second) || first.len().min(second.len()) == 1;
    (are_alike && first.len().max(second.len()) > 1).then_some(starts)
}

fn directories<'a>(headings: &[&'a Heading]) -> Vec<&'a str> {
    let directory = |heading: &&'a Heading| match heading {
        Heading::Directory(directory) => Some(directory.as_str()),
        Heading::Name(_) => None,
    };
    headings.iter().filter_map(directory).collect()
}

/// Returns the directory of each log below which their paths agree.
fn checkouts<'a>(first: &[&'a str], second: &[&'a str]) -> Option<[&'a str; 2]> {
    let parents = [common_parent(first)?, common_parent(second)?];
    let pairs = first.iter().take(TRIED).flat_map(|a| second.iter().take(TRIED).map(move |b| [*a, *b]));
    let by_a_directory = pairs.into_iter().find_map(|[a, b]| {
        let path = std::cmp::max_by_key(&a[parents[0].len()..], &b[parents[1].len()..], |it| it.len());
        let above = |directory: &'a str| directory.strip_suffix(path).filter(|it| it.ends_with('/'));
        Some([above(a)?, above(b)?])
    });
    let [ours, theirs] = parents.map(|parent| parent.rsplit('/').nth(1));
    by_a_directory.or((ours == theirs).then_some(parents))
}

/// Returns the common parent with its last slash. If one directory is within another there is none, since the
/// outer one may be the checkout itself.
fn common_parent<'a>(directories: &[&'a str]) -> Option<&'a str> {
    let slashes = |directory: &'a str| directory.rmatch_indices('/').map(|(at, _)| at);
    let known: HashSet<_> = directories.iter().copied().collect();
    if directories.iter().any(|directory| slashes(directory).any(|at| known.contains(&directory[..at]))) {
        return None;
    }
    let first = directories.first()?;
    slashes(first).map(|at| &first[..=at]).find(|parent| directories.iter().all(|it| it.starts_with(parent)))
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
