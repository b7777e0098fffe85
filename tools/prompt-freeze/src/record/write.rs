//! Writing a record, with freeze_prompt.py's six keys first.

use serde_json::{Value, json};

use super::{Frozen, Record, UNSET, VERSION};

impl Record {
    /// Every key that we know but the history, in the order of the file.
    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        let hash = |input: &Option<Frozen>| json!(input.as_ref().map(|input| input.hash.to_string()));
        let copy = |input: &Option<Frozen>| json!(input.as_ref().and_then(|input| input.copy.as_ref()));
        let path = |input: &Option<Frozen>| json!(input.as_ref().and_then(|input| input.path.as_ref()));
        let tools_hash = self.schema.as_ref().and_then(|schema| schema.tools_hash);
        vec![
            ("ticket", json!(self.ticket.as_deref().unwrap_or(UNSET))),
            ("retry_owner", json!(self.roles.retry_owner.as_deref().unwrap_or(UNSET))),
            ("prompt_sha256", hash(&self.prompt)),
            ("schema_sha256", hash(&self.schema)),
            ("frozen_at", json!(self.frozen_at)),
            // The script knows nothing of sends and stops, so the flag must say it all.
            ("retry_allowed", json!(self.state() == super::State::Allowed)),
            ("version", json!(VERSION)),
            ("freeze_id", json!(self.id)),
            ("prompt_owner", json!(self.roles.prompt_owner)),
            ("schema_owner", json!(self.roles.schema_owner)),
            ("scribe", json!(self.roles.scribe)),
            ("tree", json!(self.tree)),
            ("situation", json!(self.situation.map(|situation| situation.name()))),
            ("supersedes", json!(self.supersedes)),
            ("new_experiment", json!(self.new_experiment)),
            ("allowed_secrets", json!(self.allowed_secrets)),
            ("prompt_copy", copy(&self.prompt)),
            ("schema_copy", copy(&self.schema)),
            ("prompt_path", path(&self.prompt)),
            ("schema_path", path(&self.schema)),
            ("tools_sha256", json!(tools_hash.map(|hash| hash.to_string()))),
            ("spent_at", json!(self.spent_at)),
            ("client_status", json!(self.client_exit.map(|exit| exit.status))),
            ("client_printed_nothing", json!(self.client_exit.is_some_and(|exit| exit.printed_nothing))),
            ("earlier_sends", json!(self.earlier_sends)),
            ("transport_error", json!(self.transport_error)),
            ("resent_as", json!(self.resent_as)),
        ]
    }

    /// The file's text. It is put together by hand so that what we do not know goes back untouched.
    pub fn to_json(&self) -> String {
        let known = self.fields().into_iter().map(|(key, value)| format!("  \"{key}\": {value},\n"));
        let unknown = self.unknown.iter().map(|(key, value)| format!("  {}: {value},\n", json!(key)));
        let members: String = known.chain(unknown).collect();
        let events: Vec<_> = self.history.iter().map(|event| format!("    {}", event.json)).collect();
        format!("{{\n{members}  \"history\": [\n{}\n  ]\n}}\n", events.join(",\n"))
    }
}

pub(super) fn event(at: &str, name: &str, detail: Option<&str>) -> String {
    let detail = detail.map(|detail| format!(", \"detail\": {}", json!(detail))).unwrap_or_default();
    format!("{{\"at\": {}, \"event\": {}{detail}}}", json!(at), json!(name))
}
