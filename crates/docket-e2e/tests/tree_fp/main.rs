//! `tree-fp`, with real git as the referee.

mod bad_input;
mod content;
mod conversions;
mod copies;
mod expectations;
mod ignoring;
mod manifests;
mod properties;
mod repositories;

use docket_e2e::{Outcome, Sandbox};

/// What `git add -A && git write-tree` gives, on a copy of the index. Without `-p` the copy would look newer
/// than it is, and git would miss an edit made in the same second.
const REFEREE: &str = r#"
    index=$(git rev-parse --git-path index); export GIT_INDEX_FILE="$HOME/index"; rm -f "$GIT_INDEX_FILE"
    if [ -f "$index" ]; then cp -p "$index" "$GIT_INDEX_FILE"; fi
    git add -A; git write-tree"#;

/// Commits everything. The files are dated back first, so that the index vouches for them as it would in real use.
const COMMIT: &str =
    "find . -name .git -prune -o -type f -exec touch -t 202001010000 {} +; git add -A; git commit -qm commit";

/// A repository with a small project, and whatever `setup` adds, in one commit.
fn project(setup: &str) -> Sandbox {
    project_with("", setup)
}

fn project_with(init_options: &str, setup: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/fees.py", "RATE = 1\n").write("tests/test_fees.py", "assert RATE == 2\n");
    sandbox.write(".gitignore", "*.log\nbuild/\n");
    sandbox.sh(&format!("git init -q -b main {init_options}\n{setup}\n{COMMIT}")).exits(0);
    sandbox
}

trait Session {
    /// Runs a script that must succeed, and gives what it printed, trimmed.
    fn output(&self, script: &str) -> String;

    /// The TREE that a script prints.
    #[track_caller]
    fn tree(&self, script: &str) -> String {
        let output = self.output(script);
        let line = output.lines().next().unwrap_or_default();
        line.rsplit_once(':').unwrap_or_else(|| panic!("no fingerprint in {output:?}")).1.into()
    }

    /// The paths that count, with spaces between them.
    #[track_caller]
    fn files(&self, options: &str) -> String {
        self.output(&format!("tree-fp --files {options}")).replace('\n', " ")
    }

    /// Runs `edit`, and checks the TREE against git's.
    #[track_caller]
    fn agrees_after(&self, edit: &str) -> String {
        self.output(edit);
        let tree = self.tree("tree-fp");
        assert_eq!(tree, self.output(REFEREE), "after: {edit}");
        tree
    }
}

impl Session for Sandbox {
    #[track_caller]
    fn output(&self, script: &str) -> String {
        self.sh(script).exits(0).stdout.trim().into()
    }
}

#[track_caller]
fn is_quiet(outcome: Outcome) {
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
}
