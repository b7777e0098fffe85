//! The command line.

use std::path::PathBuf;

use docket_cli::{Error, Flag, Input, Result, Status, Tool};
use docket_core::named_enum;

use crate::kind::Kind;

named_enum! {
    #[derive(Default)]
    pub enum Format {
        #[default]
        Text = "text",
        Json = "json",
        Github = "github",
        Markdown = "markdown",
        Html = "html",
        Brief = "brief",
    }
}

#[derive(Default)]
pub struct Options {
    pub format: Format,
    pub strict: bool,
    pub audit: bool,
    pub explain: Option<String>,
    pub get: Option<String>,
    pub new: Option<Kind>,
    pub from: Option<PathBuf>,
    pub extract_patch: Option<Input>,

    pub log: Option<PathBuf>,
    pub wiki: Option<Input>,
    pub prompt: Option<Input>,
    pub hosts: Option<Input>,
    pub verdict: Option<Input>,
    pub close: bool,
    pub human_rewrite: bool,
    pub patch: Option<Input>,
    pub checkout_removed: bool,

    pub second_pass: Option<Input>,
    pub rulings: Vec<String>,
    pub hand_back: bool,
    pub why: Option<String>,
    pub actor: Option<String>,

    pub step: Option<String>,
}

impl Options {
    /// Whether a card is to be written to.
    pub fn decides(&self) -> bool {
        self.hand_back || !self.rulings.is_empty()
    }

    /// The first flag that was given and that only this kind of record has a use for.
    pub fn flag_only_for(&self, kind: Kind) -> Option<&'static str> {
        let flags: &[(&str, bool)] = match kind {
            Kind::Docket => &[
                ("--log", self.log.is_some()),
                ("--wiki", self.wiki.is_some()),
                ("--prompt", self.prompt.is_some()),
                ("--hosts", self.hosts.is_some()),
                ("--verdict", self.verdict.is_some()),
                ("--close", self.close),
                ("--checkout-removed", self.checkout_removed),
            ],
            Kind::Card => &[("--second-pass", self.second_pass.is_some())],
        };
        flags.iter().find_map(|&(flag, is_given)| is_given.then_some(flag))
    }

    /// Refuses a docket's flag on a card, and a card's on a docket. `name` is the record's.
    pub fn refuse_flags_of_other_kind(&self, kind: Kind, name: &str) -> Result<()> {
        let mut others = Kind::ALL.iter().copied().filter(|&other| other != kind);
        match others.find_map(|other| Some((other, self.flag_only_for(other)?))) {
            Some((other, flag)) => {
                Err(Error::new(format!("{flag} is for a {other}, and {name} is a {kind}")))
            }
            None => Ok(()),
        }
    }
}

pub const TOOL: Tool<Options> = Tool {
    name: "docket-lint",
    summary: "check a retry docket or review card against its rules and evidence",
    description: "\
A retry docket is the record that buys one second pass at a failing check. docket-lint reads it as \
people paste it, reports every finding in one run, and holds it against the log, the replay's verdict \
and the prompt. A review card keeps a model's first refusal from being lost in a retry. The two are \
told apart by content.

A FILE of - is standard input. A LOG is a file, or a label in .retry-logs.",
    usage: &[
        "[OPTIONS] FILE...",
        "--new docket|card [--from FILE]",
        "--extract-patch REPLY",
        "--explain RULE",
    ],
    flags: &[
        Flag::choice(
            "format",
            Format::NAMES,
            "how to report; brief is the prompt for the second pass, and html is for cards",
            |options, name| options.format = Format::from_name(name).unwrap_or_default(),
        ),
        Flag::switch("strict", "let a warning stop the gate", |options| options.strict = true),
        Flag::switch("audit", "check records at whatever stage they are in", |options| options.audit = true),
        Flag::text("explain", "RULE", "describe a rule, or list them with 'all'", |options, rule| {
            options.explain = Some(rule)
        }),
        Flag::text("get", "KEY", "print one value", |options, key| options.get = Some(key)),
        Flag::choice("new", Kind::NAMES, "print a record to fill in", |options, name| {
            options.new = Kind::from_name(name)
        }),
        Flag::path("from", "FILE", "with --new: the failing log, or the first pass", |options, path| {
            options.from = Some(path)
        }),
        Flag::path(
            "extract-patch",
            "REPLY",
            "print the changes in a model's reply as a clean patch for this tree",
            |options, path| options.extract_patch = Some(Input::new(path)),
        ),
        Flag::path("log", "LOG", "the failed run that the docket describes", |options, path| {
            options.log = Some(path)
        }),
        Flag::path("wiki", "PAGE", "the human copy, which must agree", |options, path| {
            options.wiki = Some(Input::new(path))
        }),
        Flag::path(
            "prompt",
            "FILE",
            "the prompt, which must cite the check and must_stay",
            |options, path| options.prompt = Some(Input::new(path)),
        ),
        Flag::path("hosts", "FILE", "the live practice hosts, one on each line", |options, path| {
            options.hosts = Some(Input::new(path))
        }),
        Flag::path("verdict", "FILE", "replay-gate's JSON, which must say reproduced", |options, path| {
            options.verdict = Some(Input::new(path))
        }),
        Flag::switch("close", "record the outcome of replay-gate --fixed, given with --verdict", |options| {
            options.close = true
        }),
        Flag::choice("outcome", &["human-rewrite"], "with --close: a person takes over", |options, _| {
            options.human_rewrite = true
        }),
        Flag::path(
            "patch",
            "FILE",
            "with --close: the patch that was tested, whose hash is recorded",
            |options, path| options.patch = Some(Input::new(path)),
        ),
        Flag::switch(
            "checkout-removed",
            "record on a closed docket that the practice checkout was removed today",
            |options| options.checkout_removed = true,
        ),
        Flag::path(
            "second-pass",
            "FILE",
            "the retry's reply, which must answer each claim on the card",
            |options, path| options.second_pass = Some(Input::new(path)),
        ),
        Flag::<Options>::text(
            "rule",
            "C2=RULING",
            "rule a claim kept, resolved, rejected or no-objection, or mark it evidence or hypothesis",
            |options, ruling| options.rulings.push(ruling),
        )
        .repeatable(),
        Flag::switch("hand-back", "set a card's retry_allowed to false", |options| options.hand_back = true),
        Flag::text("why", "TEXT", "with --rule or --hand-back: the reason to record", |options, why| {
            options.why = Some(why)
        }),
        Flag::text("as", "NAME", "with --rule or --hand-back: who decides", |options, name| {
            options.actor = Some(name)
        }),
        Flag::text("step", "STEP", "for docket.mk alone: do a part of this step", |options, name| {
            options.step = Some(name)
        }),
    ],
    command_after: None,
    examples: &[
        ("Start a docket from a failing run", "docket-lint --new docket --from before > docket.txt"),
        ("Check it against that run", "docket-lint docket.txt --log before"),
        (
            "Write the prompt, if the failure was reproduced",
            "replay-gate before replay |\n  docket-lint docket.txt --log before --verdict - --format brief",
        ),
        ("Turn the reply into a patch", "docket-lint --extract-patch reply.txt > fix.patch"),
        ("Close it", "replay-gate --fixed replay after | docket-lint docket.txt --verdict - --close"),
        ("Lock a model's first refusal", "docket-lint --new card --from pass-1.txt > card.json"),
        (
            "Show it beside the retry",
            "docket-lint card.json --second-pass pass-2.txt --format html > card.html",
        ),
        (
            "Rule on a claim",
            "docket-lint card.json --rule C2=rejected --why 'legal wants it' --as design-lead",
        ),
        ("Check every record in CI", "docket-lint --audit --format github dockets/*"),
    ],
    statuses: &[
        (
            "0",
            "one second pass may start, or nothing stops the card; with --close, fixed; with --audit, in order",
        ),
        (
            "1",
            "rejected or stopped; with --close, not fixed; with --get, no such value; with --extract-patch, no patch",
        ),
        ("2", "cannot tell: bad usage, or input that cannot be read"),
    ],
    cannot_tell: Status::CANNOT_TELL,
};
