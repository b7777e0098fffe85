//! Comparing the trees that two runs started from.

use super::Record;
use crate::classify::{Installations, is_by_product, is_code_or_configuration};
use crate::manifest::{Change, ChangeKind, Manifest, ObjectId, TreePath};

/// What was changed between the starts of two runs, without what running things merely left behind.
///
/// A tracked file always shows, even if a run rewrote it. So does a leftover that was edited since.
pub fn tree_changes(earlier: (&Record, &Manifest), later: (&Record, &Manifest)) -> Vec<Change> {
    let earlier = Run { record: earlier.0, manifest: earlier.1 };
    let later = Run { record: later.0, manifest: later.1 };
    let mut changes = earlier.manifest.changes_to(later.manifest);
    if changes.is_empty() {
        return changes;
    }
    let installed = Installations::in_tree(later.manifest).absent_from(earlier.manifest);
    let removed = Installations::in_tree(earlier.manifest).absent_from(later.manifest);
    changes.retain_mut(|Change { kind, path }| {
        let is_tracked = earlier.tracks(path) || later.tracks(path);
        let is_clutter = is_by_product(&path.to_text()) || installed.hold(path) || removed.hold(path);
        if is_clutter && !is_tracked {
            return false;
        }
        if !earlier.knows_as_untracked(path) {
            return true;
        }
        let (left, found) = (earlier.content_after(path), later.content_before(path));
        let was_written = earlier.record.run_change(path).is_some();
        // What every run writes is its output, unless it is code that a formatter went over.
        let is_output = was_written
            && later.record.run_change(path).is_some()
            && !is_code_or_configuration(&path.to_text());
        // Only the mode differs where both manifests list the same content.
        let only_mode_differs = *kind == ChangeKind::Modified && !was_written && left == found;
        if left.is_some() && found.is_some() {
            *kind = ChangeKind::Modified;
        }
        only_mode_differs || (left != found && !is_output)
    });
    changes
}

struct Run<'a> {
    record: &'a Record,
    manifest: &'a Manifest,
}

impl Run<'_> {
    fn tracks(&self, path: &TreePath) -> bool {
        self.manifest.fingerprint.head.is_some() && !self.knows_as_untracked(path)
    }

    /// With no repository nothing is marked, and any file that was there first may be the project's own.
    fn knows_as_untracked(&self, path: &TreePath) -> bool {
        !self.manifest.files.contains_key(path) || self.manifest.untracked.contains(path)
    }

    fn content_before(&self, path: &TreePath) -> Option<ObjectId> {
        self.manifest.get(path).map(|blob| blob.id).or_else(|| self.record.left_out.get(path).copied())
    }

    fn content_after(&self, path: &TreePath) -> Option<ObjectId> {
        match self.record.run_change(path) {
            Some(_) => self.record.run_results.get(path).copied(),
            None => self.content_before(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words such as `a=1` for a file, `a=1?` if untracked, `+a=2` if the run wrote it, and `~a=1` if left out.
    fn run(words: &str) -> (Record, Manifest) {
        let head = if words.contains("no-git") { "none".into() } else { "c".repeat(40) };
        let (mut record, mut manifest) = (Record::default(), format!("{head}:{}\n", "d".repeat(40)));
        for (path, content) in words.split(' ').filter_map(|word| word.split_once('=')) {
            let id = content[..1].repeat(40);
            if let Some(path) = path.strip_prefix('+') {
                record.set("run_changed", &format!("M {path}\t{id}")).unwrap();
            } else if let Some(path) = path.strip_prefix('~') {
                record.set("left_out", &format!("{path}\t{id}")).unwrap();
            } else {
                let mode = if content.contains('x') { "100755" } else { "100644" };
                manifest += &format!("{mode} blob {id}\t{path}\n");
                manifest.extend(content.ends_with('?').then(|| format!("#untracked\t{path}\n")));
            }
        }
        (record, Manifest::parse(manifest.as_bytes()).unwrap())
    }

    #[track_caller]
    fn check(earlier: &str, later: &str, expected: &str) {
        let (earlier, later) = (run(earlier), run(later));
        let changes = tree_changes((&earlier.0, &earlier.1), (&later.0, &later.1));
        let changes: Vec<_> = changes.iter().map(|it| format!("{} {}", it.kind, it.path)).collect();
        assert_eq!(changes.join(", "), expected);
    }

    #[test]
    fn edits_show_whether_tracked_or_not() {
        check("a=1 b=1? c=1? d=1?", "a=2 b=2? d=1x? e=1?", "M a, M b, D c, M d, A e");
    }

    #[test]
    fn what_a_run_left_does_not_show() {
        check("+junk=1", "junk=1?", "");
        check("+junk=1", "junk=1", "");
        check("report=1? +report=2", "report=2?", "");
        check("report=1? +report=2", "report=3? +report=4", "");
        check("junk=1?", "~junk=1", "");
    }

    #[test]
    fn a_tracked_file_that_the_run_rewrote_shows() {
        check("snap=1 +snap=2", "snap=2 +snap=3", "M snap");
        check("no-git snap=1 +snap=2", "no-git snap=2", "M snap");
    }

    #[test]
    fn an_edited_leftover_shows_as_modified() {
        check("+golden=1", "golden=2?", "M golden");
        check("+conftest.py=1", "conftest.py=2? +conftest.py=3", "M conftest.py");
        check("~golden=1", "golden=2?", "M golden");
        check("golden=1?", "+golden=2", "D golden");
    }

    #[test]
    fn by_products_show_only_if_tracked() {
        check(".coverage=1?", ".coverage=2? t/__pycache__/a.pyc=1?", "");
        check("no-git .coverage=1", "no-git .coverage=2", "");
        check("coverage.xml=1", "coverage.xml=2 .coveragerc=1?", "A .coveragerc, M coverage.xml");
    }

    #[test]
    fn an_installation_may_appear_but_not_change() {
        check("a=1", "no-git a=1 env/pyvenv.cfg=1 env/lib/b.py=1 web/node_modules/c/d.js=1", "");
        check("node_modules/c.js=1?", "node_modules/c.js=2?", "M node_modules/c.js");
        check("t/a.py=1", "t/a.py=1 t/conftest.py=1? t/pyvenv.cfg=1?", "A t/conftest.py, A t/pyvenv.cfg");
    }
}
