//! The folders that a package manager or a build fills.

use std::collections::HashSet;

use crate::manifest::{Manifest, TreePath};

/// The folders of a tree that a package manager or a build fills: virtual environments, `node_modules`
/// and whatever is tagged as a cache.
pub struct Installations<'a>(HashSet<&'a [u8]>);

impl<'a> Installations<'a> {
    pub fn in_tree(manifest: &'a Manifest) -> Self {
        let folder_of = |TreePath(path): &'a TreePath| {
            let named = folders_above(path)
                .find(|folder| folder.ends_with(b"/node_modules/") || folder == b"node_modules/");
            let tagged = || {
                let folder = folders_above(path).last()?;
                matches!(&path[folder.len()..], b"pyvenv.cfg" | b"CACHEDIR.TAG").then_some(folder)
            };
            named.or_else(tagged)
        };
        Self(manifest.files.keys().filter_map(folder_of).collect())
    }

    /// Only those that `other` has nothing of.
    pub fn absent_from(mut self, other: &Manifest) -> Self {
        self.0.retain(|folder| {
            let next = other.files.range(TreePath(folder.to_vec())..).next();
            next.is_none_or(|(path, _)| !path.0.starts_with(folder))
        });
        self
    }

    pub fn hold(&self, path: &TreePath) -> bool {
        folders_above(&path.0).any(|folder| self.0.contains(folder))
    }
}

/// `a/` and `a/b/`, for `a/b/c`.
fn folders_above(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', path).map(|slash| &path[..=slash])
}
