//! Whether two runs are comparable at all: the same command, lockfiles and tree.

use std::collections::BTreeMap;

use docket_core::digest::Sha256;
use docket_core::manifest::{Change, TreePath};
use docket_core::shell;

use super::{Case, Context, Mode};
use crate::finding::{Findings, Verdict, some_of};
use crate::side::Side;

/// What one part of the context came to.
enum Comparison {
    Same,
    Differs(String, [Option<String>; 2]),
    Unrecorded,
}

pub fn check(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let (first, second, changed) = (case.first, case.second, case.changed.as_deref());
    // The header of a damaged log is no evidence of its context.
    if [first, second].iter().any(|side| side.reading.contents.damage.is_some()) {
        return findings;
    }
    let mut parts = vec![(Context::Command, "the command", compare_commands(first, second))];
    // A fix changes the tree, and its lockfiles are a matter of scope.
    if case.question.mode == Mode::Reproduced {
        parts.push((Context::Tree, "the tree", compare_trees(first, second, changed)));
        parts.push((Context::Lock, "the lockfiles", compare_locks(first, second)));
    }
    let mut unrecorded = Vec::new();
    for (context, noun, comparison) in parts {
        match comparison {
            Comparison::Same => {}
            _ if case.question.ignored.contains(&context) => {
                findings.waive(format!("{noun} (--ignore {context})"))
            }
            Comparison::Unrecorded => unrecorded.push(noun),
            Comparison::Differs(text, [first, second]) => {
                let hint =
                    format!("replay with log-capture --like, or compare anyway with --ignore {context}");
                findings.refuse(Verdict::ContextDiffers, text).quote(first, second).hint(hint);
            }
        }
    }
    if !unrecorded.is_empty() {
        findings.skip(format!("{} (not recorded in both logs)", unrecorded.join(", ")));
    }
    findings
}

fn compare_commands(first: &Side, second: &Side) -> Comparison {
    let Some((first, second)) = first.reading.header().zip(second.reading.header()) else {
        return Comparison::Unrecorded;
    };
    let records = first.record.as_ref().zip(second.record.as_ref());
    let same = if records.is_some() { shell::same_command } else { shell::same_command_unquoted };
    if !same(&first.cmd, &second.cmd) {
        return Comparison::Differs(
            "the commands differ".into(),
            [first, second].map(|it| Some(it.cmd.clone())),
        );
    }
    match records.filter(|(first, second)| {
        first.tree.is_some() && second.tree.is_some() && first.folder != second.folder
    }) {
        Some((first, second)) => Comparison::Differs(
            "the command ran in different folders of the tree".into(),
            [first, second]
                .map(|record| Some(record.folder.as_ref().map_or(".".into(), ToString::to_string))),
        ),
        None => Comparison::Same,
    }
}

fn compare_trees(first: &Side, second: &Side, changed: Option<&[Change]>) -> Comparison {
    let tree = |side: &Side| side.reading.record()?.tree.map(|fingerprint| fingerprint.tree);
    match (changed, tree(first).zip(tree(second))) {
        (Some([]), _) => Comparison::Same,
        (Some(changes), _) => {
            let paths = some_of(changes.iter().map(|change| format!("{} {}", change.kind, change.path)));
            Comparison::Differs(format!("the trees differ: {paths}"), [None, None])
        }
        (None, Some((first, second))) if first == second => Comparison::Same,
        (None, Some((first, second))) => {
            Comparison::Differs("the trees differ".into(), [first, second].map(|tree| Some(tree.to_string())))
        }
        (None, None) => Comparison::Unrecorded,
    }
}

fn compare_locks(first: &Side, second: &Side) -> Comparison {
    match changed_locks(first, second) {
        None => Comparison::Unrecorded,
        Some(paths) if paths.is_empty() => Comparison::Same,
        Some(paths) => Comparison::Differs(format!("the lockfiles differ: {}", some_of(paths)), [None, None]),
    }
}

/// The lockfiles that only one run had, or that differ.
pub(super) fn changed_locks<'a>(first: &'a Side, second: &'a Side) -> Option<Vec<&'a TreePath>> {
    Some(differing(&first.reading.record()?.locks, &second.reading.record()?.locks))
}

/// The same for the tests that git ignores.
pub(super) fn changed_ignored_tests<'a>(first: &'a Side, second: &'a Side) -> Vec<&'a TreePath> {
    let tests = |side: &'a Side| side.reading.record()?.ignored_tests.as_ref();
    let same_place = first.reading.record().zip(second.reading.record()).is_some_and(|(a, b)| a.cwd == b.cwd);
    let mut paths =
        tests(first).zip(tests(second)).map(|(first, second)| differing(first, second)).unwrap_or_default();
    // Ignored files are not sent to a scratch host.
    paths.retain(|path| same_place || tests(second).is_some_and(|it| it.contains_key(path)));
    paths
}

fn differing<'a>(
    first: &'a BTreeMap<TreePath, Sha256>,
    second: &'a BTreeMap<TreePath, Sha256>,
) -> Vec<&'a TreePath> {
    let added = second.keys().filter(|path| !first.contains_key(path));
    first.keys().chain(added).filter(|path| first.get(path) != second.get(path)).collect()
}

/// The root of each checkout, where both logs record it.
pub(super) fn checkouts<'a>(first: &'a Side, second: &'a Side) -> Option<[&'a str; 2]> {
    let root = |side: &'a Side| {
        let record = side.reading.record()?;
        let below_root =
            record.folder.as_ref().map(|folder| format!("/{}", folder.to_text())).unwrap_or_default();
        record.cwd.strip_suffix(&below_root)
    };
    Some([root(first)?, root(second)?])
}

/// After a refusal: what else differs, since that is often the cause.
pub fn differences_between_hosts(case: &Case<'_>) -> Vec<String> {
    /// Set by the shell, the terminal or the session, and no business of a test's.
    const AMBIENT: &[&str] =
        &["_", "OLDPWD", "PWD", "SHLVL", "SSH_", "TERM", "TMUX", "XDG_", "LS_COLORS", "MAKE", "MFLAGS"];
    let mut notes = Vec::new();
    let Some((first, second)) = case.first.reading.record().zip(case.second.reading.record()) else {
        return notes;
    };
    for (what, first, second) in
        [("system", &first.system, &second.system), ("program", &first.program, &second.program)]
    {
        if first != second {
            notes.push(format!("the {what} differs: {first}, then {second}"));
        }
    }
    for probe in &first.probes {
        let other =
            second.probes.iter().find(|other| other.command == probe.command && other.output != probe.output);
        notes.extend(
            other.map(|other| format!("{} differs: {}, then {}", probe.command, probe.output, other.output)),
        );
    }
    for (side, here, there) in [(case.first, first, second), (case.second, second, first)] {
        let is_news = |name: &&String| {
            !there.env_names.contains(name) && !AMBIENT.iter().any(|it| name.starts_with(it))
        };
        let names: Vec<_> = here.env_names.iter().filter(is_news).map(String::as_str).collect();
        if !names.is_empty() {
            notes.push(format!("set only in {}: {}", side.name, names.join(" ")));
        }
    }
    notes
}
