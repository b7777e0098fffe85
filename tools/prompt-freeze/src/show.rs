//! `--show`: the block for the wiki or the ticket.

use docket_cli::secrets::mask;
use docket_cli::{Input, Result, Status, output};
use docket_core::text::{for_markdown, markdown_code};
use serde_json::{Map, Value, json};

use crate::names;
use crate::record::{Frozen, NOTED, Record, Role, State};

docket_core::named_enum! {
    pub enum Format {
        Markdown = "markdown",
        Json = "json",
    }
}

pub fn run(freeze: &Input, format: Format) -> Result<Status> {
    let record = Record::read(freeze)?;
    output::print(match format {
        Format::Markdown => markdown(&record),
        Format::Json => format!("{:#}\n", masked(json(&record))),
    })?;
    Ok(Status::YES)
}

fn markdown(record: &Record) -> String {
    let prose = |text: &str| for_markdown(&mask(text));
    let known =
        |value: Option<&str>| value.filter(|it| names::is_real(it)).map_or("*not recorded*".into(), prose);
    let hash = |input: &Option<Frozen>| {
        input.as_ref().map_or("*none*".into(), |it| markdown_code(&it.hash.to_string()))
    };
    let mut rows = vec![
        ("ticket".to_owned(), known(record.ticket.as_deref())),
        ("state".into(), format!("**{}**", state_name(record.state()))),
        ("situation".into(), known(record.situation.map(|situation| situation.name()))),
        ("frozen at".into(), prose(&record.frozen_at)),
        ("prompt SHA-256".into(), hash(&record.prompt)),
        ("schema SHA-256".into(), hash(&record.schema)),
    ];
    rows.extend(record.tree.as_ref().map(|tree| ("tree".into(), prose(names::fingerprint(tree)))));
    let label = if record.new_experiment { "**new experiment**" } else { "same inputs" };
    rows.extend(
        record.supersedes.as_ref().map(|id| ("supersedes".into(), format!("{} ({label})", prose(id)))),
    );
    rows.extend(record.transport_error.as_ref().map(|error| ("transport error".into(), prose(error))));
    rows.extend(record.resent_as.as_ref().map(|id| ("resent as".into(), prose(id))));
    rows.extend(notes(record).map(|note| ("what differed".into(), prose(note))));
    rows.extend(Role::ALL.iter().map(|&role| (role.title(), known(record.roles.get(role)))));

    let mut page = format!("### Prompt freeze {}\n\n| field | value |\n|---|---|\n", prose(&record.id));
    page.extend(rows.iter().map(|(name, value)| format!("| {name} | {value} |\n")));
    page.push('\n');
    page.extend(steps(record).iter().zip(1..).map(|(step, number)| format!("{number}. {}\n", prose(step))));
    page.push_str(&format!("\n**Next:** {}.\n", prose(&next_step(record))));
    if !record.history.is_empty() {
        page.push_str("\n| when | what |\n|---|---|\n");
    }
    for event in &record.history {
        let detail = event.detail.as_ref().map(|detail| format!(" ({})", prose(detail))).unwrap_or_default();
        page.push_str(&format!("| {} | {}{detail} |\n", prose(&event.at), prose(&event.name)));
    }
    page
}

fn json(record: &Record) -> Value {
    let mut fields: Map<_, _> = record.fields().into_iter().map(|(key, value)| (key.into(), value)).collect();
    let history = record.history.iter().map(|it| json!({"at": it.at, "event": it.name, "detail": it.detail}));
    fields.insert("history".into(), history.collect());
    fields.insert("notes".into(), notes(record).collect());
    fields.insert("state".into(), state_name(record.state()).into());
    fields.insert("run".into(), steps(record).into());
    fields.insert("next".into(), next_step(record).into());
    fields.into()
}

/// A record from the script, or edited by hand, was never searched for secrets.
fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => mask(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, masked(value))).collect(),
        other => other,
    }
}

fn notes(record: &Record) -> impl Iterator<Item = &str> {
    record.history.iter().filter(|event| event.name == NOTED).filter_map(|event| event.detail.as_deref())
}

fn state_name(state: State) -> &'static str {
    match state {
        State::Frozen => "frozen",
        State::Allowed => "allowed",
        State::Spent => "spent",
        State::Stopped(_) => "stopped",
    }
}

/// The numbered run. No step is left out, so that a reader sees what is not known.
fn steps(record: &Record) -> Vec<String> {
    let kept = |input: &Frozen| match &input.copy {
        Some(name) => format!("kept as {name}"),
        None => "hashed, with no copy kept".into(),
    };
    let who = |role| record.roles.who(role);
    vec![
        match &record.prompt {
            Some(prompt) => format!("The exact prompt is {}.", kept(prompt)),
            None => "No prompt is recorded, and none may be written from memory.".into(),
        },
        match &record.schema {
            Some(schema) => {
                format!("The schema is {}, for {} to confirm.", kept(schema), who(Role::SchemaOwner))
            }
            None => "No tool schema is recorded.".into(),
        },
        format!("The freeze was written at {}.", record.frozen_at),
        format!("This block is pasted into the ticket by {} before any call.", who(Role::Scribe)),
        match (record.state(), &record.spent_at) {
            (_, Some(time)) => format!("The one send was made at {time}."),
            (State::Stopped(situation), _) => format!("Nothing is sent, since the situation is {situation}."),
            _ => format!("One send is made by {}, and only on MATCH.", who(Role::RetryOwner)),
        },
        format!("Other text needs a new freeze from {}.", who(Role::PromptOwner)),
    ]
}

fn next_step(record: &Record) -> String {
    let owner = record.roles.who(Role::RetryOwner);
    match (record.situation.filter(|situation| situation.forbids_retry()), record.state()) {
        (Some(situation), _) => situation.next_step(&record.roles),
        (None, State::Spent) if record.can_be_resent() => {
            format!("if no reply came, {owner} gets one more send with --resend")
        }
        (None, State::Spent) if record.resent_as.is_none() && notes(record).next().is_none() => {
            "a person reads the reply, and records what it did differently with --note".into()
        }
        (None, State::Spent) => "a person reads the reply; this freeze allows no more sends".into(),
        (None, State::Allowed) => format!("{owner} sends once, then a person reads"),
        (None, _) => format!("no retry is allowed yet; {owner} waits for --allow-retry"),
    }
}
