//! Where in the project an error was raised. It is all that tells two `NullPointerException`s apart.
//!
//! Known limit: Line numbers are noise, so two such errors in one function are the same unless the runner quotes the
//! statement.

use crate::testlog::{Place, Reason};
use crate::text::AnyOf;

/// The innermost frame of the tests, and that of the code under test.
///
/// They are compared each on its own, since a log may lack the second: Surefire trims a trace to the test's
/// class, and a package that was installed passes for a library.
#[derive(Default)]
pub(crate) struct Origin {
    in_test: Option<Frame>,
    in_code: Option<Frame>,
}

struct Frame {
    /// The file's own folder, which tells two `index.js` apart. That of an absolute path may be the checkout.
    folder: String,
    description: String,
}

/// Libraries' frames come and go with their versions and the runner's filters.
const LIBRARIES: &[&str] = &[
    "-packages",
    "/lib/python",
    "/lib64/python",
    "/lib/pypy",
    "\\Lib\\",
    "\\lib\\",
    "node_modules",
    "internal/",
];

pub(crate) fn is_library(path: &str) -> bool {
    path.starts_with_any(&["<", "node:"]) || path.contains_any(LIBRARIES)
}

impl Origin {
    /// Takes a frame of a trace that starts with the innermost. `what` is its function or statement, if known.
    pub(crate) fn add_outer(&mut self, path: &str, what: &str) {
        if let Some((slot, file)) = self.slot(path) {
            slot.get_or_insert_with(|| Frame::new(path, file, what));
        }
    }

    /// Takes a frame of a trace that ends with the innermost.
    pub(crate) fn add_inner(&mut self, path: &str, what: &str) {
        if let Some((slot, file)) = self.slot(path) {
            *slot = Some(Frame::new(path, file, what));
        }
    }

    fn slot<'a>(&mut self, path: &'a str) -> Option<(&mut Option<Frame>, &'a str)> {
        let file = path.rsplit(['/', '\\']).next().filter(|file| file.contains('.'))?;
        if is_library(path) {
            return None;
        }
        let is_test = file.contains_any(&["test", "Test", "spec", "Spec", "IT."]);
        Some((if is_test { &mut self.in_test } else { &mut self.in_code }, file))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.in_test.is_none() && self.in_code.is_none()
    }

    pub(crate) fn add_to(&self, reason: &mut Reason) {
        for (frame, kind, of_folder) in [
            (&self.in_test, Place::TestFile, Place::TestDirectory),
            (&self.in_code, Place::CodeFile, Place::CodeDirectory),
        ] {
            let Some(Frame { folder, description }) = frame else { continue };
            if !folder.is_empty() {
                reason.locate(of_folder, folder);
            }
            reason.locate(kind, description);
        }
    }
}

impl Frame {
    fn new(path: &str, file: &str, what: &str) -> Self {
        let is_in_project = !path.starts_with(['/', '\\', '.']) && !path.contains(':');
        let folder = path.rsplit(['/', '\\']).nth(1).filter(|_| is_in_project);
        Self {
            folder: folder.map(|folder| [folder, "/"].concat()).unwrap_or_default(),
            description: if what.is_empty() { file.into() } else { [file, ": ", what].concat() },
        }
    }
}
