//! Whether the tests are the same in both logs, and whether the change explains the green.

use docket_core::classify::{Role, is_by_product, is_expected_output};
use docket_core::manifest::{Change, ChangeKind, TreePath};

use super::{Case, Context, context};
use crate::finding::{Findings, Verdict, some_of};
use crate::patch::suspicious::{self, FailingTest};
use crate::patch::{Accepted, ChangedFile, Edit, Trees};

const SAME_TREE: &str = "the tree is the same";

/// A change that can turn a run green without fixing anything.
struct Protected {
    path: String,
    /// What happened to it, and why that matters.
    what: String,
    kind: Protection,
}

/// What can sign for a protected file besides `--accept`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Protection {
    /// The file's literal path in `--allow` signs for it.
    File,
    /// Its literal path in `--allow` signs for it, and so does `--ignore lock`.
    Lockfile,
    /// Nothing: to allow a source file is no signature for the tests inside it.
    InlineTests,
}

pub fn check(case: &Case<'_>) -> Findings {
    let Some(trees) = case.trees else {
        return check_without_manifests(case).and(refuse_protected(case, outside_the_manifests(case, &[])));
    };
    let files = &trees.patch.files;
    let mut protected: Vec<_> = files.iter().filter_map(protected_file).collect();
    protected.extend(outside_the_manifests(case, files));
    let is_explained = !protected.is_empty() || files.iter().any(|file| explains(case, file));
    protected.extend(rewritten_by_the_run(case, trees));

    let is_free = |file: &&ChangedFile| {
        file.role != Role::Stray
            && !protected.iter().any(|it| it.path == file.name)
            && !case.question.accepted.has_file(&file.name)
    };
    let findings = match is_explained {
        true => case.question.allowed.check(files.iter().filter(is_free)),
        false if files.is_empty() => unexplained(case, SAME_TREE),
        false => unexplained(case, &format!("all that changed is {}", some_of(files.iter().map(describe)))),
    };
    refuse_protected(case, protected)
        .and(findings)
        .and(check_source(case, trees))
        .and_then(|| check_doubtful(case, files))
}

/// Whether a change to this file can have turned the run green.
fn explains(case: &Case<'_>, file: &ChangedFile) -> bool {
    let is_signed = case.question.accepted.has_file(&file.name) && file.role == Role::Prose;
    is_signed
        || file.changes_the_code()
        || (file.role == Role::Source && file.edit == Edit::Unknown)
        || (is_added_test(file) && case.question.allowed.names(&file.name))
}

fn describe(file: &ChangedFile) -> String {
    if file.role == Role::Source && file.edit == Edit::Comments {
        format!("comments in {}", file.name)
    } else {
        file.name.clone()
    }
}

fn is_added_test(file: &ChangedFile) -> bool {
    file.kind == ChangeKind::Added && (file.role == Role::Test || file.changes_inline_tests())
}

fn protected_file(file: &ChangedFile) -> Option<Protected> {
    let (kind, what) = match file.role.why_it_goes_with_the_tests() {
        _ if is_added_test(file) => return None,
        Some(why) if file.role == Role::Lockfile => {
            (Protection::Lockfile, format!("and is protected: {why}"))
        }
        Some(why) => (Protection::File, format!("and is protected: {why}")),
        None if file.changes_inline_tests() => {
            (Protection::InlineTests, "and so were the tests inside it".into())
        }
        None => return None,
    };
    Some(Protected { path: file.name.clone(), what: format!("was {}, {what}", file.past_tense()), kind })
}

/// Lockfiles and tests that git ignores are in no manifest, and have hashes in the header.
fn outside_the_manifests(case: &Case<'_>, files: &[ChangedFile]) -> Vec<Protected> {
    let locks = context::changed_locks(case.first, case.second).unwrap_or_default().into_iter();
    let locks = locks.map(|path| (path, Protection::Lockfile, "it decides what is built and installed"));
    let tests = context::changed_ignored_tests(case.first, case.second).into_iter();
    let tests = tests.map(|path| (path, Protection::File, "git ignores it, but the test runner does not"));
    let unlisted = locks.chain(tests).filter(|(path, ..)| !files.iter().any(|file| file.path == **path));
    let protected = |(path, kind, why): (&TreePath, _, _)| Protected {
        path: path.to_text().into(),
        what: format!("differs, and is protected: {why}"),
        kind,
    };
    unlisted.map(protected).collect()
}

/// The tests that the second run itself changed, as it does to snapshots when it is told to update them.
fn rewritten_by_the_run(case: &Case<'_>, trees: &Trees) -> Vec<Protected> {
    let Some(((first, _), (second, manifest))) = case.first.tree().zip(case.second.tree()) else {
        return Vec::new();
    };
    let rewritten = |Change { path, .. }: &Change| {
        let name = path.to_text();
        let is_tracked = manifest.files.contains_key(path) && !manifest.untracked.contains(path);
        // A test's own output is written by both runs, and alike if it is tracked.
        let is_output = match (first.run_change(path), is_tracked) {
            (Some(_), true) => first.run_results.get(path) == second.run_results.get(path),
            (Some(_), false) => !is_expected_output(&name),
            (None, _) => !manifest.files.contains_key(path) && !is_expected_output(&name),
        };
        let is_test = matches!(
            trees.classifier.role(&name, ""),
            Role::Test | Role::RunByCommand | Role::RunnerConfiguration
        );
        let is_known =
            trees.patch.files.iter().any(|file| file.path == *path && file.role.goes_with_the_tests());
        (is_test && !is_output && !is_known && !is_by_product(&name)).then(|| Protected {
            path: name.into(),
            what: "was rewritten by the second run itself, and belongs to the tests".into(),
            kind: Protection::File,
        })
    };
    second.run_changes.iter().filter_map(rewritten).collect()
}

fn refuse_protected(case: &Case<'_>, protected: Vec<Protected>) -> Findings {
    let mut findings = Findings::default();
    let mut refused = Vec::new();
    for file in protected {
        let is_allowed = case.question.allowed.names(&file.path) && file.kind != Protection::InlineTests;
        if file.kind == Protection::Lockfile && case.question.ignored.contains(&Context::Lock) {
            findings.waive(format!("the change to {} (--ignore lock)", file.path));
        } else if case.question.accepted.has_file(&file.path) {
            findings.accept(&file.path);
        } else if !is_allowed {
            refused.push(file);
        }
    }
    let hint = format!(
        "if that is meant, read it and add {}",
        Accepted::flags_for(refused.iter().map(|it| &*it.path))
    );
    for Protected { path, what, .. } in refused {
        findings.refuse(Verdict::OutOfScope, format!("{path} {what}")).place(&path, None);
    }
    findings.with_hint(hint)
}

/// What two logs cannot settle: an added test can rig the others, and unseen source can be anything.
fn check_doubtful(case: &Case<'_>, files: &[ChangedFile]) -> Findings {
    let mut findings = Findings::default();
    let is_doubtful = |file: &&ChangedFile| match is_added_test(file) {
        true => !case.question.allowed.names(&file.name),
        false => file.role == Role::Source && file.edit == Edit::Unknown,
    };
    let (signed, doubtful): (Vec<_>, Vec<_>) =
        files.iter().filter(is_doubtful).partition(|it| case.question.accepted.has_file(&it.name));
    signed.iter().for_each(|file| findings.accept(&file.name));
    let flags = Accepted::flags_for(doubtful.iter().map(|file| &*file.name));
    for file in doubtful {
        let (text, way_out) = match is_added_test(file) {
            true => (
                format!("{} adds tests, and a new test can rig the others", file.name),
                format!("run replay-gate --fixed --since {}", case.first_as_argument()),
            ),
            false => (
                format!("{} was {}, and the logs do not show how", file.name, file.past_tense()),
                "capture the second run with --like".into(),
            ),
        };
        findings
            .refuse(Verdict::Inconclusive, text)
            .place(&file.name, None)
            .hint(format!("{way_out}; or read it and add {flags}"));
    }
    findings
}

fn check_source(case: &Case<'_>, trees: &Trees) -> Findings {
    let whole_command = docket_core::testlog::Name::new("");
    let reason = |failure: &docket_core::testlog::Failure| {
        failure.reasons.iter().map(|it| format!("{it}\n")).collect()
    };
    let mut failing: Vec<_> =
        case.first.failures.iter().map(|it| FailingTest { name: &it.name, reason: reason(it) }).collect();
    if failing.is_empty() {
        failing.push(FailingTest { name: &whole_command, reason: case.first.excerpt_text() });
    }
    let evidence = case.second.reading.evidence();
    let context = suspicious::Context {
        failing: &failing,
        test_files: &trees.test_files,
        has_names_or_totals: evidence.has_names || evidence.has_totals,
    };
    suspicious::check(&trees.patch, &context, &case.question.accepted)
}

fn check_without_manifests(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let tree = |side: &crate::side::Side| Some(side.reading.record()?.tree?.tree);
    let lacking =
        [case.first, case.second].into_iter().filter(|side| side.tree().is_none()).map(|side| &*side.name);
    let lacking = lacking.collect::<Vec<_>>().join(" or ");
    if case.question.allowed.is_given() {
        findings
            .refuse(Verdict::Inconclusive, format!("--allow needs both trees, and there is no manifest for {lacking}"))
            .hint("capture both runs with log-capture inside a git worktree, and keep each LABEL.tree beside its log");
    } else if tree(case.first).is_some() && tree(case.first) == tree(case.second) {
        return unexplained(case, SAME_TREE);
    } else {
        findings
            .skip(format!("which files changed, so a weakened test would pass (no manifest for {lacking})"));
    }
    findings
}

fn unexplained(case: &Case<'_>, why: &str) -> Findings {
    let mut findings = Findings::default();
    if case.question.ignored.contains(&Context::Tree) {
        findings.waive(format!("what turned the run green, as {why} (--ignore tree)"));
    } else {
        findings
            .refuse(
                Verdict::Unexplained,
                format!("red turned green, but {why}: a flaky test or the host, not a fix"),
            )
            .hint(
                "check that the patch was applied, or run the first command again to see whether it is flaky",
            );
    }
    findings
}
