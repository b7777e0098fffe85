//! `--check`: holding the inputs, the caller and the permit against the record.

use docket_cli::{Error, Input, Result, Status, output};

use crate::flags::Options;
use crate::inputs::{Content, Given, Part};
use crate::record::{Record, Role, State};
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
    let mut remarks = Vec::new();
    match (&given.prompt, &given.schema) {
        (Some(_), None) if record.schema.is_some() => remarks.push(unchecked(Part::Schema)),
        (None, Some(_)) if record.prompt.is_some() => remarks.push(unchecked(Part::Prompt)),
        _ => {}
    }
    let or_copy =
        |given: Option<Content>, part| given.map_or_else(|| kept(part, record, freeze), |it| Ok(Some(it)));
    let inputs =
        Given { prompt: or_copy(given.prompt, Part::Prompt)?, schema: or_copy(given.schema, Part::Schema)? };

    let mut refusals: Vec<_> =
        inputs.iter().filter_map(|content| mismatch(content, record, freeze)).collect();
    let schema_ok = inputs.schema.as_ref().map(|schema| schema.hash) == record.schema_hash();
    if let (true, Some(frozen), Some(schema), Some(_)) =
        (schema_ok, &record.schema, &inputs.schema, &options.schema)
    {
        remarks.extend(diff::reordering(frozen, schema, freeze).map(|path| {
            format!(
                "warning: the schema matches, but the keys of {path} are reordered, which some models notice"
            )
        }));
    }
    let objections = objections(record, &inputs, options);
    let retry_allowed = objections.is_empty();
    refusals.extend(objections);
    let prompt = inputs.prompt.filter(|prompt| Some(prompt.hash) == record.prompt_hash());
    Ok(Verdict { prompt, schema_ok, retry_allowed, refusals, remarks })
}

fn unchecked(part: Part) -> String {
    format!("there is no --{part}, so only the kept copy of the {part} was checked")
}

/// The kept copy of an input, if the freeze has that input.
fn kept(part: Part, record: &Record, freeze: &Input) -> Result<Option<Content>> {
    let Some(frozen) = part.of(record) else { return Ok(None) };
    let problem = match copies::path_of(frozen, freeze) {
        Some(path) if path.exists() => return Content::read(part, &Input::File(path)).map(Some),
        // The answer is no, whatever the text was.
        _ if record.dead_end().is_some() => return Ok(None),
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
    let Content { part, source, hash, .. } = content;
    let (reason, changes) = match part.of(record) {
        Some(frozen) if frozen.hash == *hash => return None,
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
    let same_name: fn(&str, &str) -> bool = names::same;
    for (what, given, recorded, same) in [
        ("retry owner", &options.caller, &record.roles.retry_owner, same_name),
        ("ticket", &options.ticket, &record.ticket, same_name),
        ("tree", &options.tree, &record.tree, names::same_tree),
    ] {
        let recorded = recorded.as_deref().unwrap_or("unset");
        if let Some(given) = given.as_ref().filter(|given| !same(given, recorded)) {
            let reason = format!("the {what} of this freeze is '{recorded}', not '{given}'");
            refusals.push(Refusal::of_send(reason, format!("only {owner} sends, and only this job")));
        }
    }
    if options.strict {
        refusals.extend(record.incomplete(true));
    }
    // Our own freezes were searched when they were made, and a matching hash means the same text.
    if record.from_script {
        let secrets = screen::inputs(inputs.iter(), &options.allowed_secrets);
        refusals.extend(screen::refusal(&secrets, &record.roles));
    }
    refusals
}
