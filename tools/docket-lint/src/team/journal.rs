//! The journal: what was done on this docket, by whom and when. It only grows, and it travels with a pack.
//!
//! So its JSON is part of the pack's format, of which `fixtures/formats/handover` has a sample.

use std::collections::{BTreeMap, HashSet};
use std::time::{SystemTime, UNIX_EPOCH};

use docket_cli::{Context, RECORD_LIMIT, Result};
use docket_core::digest::Sha256;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::{Folder, JOURNAL, LOCAL};
use super::step::Step;

/// The files that people edit between steps.
const EDITABLE: [&str; 3] = ["docket.txt", "reply.txt", "fix.patch"];

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub event: Event,
    /// `None` if neither git nor `DOCKET_AS` said.
    pub by: Option<String>,
    /// Nanoseconds since 1970, which also serve as the entry's id.
    pub time: u64,
    /// One hash of the editable files as they then were.
    edits: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// With the hash of each file that the step rests on, and the content id of the captured tree.
    Passed {
        step: Step,
        files: BTreeMap<String, Option<String>>,
        tree: Option<String>,
    },
    /// The step began again, so its earlier pass no longer counts.
    Withdrawn {
        step: Step,
    },
    Edited,
    /// The client printed a reply with this hash.
    Replied {
        sha256: String,
    },
    /// That reply, unedited, gave a patch with this hash.
    Extracted {
        sha256: String,
    },
    CheckoutMade(Checkout),
    CheckoutGone {
        mark: String,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkout {
    /// An ssh destination, or empty for the machine of whoever made it.
    pub host: String,
    pub path: String,
    /// Random digits that the checkout holds too, to tell it from any other folder.
    pub mark: String,
}

/// What stays in the clone where a step ran. Another clone has settings of its own, and runs no command of ours.
#[derive(Default, Serialize, Deserialize)]
pub struct Local {
    /// By the time of an entry, the hash of each variable that its step rests on.
    pub settings: BTreeMap<u64, BTreeMap<String, String>>,
    /// By the mark of a checkout that was made from here, the command that reached its host.
    pub ssh: BTreeMap<String, String>,
}

impl Journal {
    pub fn read(folder: &Folder) -> Result<Self> {
        read_json(folder, JOURNAL)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        write_json(folder, JOURNAL, self)
    }

    /// Adds an entry, in memory, and returns its time.
    pub fn push(&mut self, folder: &Folder, event: Event, by: Option<String>, at: SystemTime) -> Result<u64> {
        let clock = at.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64);
        // Another person's clock may be ahead of ours.
        let time = self.entries.iter().map(|entry| entry.time.saturating_add(1)).fold(clock, u64::max);
        self.entries.push(Entry { event, by, time, edits: hash_of_editable(folder)? });
        Ok(time)
    }

    /// Adds an entry, in memory, if a person has edited the evidence since the last one.
    pub fn note_edits(&mut self, folder: &Folder, by: Option<String>) -> Result<()> {
        let now = hash_of_editable(folder)?;
        if self.entries.last().is_some_and(|last| last.edits != now) {
            let modified =
                EDITABLE.iter().filter_map(|name| folder.path(name).metadata().ok()?.modified().ok());
            self.push(folder, Event::Edited, by, modified.max().unwrap_or(UNIX_EPOCH))?;
        }
        Ok(())
    }

    /// The step's last pass, unless it was withdrawn.
    pub fn pass(&self, wanted: Step) -> Option<&Entry> {
        let is_about_it = |entry: &&Entry| matches!(entry.event, Event::Passed { step, .. } | Event::Withdrawn { step } if step == wanted);
        self.entries.iter().rfind(is_about_it).filter(|entry| entry.passed().is_some())
    }

    pub fn has_passed(&self, step: Step) -> bool {
        self.pass(step).is_some()
    }

    /// Whether a patch with this hash is what the client's reply gave.
    pub fn is_models_patch(&self, hash: &str) -> bool {
        self.entries.iter().any(|entry| matches!(&entry.event, Event::Extracted { sha256 } if sha256 == hash))
    }

    /// Each checkout that was ever made, and who made it.
    pub fn checkouts(&self) -> impl Iterator<Item = (&Checkout, &Entry)> {
        self.entries.iter().filter_map(|entry| match &entry.event {
            Event::CheckoutMade(checkout) => Some((checkout, entry)),
            _ => None,
        })
    }

    /// The checkouts that nobody has seen go.
    pub fn remaining_checkouts(&self) -> impl Iterator<Item = (&Checkout, &Entry)> {
        let gone = self.entries.iter().filter_map(|entry| match &entry.event {
            Event::CheckoutGone { mark } => Some(mark),
            _ => None,
        });
        let gone: HashSet<_> = gone.collect();
        self.checkouts().filter(move |(checkout, _)| !gone.contains(&checkout.mark))
    }
}

impl Entry {
    pub fn passed(&self) -> Option<Step> {
        if let Event::Passed { step, .. } = self.event { Some(step) } else { None }
    }

    pub fn name(&self) -> &str {
        self.by.as_deref().unwrap_or("an unnamed person")
    }
}

impl Checkout {
    pub fn place(&self) -> String {
        if self.host.is_empty() { self.path.clone() } else { format!("{}:{}", self.host, self.path) }
    }
}

impl Local {
    pub fn read(folder: &Folder) -> Result<Self> {
        read_json(folder, LOCAL)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        write_json(folder, LOCAL, self)
    }
}

fn hash_of_editable(folder: &Folder) -> Result<String> {
    let hashes = EDITABLE.iter().map(|name| Ok(folder.hash(name)?.unwrap_or_default() + " "));
    Ok(Sha256::of(hashes.collect::<Result<String>>()?).short())
}

fn read_json<T: Default + DeserializeOwned>(folder: &Folder, name: &str) -> Result<T> {
    if !folder.has(name) {
        return Ok(T::default());
    }
    serde_json::from_slice(&folder.input(name).read(RECORD_LIMIT)?)
        .context(|| format!("cannot read {}", folder.show(name)))
}

fn write_json(folder: &Folder, name: &str, value: &impl Serialize) -> Result<()> {
    folder.write(name, serde_json::to_string_pretty(value).context(|| format!("cannot write {name}"))? + "\n")
}
