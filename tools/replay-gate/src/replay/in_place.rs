//! `--in-place`: swapping files in the user's own checkout, and putting them back however the call ends.
//!
//! A signal is put off until the files are back. For KILL and power cuts there is a journal in the slot, from which
//! the next call puts them back.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use docket_cli::{Context, Result, files, output};
use docket_core::manifest::TreePath;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::at_path;
use super::cache::Slot;
use super::versions::{Version, Versions};

const JOURNAL: &str = "swapped";

/// The signal that asked us to stop, or 0.
static STOP_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(super) struct InPlace {
    root: PathBuf,
    journal: PathBuf,
    versions: Versions,
    paths: Vec<TreePath>,
}

impl InPlace {
    pub(super) fn begin(slot: &Slot, root: &Path, paths: &[TreePath]) -> Result<Self> {
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            let caught = signal_hook::flag::register_usize(signal, STOP_SIGNAL.clone(), signal as usize);
            caught.context(|| "cannot catch signals".into())?;
        }
        let journal = slot.folder.join(JOURNAL);
        let lines: String = paths.iter().map(|path| format!("{path}\n")).collect();
        files::replace(&journal, format!("{}\n{lines}", head_of(root)).as_bytes(), 0o600)?;
        Ok(Self { root: root.into(), journal, versions: Versions::in_slot(slot), paths: paths.into() })
    }

    pub(super) fn lay_out(&self, versions: &Versions, files: &[(&TreePath, Version)]) -> Result<PathBuf> {
        versions.put(&self.root, files).map(|()| self.root.clone())
    }

    pub(super) fn restore(&mut self) -> Result<()> {
        let files: Vec<_> = self.paths.iter().map(|path| (path, Version::New)).collect();
        self.versions
            .put(&self.root, &files)
            .map_err(|error| error.hint("put the files back with: git restore ."))?;
        self.paths.clear();
        let _ = fs::remove_file(&self.journal);
        Ok(())
    }
}

impl Drop for InPlace {
    fn drop(&mut self) {
        if let Err(error) = self.restore() {
            output::report(&error);
        }
        if let Some(signal) = stop_signal() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

/// The signal that was put off, if there is one.
pub(super) fn stop_signal() -> Option<i32> {
    Some(STOP_SIGNAL.load(Ordering::Relaxed) as i32).filter(|&signal| signal != 0)
}

/// Whether a call that used this slot left the checkout with swapped files.
pub(super) fn is_unrestored(slot: &Path) -> bool {
    slot.join(JOURNAL).exists() && slot.join("checkout").exists()
}

/// Puts back what a killed call left swapped. It leaves alone a file that was edited since, and a checkout that has
/// moved to another commit.
pub(super) fn recover(slot: &Slot, root: &Path) -> Result<()> {
    let journal = slot.folder.join(JOURNAL);
    let Ok(text) = fs::read_to_string(&journal) else { return Ok(()) };
    let mut lines = text.lines();
    if lines.next() == Some(&head_of(root)) {
        let versions = Versions::in_slot(slot);
        let paths: Vec<_> =
            lines.filter_map(TreePath::parse).filter(|path| versions.is_a_version(root, path)).collect();
        output::note("an earlier call with --in-place was killed, so its files are put back first");
        versions.put(root, &paths.iter().map(|path| (path, Version::New)).collect::<Vec<_>>())?;
    }
    at_path(fs::remove_file(&journal), "remove", &journal)
}

fn head_of(root: &Path) -> String {
    docket_cli::git::line(root, ["rev-parse", "HEAD"]).unwrap_or_default()
}
