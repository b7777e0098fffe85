//! The freeze record. docs/formats/freeze.md describes the file.

mod read;
mod roles;
mod write;

use std::hash::{BuildHasher, RandomState};

use docket_cli::clock;
use docket_core::digest::Sha256;
pub use roles::{Role, Roles};

use crate::names;
use crate::refusal::Refusal;
use crate::situation::Situation;

const VERSION: i64 = 1;

/// What freeze_prompt.py writes for a ticket or an owner that was not given.
const UNSET: &str = "unset";

/// The event that holds a `--note`.
pub const NOTED: &str = "noted";

/// How often the same inputs may be sent: once, and once more after a transport error.
const MOST_SENDS: u8 = 2;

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
    pub client_exit: Option<ClientExit>,
    pub tree: Option<String>,
    pub situation: Option<Situation>,
    /// The id of the freeze that this one follows.
    pub supersedes: Option<String>,
    pub new_experiment: bool,
    /// How often these inputs were sent under the freezes that this one follows.
    pub earlier_sends: u8,
    /// For a resend, how the first client failed.
    pub transport_error: Option<String>,
    /// The id of the freeze that holds this one's resend.
    pub resent_as: Option<String>,
    pub allowed_secrets: Vec<String>,
    pub history: Vec<Event>,
    /// Each key that we do not know, and its value's JSON as it was written.
    pub unknown: Vec<(String, String)>,
}

/// A frozen input.
#[derive(Clone, Debug, PartialEq)]
pub struct Frozen {
    pub hash: Sha256,
    /// For a schema that is an MCP server's reply, the hash of its tools alone.
    pub tools_hash: Option<Sha256>,
    /// The name of its copy, in the record's folder.
    pub copy: Option<String>,
    /// The file that it was read from, relative to the record's folder.
    pub path: Option<String>,
}

/// How the COMMAND of a send ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClientExit {
    pub status: u8,
    /// Its stdout was a file, and did not grow.
    pub printed_nothing: bool,
}

impl ClientExit {
    /// How the client failed, or `None` if it seems to have given a reply.
    pub fn failure(self) -> Option<String> {
        match self.status {
            0 => self.printed_nothing.then(|| "the client printed nothing".into()),
            status => Some(format!("the client exited with status {status}")),
        }
    }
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

    /// How often these inputs were sent up to and including this freeze. A resend counts once it is granted.
    pub fn sends(&self) -> u8 {
        self.earlier_sends
            .saturating_add(u8::from(self.spent_at.is_some()) + u8::from(self.resent_as.is_some()))
    }

    /// Whether the client is known to have failed, and `--resend` would allow one more send.
    pub fn can_be_resent(&self) -> bool {
        self.sends() < MOST_SENDS && self.client_exit.and_then(ClientExit::failure).is_some()
    }

    /// Why this freeze can never be sent, if it cannot.
    pub fn dead_end(&self) -> Option<Refusal> {
        let stop = self.situation.filter(|situation| situation.forbids_retry());
        let reason = match (&self.spent_at, stop) {
            (Some(time), _) => format!("{} is spent: its one send was made at {time}", self.id),
            (None, Some(row)) => format!("{row} allows no retry"),
            (None, None) => return (self.earlier_sends >= MOST_SENDS).then(|| self.no_third_send()),
        };
        let next_step = if self.can_be_resent() {
            format!("if no reply came, {} gets one more send with --resend", self.roles.who(Role::RetryOwner))
        } else {
            format!(
                "a person reads the reply; only {} can start over, with --supersedes and a new --out",
                self.roles.who(Role::PromptOwner)
            )
        };
        Some(match stop {
            Some(row) => Refusal::by_table(reason, row, &self.roles),
            None => Refusal::of_send(reason, next_step),
        })
    }

    pub fn no_third_send(&self) -> Refusal {
        let next_step = format!(
            "a person finds out why two sends were not enough; only {} can start over, with another prompt",
            self.roles.who(Role::PromptOwner)
        );
        Refusal::of_send(
            "these inputs have had their send and their resend, and there is no third",
            next_step,
        )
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

    /// Gives a new record its id, its time and the first line of its history.
    pub fn open(&mut self, detail: Option<String>) {
        self.frozen_at = self.log("frozen", detail);
        self.id = self.derive_id(RandomState::new().hash_one(()));
    }

    /// An id made of what the freeze holds, and of `salt` to tell apart two that hold the same.
    fn derive_id(&self, salt: u64) -> String {
        let hash = |hash: Option<Sha256>| hash.map(|hash| hash.to_string()).unwrap_or_default();
        let (prompt, schema) = (hash(self.prompt_hash()), hash(self.schema_hash()));
        let ticket = self.ticket.as_deref().unwrap_or(UNSET);
        format!(
            "fz-{}",
            Sha256::of(format!("{salt}\n{}\n{prompt}\n{schema}\n{ticket}", self.frozen_at)).short()
        )
    }

    /// Records that the user has called these kinds of secret false alarms.
    pub fn allow_secrets(&mut self, kinds: &[String]) {
        for kind in kinds {
            if !self.allowed_secrets.contains(kind) {
                self.allowed_secrets.push(kind.clone());
                self.log("secret-allowed", Some(kind.clone()));
            }
        }
    }

    /// Adds to the history, and gives the time that it wrote there.
    pub fn log(&mut self, name: &str, detail: Option<String>) -> String {
        let at = clock::utc_now();
        let json = write::event(&at, name, detail.as_deref());
        self.history.push(Event { at: at.clone(), name: name.into(), detail, json });
        at
    }
}
