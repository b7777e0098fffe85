//! Reading a record, ours or freeze_prompt.py's.

use std::fmt::Display;

use docket_cli::{Error, Input, RECORD_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::json::{self, Member, Value};
use docket_core::text;

use super::{ClientExit, Event, Frozen, Record, Roles, UNSET, VERSION};
use crate::inputs::Part;
use crate::situation::Situation;

impl Record {
    pub fn read(input: &Input) -> Result<Self> {
        Self::parse(&input.read(RECORD_LIMIT)?, input)
    }

    pub fn parse(bytes: &[u8], name: &dyn Display) -> Result<Self> {
        let text = text::decode(bytes);
        let root =
            json::parse(&text).map_err(|error| Error::new(format!("{name} is not a freeze: {error}")))?;
        let mut fields = Fields { name, unread: root.as_object().unwrap_or_default().iter().collect() };
        let version = root.get("version").and_then(Value::as_i64);
        if let Some(newer) = version.filter(|&version| version > VERSION && root.get("frozen_at").is_some()) {
            let message =
                format!("{name} is a version {newer} freeze, and this program reads up to {VERSION}");
            return Err(Error::new(message).hint("install a newer prompt-freeze"));
        }
        if let Some(key) = ["prompt_sha256", "schema_sha256"].iter().find(|key| root.get(key).is_none()) {
            return Err(Error::new(format!("{name} is not a freeze: it has no {key}")));
        }
        let version = fields.take("version", "1", |value| value.as_i64().filter(|&it| it == VERSION))?;
        fields.record(&text, version.is_none())
    }
}

/// The members of a record. What is left when all the known ones are taken is kept as it is.
struct Fields<'a> {
    name: &'a dyn Display,
    unread: Vec<&'a Member<'a>>,
}

impl<'a> Fields<'a> {
    fn record(mut self, text: &str, from_script: bool) -> Result<Record> {
        let events = |value: &Value<'_>| value.as_array()?.iter().map(|it| event(it, text)).collect();
        let strings = |value: &Value<'_>| value.as_array()?.iter().map(string).collect();
        let situation = |value: &Value<'_>| Situation::from_name(value.as_str()?);
        let mut record = Record {
            from_script,
            id: self.text("freeze_id")?.unwrap_or_default(),
            ticket: self.text("ticket")?,
            roles: Roles {
                prompt_owner: self.text("prompt_owner")?,
                retry_owner: self.text("retry_owner")?,
                schema_owner: self.text("schema_owner")?,
                scribe: self.text("scribe")?,
            },
            prompt: self.frozen(Part::Prompt)?,
            schema: self.frozen(Part::Schema)?,
            frozen_at: self.text("frozen_at")?.unwrap_or_default(),
            retry_allowed: self.flag("retry_allowed")?,
            spent_at: self.text("spent_at")?,
            client_exit: self.client_exit()?,
            tree: self.text("tree")?,
            situation: self.take("situation", "a row of the decision table", situation)?,
            supersedes: self.text("supersedes")?,
            new_experiment: self.flag("new_experiment")?,
            earlier_sends: self.small_number("earlier_sends")?.unwrap_or(0),
            transport_error: self.text("transport_error")?,
            resent_as: self.text("resent_as")?,
            allowed_secrets: self.take("allowed_secrets", "a list of strings", strings)?.unwrap_or_default(),
            history: self.take("history", "a list of events", events)?.unwrap_or_default(),
            unknown: (self.unread.iter())
                .map(|member| (member.key.to_string(), text[member.value.span.clone()].to_owned()))
                .collect(),
        };
        if record.id.is_empty() {
            record.id = record.derive_id(0);
        }
        let sent = record.history.iter().find(|event| event.name == "sent");
        record.spent_at = record.spent_at.or_else(|| sent.map(|event| event.at.clone()));
        Ok(record)
    }

    fn frozen(&mut self, part: Part) -> Result<Option<Frozen>> {
        let hash = self.hash(&format!("{part}_sha256"))?;
        let tools_hash = if part == Part::Schema { self.hash("tools_sha256")? } else { None };
        let file_name = |value: &Value<'_>| string(value).filter(|name| !name.contains('/'));
        let copy = self.take(&format!("{part}_copy"), "the name of a file beside the record", file_name)?;
        let path = self.take(&format!("{part}_path"), "a string", string)?;
        Ok(hash.map(|hash| Frozen { hash, tools_hash, copy, path }))
    }

    fn client_exit(&mut self) -> Result<Option<ClientExit>> {
        let printed_nothing = self.flag("client_printed_nothing")?;
        Ok(self.small_number("client_status")?.map(|status| ClientExit { status, printed_nothing }))
    }

    fn hash(&mut self, key: &str) -> Result<Option<Sha256>> {
        self.take(key, "64 hex digits", |value| Sha256::from_hex(value.as_str()?))
    }

    fn small_number(&mut self, key: &str) -> Result<Option<u8>> {
        self.take(key, "a number from 0 to 255", |value| value.as_i64()?.try_into().ok())
    }

    fn text(&mut self, key: &str) -> Result<Option<String>> {
        Ok(self.take(key, "a string", string)?.filter(|text| text != UNSET))
    }

    /// As for the script, nothing but `true` is a yes.
    fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key, "", |value| Some(value.as_bool() == Some(true)))?.unwrap_or(false))
    }

    /// Removes a member and converts its value. Null is as good as absent.
    fn take<T>(
        &mut self,
        key: &str,
        wanted: &str,
        convert: impl Fn(&Value<'_>) -> Option<T>,
    ) -> Result<Option<T>> {
        let index = self.unread.iter().position(|member| member.key == key);
        let value = index.map(|index| &self.unread.remove(index).value).filter(|value| !value.is_null());
        let wrong = |line| Error::new(format!("{}, line {line}: {key} must be {wanted}", self.name));
        value.map(|value| convert(value).ok_or_else(|| wrong(value.line))).transpose()
    }
}

fn string(value: &Value<'_>) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn event(value: &Value<'_>, text: &str) -> Option<Event> {
    Some(Event {
        at: string(value.get("at")?)?,
        name: string(value.get("event")?)?,
        detail: value.get("detail").and_then(string),
        json: text[value.span.clone()].to_owned(),
    })
}
