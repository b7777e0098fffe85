//! What one call from `steps.sh` works with: the step, who runs it, the evidence and the journal.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::SystemTime;

use docket_cli::{Context, Result, evidence};
use docket_core::digest::Sha256;

use super::folder::Folder;
use super::journal::{Event, Journal, Local};
use super::step::Step;
use super::stop;
use crate::docket::{Fields, git_user};
use crate::patch::Tree;

pub struct Session {
    pub step: Step,
    /// Who runs the step, if that is known.
    pub actor: Option<String>,
    pub folder: Folder,
    pub journal: Journal,
    pub local: Local,
    /// The tree that make was started in, which is not the captured one if the evidence came in a pack.
    pub clone: Tree,
}

impl Session {
    pub fn open(step: Step) -> Result<Self> {
        let folder = Folder(evidence::folder());
        let directory = std::env::current_dir().context(|| "cannot find the current directory".into())?;
        let actor = Some(setting("DOCKET_AS")).filter(|name| !name.trim().is_empty()).or_else(git_user);
        Ok(Self {
            step,
            actor: actor.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")),
            journal: Journal::read(&folder)?,
            local: Local::read(&folder)?,
            clone: Tree::around(&directory),
            folder,
        })
    }

    /// The docket's values. They are all empty if there is no docket yet.
    pub fn docket(&self) -> Result<Fields> {
        Fields::read_if_present(&self.folder.path("docket.txt"))
    }

    pub fn say(&self, message: impl Display) {
        stop::say(self.step, message);
    }

    /// Adds to the journal, and returns the entry's time.
    pub fn record(&mut self, event: Event) -> Result<u64> {
        let time = self.journal.push(&self.folder, event, self.actor.clone(), SystemTime::now())?;
        self.journal.save(&self.folder).map(|()| time)
    }

    /// Records that the step has passed, with all that it rests on.
    pub fn pass(&mut self) -> Result<()> {
        let step = self.step;
        let files = step.files().iter().map(|&name| Ok((name.to_owned(), self.folder.hash(name)?)));
        let files = files.collect::<Result<_>>()?;
        let tree = if step == Step::Send { self.captured_tree_id()? } else { None };
        let time = self.record(Event::Passed { step, files, tree })?;
        let hashes =
            step.settings().iter().map(|&name| (name.to_owned(), Sha256::of(setting(name)).to_string()));
        self.local.settings.insert(time, hashes.collect::<BTreeMap<_, _>>());
        self.local.save(&self.folder)
    }

    /// Takes back the step's earlier pass, if it has one.
    pub fn withdraw(&mut self) -> Result<()> {
        if self.journal.has_passed(self.step) {
            self.record(Event::Withdrawn { step: self.step })?;
        }
        Ok(())
    }

    pub fn captured_tree_id(&self) -> Result<Option<String>> {
        let record = self.folder.header("before.log")?.and_then(|header| header.record);
        Ok(record.and_then(|record| record.tree).map(|fingerprint| fingerprint.tree.to_string()))
    }
}

/// The value of one of docket.mk's variables, which `steps.sh` puts in the environment.
pub fn setting(name: &str) -> String {
    std::env::var_os(name).unwrap_or_default().to_string_lossy().into()
}
