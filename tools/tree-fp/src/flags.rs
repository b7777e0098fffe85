//! The command line.

use std::path::PathBuf;

use docket_cli::{Flag, Input, Status, Tool};

/// Makefiles already know 2 as a mismatch, so "cannot tell" moves up by one.
pub const MISMATCH: Status = Status(2);
const CANNOT_TELL: Status = Status(3);

#[derive(Default)]
pub struct Options {
    pub expect_file: Option<Input>,
    pub save: Option<PathBuf>,
    pub manifest: bool,
    pub against: Option<Input>,
    pub like: Option<Input>,
    pub files: bool,
    pub null: bool,
    pub include: Vec<String>,
    pub omit: Option<Input>,
    pub mark_untracked: bool,
    pub mark_modified: bool,
    pub plain: bool,
    pub rehash: bool,
    pub verbose: bool,
}

pub const TOOL: Tool<Options> = Tool {
    name: "tree-fp",
    summary: "fingerprint a working tree's content, with or without git",
    description: "\
Prints tree_fingerprint=HEAD:TREE. HEAD is the commit, or none. TREE names the content: it is the id \
that 'git add -A && git write-tree' would give, but nothing is written and git is not needed. A copy \
with no .git gives the same TREE.

DIR is the current folder by default. Anywhere inside a repository, it means the whole repository. \
EXPECTED is HEAD:TREE, which must match in both halves, or a bare TREE, which matches the content alone. \
HEAD is skipped where either side has none. An empty EXPECTED is an error, never a pass.

Unlike git, it counts edits under assume-unchanged and skip-worktree, and the files in submodules. \
A .tree-fp-ignore file, in gitignore syntax, leaves out paperwork such as the note that holds the \
fingerprint.",
    usage: &["[OPTIONS] [DIR] [EXPECTED]"],
    flags: &[
        Flag::<Options>::path(
            "expect-file",
            "FILE",
            "read EXPECTED from FILE, which is left out of the tree",
            |options, path| options.expect_file = Some(Input::new(path)),
        ),
        Flag::path(
            "save",
            "FILE",
            "write the line to FILE, which is left out of the tree",
            |options, path| {
                options.save = Some(path);
            },
        ),
        Flag::switch("manifest", "after the line, list every file as 'git ls-tree -r' does", |options| {
            options.manifest = true;
        }),
        Flag::path(
            "against",
            "MANIFEST",
            "compare, and list what was added (A), modified (M) and deleted (D) since; \
             the manifest's files count even if ignored here",
            |options, path| options.against = Some(Input::new(path)),
        ),
        Flag::path(
            "like",
            "MANIFEST",
            "count files as --against does, but compare nothing",
            |options, path| {
                options.like = Some(Input::new(path));
            },
        ),
        Flag::switch(
            "files",
            "list only the files' paths, for 'tar -T' and 'rsync --files-from'",
            |options| {
                options.files = true;
            },
        ),
        Flag::<Options>::switch("null", "as --files, with a NUL after each path", |options| {
            (options.files, options.null) = (true, true);
        })
        .short('z'),
        Flag::<Options>::text(
            "include",
            "GLOB",
            "count ignored files that match GLOB, in gitignore syntax from the root",
            |options, glob| options.include.push(glob),
        )
        .repeatable(),
        Flag::path(
            "omit",
            "FILE",
            "leave out the NUL-separated paths in FILE, unless git tracks them",
            |options, path| options.omit = Some(Input::new(path)),
        ),
        Flag::switch(
            "mark-untracked",
            "with --manifest, also name the files git does not track",
            |options| {
                options.mark_untracked = true;
            },
        ),
        Flag::switch(
            "mark-modified",
            "with --manifest, also name the files that differ from git's index",
            |options| {
                options.mark_modified = true;
            },
        ),
        Flag::switch("plain", "take DIR as the root, and consult no repository", |options| {
            options.plain = true;
        }),
        Flag::switch("rehash", "read every file, trusting no timestamp in git's index", |options| {
            options.rehash = true;
        }),
        Flag::<Options>::switch("verbose", "name every file that a message counts", |options| {
            options.verbose = true;
        })
        .short('v'),
    ],
    command_after: None,
    examples: &[
        ("Note the tree, and check it later", "tree-fp --save tree.txt\ntree-fp --expect-file tree.txt"),
        (
            "See what has changed since",
            "tree-fp --manifest > ../before.tree\ntree-fp --against ../before.tree",
        ),
        (
            "Ship the tree, and check the copy",
            "tree-fp --files -z | tar --null -T - -c | ssh scratch 'mkdir w && tar -x -C w'\n\
             tree-fp --manifest | ssh scratch 'tree-fp --plain w --against -'",
        ),
    ],
    statuses: &[
        ("0", "the fingerprint was printed, and matches if one was expected"),
        ("2", "it does not match"),
        ("3", "cannot tell: bad usage, an empty expectation, a damaged manifest or an unreadable file"),
    ],
    cannot_tell: CANNOT_TELL,
};
