//! `docket-rerun`: the patch that is tested, and how it is judged.
//!
//! Two logs can judge a patch that leaves the tests alone. Any other needs `replay-gate --since`, on the scratch host.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use docket_cli::secrets::mask;
use docket_cli::{Context, Input, RECORD_LIMIT, files, output};
use docket_core::classify::Classifier;
use docket_core::digest::Sha256;
use docket_core::shell;
use docket_core::source::{Language, SourceFile};
use docket_core::text::for_terminal;
use docket_core::verdict::Report;

use super::folder::{Folder, PRIVATE, is_since_log, read_manifest};
use super::reply::extract;
use super::session::Session;
use super::stop::{Result, refuse};
use super::{captured, options};
use crate::docket::{Key, Log};
use crate::patch::{Changed, Patch};

/// Makes `fix.patch` a clean patch, from itself if a person has written one, or else from the reply.
///
/// The scratch host gets a copy, so that an edit during the run cannot change what is tested.
pub fn clean_patch(session: &mut Session) -> Result<()> {
    let folder = session.folder.clone();
    let source = if folder.has("fix.patch") { "fix.patch" } else { "reply.txt" };
    if !folder.has(source) {
        return refuse(
            "there is no patch",
            format!(
                "save the reply as {}, or make docket-resend or docket-abandon",
                folder.show("reply.txt")
            ),
        );
    }
    forget_since(&folder)?;
    let patch = extract(session, source)?;
    if !session.journal.is_models_patch(&Sha256::of(&patch.bytes).to_string()) {
        session.say(format_args!("note: {} is not the client's reply as it came", folder.show("fix.patch")));
    }
    captured::refuse_secrets_in_evidence(session, &["fix.patch".into()])?;
    Ok(files::replace(&folder.temporary("fix.patch"), &patch.bytes, PRIVATE)?)
}

/// Refuses a patch to a file that the scratch host's manifest does not show.
///
/// No verdict can see an ignored file, and an installed package is a fine place to rig a test.
pub fn check_applied(session: &Session, manifest: &Path) -> Result<()> {
    let changes = session.folder.manifest("before.tree")?.changes_to(&read_manifest(manifest)?);
    let changed: HashSet<&[u8]> = changes.iter().map(|change| &change.path.0[..]).collect();
    match patched_files(session)?.iter().find(|file| !changed.contains(file.path.as_bytes())) {
        Some(Changed { path, .. }) => refuse(
            format!(
                "the patch was not run: it changes {path}, which the tree ignores, so no verdict could see it"
            ),
            format!(
                "mend {} and make docket-rerun, or make docket-abandon",
                session.folder.show("fix.patch")
            ),
        ),
        None => Ok(()),
    }
}

/// The options for `--since`, with the user's own `flags`. There are none if the patch leaves the tests alone.
pub fn since_options(session: &Session, flags: &[OsString]) -> Result<Vec<OsString>> {
    let log = Log::read(&session.folder.path("before.log"))?;
    if !touches_tests(session, &log)? {
        return Ok(Vec::new());
    }
    let mut options = vec!["--fixed".to_owned()];
    // Some new test may prove the patch, but the docket asks about this one.
    if !log.failing.is_empty() && !log.has_load_error {
        options.push(format!("--test={}", session.docket()?.get(Key::FailingCheck)));
    }
    options.extend(options::allowed_globs(session)?);
    Ok(options.into_iter().map(OsString::from).chain(without_two_log_flags(flags)).collect())
}

fn touches_tests(session: &Session, log: &Log) -> Result<bool> {
    let tree = captured::tree(session)?;
    let words = log.header.as_ref().and_then(|header| shell::split(&header.cmd)).unwrap_or_default();
    let words: Vec<String> = words.iter().map(|word| String::from_utf8_lossy(word).into()).collect();
    let mut classifier = Classifier::new(&words, &tree.folder, &|path| Some(tree.read(path).ok()??.text));
    log.failing.iter().for_each(|failure| classifier.note_test(&failure.name));
    Ok(patched_files(session)?.iter().any(|Changed { path, old, new }| {
        let changes_inline_tests = |language| {
            !SourceFile::new(language, old).inline_tests().eq(SourceFile::new(language, new).inline_tests())
        };
        classifier.role(path, old).goes_with_the_tests()
            || Language::of(path).is_some_and(changes_inline_tests)
    }))
}

/// `DOCKET_GATE_FLAGS` serves every comparison, and `--since` refuses these two.
fn without_two_log_flags(flags: &[OsString]) -> Vec<OsString> {
    let (mut kept, mut flags) = (Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        match flag.to_string_lossy().split('=').collect::<Vec<_>>()[..] {
            ["--match" | "--ignore"] => _ = flags.next(),
            ["--match" | "--ignore", ..] => {}
            _ => kept.push(flag.clone()),
        }
    }
    kept
}

fn patched_files(session: &Session) -> Result<Vec<Changed>> {
    let patch = Patch::read(&Input::File(session.folder.temporary("fix.patch")), &captured::tree(session)?)?;
    Ok(patch
        .map_err(|problem| problem.message("fix.patch"))
        .context(|| "cannot read the patch".into())?
        .files)
}

/// Removes the logs of an earlier `--since`, which are about another patch.
fn forget_since(folder: &Folder) -> Result<()> {
    Ok(folder
        .evidence()?
        .iter()
        .filter(|name| is_since_log(name))
        .try_for_each(|name| folder.remove(name))?)
}

/// Keeps what `--since` wrote on the scratch host, which is now in `fetched`, and shows its verdict.
pub fn take_since(session: &Session, fetched: &Path) -> Result<()> {
    let (folder, fetched) = (&session.folder, Folder(fetched.into()));
    let read = |name: &str| fs::read(fetched.path(name)).ok().filter(|_| !fetched.path(name).is_symlink());
    for name in fetched.evidence()?.iter().filter(|name| is_since_log(name)) {
        folder.write(name, read(name).unwrap_or_default())?;
    }
    let json = fetched.input("since.json").read(RECORD_LIMIT).unwrap_or_default();
    let Ok(report) = serde_json::from_slice::<Report>(&json) else {
        return refuse(
            "replay-gate --since gave no verdict on the scratch host",
            "see its message above, then make docket-rerun or docket-abandon",
        );
    };
    folder.write("after.json", json)?;
    folder.set_aside("after.log")?;
    for extension in ["log", "tree"] {
        read(&format!("since-new.{extension}"))
            .map_or(Ok(()), |bytes| folder.write(&format!("after.{extension}"), bytes))?;
    }

    let changed: Vec<_> = report.changed.iter().map(|it| format!("{} {}", it.status, it.path)).collect();
    let mut text = format!("{}: {}", report.verdict, report.reasons.join("\n  "));
    text.extend(report.hints.iter().map(|hint| format!("\n  hint: {hint}")));
    text.extend(report.not_checked.iter().map(|what| format!("\n  not checked: {what}")));
    text += &format!("\n  changed: {}", changed.join(", "));
    Ok(output::print(
        mask(&text).lines().map(|line| format!("{}\n", for_terminal(line))).collect::<String>(),
    )?)
}
