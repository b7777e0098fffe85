//! Looking for secrets in all that a freeze would store or send.

use std::borrow::Cow;
use std::collections::BTreeSet;

use docket_cli::secrets::{self, ALLOW_MARKER, ALLOW_VARIABLE, Leak};
use docket_cli::{Error, Result};
use docket_core::json::{self, Data, Value};
use docket_core::secrets::kinds;
use docket_core::text;

use crate::flags::Options;
use crate::inputs::Content;
use crate::record::{Role, Roles};
use crate::refusal::Refusal;
use crate::situation::Situation;

/// How many leaks a refusal lists.
const SHOWN: usize = 10;

pub fn check_kind(kind: &str) -> Result<()> {
    if kinds().contains(&kind) {
        return Ok(());
    }
    // What was typed may be the secret itself, so it is not repeated.
    Err(Error::new("--allow-secret takes the kind that the refusal named")
        .hint(format!("the kinds are {}", kinds().join(", "))))
}

/// The secrets in the prompt and the schema.
pub fn inputs<'a>(contents: impl Iterator<Item = &'a Content>) -> BTreeSet<Leak> {
    let mut leaks = BTreeSet::new();
    for content in contents {
        let file = content.source.to_string();
        leaks.extend(secrets::search(&file, &content.bytes));
        if let Ok(document) = json::parse(&text::decode(&content.bytes)) {
            in_escaped_strings(&file, &document, &mut leaks);
        }
    }
    leaks
}

/// The secrets in the values of flags, which would be stored in the record.
pub fn values(options: &Options) -> impl Iterator<Item = Leak> {
    let roles = Role::ALL.iter().map(|&role| (role.name(), options.roles.get(role)));
    let values = roles.chain([("ticket", options.ticket.as_deref()), ("tree", options.tree.as_deref())]);
    values
        .flat_map(|(flag, value)| secrets::search(&format!("--{flag}"), value.unwrap_or_default().as_bytes()))
}

/// The refusal for those of the `leaks` whose kind is not `allowed`, if there are any.
pub fn refusal(mut leaks: BTreeSet<Leak>, allowed: &[String], roles: &Roles) -> Option<Refusal> {
    leaks.retain(|leak| !allowed.iter().any(|kind| kind == leak.kind));
    let mut lines: Vec<_> = leaks.iter().take(SHOWN).map(Leak::to_string).collect();
    if leaks.len() > SHOWN {
        lines.push(format!("… and {} more", leaks.len() - SHOWN));
    }
    let kinds = Vec::from_iter(BTreeSet::from_iter(leaks.iter().map(|leak| leak.kind)));
    lines.push(format!("for a false alarm, add --allow-secret {}", kinds.join(" --allow-secret ")));
    lines.push(format!("or set {ALLOW_VARIABLE}={}, or write {ALLOW_MARKER} on that line", kinds.join(",")));
    let reason = format!("the input holds what looks like {}", text::count(leaks.len(), "secret"));
    (!leaks.is_empty()).then(|| Refusal::by_table(reason, Situation::Secrets, roles).with(lines))
}

/// An escape such as `\/` can hide a secret from a search of the file, but not from whoever reads the JSON.
fn in_escaped_strings(file: &str, value: &Value<'_>, leaks: &mut BTreeSet<Leak>) {
    match &value.data {
        Data::String(Cow::Owned(text)) => {
            let found = secrets::search(file, text.as_bytes());
            leaks.extend(found.into_iter().map(|leak| Leak { line: value.line as u64, ..leak }));
        }
        Data::Array(items) => items.iter().for_each(|item| in_escaped_strings(file, item, leaks)),
        Data::Object(members) => members.iter().for_each(|it| in_escaped_strings(file, &it.value, leaks)),
        _ => {}
    }
}
