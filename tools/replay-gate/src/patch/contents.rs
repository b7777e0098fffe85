//! Finding the text of a blob that a manifest names, wherever it can be had.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use docket_cli::content::Store;
use docket_cli::git;
use docket_core::classify::{Classifier, Role, role_of_path};
use docket_core::manifest::{Manifest, ObjectId, TreePath};
use docket_core::source::Language;
use docket_core::text::decode;

/// A larger file is not looked into.
pub const TEXT_LIMIT: usize = 4 << 20;
/// The most test files that are searched for a failing test's code.
const MOST_TEST_FILES: usize = 2000;

#[derive(Default)]
pub struct Contents<'a> {
    /// What logs carry in their headers.
    pub carried: Vec<&'a BTreeMap<ObjectId, String>>,
    pub stores: Vec<Store>,
    /// The tree that the gate runs in. Its repository is searched too.
    pub root: Option<&'a Path>,
    /// What that tree holds now.
    pub current: Option<&'a Manifest>,
}

impl Contents<'_> {
    /// The text of each of `paths` in `manifest`, by blob id, as far as it can be found.
    pub fn texts<'p>(
        &self,
        manifest: &Manifest,
        paths: impl IntoIterator<Item = &'p TreePath>,
    ) -> HashMap<ObjectId, String> {
        let (mut found, mut missing) = (HashMap::new(), Vec::new());
        for (path, id) in paths.into_iter().filter_map(|path| Some((path, manifest.get(path)?.id))) {
            match self.outside_git(path, id) {
                Some(bytes) => found.extend(text_of(&bytes).map(|text| (id, text))),
                None => missing.push((path, id)),
            }
        }
        let in_git = self.root.map(|root| git::read_blobs(root, missing)).unwrap_or_default();
        found.extend(in_git.into_iter().filter_map(|(id, bytes)| Some((id, text_of(&bytes)?))));
        found
    }

    /// A classifier that knows what `command` runs in the tree of `manifest`.
    pub fn classifier(&self, manifest: &Manifest, command: &[String], folder: &str) -> Classifier {
        let read = |path: &str| self.texts(manifest, [&TreePath(path.into())]).into_values().next();
        Classifier::new(command, folder, &read)
    }

    /// The text of the files that can hold a failing test. Those that are known to hold tests come first.
    pub fn test_files(&self, manifest: &Manifest, classifier: &Classifier) -> Vec<String> {
        let named = manifest.files.keys().map(|path| (path, path.to_text()));
        let code = named.filter(|(_, name)| Language::is_code(name));
        let (known, others): (Vec<_>, Vec<_>) = code
            .partition(|(_, name)| classifier.is_named_by_a_test(name) || classifier.is_run_by_command(name));
        let others = others.into_iter().filter(|(_, name)| role_of_path(name) == Role::Test);
        let paths: Vec<_> =
            known.into_iter().chain(others).map(|(path, _)| path).take(MOST_TEST_FILES).collect();
        let mut texts = self.texts(manifest, paths.iter().copied());
        paths.into_iter().filter_map(|path| texts.remove(&manifest.get(path)?.id)).collect()
    }

    fn outside_git(&self, path: &TreePath, id: ObjectId) -> Option<Vec<u8>> {
        let on_disk = || {
            let file = self
                .root
                .filter(|_| self.current.and_then(|it| it.get(path)).is_some_and(|it| it.id == id))?
                .join(path);
            let metadata = file.symlink_metadata().ok()?;
            (metadata.is_file() && metadata.len() <= TEXT_LIMIT as u64).then(|| fs::read(file).ok())?
        };
        let carried = self.carried.iter().find_map(|contents| contents.get(&id));
        carried
            .map(|text| text.clone().into_bytes())
            .or_else(on_disk)
            .or_else(|| self.stores.iter().find_map(|it| it.masked(id)))
    }
}

/// One version of a file may come from git and the other from a log, so both are brought to one form.
fn text_of(bytes: &[u8]) -> Option<String> {
    (bytes.len() <= TEXT_LIMIT)
        .then(|| docket_cli::secrets::mask(&decode(bytes).replace("\r\n", "\n")).into_owned())
}
