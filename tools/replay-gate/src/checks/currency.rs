//! Whether the evidence of a fix is whole and current, and whether anything outside the tree has changed.

use docket_cli::evidence::LogManifest;
use docket_core::classify::Role;
use docket_core::shell;

use super::{Case, Context, context};
use crate::finding::{Findings, Verdict, some_of};
use crate::patch::Currency;

pub fn check(case: &Case<'_>) -> Findings {
    check_whole(case).and_then(|| check_current(case)).and_then(|| check_packages(case))
}

/// Logs that were meant to record their trees must have done so.
fn check_whole(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    for (side, other) in [(case.first, case.second), (case.second, case.first)] {
        let (name, Some(record)) = (&side.name, side.reading.record()) else { continue };
        let other_has_tree = other.reading.record().is_some_and(|it| it.tree.is_some());
        let (text, hint) = if matches!(side.manifest, LogManifest::Missing) {
            (
                format!("the manifest of {name} is missing"),
                "keep each LABEL.tree beside its log, or capture with --stdout, which attaches it",
            )
        } else if let Some(error) = &record.tree_error {
            (
                format!("{name} could not record its tree: {error}"),
                "make the path readable or have git ignore it, and capture both runs again",
            )
        } else if record.tree.is_none() && other_has_tree {
            (
                format!("{name} did not record its tree, and {} did", other.name),
                "capture it again with tree-fp installed, and without --no-tree",
            )
        } else if record.run_changes_partial {
            (
                format!("{name} does not list all the files that its run changed"),
                "have git ignore what the run writes, and capture both runs again",
            )
        } else {
            continue;
        };
        findings.refuse(Verdict::Inconclusive, text).hint(hint);
    }
    findings
}

fn check_current(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let (first, second) = (case.first, case.second);
    let text = match case.trees.map(|trees| &trees.currency) {
        Some(Currency::ChangedSince(changes)) => {
            format!(
                "the tree has changed since {} was captured: {}",
                second.name,
                some_of(changes.iter().map(|it| format!("{} {}", it.kind, it.path)))
            )
        }
        Some(Currency::Unreadable(why)) => {
            format!("cannot tell whether the tree has changed since {}: {why}", second.name)
        }
        None | Some(Currency::Elsewhere) if second.is_older_than(first) => {
            format!(
                "{} was captured before {}, so the change may have broken the tests and not fixed them",
                second.name, first.name
            )
        }
        _ => return findings,
    };
    let label = shell::join([second.reading.header().map_or("after", |header| &header.label)]);
    findings.refuse(Verdict::Inconclusive, text).hint(format!(
        "capture the second run again, with: log-capture {label} --like {}",
        case.first_as_argument()
    ));
    findings
}

/// Installed packages may change only along with a lockfile or a manifest, which a person must sign for.
fn check_packages(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let records = case.first.reading.record().zip(case.second.reading.record());
    // Two hosts seldom install the very same files.
    let Some((first, second)) = records.filter(|(first, second)| first.host == second.host) else {
        return findings;
    };
    let differs = |folder: &&String| {
        second.packages.get(*folder).is_some_and(|after| first.packages[*folder].differ_from(after))
    };
    let folders = some_of(first.packages.keys().filter(differs));
    let is_declared = context::changed_locks(case.first, case.second).is_some_and(|locks| !locks.is_empty())
        || case.trees.is_some_and(|trees| trees.patch.files.iter().any(|file| file.role == Role::Manifest));
    if folders.is_empty() || is_declared {
        return findings;
    }
    if case.question.ignored.contains(&Context::Lock) {
        findings.waive(format!("the change to the packages in {folders} (--ignore lock)"));
    } else {
        findings
            .refuse(
                Verdict::ContextDiffers,
                format!("the packages in {folders} changed, and no lockfile did"),
            )
            .hint("capture both runs with the same packages, or compare anyway with --ignore lock");
    }
    findings
}
