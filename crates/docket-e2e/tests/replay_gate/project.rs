//! A repository whose "test run" replays a fixture, so that a test chooses the tree and the result apart.

use docket_e2e::{Outcome, Sandbox};

/// A repository with a red `before` captured.
pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in ["src/fees.py", "src/fees.test.ts", "tests/test_fees.py", "notes.md", "pyproject.toml"] {
        sandbox.write(path, "1\n");
    }
    sandbox.write(".gitignore", "uv.lock\n").write("uv.lock", "1\n");
    sandbox.write("../runner", "cat \"$FIXTURES/logs/pytest/$RESULT.log\"; test \"$RESULT\" = green\n");
    sandbox.sh("git init -q; git add -A; git commit -qm start").exits(0);
    sandbox.sh("RESULT=red log-capture before --expect fail sh ../runner").exits(0);
    sandbox
}

/// Makes a change, gets a green run, and asks whether that is a fix.
pub fn fixed_by(change: &str, flags: &str) -> Outcome {
    project().sh(&format!(
        "{change}\nRESULT=green log-capture after --like before >/dev/null 2>&1\n\
         replay-gate --fixed before after --format text {flags}"
    ))
}

/// A sandbox with pytest's fixtures in it.
pub fn logs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh("cp \"$FIXTURES\"/logs/pytest/*.log .").exits(0);
    sandbox
}
