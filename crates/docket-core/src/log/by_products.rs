//! Files that tools make, known by where they lie.

use std::collections::HashSet;

use crate::manifest::{Manifest, TreePath};

#[rustfmt::skip]
const CACHE_FOLDERS: &[&str] = &[
    ".gradle", ".hypothesis", ".mypy_cache", ".nyc_output", ".phpunit.cache", ".pytest_cache", ".retry-logs",
    ".ruff_cache", "__pycache__", "htmlcov", "lcov-report",
];
#[rustfmt::skip]
const REPORTS: &[&str] = &[
    ".DS_Store", ".coverage", ".phpunit.result.cache", ".rspec_status", "clover.xml", "cover.out",
    "coverage-final.json", "coverage.out", "coverage.xml", "lcov.info",
];

/// Whether running tests is well known to leave such a file, and no later run to depend on it.
pub fn is_by_product(path: &TreePath) -> bool {
    let path = path.to_text();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    folders.split('/').any(|folder| CACHE_FOLDERS.contains(&folder) || folder.ends_with(".egg-info"))
        || REPORTS.contains(&name)
        || name.starts_with(".coverage.")
        || [".gcda", ".profraw"].iter().any(|ending| name.ends_with(ending))
}

/// Whether a file's name says that it is code or configuration, which can steer a run.
pub fn is_source(path: &TreePath) -> bool {
    #[rustfmt::skip]
    const ENDINGS: &[&str] = &[
        "bash", "bats", "c", "cc", "cfg", "cjs", "cpp", "cs", "ex", "exs", "gitattributes", "gitignore", "go",
        "gradle", "h", "hpp", "ini", "java", "js", "jsx", "kt", "kts", "mjs", "mk", "php", "pth", "py", "rb",
        "rs", "scala", "sh", "swift", "toml", "tree-fp-ignore", "ts", "tsx", "yaml", "yml",
    ];
    path.to_text().rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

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
