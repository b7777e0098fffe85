//! Pointing absolute paths into the checkout at the copy instead.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;

pub(in crate::replay) struct Relocation {
    copy: Vec<u8>,
    /// The checkout's real path, and the one through links by which the shell knows it.
    checkouts: Vec<Finder<'static>>,
}

impl Relocation {
    pub(super) fn new(checkout: &Path, copy: &Path) -> Self {
        let shells = std::env::var_os("PWD").map(PathBuf::from).unwrap_or_default();
        let alias =
            shells.ancestors().find(|it| *it != checkout && it.canonicalize().is_ok_and(|it| it == checkout));
        let finder = |path: &Path| Finder::new(path.as_os_str().as_bytes()).into_owned();
        Self {
            copy: copy.as_os_str().as_bytes().into(),
            checkouts: [checkout].into_iter().chain(alias).map(finder).collect(),
        }
    }

    /// The copy's path, and then the checkout's.
    pub(in crate::replay) fn paths(&self) -> impl Iterator<Item = &[u8]> {
        [&self.copy[..]].into_iter().chain(self.checkouts.iter().map(Finder::needle))
    }

    pub(in crate::replay) fn apply_to_word(&self, word: &OsStr) -> OsString {
        self.apply(word.as_bytes()).map_or(word.into(), OsString::from_vec)
    }

    /// `text` with the copy's path in place of the checkout's, or `None` if it has no such path.
    pub(in crate::replay) fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let mut relocated: Option<Vec<u8>> = None;
        for checkout in &self.checkouts {
            let text = relocated.as_deref().unwrap_or(text);
            let length = checkout.needle().len();
            let (mut result, mut copied_to) = (Vec::new(), 0);
            for at in checkout.find_iter(text).filter(|&at| is_whole_path(&text[..at], &text[at + length..]))
            {
                result.extend([&text[copied_to..at], &self.copy].concat());
                copied_to = at + length;
            }
            if copied_to > 0 {
                relocated = Some([&result, &text[copied_to..]].concat());
            }
        }
        relocated
    }
}

/// Whether what stands between `before` and `after` is the start of an absolute path, and ends with a whole name.
fn is_whole_path(before: &[u8], after: &[u8]) -> bool {
    let starts_path = before.last().is_none_or(|byte| b" \t\n\"'=:;,([<!".contains(byte))
        || [&b"file://"[..], b"-I", b"-L"].iter().any(|start| before.ends_with(start));
    starts_path && after.first().is_none_or(|byte| b"/ \t\r\n\"':;,)]<>\\".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_absolute_paths_are_replaced() {
        let relocation = Relocation::new(Path::new("/app"), Path::new("/c/app"));
        for (text, expected) in [
            ("#!/app/.venv/bin/python", "#!/c/app/.venv/bin/python"),
            ("/app:/bin:/app/src", "/c/app:/bin:/c/app/src"),
            ("{\"url\": \"file:///app\"}", "{\"url\": \"file:///c/app\"}"),
            (
                "/apple /app-2 /usr/app ./app http://app /c/app",
                "/apple /app-2 /usr/app ./app http://app /c/app",
            ),
        ] {
            assert_eq!(relocation.apply_to_word(text.as_ref()), expected);
        }
    }
}
