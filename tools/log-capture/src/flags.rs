//! The command line.

use std::path::PathBuf;

use docket_cli::{Flag, Status, Tool};
use docket_core::named_enum;

named_enum! {
    pub enum Expect {
        Fail = "fail",
        Pass = "pass",
    }
}

#[derive(Default, PartialEq, Eq)]
pub struct Options {
    pub like: Option<PathBuf>,
    pub files: Option<PathBuf>,
    pub expect: Option<Expect>,
    pub timeout: Option<String>,
    pub clean_env: bool,
    pub keep: Vec<String>,
    pub tree: Option<PathBuf>,
    pub no_tree: bool,
    pub no_packages: bool,
    pub locks: Vec<PathBuf>,
    pub probes: Vec<String>,
    pub stdout: bool,
    /// The last of `--tee` and `--quiet`.
    pub mirror: Option<bool>,
    pub mask_env: Vec<String>,
    pub no_redact: bool,
}

pub const TOOL: Tool<Options> = Tool {
    name: "log-capture",
    summary: "run a command and keep its output as evidence, with secrets masked",
    description: "\
Runs COMMAND, stores its combined output in .retry-logs/LABEL.log (or under $RETRY_LOGS_DIR), and exits \
with its status. The log also records the host, the program, the names of the environment's variables, \
the lockfiles and, inside a git worktree, the tree that the command ran on.

An earlier log with the same label is kept as LABEL.1.log, LABEL.2.log and so on. A log that was cut \
short by a signal, a timeout or a full disk says so.",
    usage: &[
        "[OPTIONS] LABEL [OPTIONS] [--] COMMAND [ARG...]",
        "[OPTIONS] LABEL --like OTHER",
        "--files LABEL",
    ],
    flags: FLAGS,
    command_after: Some(1),
    examples: &[
        (
            "Record a failure, then the same run after a fix",
            "log-capture before pytest -q\nlog-capture after --like before",
        ),
        (
            "Let make go on after an expected failure",
            "log-capture before --expect fail --timeout 10m cargo test",
        ),
        (
            "Replay on another host",
            "log-capture --files before | tar --null -T - -c | ssh scratch 'mkdir w && tar -x -C w'\n\
             ssh scratch 'cd w && log-capture replay --like before --clean-env --stdout' > .retry-logs/replay.log",
        ),
    ],
    statuses: &[
        ("N", "the command's own status; with --expect, 0 if it ended that way and 1 if not"),
        ("124", "the command timed out"),
        ("125", "log-capture itself failed or refused, usage included"),
        ("126", "the command could not be run"),
        ("127", "the command was not found"),
        ("128+N", "the command was killed by signal N"),
    ],
    cannot_tell: Status(125),
};

type Row = Flag<Options>;

const FLAGS: &[Row] = &[
    Row::path("like", "LABEL", "run that log's command again, in the same way", |it, log| {
        it.like = Some(log)
    }),
    Row::path("files", "LABEL", "list what a replay of that log needs, NUL-separated", |it, log| {
        it.files = Some(log)
    }),
    Row::choice(
        "expect",
        Expect::NAMES,
        "exit 0 if the command ran to its end this way, else 1",
        |it, name| {
            it.expect = Expect::from_name(name);
        },
    ),
    Row::text(
        "timeout",
        "DURATION",
        "stop the command after this long, such as 90, 500ms or 5m",
        |it, text| {
            it.timeout = Some(text);
        },
    ),
    Row::switch("clean-env", "pass on only PATH, with a fresh HOME and TMPDIR", |it| it.clean_env = true),
    Row::text("keep", "NAME", "with --clean-env, pass on this variable too", |it, name| it.keep.push(name))
        .repeatable(),
    Row::path("tree", "DIR", "record this tree, even with no .git", |it, folder| it.tree = Some(folder)),
    Row::switch("no-tree", "record no tree", |it| it.no_tree = true),
    Row::switch("no-packages", "record nothing of installed packages", |it| it.no_packages = true),
    Row::path("lock", "FILE", "hash this file as a lockfile too", |it, file| it.locks.push(file))
        .repeatable(),
    Row::text("probe", "COMMAND", "record what this shell command prints", |it, line| it.probes.push(line))
        .repeatable(),
    Row::switch("stdout", "also send the finished log to stdout, with its manifest", |it| it.stdout = true),
    Row::switch("tee", "mirror the output to stderr, even if that is not a terminal", |it| {
        it.mirror = Some(true)
    }),
    Row::switch("quiet", "never mirror the output", |it| it.mirror = Some(false)).short('q'),
    Row::text("mask-env", "NAME", "mask this variable's value too", |it, name| it.mask_env.push(name))
        .repeatable(),
    Row::switch("no-redact", "mask nothing", |it| it.no_redact = true),
];
