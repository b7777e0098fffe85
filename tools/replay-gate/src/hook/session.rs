//! What the hook remembers of one session, in `$XDG_CACHE_HOME/docket/sessions`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_cli::content::Store;
use docket_cli::tree::{Root, TreeFp};
use docket_cli::{Context, Error, Result, git};
use docket_core::digest::Sha256;
use docket_core::manifest::Manifest;
use serde::{Deserialize, Serialize};

use super::Reply;
use super::event::Event;
use crate::replay::{Base, cache_folder};

/// How soon after one call the second call of a hook that is installed twice must come.
const TWIN_DELAY: Duration = Duration::from_secs(3);
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) struct Session<'a> {
    root: &'a Root,
    folder: PathBuf,
    state: State,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Where the session began, from the tree's root. The assistant may since have moved to another folder.
    start: PathBuf,
    /// The id of the baseline's tree. Its manifest is in a file of its own.
    baseline: Option<String>,
    /// Since the last prompt.
    refusals: u32,
    last: Option<Answered>,
}

/// A stop event that was judged.
#[derive(Serialize, Deserialize)]
struct Answered {
    identity: Option<String>,
    tree: String,
    at: SystemTime,
    reply: Reply,
}

impl<'a> Session<'a> {
    /// Waits for any other call of this session. Hooks with different commands keep separate counts.
    pub(super) fn open(root: &'a Root, id: &str, command: &[OsString], here: &Path) -> Result<Self> {
        let sessions = cache_folder("sessions")?;
        let folder = sessions.join(Sha256::of(format!("{:?}", (&root.path, id, command))).short());
        if !folder.exists() {
            remove_idle_sessions(&sessions);
        }
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock
            .and_then(|lock| lock.lock().map(|()| lock))
            .context(|| format!("cannot lock {}", folder.display()))?;
        let stored =
            fs::read(folder.join("state.json")).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let state = stored.unwrap_or_else(|| {
            let project =
                std::env::var_os("CLAUDE_PROJECT_DIR").and_then(|folder| fs::canonicalize(folder).ok());
            let project = project.filter(|project| git::worktree_around(project) == Some(&root.path));
            let start = project.as_deref().unwrap_or(here).strip_prefix(&root.path).unwrap_or(Path::new(""));
            State { start: start.into(), ..State::default() }
        });
        Ok(Self { root, folder, state, _lock: lock })
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.state.start.clone()
    }

    pub(super) fn note_baseline(&mut self, tree_fp: &TreeFp) -> Result<()> {
        let tree = tree_fp.content_id(self.root)?.to_string();
        if self.state.baseline.as_ref() != Some(&tree) {
            let file = self.folder.join("baseline");
            // Git has all of a clean tree, so its commit is enough.
            let text = match git::line(&self.root.path, ["rev-parse", "HEAD", "HEAD^{tree}"])
                .unwrap_or_default()
                .split_once('\n')
            {
                Some((commit, its_tree)) if its_tree == tree => commit.into(),
                _ => {
                    let listing = tree_fp.list(self.root, None, &[])?;
                    let kept = self.store().keep(
                        &self.root.path,
                        &listing.manifest,
                        listing.lacking_in_git(self.root),
                        &|| None,
                    );
                    kept.context(|| "cannot keep the uncommitted files".into())?;
                    listing.manifest.to_string()
                }
            };
            fs::write(&file, text).context(|| format!("cannot write {}", file.display()))?;
        }
        self.state = State { start: self.folder(), baseline: Some(tree), refusals: 0, last: None };
        self.save()
    }

    /// The baseline, or HEAD if no prompt has been seen.
    pub(super) fn base(&self) -> Result<Base> {
        let root = self.root.clone();
        if self.state.baseline.is_none() {
            return Base::commit(root, "HEAD");
        }
        let text =
            fs::read_to_string(self.folder.join("baseline")).context(|| "cannot read the baseline".into())?;
        let name = "the last prompt".into();
        if !text.contains('\n') {
            return Ok(Base { name, ..Base::exact_commit(root, &text)? });
        }
        let manifest = Manifest::parse(text.as_bytes())
            .map_err(|why| Error::new(format!("cannot read the baseline: {why}")))?;
        Ok(Base { name, root, manifest, store: self.store(), log: None })
    }

    /// Whether `tree` needs no judging: it is the baseline, or has been accepted.
    pub(super) fn is_settled(&self, tree: &str) -> bool {
        let is_baseline = match &self.state.baseline {
            Some(baseline) => baseline == tree,
            None => git::line(&self.root.path, ["rev-parse", "HEAD^{tree}"]).is_ok_and(|head| head == tree),
        };
        is_baseline
            || self
                .state
                .last
                .as_ref()
                .is_some_and(|last| last.tree == tree && matches!(last.reply, Reply::LetStop))
    }

    /// The reply that was already given, if this call is the second of a hook that is installed twice. The two run at
    /// once, or one straight after the other with the same event.
    pub(super) fn reply_to_twin(
        &mut self,
        event: &Event,
        tree: &str,
        start: SystemTime,
    ) -> Result<Option<Reply>> {
        let Some(last) = self.state.last.as_mut().filter(|last| last.tree == tree) else { return Ok(None) };
        // An event has one twin at most, so that no run of like events can be blocked for ever.
        let is_same_event = last.identity.take().is_some_and(|identity| Some(identity) == event.identity);
        let is_twin = start.duration_since(last.at).map_or(true, |delay| is_same_event && delay < TWIN_DELAY);
        let reply = is_twin.then(|| last.reply.clone());
        self.save().map(|()| reply)
    }

    /// Returns how many refusals there have been since the last prompt, this one included.
    pub(super) fn count_refusal(&mut self) -> u32 {
        self.state.refusals = self.state.refusals.saturating_add(1);
        self.state.refusals
    }

    pub(super) fn remember(&mut self, event: &Event, tree: String, reply: &Reply) -> Result<()> {
        self.state.last = Some(Answered {
            identity: event.identity.clone(),
            tree,
            at: SystemTime::now(),
            reply: reply.clone(),
        });
        self.save()
    }

    /// It is as private as the scratch copy, so nothing in it is masked.
    fn store(&self) -> Store {
        Store::in_folder(self.folder.parent().unwrap_or(&self.folder))
    }

    fn save(&self) -> Result<()> {
        let (draft, file) = (self.folder.join("state.tmp"), self.folder.join("state.json"));
        let json = serde_json::to_vec(&self.state).context(|| "cannot record the session".into())?;
        fs::write(&draft, json)
            .and_then(|()| fs::rename(&draft, &file))
            .context(|| format!("cannot write {}", file.display()))
    }
}

fn remove_idle_sessions(sessions: &Path) {
    for entry in fs::read_dir(sessions).into_iter().flatten().flatten() {
        let idle = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if idle.is_some_and(|idle| idle > LONGEST_IDLE) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
