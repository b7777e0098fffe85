//! Running git as a program.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Command;

use docket_core::manifest::{ObjectId, TreePath};

use crate::{Result, programs};

/// Git sets these for its hooks. They would point every git command at the hook's repository, wherever it runs.
pub const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// A git command in `folder` that neither refreshes the index nor fetches a missing object.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// Runs a git command with `input` on its stdin, and returns its stdout.
pub fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    programs::output(command, input).map(|output| output.stdout)
}

/// What git prints for `arguments`, as text without the last line break.
pub fn line<const N: usize>(folder: &Path, arguments: [&str; N]) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(command(folder).args(arguments), b"")?).trim_end_matches('\n').into())
}

/// The root of the git worktree that holds `folder`, which may be a submodule's.
pub fn worktree_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// Those of the blobs that git has. Each is looked for in the repository that holds its path under `root`.
pub fn read_blobs<'a>(
    root: &Path,
    wanted: impl IntoIterator<Item = (&'a TreePath, ObjectId)>,
) -> HashMap<ObjectId, Vec<u8>> {
    let mut requests: BTreeMap<_, String> = BTreeMap::new();
    for (path, id) in wanted {
        if let Some(repository) = worktree_around(&root.join(path)) {
            *requests.entry(repository.to_owned()).or_default() += &format!("{id}\n");
        }
    }
    let mut blobs = HashMap::new();
    for (repository, ids) in requests {
        let answers = output(command(&repository).args(["cat-file", "--batch"]), ids.as_bytes());
        let mut rest = answers.as_deref().unwrap_or_default();
        // Each answer is `ID missing`, or `ID blob SIZE` and then the content with a line break after it.
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let heading = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            if let Some((id, size)) = heading.split_once(" blob ")
                && let Some((content, [_, after @ ..])) =
                    size.parse().ok().and_then(|it| rest.split_at_checked(it))
            {
                blobs.extend(ObjectId::from_hex(id).map(|id| (id, content.to_vec())));
                rest = after;
            }
        }
    }
    blobs
}
