//! The freeze record. docs/formats/freeze.md describes the file.

mod read;
mod roles;
mod write;

use docket_cli::clock;
use docket_core::digest::Sha256;
pub use roles::{Role, Roles};

use crate::names;
use crate::refusal::Refusal;
use crate::situation::Situation;

const VERSION: i64 = 1;

/// What freeze_prompt.py writes for a ticket or an owner that was not given.
const UNSET: &str = "unset";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Written by freeze_prompt.py, so it has no copies and its inputs were never searched for secrets.
    pub from_script: bool,
    pub id: String,
    pub ticket: Option<String>,
    pub roles: Roles,
    pub prompt: Option<Frozen>,
    pub schema: Option<Frozen>,
    pub frozen_at: String,
    /// The stored flag. [`Record::state`] says whether it counts.
    pub retry_allowed: bool,
    pub spent_at: Option<String>,
    pub tree: Option<String>,
    pub situation: Option<Situation>,
    /// The id of the freeze that this one follows.
    pub supersedes: Option<String>,
    pub new_experiment: bool,
    pub allowed_secrets: Vec<String>,
    pub history: Vec<Event>,
    /// Each key that we do not know, and its value's JSON as it was written.
    pub unknown: Vec<(String, String)>,
}

/// A frozen input.
#[derive(Clone, Debug, PartialEq)]
pub struct Frozen {
    pub hash: Sha256,
    /// The name of its copy, in the record's folder.
    pub copy: Option<String>,
}

/// A line of the history.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: String,
    pub name: String,
    pub detail: Option<String>,
    /// As it was written, with any keys that we do not know.
    json: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Frozen,
    Allowed,
    Spent,
    Stopped(Situation),
}

impl Record {
    /// A send or a stop outranks the flag, which is easily set again by hand.
    pub fn state(&self) -> State {
        match self.situation {
            _ if self.spent_at.is_some() => State::Spent,
            Some(situation) if situation.forbids_retry() => State::Stopped(situation),
            _ if self.retry_allowed => State::Allowed,
            _ => State::Frozen,
        }
    }

    /// Why this freeze can never be sent, if it cannot.
    pub fn dead_end(&self) -> Option<Refusal> {
        if let Some(time) = &self.spent_at {
            let reason = format!("{} is spent: its one send was made at {time}", self.id);
            let next_step = format!(
                "a person reads the reply; only {} can start over, with --supersedes and a new --out",
                self.roles.who(Role::PromptOwner)
            );
            return Some(match self.situation {
                Some(row) if row.forbids_retry() => Refusal::by_table(reason, row, &self.roles),
                _ => Refusal::of_send(reason, next_step),
            });
        }
        let row = self.situation.filter(|situation| situation.forbids_retry())?;
        Some(Refusal::by_table(format!("{row} allows no retry"), row, &self.roles))
    }

    /// Why the handoff is too incomplete for a retry, if it is.
    pub fn incomplete(&self, strict: bool) -> Option<Refusal> {
        let is_real = |value: Option<&str>| value.is_some_and(names::is_real);
        let roles = Role::ALL.iter().filter(|&&role| strict || role == Role::RetryOwner);
        let needed = std::iter::once(("ticket", is_real(self.ticket.as_deref())))
            .chain(roles.map(|&role| (role.name(), is_real(self.roles.get(role)))))
            .chain(strict.then_some(("situation", self.situation.is_some())));
        let missing: Vec<_> =
            needed.filter(|(_, known)| !known).map(|(flag, _)| format!("--{flag}")).collect();
        let next_step = format!("{} finds out, and gives them with --out", self.roles.who(Role::Scribe));
        let reason = format!("a retry needs a real value for {}", missing.join(", "));
        (!missing.is_empty()).then(|| Refusal::of_send(reason, next_step))
    }

    pub fn prompt_hash(&self) -> Option<Sha256> {
        self.prompt.as_ref().map(|prompt| prompt.hash)
    }

    pub fn schema_hash(&self) -> Option<Sha256> {
        self.schema.as_ref().map(|schema| schema.hash)
    }

    /// An id made of what the freeze holds, and of `salt` to tell apart two that hold the same.
    pub fn derive_id(&self, salt: u64) -> String {
        let hash = |hash: Option<Sha256>| hash.map(|hash| hash.to_string()).unwrap_or_default();
        let (prompt, schema) = (hash(self.prompt_hash()), hash(self.schema_hash()));
        let ticket = self.ticket.as_deref().unwrap_or(UNSET);
        format!(
            "fz-{}",
            Sha256::of(format!("{salt}\n{}\n{prompt}\n{schema}\n{ticket}", self.frozen_at)).short()
        )
    }

    /// Adds to the history, and gives the time that it wrote there.
    pub fn log(&mut self, name: &str, detail: Option<String>) -> String {
        let at = clock::utc_now();
        let json = write::event(&at, name, detail.as_deref());
        self.history.push(Event { at: at.clone(), name: name.into(), detail, json });
        at
    }
}
