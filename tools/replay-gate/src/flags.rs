//! The command line.

use docket_cli::{Flag, Status, Tool};
use docket_core::named_enum;

use crate::checks::{Context, Match};

#[derive(Default)]
pub struct Options {
    pub fixed: bool,
    pub show: bool,
    pub allow: Vec<String>,
    pub tests: Vec<String>,
    pub matching: Option<Match>,
    pub masks: Vec<String>,
    pub ignore: Vec<Context>,
    pub strict: bool,
    pub format: Option<Format>,
}

named_enum! {
    pub enum Format {
        Json = "json",
        Text = "text",
        Markdown = "markdown",
    }
}

type Row = Flag<Options>;

pub const TOOL: Tool<Options> = Tool {
    name: "replay-gate",
    summary: "tell whether two test logs show the same failure, or a real fix",
    description: "Compares the failing tests and their reasons, and sees past colour, paths, timings and test \
        order. A log is a label or file from log-capture, plain output, a CI job's download, a JUnit XML report, \
        or - for standard input. The test runner is detected.\n\n\
        With --fixed, every failing test must now run and pass, and none may be deleted or skipped. Where the \
        logs record their trees, the patch may not touch tests, runner configuration or dependencies. A \
        hard-coded answer looks like a fix from here, so a person must still read the change.",
    usage: &["[OPTIONS] CAPTURED REPLAY", "[OPTIONS] --fixed BEFORE AFTER", "[OPTIONS] --show LOG"],
    flags: &[
        Row::switch("fixed", "ask whether the failure is really fixed", |options| options.fixed = true),
        Row::switch("show", "print what one log says", |options| options.show = true),
        Row::text(
            "allow",
            "GLOB",
            "with --fixed, only matching paths may change; a protected file needs its literal path",
            |options, glob| options.allow.push(glob),
        )
        .repeatable(),
        Row::text(
            "test",
            "NAME",
            "ask only about this test, by a whole trailing part of its name",
            |options, name| {
                options.tests.push(name);
            },
        )
        .repeatable(),
        Row::choice(
            "match",
            Match::NAMES,
            "what must be the same: tests and their reasons (the default), tests alone, or any failure",
            |options, name| options.matching = Match::from_name(name),
        ),
        Row::text("mask", "REGEX", "treat what matches as noise", |options, regex| options.masks.push(regex))
            .repeatable(),
        Row::choice(
            "ignore",
            Context::NAMES,
            "compare the logs even though this differs",
            |options, name| {
                options.ignore.extend(Context::from_name(name));
            },
        )
        .repeatable(),
        Row::switch("strict", "refuse whatever could not be checked", |options| options.strict = true),
        Row::choice(
            "format",
            Format::NAMES,
            "the default is text on a terminal, otherwise json",
            |options, name| {
                options.format = Format::from_name(name);
            },
        ),
    ],
    command_after: None,
    examples: &[
        (
            "Check a patch",
            "log-capture before pytest -q\ngit apply fix.patch\nlog-capture after --like before\n\
             replay-gate --fixed before after --allow 'src/**'",
        ),
        ("Check that CI fails the way that you do", "replay-gate before ci-job.txt"),
        ("Write the verdict for a pull request", "replay-gate --fixed before after --format markdown"),
    ],
    statuses: &[
        ("0", "reproduced, or fixed; with --show, the log could be read"),
        (
            "1",
            "not-reproduced, nothing-to-compare, different-failure, context-differs, still-failing, regressed, \
             evaded, out-of-scope or unexplained",
        ),
        ("2", "inconclusive, or bad usage"),
    ],
    cannot_tell: Status::CANNOT_TELL,
};
