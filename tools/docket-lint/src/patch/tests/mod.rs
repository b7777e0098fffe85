//! Replies as models write them. In these tests `'''` stands for a code fence.

mod diffs;
mod other_forms;
mod properties;
mod refusals;

use std::collections::BTreeMap;
use std::fs;

use super::{Patch, Tree, apply, reply};

const RATES: &str = "# Rates.\nVAT=16\n\n# Limits.\nMOST=5\nLEAST=1\nSTEP=1\n";
const TWINS: &str = "def net():\n    x = 1\n    return x\n\ndef gross():\n    x = 1\n    return x\n";

struct Project {
    tree: Tree,
    _directory: tempfile::TempDir,
}

impl Project {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().to_owned();
        let tree = Tree { original_root: "/home/dev/shop".into(), root, folder: String::new() };
        Self { tree, _directory: directory }.with("src/rates", RATES).with("src/twins.py", TWINS)
    }

    fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.tree.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// The files that a reply changes, with their new text or `(deleted)`, or the message of its refusal.
    fn result(&self, reply: &str) -> Result<BTreeMap<String, String>, String> {
        let reply = reply.replace("'''", "```");
        Patch::from_reply(&reply, &self.tree).map_err(|problem| problem.message("reply"))?;
        let applied = apply::apply(reply::changes(&reply, &self.tree).unwrap(), &self.tree).unwrap();
        let changed = applied.files.into_iter().filter(|(_, versions)| versions.old != versions.new);
        Ok(changed.map(|(path, it)| (path, it.new.map_or("(deleted)".into(), |file| file.text))).collect())
    }

    /// Checks the reply as it stands, with other line ends, and indented as under a list item.
    #[track_caller]
    fn gives(&self, reply: &str, files: &[(&str, &str)]) {
        let expected = Ok(files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect());
        let indented: String = reply.lines().map(|line| format!("   {line}\n")).collect();
        let with_fences = Some(indented).filter(|_| reply.contains("'''"));
        for reply in [reply.to_owned(), reply.replace('\n', "\r\n"), reply.replace('\n', "\r")]
            .into_iter()
            .chain(with_fences)
        {
            assert_eq!(self.result(&reply), expected, "{reply}");
        }
    }

    #[track_caller]
    fn refuses(&self, reply: &str, reason: &str) {
        let result = self.result(reply);
        assert!(result.as_ref().is_err_and(|message| message.contains(reason)), "{result:?} for\n{reply}");
    }
}

fn new_rates() -> String {
    RATES.replace("16", "19")
}

/// A reply with prose around a fenced diff of `path`.
fn diff_of(path: &str, hunks: &str) -> String {
    format!("Here is the fix:\n\n'''diff\n--- a/{path}\n+++ b/{path}\n{hunks}'''\n\n- It sets the rate.\n")
}
