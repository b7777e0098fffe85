//! Comparing the trees that two runs started from.

use super::Record;
use crate::manifest::{Change, Manifest};

/// What was changed between the starts of two runs, without what the earlier run merely left behind.
pub fn tree_changes(earlier: (&Record, &Manifest), later: (&Record, &Manifest)) -> Vec<Change> {
    let ((record, manifest), (_, later_manifest)) = (earlier, later);
    let left_behind = |change: &Change| {
        let untracked = manifest.get(&change.path).is_none() || manifest.untracked.contains(&change.path);
        untracked && record.run_changes.iter().any(|by_run| by_run.path == change.path)
    };
    let mut changes = manifest.changes_to(later_manifest);
    changes.retain(|change| !left_behind(change));
    changes
}
