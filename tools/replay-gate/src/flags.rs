//! The command line.

use std::path::{Path, PathBuf};

use docket_cli::{Error, Flag, Result, Status, Tool};
use docket_core::named_enum;

use crate::checks::{Context, Match};
use crate::hook::Assistant;
use crate::replay::Settings;

#[derive(Default)]
pub struct Options {
    since: Option<PathBuf>,
    hook: bool,
    hook_config: Option<Assistant>,
    show: bool,
    pub fixed: bool,
    pub tests: Vec<String>,
    pub accept: Vec<String>,
    pub allow: Vec<String>,
    pub masks: Vec<String>,
    pub strict: bool,
    pub matching: Option<Match>,
    pub ignore: Vec<Context>,
    pub format: Option<Format>,
    pub settings: Settings,
}

named_enum! {
    pub enum Format {
        Json = "json",
        Text = "text",
        Markdown = "markdown",
        Github = "github",
    }
}

/// What the gate is asked to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job<'a> {
    Since(&'a Path),
    Hook,
    HookConfig(Assistant),
    Compare,
    Show,
}

impl Options {
    /// The job, unless an option has no meaning for it.
    pub fn job(&self) -> Result<Job<'_>> {
        let asked = [
            self.since.as_deref().map(Job::Since),
            self.hook.then_some(Job::Hook),
            self.hook_config.map(Job::HookConfig),
            self.show.then_some(Job::Show),
        ];
        let mut asked = asked.into_iter().flatten();
        let job = asked.next().unwrap_or(Job::Compare);
        let runs_tests = !matches!(job, Job::Compare | Job::Show);
        let Settings { setup, in_place, timeout, clean_env, keep, .. } = &self.settings;
        let judges_a_patch = runs_tests || self.fixed;
        let mistakes = [
            (asked.next().is_some(), "only one of --since, --hook, --hook-config and --show can be given"),
            (job == Job::Show && self.fixed, "--show reads one log, so it cannot go with --fixed"),
            (
                !judges_a_patch && !self.allow.is_empty(),
                "--allow limits a patch, so it needs --fixed or --since",
            ),
            (
                !judges_a_patch && !self.accept.is_empty(),
                "--accept signs for a patch, so it needs --fixed or --since",
            ),
            (
                !runs_tests
                    && (setup.is_some() || *in_place || timeout.is_some() || *clean_env || !keep.is_empty()),
                "--setup, --in-place, --timeout, --clean-env and --keep say how to run the tests, so they need --since",
            ),
            (
                runs_tests && (self.matching.is_some() || !self.ignore.is_empty()),
                "--match and --ignore are for comparing two logs",
            ),
            (!keep.is_empty() && !clean_env, "--keep needs --clean-env; without it, every variable is kept"),
            (
                *in_place && !matches!(job, Job::Since(_)),
                "--in-place needs everything to be committed, so it cannot go with a hook",
            ),
        ];
        if let Some((_, mistake)) = mistakes.iter().find(|(is_made, _)| *is_made) {
            return Err(Error::usage(*mistake));
        }
        // An unset variable in a Makefile must not widen the question unseen.
        let lists =
            [("test", &self.tests), ("accept", &self.accept), ("allow", &self.allow), ("mask", &self.masks)];
        match lists.iter().find(|(_, values)| values.iter().any(|value| value.trim().is_empty())) {
            Some((flag, _)) => Err(Error::usage(format!("the value of --{flag} is empty"))),
            None => Ok(job),
        }
    }
}

pub const TOOL: Tool<Options> = Tool {
    name: "replay-gate",
    summary: "tell whether a change really fixes its tests, and breaks no others",
    description: "With --since, takes the change apart into source and tests, and runs COMMAND on the old and new \
        version of each, in a scratch copy. It is a fix if a test fails without the change and passes with it, and \
        the old tests still pass as they were written.\n\n\
        With two logs, runs nothing, and compares their failing tests and the reasons. A log is a label or file from \
        log-capture, plain output, a CI job's download, a test report, or - for standard input. The test runner is \
        detected.\n\n\
        Source that is fitted to the tests can still look like a fix, so a person must read the change.",
    usage: &[
        "[OPTIONS] --since REV|LABEL [--] COMMAND [ARG...]",
        "[OPTIONS] --hook-config ASSISTANT [--] COMMAND [ARG...]",
        "[OPTIONS] --fixed BEFORE AFTER",
        "[OPTIONS] CAPTURED REPLAY",
        "[OPTIONS] --show LOG",
    ],
    flags: FLAGS,
    command_after: None,
    examples: &[
        ("Check your branch", "replay-gate --since main pytest -q"),
        (
            "Demand a fix, and sign for a changed expectation",
            "replay-gate --fixed --since main --accept test_rate pytest -q",
        ),
        ("Make it a coding assistant's last check", "replay-gate --hook-config claude npm test"),
        (
            "Check that CI fails the way that you do",
            "log-capture before pytest -q\nreplay-gate before ci-job.txt",
        ),
    ],
    statuses: &[
        ("0", "fixed, unbroken or reproduced; with --show, the log could be read; with --hook, always"),
        ("1", "any other verdict but inconclusive"),
        ("2", "inconclusive, a fault, or bad usage"),
    ],
    cannot_tell: Status::CANNOT_TELL,
};

type Row = Flag<Options>;

const FLAGS: &[Row] = &[
    Row::path(
        "since",
        "REV|LABEL",
        "judge what changed since this revision or log, by running COMMAND",
        |it, start| {
            it.since = Some(start);
        },
    )
    .precedes_command(),
    Row::switch("fixed", "say yes only to a fix", |it| it.fixed = true),
    Row::text(
        "test",
        "NAME",
        "demand this test as the proof; with two logs, ask only about it",
        |it, name| it.tests.push(name),
    )
    .repeatable(),
    Row::text("accept", "TEST|PATH", "sign for a changed expectation, or for a changed file", |it, name| {
        it.accept.push(name)
    })
    .repeatable(),
    Row::text("allow", "GLOB", "let only matching paths change", |it, glob| it.allow.push(glob)).repeatable(),
    Row::text("mask", "REGEX", "treat what matches as noise", |it, regex| it.masks.push(regex)).repeatable(),
    Row::switch("strict", "refuse whatever could not be checked", |it| it.strict = true),
    Row::choice("format", Format::NAMES, "the default is text on a terminal, otherwise json", |it, name| {
        it.format = Format::from_name(name);
    }),
    Row::text("setup", "COMMAND", "run this shell command before each run", |it, line| {
        it.settings.setup = Some(line)
    }),
    Row::switch("in-place", "swap files in the checkout itself, and make no copy", |it| {
        it.settings.in_place = true
    }),
    Row::text("timeout", "DURATION", "stop each run after this long, such as 90 or 5m", |it, limit| {
        it.settings.timeout = Some(limit);
    }),
    Row::switch("clean-env", "give each run only PATH, with a fresh HOME", |it| it.settings.clean_env = true),
    Row::text("keep", "NAME", "with --clean-env, pass on this variable too", |it, name| {
        it.settings.keep.push(name)
    })
    .repeatable(),
    Row::switch("hook", "answer a coding assistant's event on stdin", |it| it.hook = true).precedes_command(),
    Row::choice("hook-config", Assistant::NAMES, "print the settings that call --hook", |it, name| {
        it.hook_config = Assistant::from_name(name);
    })
    .precedes_command(),
    Row::switch("show", "print what one log says", |it| it.show = true),
    Row::choice(
        "match",
        Match::NAMES,
        "what two logs must share: tests and reasons (the default), tests, or any failure",
        |it, name| {
            it.matching = Match::from_name(name);
        },
    ),
    Row::choice("ignore", Context::NAMES, "compare two logs even though this differs", |it, name| {
        it.ignore.extend(Context::from_name(name));
    })
    .repeatable(),
];
