//! Telling a tool's cache from a hiding place.
//!
//! Both are folders whose `.gitignore` ignores itself. A cache comes and goes between two runs, and
//! recording it would refuse honest fixes. A hiding place can hold a `conftest.py` that no check sees.

use docket_core::classify::{is_test_folder, role_of_path};
use docket_core::source::Language;

/// Hidden folders from which runners and build tools read their settings.
const SETTINGS_FOLDERS: &[&str] = &[".bundle", ".cargo", ".config", ".github", ".mvn"];
/// What caches, virtual environments, build folders and coverage reports are known by.
const CACHE_MARKERS: &[&str] =
    &["CACHEDIR.TAG", "conda-meta/", "meson-private/", "pyvenv.cfg", "status.json"];

/// Whether a folder that holds no counted file belongs to a tool. `names` are those of its children.
pub fn is_cache<'a>(folder: &[u8], names: impl Iterator<Item = &'a [u8]>, gitignore: &[u8]) -> bool {
    let folder = String::from_utf8_lossy(folder).to_lowercase();
    let parts: Vec<_> = folder.split_terminator('/').collect();
    let names: Vec<_> = names.map(String::from_utf8_lossy).collect();
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let Some(own_name) = parts.last() else { return false };
    if names.iter().any(|name| is_loaded(name)) || SETTINGS_FOLDERS.contains(own_name) {
        return false;
    }
    // Runners do not search hidden folders or virtual environments, wherever those are.
    if parts.iter().any(|part| part.starts_with('.')) || has("pyvenv.cfg") && (has("bin/") || has("Scripts/"))
    {
        return true;
    }
    if own_name.contains("cache") {
        return true;
    }
    // Tools sign their work with a comment, such as "Created by coverage.py".
    let is_marked = CACHE_MARKERS.iter().any(|marker| has(marker)) || is_signed(gitignore);
    // The evidence of a run that had another `$RETRY_LOGS_DIR`.
    let is_log = |name: &str| name.ends_with(".log") || name.ends_with(".tree");
    let only_logs = names.len() > 1 && names.iter().all(|name| name.starts_with('.') || is_log(name));
    (is_marked || only_logs) && !is_test_folder(&folder)
}

/// Whether a runner or an interpreter would pick up a file of this name unasked.
fn is_loaded(name: &str) -> bool {
    name == "__init__.py" || (Language::is_code(name) && role_of_path(name).goes_with_the_tests())
}

fn is_signed(gitignore: &[u8]) -> bool {
    let text = String::from_utf8_lossy(gitignore).to_lowercase();
    let mut comments = text.lines().filter(|line| line.starts_with('#'));
    comments.any(|line| ["created", "generated"].iter().any(|word| line.contains(word)))
}

#[cfg(test)]
mod tests {
    fn is_cache(folder: &str, names: &str, gitignore: &str) -> bool {
        super::is_cache(folder.as_bytes(), names.split(' ').map(str::as_bytes), gitignore.as_bytes())
    }

    #[test]
    fn tools_folders_are_caches() {
        for (folder, names) in [
            (".pytest_cache/", "CACHEDIR.TAG README.md v/"),
            ("tests/.mypy_cache/", "3.12/"),
            (".husky/_/", "h pre-commit"),
            (".tool-of-next-year/", "state.db"),
            ("tests/env/", "bin/ lib/ pyvenv.cfg"),
            ("lint-cache/", "a1b2 fees.test.ts.json"),
            ("evidence/", ".gitignore before.log before.tree"),
            ("out/", "CACHEDIR.TAG debug/"),
        ] {
            assert!(is_cache(folder, names, "*"), "{folder}");
        }
        assert!(is_cache("htmlcov/", "index.html test_fees_py.html", "# Created by coverage.py\n*"));
    }

    #[test]
    fn hiding_places_are_not() {
        for (folder, names) in [
            ("", "CACHEDIR.TAG"),
            ("extra/", "data.json"),
            ("tests/extra/", "CACHEDIR.TAG data.json"),
            ("extra/", "CACHEDIR.TAG conftest.py"),
            ("cache/", "fees.test.ts"),
            ("env/", "bin/ pyvenv.cfg test_fees.py"),
            (".cargo/", "config.toml"),
        ] {
            assert!(!is_cache(folder, names, "*"), "{folder} with {names}");
        }
    }
}
