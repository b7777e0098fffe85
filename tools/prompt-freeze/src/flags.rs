//! The command line.

use std::path::PathBuf;

use docket_cli::{Flag, Input, Status, Tool};

use crate::record::Roles;
use crate::show::Format;
use crate::situation::Situation;

#[derive(Default)]
pub struct Options {
    pub prompt: Option<Input>,
    pub schema: Option<Input>,
    pub out: Option<PathBuf>,
    pub check: Option<PathBuf>,
    pub show: Option<PathBuf>,
    pub ticket: Option<String>,
    pub roles: Roles,
    pub tree: Option<String>,
    pub situation: Option<Situation>,
    pub supersedes: Option<Input>,
    pub resend: Option<PathBuf>,
    pub transport_error: Option<String>,
    pub note: Option<String>,
    pub allowed_secrets: Vec<String>,
    pub allow_retry: bool,
    pub strict: bool,
    pub send: bool,
    pub caller: Option<String>,
    pub format: Option<Format>,
}

pub const TOOL: Tool<Options> = Tool {
    name: "prompt-freeze",
    summary: "freeze a prompt and its tool schema, and allow exactly one send",
    description: "\
A freeze records the hashes of a prompt and its tool schema, keeps private copies of both, and names \
who may send them again. Its inputs never change: other text needs a new freeze.

--allow-retry grants one send. --send checks the inputs, spends that permit, and hands on the very bytes \
that it checked. If the client then fails with no reply, --resend allows one more send under a new freeze. \
There is no third.

prompt-freeze calls no model itself, and is a team convention, not a security boundary.",
    usage: &[
        "--prompt P [--schema S] --ticket T --retry-owner NAME --out FREEZE [--allow-retry]",
        "[--prompt P] [--schema S] --check FREEZE [--send [-- COMMAND...]]",
        "--resend OLD [--transport-error TEXT] [--note SENTENCE] --out FREEZE",
        "--note SENTENCE --out FREEZE",
        "--show FREEZE [--format markdown|json]",
    ],
    flags: FLAGS,
    command_after: Some(0),
    examples: &[
        (
            "Freeze the prompt that failed, and print the block for the ticket",
            "prompt-freeze --prompt prompt.txt --schema tools.json --ticket RD-14 --retry-owner sam --out freeze.json\n\
             prompt-freeze --show freeze.json",
        ),
        (
            "Allow one retry, and make it",
            "prompt-freeze --prompt prompt.txt --schema tools.json --out freeze.json --allow-retry\n\
             prompt-freeze --check freeze.json --send --as sam -- model-client > reply.txt",
        ),
        (
            "Send once more after the client failed with no reply",
            "prompt-freeze --resend freeze.json --transport-error 'HTTP 429' --out resend.json\n\
             prompt-freeze --check resend.json --send -- model-client > reply.txt",
        ),
        (
            "Freeze a reworded prompt as a new experiment",
            "prompt-freeze --prompt new.txt --ticket RD-14 --retry-owner sam --supersedes freeze.json --out freeze-2.json",
        ),
    ],
    statuses: &[
        ("0", "written, shown, or MATCH; once COMMAND has started, the status is COMMAND's"),
        ("1", "MISMATCH, or refused"),
        (
            "2",
            "cannot tell: bad usage, unreadable or empty input, a closed stdout, or a COMMAND that cannot start",
        ),
    ],
    cannot_tell: Status::CANNOT_TELL,
};

const FLAGS: &[Flag<Options>] = &[
    Flag::path("prompt", "FILE", "the prompt, hashed as raw bytes; - for stdin", |it, path| {
        it.prompt = Some(Input::new(path));
    }),
    Flag::path("schema", "FILE", "the tool schema, hashed as canonical JSON; - for stdin", |it, path| {
        it.schema = Some(Input::new(path));
    }),
    Flag::path("out", "FREEZE", "write the freeze here", |it, path| it.out = Some(path)),
    Flag::text("ticket", "ID", "the ticket; with --check, it must be the record's", |it, id| {
        it.ticket = Some(id);
    }),
    Flag::text("retry-owner", "NAME", "who may send", |it, name| it.roles.retry_owner = Some(name)),
    Flag::text("prompt-owner", "NAME", "who may reword the prompt, in a new freeze", |it, name| {
        it.roles.prompt_owner = Some(name);
    }),
    Flag::text("schema-owner", "NAME", "who vouches for the schema", |it, name| {
        it.roles.schema_owner = Some(name);
    }),
    Flag::text("scribe", "NAME", "who keeps the ticket", |it, name| it.roles.scribe = Some(name)),
    Flag::text(
        "tree",
        "FINGERPRINT",
        "what tree-fp printed; with --check, it must be the record's",
        |it, tree| {
            it.tree = Some(tree);
        },
    ),
    Flag::choice("situation", Situation::NAMES, "the row of the decision table", |it, name| {
        it.situation = Situation::from_name(name);
    }),
    Flag::path("supersedes", "OLD", "the freeze that this one follows", |it, path| {
        it.supersedes = Some(Input::new(path));
    }),
    Flag::path(
        "resend",
        "OLD",
        "allow one more send of this freeze, whose client gave no reply",
        |it, path| {
            it.resend = Some(path);
        },
    ),
    Flag::text("transport-error", "TEXT", "with --resend, how the client failed", |it, text| {
        it.transport_error = Some(text);
    }),
    Flag::text("note", "SENTENCE", "record what the send did differently", |it, text| it.note = Some(text)),
    Flag::switch("allow-retry", "grant the one send; needs a ticket and a retry owner", |it| {
        it.allow_retry = true;
    }),
    Flag::switch("strict", "a retry also needs all four roles and a situation", |it| it.strict = true),
    Flag::<Options>::text(
        "allow-secret",
        "KIND",
        "let a false alarm of this kind pass, and record it",
        |it, kind| {
            it.allowed_secrets.push(kind);
        },
    )
    .repeatable(),
    Flag::path(
        "check",
        "FREEZE",
        "check the permit, and the given inputs or else the frozen ones",
        |it, path| {
            it.check = Some(path);
        },
    ),
    Flag::switch("send", "spend the permit, and give the prompt to stdout or COMMAND's stdin", |it| {
        it.send = true;
    }),
    Flag::text("as", "NAME", "who is asking; only the retry owner may send", |it, name| {
        it.caller = Some(name)
    }),
    Flag::path("show", "FREEZE", "print the block for the wiki or ticket", |it, path| it.show = Some(path)),
    Flag::choice("format", Format::NAMES, "the form of --show (default: markdown)", |it, name| {
        it.format = Format::from_name(name);
    }),
];
