//! A git repository of the copy's own, for tests that call git.
//!
//! It borrows the user's objects and settings, and has its own refs and index. Whatever a run commits stays in it.

use std::fs;
use std::path::Path;

use docket_cli::{Result, git};
use docket_core::manifest::TreePath;

use crate::replay::at_path;
use crate::replay::cache::remove;

/// Where the changed files' blobs are written. Git touches an object that it is asked to write and already has, and
/// from here it cannot see the user's.
const STAGED_OBJECTS: &str = "staged-objects";

/// Gives `copy` a repository at the same commit as `checkout`, which may be a linked worktree or a shallow clone.
pub(super) fn create(checkout: &Path, copy: &Path) -> Result<()> {
    let facts = git::line(checkout, ["rev-parse", "--show-object-format", "--git-common-dir"])?;
    let (hash, shared) = facts.split_once('\n').unwrap_or_default();
    let shared = checkout.join(shared);
    let head = git::line(checkout, ["symbolic-ref", "-q", "HEAD"]).map(|branch| format!("ref: {branch}"));
    let head = head.or_else(|_| git::line(checkout, ["rev-parse", "HEAD"]))?;
    let refs =
        git::output(git::command(checkout).args(["for-each-ref", "--format=%(objectname) %(refname)"]), b"")?;
    let quoted_path = shared.join("config").display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
    let format =
        if hash == "sha1" { "0".into() } else { format!("1\n[extensions]\n\tobjectFormat = {hash}") };
    let config = format!(
        "[include]\n\tpath = \"{quoted_path}\"\n[gc]\n\tauto = 0\n[core]\n\tbare = false\n\tfsmonitor = false\n\
         \tsplitIndex = false\n\tsparseCheckout = false\n\trepositoryFormatVersion = {format}\n"
    );

    let folder = copy.join(".git");
    let write = || {
        // The index stays from the last call, since it saves hashing every file again.
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name() != "index").try_for_each(|entry| remove(&entry.path()))?;
        for subfolder in ["objects/info", STAGED_OBJECTS, "refs", "info"] {
            fs::create_dir_all(folder.join(subfolder))?;
        }
        let alternates = [folder.join(STAGED_OBJECTS), shared.join("objects")];
        let alternates = alternates.each_ref().map(|path| path.as_os_str().as_encoded_bytes());
        fs::write(folder.join("objects/info/alternates"), alternates.join(&b'\n'))?;
        // Git can do without this heading, but the .NET SDK cannot.
        fs::write(folder.join("packed-refs"), [b"# pack-refs with: \n", &refs[..]].concat())?;
        fs::write(folder.join("config"), config)?;
        fs::write(folder.join("HEAD"), head + "\n")?;
        let present =
            ["shallow", "info/exclude", "info/attributes"].into_iter().filter(|it| shared.join(it).is_file());
        present.into_iter().try_for_each(|file| fs::copy(shared.join(file), folder.join(file)).map(drop))
    };
    at_path(write(), "write to", &folder)?;
    // With no commit yet, or with an index that a killed call left damaged, an empty index will do.
    if git::line(copy, ["read-tree", "--reset", "HEAD"]).is_err() {
        at_path(remove(&folder.join("index")), "write to", &folder)?;
        let _ = git::line(copy, ["read-tree", "HEAD"]);
    }
    let _ = git::line(copy, ["update-index", "-q", "--refresh"]);
    Ok(())
}

/// Stages the changed files as they now are, so that `git diff` and `git ls-files` tell no tree from another.
pub(super) fn stage<'a>(copy: &Path, paths: impl Iterator<Item = &'a TreePath>) {
    let list: Vec<u8> = paths.flat_map(|path| path.0.iter().copied().chain([0])).collect();
    let mut command = git::command(copy);
    command.env("GIT_OBJECT_DIRECTORY", copy.join(".git").join(STAGED_OBJECTS));
    // A file inside a submodule cannot be staged, and only a test that calls git could tell.
    let _ =
        git::output(command.args(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]), &list);
}
