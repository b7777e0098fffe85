//! Finding the test in the second log that stands for one in the first.

use std::collections::HashMap;

use docket_core::testlog::{Name, SOME_FOLDER};

use crate::noise::Comparer;

/// Names that stand for each other, by their positions in two lists. Either part may be empty.
#[derive(Default)]
pub struct Group {
    pub first: Vec<usize>,
    pub second: Vec<usize>,
}

/// How alike two names must be, from the most to the least.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Equal,
    ButForNoise,
    AsListed,
}

/// Puts every name in one group: with its equal, or else with those that differ only in a scope that one
/// log does not show, in noise, or in what a listing loses.
pub fn group_names<'a>(first: &[&'a Name], second: &[&'a Name], comparer: Comparer<'_>) -> Vec<Group> {
    let lists = [first, second];
    let names = || first.iter().chain(second);
    let hides_scopes = names().any(|name| name.scope().is_empty());
    let hides_folders = names().any(|name| name.scope().starts_with(SOME_FOLDER));
    let placed = |text| if hides_folders { without_folders(text) } else { text };
    let whole = |name: &'a Name| name.as_str();
    let shown = |name: &'a Name| if hides_scopes { name.title() } else { placed(name.as_str()) };
    let parts: [&dyn Fn(&'a Name) -> &'a str; 2] = [&whole, &shown];
    let rounds = [Likeness::Equal, Likeness::ButForNoise, Likeness::AsListed]
        .into_iter()
        .flat_map(|likeness| parts.map(|part| (likeness, part)));

    let mut left: Vec<(usize, usize)> =
        (0..2).flat_map(|side| (0..lists[side].len()).map(move |at| (side, at))).collect();
    let mut groups = Vec::new();
    for (likeness, part) in rounds {
        if left.iter().all(|(side, _)| *side == left[0].0) {
            break;
        }
        let mut by_key: HashMap<String, Group> = HashMap::new();
        for (side, at) in left.drain(..) {
            let text = part(lists[side][at]);
            let key = match likeness {
                Likeness::Equal => text.into(),
                Likeness::ButForNoise => name_key(text, comparer),
                Likeness::AsListed => name_key(&as_listed(text), comparer),
            };
            let group = by_key.entry(key).or_default();
            if side == 0 { &mut group.first } else { &mut group.second }.push(at);
        }
        for group in by_key.into_values() {
            let members =
                |side: usize| [&group.first, &group.second][side].iter().map(move |&at| lists[side][at]);
            let scope = |side| {
                let name = members(side).next().filter(|_| members(side).all(|it| !it.scope().is_empty()))?;
                let scope = as_listed(placed(name.scope()));
                Some(if comparer.spans_formats { name_key(&scope, comparer) } else { scope })
            };
            let is_other_scope = || hides_scopes && scope(0).zip(scope(1)).is_some_and(|(a, b)| a != b);
            // `waits (50ms)` can be listed as `waits`, but is not `waits (500ms)`.
            let is_bare = |side| members(side).map(part).all(|text| as_listed(text) == text);
            let is_other_title = || likeness == Likeness::AsListed && !is_bare(0) && !is_bare(1);
            if group.first.is_empty() || group.second.is_empty() || is_other_scope() || is_other_title() {
                left.extend(
                    group.first.iter().map(|&at| (0, at)).chain(group.second.iter().map(|&at| (1, at))),
                );
            } else {
                groups.push(group);
            }
        }
    }
    groups.extend(left.into_iter().map(|(side, at)| match side {
        0 => Group { first: vec![at], second: Vec::new() },
        _ => Group { first: Vec::new(), second: vec![at] },
    }));
    groups.sort_unstable_by_key(|group| {
        (group.first.iter().min().copied().unwrap_or(usize::MAX), group.second.iter().min().copied())
    });
    groups
}

/// Returns a name without its noise, and without what differs between the reporters of one runner.
fn name_key(name: &str, comparer: Comparer<'_>) -> String {
    let mut key = comparer.name_without_noise(name);
    if comparer.spans_formats {
        let (path, parameters) = key.split_at(key.find('[').unwrap_or(key.len()));
        let path = path.replace(".py::", ".");
        let parts = path.split([':', '/', '\\', '.', '>', '›', ' ']).filter(|part| !part.is_empty());
        key = parts.chain([parameters]).collect::<Vec<_>>().join(" ");
    }
    // PHPUnit's TestDox words `test_adds_up`, `testAddsUp` and `adds_up` alike.
    if let Some((class, method)) = key.split_once("Test::").filter(|(class, _)| !class.contains(".py::")) {
        let (method, data_set) = method.split_at(method.find(' ').unwrap_or(method.len()));
        key = [class, method.replace('_', "").to_ascii_lowercase().trim_start_matches("test"), data_set]
            .join(" ");
    }
    key
}

/// Returns a name without the folders of its file, or the project that Vitest puts before them.
fn without_folders(name: &str) -> &str {
    let end = [" › ", " > "].iter().filter_map(|separator| name.find(separator)).min().unwrap_or(0);
    &name[name[..end].rfind(['/', '\\', ' ']).map_or(0, |at| at + 1)..]
}

/// Returns a name without what a listing can lose: spaces around its parts, a `#` under Mocha's TAP reporter, and an
/// ending such as `(50ms)`, which reads as the time that the test took.
fn as_listed(name: &str) -> String {
    let mut name = name.replace('#', "");
    for separator in [" › ", " > "] {
        name = name.split(separator).map(str::trim).collect::<Vec<_>>().join(separator);
    }
    let untimed = name.trim_end_matches(')').strip_suffix('s').and_then(|rest| {
        let number = rest.trim_end_matches(['m', ' ']);
        let rest = number.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        rest.strip_suffix(" (").or(rest.strip_suffix(" in ")).filter(|_| rest.len() < number.len())
    });
    untimed.unwrap_or(&name).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::Sameness;

    fn are_paired(first: Name, second: Name) -> bool {
        group_names(&[&first], &[&second], Sameness::new(&[]).unwrap().between(None)).len() == 1
    }

    #[test]
    fn what_a_listing_loses_may_be_missing_but_may_not_differ() {
        for (first, second, is_one_test) in [
            ("waits (50ms)", "waits", true),
            ("waits (0.5 s)", "waits", true),
            ("replies in 5ms", "replies", true),
            ("cart  › adds ", "cart › adds", true),
            ("Cart #add", "Cart add", true),
            ("waits (50ms)", "waits (500ms)", false),
            ("replies in 5ms", "replies in 9ms", false),
            ("reads # title", "reads ## title", false),
            ("adds (items)", "adds", false),
            ("joins a  b", "joins a b", false),
        ] {
            assert_eq!(are_paired(Name::new(first), Name::new(second)), is_one_test, "{first}, {second}");
        }
    }

    #[test]
    fn folders_count_unless_a_log_does_not_know_them() {
        let name = |file: &str| Name::within(file, " › ", "reads a/b");
        let unplaced = |file: &str| name(&[SOME_FOLDER, file].concat());
        assert!(are_paired(unplaced("cart.test.js"), name("test/cart.test.js")));
        assert!(!are_paired(unplaced("cart.test.js"), name("test/till.test.js")));
        assert!(!are_paired(name("cart.test.js"), name("test/cart.test.js")));
    }

    #[test]
    fn testdox_pairs_with_any_spelling_of_a_method() {
        let sameness = Sameness::new(&[]).unwrap();
        let key = |name| name_key(name, sameness.between(None));
        assert_eq!(key("CartTest::test_adds_up"), key("CartTest::testAddsUp"));
        assert_eq!(key("CartTest::adds_up with data set #1"), key("CartTest::testAddsUp with data set #1"));
        assert_ne!(
            key("CartTest::testAdds with data set \"a\""),
            key("CartTest::testAdds with data set \"A\"")
        );
        assert_ne!(key("t.py::CartTest::test_a_b"), key("t.py::CartTest::test_ab"));
    }

    #[test]
    fn a_report_and_a_console_may_join_a_name_differently() {
        let sameness = Sameness::new(&[]).unwrap();
        let key = |name| {
            let mut comparer = sameness.between(None);
            comparer.spans_formats = true;
            name_key(name, comparer)
        };
        assert_eq!(key("tests/test_a.py::Fees::test_b[1.5]"), key("tests.test_a.Fees.test_b[1.5]"));
        assert_ne!(key("test_a.py::test_b[1.5]"), key("test_a.test_b[1/5]"));
    }
}
