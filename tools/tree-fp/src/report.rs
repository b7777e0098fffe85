//! What a run has to say: its caveats, its differences and its list of files.

use std::collections::BTreeSet;
use std::fmt::Display;

use docket_cli::{Error, Result, output};
use docket_core::manifest::{Change, Fingerprint, Manifest, TreePath};
use docket_core::text::count;

use crate::repository::{Repository, Stored};
use crate::snapshot::Snapshot;
use crate::tree;

/// How many paths a message names without `--verbose`.
const NAMED: usize = 20;

/// Says what the fingerprint leaves out, or could differ by on another machine.
pub fn caveats(snapshot: &Snapshot, verbose: bool) {
    let findings = &snapshot.findings;
    if snapshot.has_reftable {
        output::warn(
            "HEAD is given as none: this repository keeps its refs in a reftable, which tree-fp cannot read",
        );
    }
    if let Some(folder) = &findings.ignored_start {
        output::warn(format_args!(
            "{folder} is ignored by the repository around it, so its new files do not count"
        ));
        output::hint("to fingerprint that folder by itself, add --plain");
    }
    let counted = |paths: &BTreeSet<TreePath>, what: &str| {
        if !paths.is_empty() {
            let how = if verbose { "" } else { " (-v lists them)" };
            output::note(format_args!("{} {what}{how}", count(paths.len(), "file")));
            paths.iter().filter(|_| verbose).for_each(|path| output::note(format_args!("  {path}")));
        }
    };
    counted(
        &findings.ignored_locally,
        "left out only by .git/info/exclude or a global ignore file, which another machine may not have",
    );
    counted(&findings.outside_checkout, "outside this sparse checkout, counted as the index has them");

    let submodules = findings.missing_submodules.iter();
    let hidden = findings.hidden.keys();
    let unconverted = findings.unconverted.iter();
    let warnings = submodules
        .map(|path| format!("the submodule {path} is not checked out, so none of its files count"))
        .chain(hidden.map(|path| format!("{path} is itself ignored, so it can hide files unnoticed")))
        .chain(snapshot.idle_includes.iter().map(|glob| format!("--include '{glob}' matches no file")))
        .chain(
            unconverted.map(|(path, rule)| format!("{path} is hashed raw: tree-fp does not apply {rule}")),
        );
    abridge(warnings.collect(), verbose).iter().for_each(output::warn);
}

/// Which halves differ. A half that cannot be compared is mentioned at once, since it is no difference.
pub fn compare(expected: &Fingerprint, found: &Fingerprint) -> Vec<String> {
    let mut differences = Vec::new();
    match (expected.head, found.head) {
        (Some(expected), Some(found)) if expected != found => {
            differences.push(format!("HEAD differs: expected {expected}, found {found}"));
        }
        (Some(_), None) => output::note("HEAD was not checked: there is none here"),
        _ => {}
    }
    if expected.tree != found.tree {
        differences
            .push(format!("the content differs: expected TREE {}, found {}", expected.tree, found.tree));
    } else if !differences.is_empty() {
        differences.push("the files are the same; to accept them on any commit, expect the bare TREE".into());
    }
    if tree::kind_of(expected.tree) != tree::kind_of(found.tree) {
        differences
            .push("one id is SHA-1 and the other SHA-256; --plain hashes with the expected kind".into());
    }
    differences
}

/// A fingerprint does not list its files, so the best clue to a mismatch is what is uncommitted here.
pub fn changes_from_head(repository: Option<&Repository>, snapshot: &Snapshot, verbose: bool) -> Vec<String> {
    let hint = "hint: to see exactly what differs, take --manifest there and give it to --against here";
    let commit = repository.zip(snapshot.fingerprint.head);
    let Some(Stored { files, submodules }) =
        commit.and_then(|(repository, head)| repository.files_in(head).ok())
    else {
        return vec![hint.into()];
    };
    let mut changes =
        Manifest { files, ..Manifest::new(snapshot.fingerprint) }.changes_to(&snapshot.manifest());
    let in_submodule = |path: &TreePath| submodules.iter().any(|folder| path.0.starts_with(folder));
    changes.retain(|change| !in_submodule(&change.path));

    let aside = if submodules.is_empty() { "" } else { ", submodules aside" };
    let mut lines = vec![match changes.len() {
        0 => format!("nothing differs from HEAD here{aside}"),
        _ => format!("what differs from HEAD here{aside}:"),
    }];
    lines.extend(abridge(changes.iter().map(indented).collect(), verbose));
    lines.push(hint.into());
    lines
}

/// The changes since a manifest, for stderr. They are named there only if stdout has another use.
pub fn summarise(changes: &[Change], with_names: bool) -> Vec<String> {
    let total =
        (!changes.is_empty()).then(|| format!("{} since the manifest", count(changes.len(), "change")));
    total.into_iter().chain(changes.iter().filter(|_| with_names).map(indented)).collect()
}

/// The changes as `git diff --name-status` prints them.
pub fn name_status(changes: &[Change]) -> String {
    changes.iter().map(|change| format!("{}\t{}\n", change.kind, change.path)).collect()
}

fn indented(change: &Change) -> String {
    format!("  {} {}", change.kind, change.path)
}

/// The first few of many lines, and how many more there are.
pub fn abridge(lines: Vec<impl Display>, verbose: bool) -> Vec<String> {
    let shown = if verbose { lines.len() } else { lines.len().min(NAMED) };
    let rest = (shown < lines.len()).then(|| format!("and {} more (-v lists them)", lines.len() - shown));
    lines[..shown].iter().map(ToString::to_string).chain(rest).collect()
}

/// Lists the files that are on disk, unquoted, since neither tar nor rsync reads git's quoting.
pub fn print_files(snapshot: &Snapshot, null: bool) -> Result<()> {
    let mut list = Vec::new();
    for (path, _) in snapshot.tree.files() {
        if snapshot.findings.outside_checkout.contains(&path) {
            continue;
        }
        if !null && path.0.contains(&b'\n') {
            return Err(Error::new(format!("cannot list {path} on one line"))
                .hint("use -z, with tar --null or rsync --from0"));
        }
        // In a list of lines, tar would take such a name for an option, and rsync for a comment.
        if !null && matches!(path.0.first(), Some(b'-' | b'#' | b';' | b' ')) {
            list.extend(b"./");
        }
        list.extend(path.0);
        list.push(if null { 0 } else { b'\n' });
    }
    output::print(list)
}
