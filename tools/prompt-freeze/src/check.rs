//! `--check`: holding the inputs, the caller and the permit against the record.

use docket_cli::{Error, Input, Result, Status, output};
use docket_core::secrets::KNOWN_KIND;

use crate::flags::Options;
use crate::inputs::{Content, Given, Part};
use crate::record::{Frozen, Record, Role, State};
use crate::refusal::Refusal;
use crate::situation::Situation;
use crate::{copies, diff, names, screen};

pub fn run(freeze: &Input, options: &Options) -> Result<Status> {
    let given = Given::read(options)?;
    let verdict = judge(&Record::read(freeze)?, freeze, given, options)?;
    output::print(verdict.lines())?;
    verdict.explain();
    Ok(if verdict.permitted().is_some() { Status::YES } else { Status::NO })
}

pub struct Verdict {
    /// The prompt, if it is the frozen one.
    prompt: Option<Content>,
    schema_ok: bool,
    /// Whether this caller may send, were the inputs right.
    retry_allowed: bool,
    refusals: Vec<Refusal>,
    remarks: Vec<String>,
}

impl Verdict {
    /// The bytes that may be sent, on a match.
    pub fn permitted(&self) -> Option<&[u8]> {
        self.prompt.as_ref().filter(|_| self.schema_ok && self.retry_allowed).map(|prompt| &prompt.bytes[..])
    }

    /// What freeze_prompt.py would print.
    pub fn lines(&self) -> String {
        if self.permitted().is_some() {
            return "MATCH\n".into();
        }
        let [prompt, schema, retry] = [self.prompt.is_some(), self.schema_ok, self.retry_allowed]
            .map(|holds| if holds { "True" } else { "False" });
        format!("MISMATCH\nprompt_ok={prompt} schema_ok={schema} retry_allowed={retry}\n")
    }

    pub fn explain(&self) {
        self.remarks.iter().for_each(output::note);
        self.refusals.iter().for_each(Refusal::print);
    }
}

pub fn judge(record: &Record, freeze: &Input, given: Given, options: &Options) -> Result<Verdict> {
    let names_an_input = given.iter().next().is_some();
    let (mut remarks, mut refusals) = (Vec::new(), Vec::new());
    // Returns an input's content if every version of it that we can see is the frozen one.
    let mut check = |part: Part, given: Option<Content>| -> Result<Option<Content>> {
        let mut versions = match (given, part.of(record)) {
            (Some(given), _) => vec![given],
            (None, Some(frozen)) => {
                remarks.extend(unseen_original(part, frozen, freeze, names_an_input));
                frozen_files(part, frozen, record, freeze)?
            }
            (None, None) => Vec::new(),
        };
        let earlier = refusals.len();
        refusals.extend(versions.iter().filter_map(|content| mismatch(content, record, freeze)));
        Ok(versions.pop().filter(|_| refusals.len() == earlier))
    };
    let has_no_schema = given.schema.is_none() && record.schema.is_none();
    let inputs =
        Given { prompt: check(Part::Prompt, given.prompt)?, schema: check(Part::Schema, given.schema)? };

    if let (Some(frozen), Some(schema)) = (&record.schema, &inputs.schema) {
        remarks.extend(diff::reordering(frozen, schema, freeze).map(|what| {
            format!("warning: the schema matches, but {what} are reordered, which some models notice")
        }));
    }
    let objections = objections(record, &inputs, options);
    let retry_allowed = objections.is_empty();
    refusals.extend(objections);
    let schema_ok = has_no_schema || inputs.schema.is_some();
    Ok(Verdict { prompt: inputs.prompt, schema_ok, retry_allowed, refusals, remarks })
}

/// A remark for a caller who may think that more than the kept copy was checked.
fn unseen_original(part: Part, frozen: &Frozen, freeze: &Input, names_an_input: bool) -> Option<String> {
    let why = match &frozen.path {
        _ if copies::original_of(frozen, freeze).is_some() => return None,
        Some(path) => format!("{path} is gone"),
        None if names_an_input => format!("there is no --{part}"),
        None => return None,
    };
    Some(format!("{why}, so only the kept copy of the {part} was checked"))
}

/// The kept copy of an input and the file that was frozen, each if it still exists.
fn frozen_files(part: Part, frozen: &Frozen, record: &Record, freeze: &Input) -> Result<Vec<Content>> {
    let copy = copies::path_of(frozen, freeze);
    let paths =
        copy.clone().filter(|path| path.exists()).into_iter().chain(copies::original_of(frozen, freeze));
    let contents = paths.map(|path| Content::read(part, &Input::File(path)));
    if record.dead_end().is_some() {
        // The answer is no, whatever became of the files.
        return Ok(contents.flatten().collect());
    }
    let contents = contents.collect::<Result<Vec<_>>>()?;
    let problem = match copy {
        _ if !contents.is_empty() => return Ok(contents),
        Some(path) => format!("the kept copy of the {part}, {}, is gone", path.display()),
        None => format!("{freeze} comes with no copy of the {part}"),
    };
    let error = Error::new(problem).hint(format!("name the original with --{part}"));
    Err(match part {
        Part::Prompt => error.hint(format!(
            "if it is lost, that is situation prompt-unavailable: {}",
            Situation::PromptUnavailable.next_step(&record.roles)
        )),
        Part::Schema => error,
    })
}

fn mismatch(content: &Content, record: &Record, freeze: &Input) -> Option<Refusal> {
    let Content { part, source, .. } = content;
    let (reason, changes) = match part.of(record) {
        Some(frozen) if content.matches(frozen, freeze) => return None,
        Some(frozen) => {
            (format!("{source} is not the {part} that was frozen"), diff::explain(frozen, content, freeze))
        }
        None => (format!("{freeze} was frozen with no {part}, and {source} is one"), Vec::new()),
    };
    let refusal = match part {
        Part::Schema => Refusal::by_table(reason, Situation::SchemaDiffers, &record.roles),
        Part::Prompt => {
            let who = record.roles.who(Role::PromptOwner);
            let next_step = format!("{who} restores the text, or makes a new freeze with --supersedes");
            Refusal::new(reason, record.situation, next_step)
        }
    };
    Some(refusal.with(changes))
}

/// Everything but the hashes that stands between this caller and a send.
fn objections(record: &Record, inputs: &Given, options: &Options) -> Vec<Refusal> {
    if let Some(refusal) = record.dead_end() {
        return vec![refusal];
    }
    let owner = record.roles.who(Role::RetryOwner);
    let mut refusals = Vec::new();
    if record.prompt.is_none() {
        refusals.push(Refusal::by_table("no prompt was frozen", Situation::PromptUnavailable, &record.roles));
    } else if record.state() == State::Frozen {
        let next_step = format!("once the freeze is in the ticket, {owner} runs --out with --allow-retry");
        refusals.push(Refusal::of_send("no retry has been allowed", next_step));
    }
    refusals.extend(wrong_caller(record, options));
    if options.strict {
        refusals.extend(record.incomplete(true));
    }
    // Our own freezes were searched when they were made, but a sender's environment can know other secrets.
    if record.from_script || options.send {
        let allowed = [&record.allowed_secrets[..], &options.allowed_secrets].concat();
        let mut leaks = screen::inputs(inputs.iter());
        leaks.retain(|leak| record.from_script || leak.kind == KNOWN_KIND);
        refusals.extend(screen::refusal(leaks, &allowed, &record.roles));
    }
    refusals
}

/// A refusal for each of `--as`, `--ticket` and `--tree` that is not the record's.
pub fn wrong_caller(record: &Record, options: &Options) -> Vec<Refusal> {
    let same_name: fn(&str, &str) -> bool = names::same;
    let claims = [
        ("retry owner", &options.caller, &record.roles.retry_owner, same_name),
        ("ticket", &options.ticket, &record.ticket, same_name),
        ("tree", &options.tree, &record.tree, names::same_tree),
    ];
    let refusals = claims.into_iter().filter_map(|(what, given, recorded, same)| {
        let recorded = recorded.as_deref().unwrap_or("unset");
        let given = given.as_ref().filter(|given| !same(given, recorded))?;
        let next_step = format!("only {} sends, and only this job", record.roles.who(Role::RetryOwner));
        Some(Refusal::of_send(format!("the {what} of this freeze is '{recorded}', not '{given}'"), next_step))
    });
    refusals.collect()
}
