//! Whether the patch changed what it may, and enough to explain the green.

use docket_cli::{Error, Result};
use docket_core::manifest::{Change, ChangeKind};
use docket_core::shell;
use glob::{MatchOptions, Pattern};

use super::{Case, Context, context, protected};
use crate::finding::{Findings, Verdict, some_of};

const SAME_TREE: &str = "the tree is the same";

/// The `--allow` globs.
pub struct Allowed(Vec<(String, Option<Pattern>)>);

impl Allowed {
    pub fn new(globs: &[String]) -> Result<Self> {
        let mut allowed = Vec::new();
        for glob in globs.iter().map(|glob| glob.trim_start_matches("./")) {
            for choice in choices(glob) {
                let pattern = match Pattern::new(&choice) {
                    Ok(pattern) => Some(pattern),
                    // Without a wildcard it can still be a literal path, such as `app/[id.tsx`.
                    Err(_) if !glob.contains('*') => None,
                    Err(error) => {
                        return Err(Error::new(format!("--allow '{glob}' is not a glob: {}", error.msg)));
                    }
                };
                allowed.push((glob.to_owned(), pattern));
            }
        }
        Ok(Self(allowed))
    }

    fn unlocks(&self, path: &str) -> bool {
        self.0.iter().any(|(glob, _)| glob == path)
    }

    fn covers(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let covers = |(glob, pattern): &(String, Option<Pattern>)| {
            let is_in_folder =
                path.strip_prefix(glob.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'));
            is_in_folder || pattern.as_ref().is_some_and(|pattern| pattern.matches_with(path, options))
        };
        self.0.is_empty() || self.unlocks(path) || self.0.iter().any(covers)
    }
}

/// The globs that the first `{a,b}` in a glob stands for.
fn choices(glob: &str) -> Vec<String> {
    match glob.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?))) {
        Some((start, (list, end))) if list.contains(',') => {
            list.split(',').map(|it| [start, it, end].concat()).collect()
        }
        _ => vec![glob.into()],
    }
}

pub fn check(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let changed = case.changed.as_deref();
    match changed {
        Some(changes) => check_changes(case, &mut findings, changes),
        None => check_without_manifests(case, &mut findings),
    }
    check_locks(case, &mut findings, changed.unwrap_or_default());
    findings
}

fn check_without_manifests(case: &Case<'_>, findings: &mut Findings) {
    let tree = |side: &crate::side::Side| Some(side.reading.record()?.tree?.tree);
    let lacking =
        [case.first, case.second].into_iter().filter(|side| side.tree().is_none()).map(|side| &side.name);
    let lacking = lacking.map(String::as_str).collect::<Vec<_>>().join(" or ");
    if !case.question.allowed.0.is_empty() {
        findings
            .refuse(
                Verdict::Inconclusive,
                format!("--allow needs both trees, and there is no manifest for {lacking}"),
            )
            .hint("capture with log-capture and tree-fp, and keep each LABEL.tree beside its log");
    } else if tree(case.first).is_some() && tree(case.first) == tree(case.second) {
        find_unexplained(case, findings, SAME_TREE);
    } else {
        findings
            .skip(format!("which files changed, so a weakened test would pass (no manifest for {lacking})"));
    }
}

fn check_changes(case: &Case<'_>, findings: &mut Findings, changes: &[Change]) {
    let allowed = &case.question.allowed;
    let locks = context::changed_locks(case.first, case.second).unwrap_or_default();
    let could_explain = |change: &Change| {
        let path = change.path.to_text();
        let is_new_test =
            change.kind == ChangeKind::Added && protected::is_test(&path) && !allowed.unlocks(&path);
        !is_new_test && !protected::is_stray(&path)
    };
    let is_explained = !locks.is_empty() || changes.iter().any(could_explain);
    if !is_explained {
        let paths = some_of(changes.iter().map(|change| &change.path));
        find_unexplained(
            case,
            findings,
            &if changes.is_empty() { SAME_TREE.into() } else { format!("all that changed is {paths}") },
        );
    }

    let script = script_of_command(case);
    for Change { kind, path } in changes {
        let (text, done) = (path.to_text(), past_tense(*kind));
        if allowed.unlocks(&text) || (locks.contains(&path) && case.question.ignored.contains(&Context::Lock))
        {
            continue;
        }
        let is_script = (script.as_deref() == Some(&text)).then_some("the command runs it");
        if let Some(why) = protected::protection(*kind, &text).or(is_script) {
            find_protected(findings, &text, &format!("was {done}"), why);
        } else if is_explained && !allowed.covers(&text) {
            findings.refuse(Verdict::OutOfScope, format!("{text} was {done}, and no --allow covers it"));
        }
    }
    note_tests_inside_sources(case, findings, changes);
}

/// A check script, such as `check.sh` in `sh check.sh`, is the test wherever it is kept.
fn script_of_command(case: &Case<'_>) -> Option<String> {
    let header = case.first.reading.header()?;
    let words = shell::split(&header.cmd)?;
    let words: Vec<_> = words.iter().filter_map(|word| str::from_utf8(word).ok()).collect();
    let script = match words[..] {
        ["make" | "gmake", ..] => "Makefile",
        ["sh" | "bash" | "dash" | "zsh", script, ..] => script,
        [script, ..] if script.ends_with(".sh") => script,
        _ => return None,
    };
    let folder = header.record.as_ref().and_then(|record| record.folder.as_ref());
    let folder = folder.map(|folder| format!("{}/", folder.to_text())).unwrap_or_default();
    Some(folder + script.trim_start_matches("./"))
}

/// Lockfiles that git ignores are in no manifest.
fn check_locks(case: &Case<'_>, findings: &mut Findings, changes: &[Change]) {
    for path in context::changed_locks(case.first, case.second).unwrap_or_default() {
        let text = path.to_text();
        if case.question.ignored.contains(&Context::Lock) {
            findings.waive(format!("the change to {text} (--ignore lock)"));
        } else if !case.question.allowed.unlocks(&text) && !changes.iter().any(|change| change.path == *path)
        {
            find_protected(findings, &text, "differs", protected::DECIDES_DEPENDENCIES);
        }
    }
}

fn find_protected(findings: &mut Findings, path: &str, what: &str, why: &str) {
    findings
        .refuse(Verdict::OutOfScope, format!("{path} {what}, and is protected: {why}"))
        .hint(format!("if that is meant, read it and add --allow {}", shell::join([path])));
}

fn find_unexplained(case: &Case<'_>, findings: &mut Findings, why: &str) {
    if case.question.ignored.contains(&Context::Tree) {
        findings.waive(format!("what turned the run green, as {why} (--ignore tree)"));
        return;
    }
    findings
        .refuse(
            Verdict::Unexplained,
            format!("red turned green, but {why}: a flaky test or the host, not a fix"),
        )
        .hint("check that the patch was applied, or run the first command again to see whether it is flaky");
}

/// Rust's unit tests and everyone's doctests share a file with the code, where no manifest can protect them.
fn note_tests_inside_sources(case: &Case<'_>, findings: &mut Findings, changes: &[Change]) {
    let may_hold_tests = |path: &str| {
        let has_doctests =
            case.first.failures.iter().any(|failure| failure.name.as_str().contains("doctest"))
                || case.first.reading.header().is_some_and(|header| header.cmd.contains("doctest"));
        path.ends_with(".rs")
            || path.ends_with(".zig")
            || has_doctests
            || case.first.failures.iter().any(|failure| failure.name.as_str().starts_with(path))
    };
    let sources =
        changes.iter().filter(|change| change.kind != ChangeKind::Added).map(|change| change.path.to_text());
    let sources: Vec<_> = sources.filter(|path| may_hold_tests(path) && !protected::is_test(path)).collect();
    if !sources.is_empty() {
        findings.skip(format!("tests inside {} (a weakened one there looks like a fix)", some_of(sources)));
    }
}

fn past_tense(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Modified => "changed",
        ChangeKind::Deleted => "deleted",
    }
}

#[cfg(test)]
mod tests {
    use super::Allowed;

    #[test]
    fn globs_match_whole_paths_from_the_root() {
        for (glob, path, covers) in [
            ("src/**", "src/a/b.py", true),
            ("src/**", "src/.hidden", true),
            ("src/**", "other/src/b.py", false),
            ("./src/", "src/b.py", true),
            ("src", "src2/b.py", false),
            ("src/*.py", "src/a/b.py", false),
            ("**/*.py", "b.py", true),
            ("src/*.{js,ts}", "src/a.ts", true),
            ("src/*.{js,ts}", "src/a.py", false),
            ("app/[id].tsx", "app/[id].tsx", true),
        ] {
            assert_eq!(Allowed::new(&[glob.into()]).unwrap().covers(path), covers, "{glob} and {path}");
        }
    }
}
