//! Looking for secrets in all that a freeze would store or send.

use std::borrow::Cow;
use std::collections::BTreeSet;

use docket_cli::{Error, Result};
use docket_core::json::{self, Data, Value};
use docket_core::{secrets, text};

use crate::flags::Options;
use crate::inputs::{Content, Part};
use crate::record::{Role, Roles};
use crate::refusal::Refusal;
use crate::situation::Situation;

/// How many sightings a refusal lists.
const SHOWN: usize = 10;

/// A secret's kind and place, without the secret.
pub struct Sighting {
    kind: &'static str,
    place: String,
}

pub fn check_kind(kind: &str) -> Result<()> {
    if secrets::KINDS.contains(&kind) {
        return Ok(());
    }
    // What was typed may be the secret itself, so it is not repeated.
    Err(Error::new("--allow-secret takes the kind that the refusal named")
        .hint(format!("the kinds are {}", secrets::KINDS.join(", "))))
}

/// The secrets in the prompt and the schema, but for those of an allowed kind.
pub fn inputs<'a>(contents: impl Iterator<Item = &'a Content>, allowed: &[String]) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    for content in contents {
        let text = text::decode(&content.bytes);
        let mut found = by_line(&text);
        if content.part == Part::Schema
            && let Ok(schema) = json::parse(&text)
        {
            in_escaped_strings(&schema, &mut found);
        }
        let place = |line| format!("{}, line {line}", content.source);
        let refused = found.into_iter().filter(|(_, kind)| !allowed.iter().any(|it| it == kind));
        sightings.extend(refused.map(|(line, kind)| Sighting { kind, place: place(line) }));
    }
    sightings
}

/// The secrets in the values of flags, which would be stored in the record.
pub fn values(options: &Options, allowed: &[String]) -> Vec<Sighting> {
    let roles = Role::ALL.iter().map(|&role| (role.name(), options.roles.get(role)));
    let values = roles.chain([("ticket", options.ticket.as_deref()), ("tree", options.tree.as_deref())]);
    let mut sightings = Vec::new();
    for (flag, value) in values {
        let found = secrets::find(value.unwrap_or_default().as_bytes());
        sightings.extend(found.iter().map(|found| Sighting { kind: found.kind, place: format!("--{flag}") }));
    }
    sightings.retain(|sighting| !allowed.iter().any(|kind| kind == sighting.kind));
    sightings
}

pub fn refusal(sightings: &[Sighting], roles: &Roles) -> Option<Refusal> {
    let kinds: BTreeSet<_> = sightings.iter().map(|sighting| sighting.kind).collect();
    let mut lines: Vec<_> =
        sightings.iter().take(SHOWN).map(|it| format!("{}: {}", it.place, it.kind)).collect();
    if sightings.len() > SHOWN {
        lines.push(format!("… and {} more", sightings.len() - SHOWN));
    }
    let flags: String = kinds.iter().map(|kind| format!(" --allow-secret {kind}")).collect();
    lines.push(format!("for a false alarm, add{flags}"));
    let reason = format!("the input holds what looks like {}", text::count(sightings.len(), "secret"));
    (!sightings.is_empty()).then(|| Refusal::by_table(reason, Situation::Secrets, roles).with(lines))
}

fn by_line(text: &str) -> BTreeSet<(usize, &'static str)> {
    let (mut line, mut counted) = (1, 0);
    let found = secrets::find(text.as_bytes()).into_iter().map(|found| {
        line += text.as_bytes()[counted..found.range.start].iter().filter(|&&byte| byte == b'\n').count();
        counted = found.range.start;
        (line, found.kind)
    });
    found.collect()
}

/// An escape such as `\/` hides a secret from a search of the file, but not from whoever reads the JSON.
fn in_escaped_strings(value: &Value<'_>, found: &mut BTreeSet<(usize, &'static str)>) {
    match &value.data {
        Data::String(Cow::Owned(text)) => {
            found.extend(secrets::find(text.as_bytes()).iter().map(|secret| (value.line, secret.kind)));
        }
        Data::Array(items) => items.iter().for_each(|item| in_escaped_strings(item, found)),
        Data::Object(members) => members.iter().for_each(|member| in_escaped_strings(&member.value, found)),
        _ => {}
    }
}
