//! A small repository with a bug in it, whose tests need only a shell.

use crate::{Outcome, Sandbox};

/// Makes two days free, as they should be.
pub const FIX: &str = "sed -i.old 's/> 1 ? ($1 - 1)/> 2 ? ($1 - 2)/' fee.sh; rm fee.sh.old";
/// Adds a test that fails until [`FIX`] is applied.
pub const ADD_TEST: &str = "echo two_days 5 150 >> tests/cases";
pub const COMMIT: &str = "git add -A; git commit -qm change";

/// `fixtures/tap`, committed on the branch `main` after `setup` has run in it.
pub fn project(setup: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh(&format!("cp -R \"$FIXTURES/tap/.\" .; git init -q -b main\n{setup}\n{COMMIT}")).exits(0);
    sandbox
}

impl Sandbox {
    /// Runs the command of a hint, which is what follows `before` in the output, up to a `;` or the end of the line.
    #[track_caller]
    pub fn follow(&self, outcome: &Outcome, before: &str, prefix: &str) -> Outcome {
        let output = format!("{}{}", outcome.stdout, outcome.stderr);
        let hint = output.split_once("hint: ").and_then(|(_, hint)| hint.split_once(before));
        let (_, rest) = hint.unwrap_or_else(|| panic!("no hint with {before:?} in {output}"));
        self.sh(&format!("{prefix} {}", rest.split([';', '\n']).next().unwrap_or_default()))
    }
}
