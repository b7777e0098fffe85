//! docket-lint, as its users run it.

mod closing;
mod evidence;
mod formats;
mod hostile;
mod patches;
mod rules;
mod starting;
mod usage;

use docket_e2e::Sandbox;

const COMPLETE: &str = "complete: second pass may be queued once\n";

/// A folder with a complete `docket.txt`, and the logs and verdicts that go with it.
fn desk() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .sh(r#"cp "$FIXTURES"/dockets/evidence/* .; cp "$FIXTURES/dockets/accepted/clean.txt" docket.txt"#)
        .exits(0);
    sandbox
}

/// Replaces the first `old` in a file.
#[track_caller]
fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "no {old:?} in {text}");
    sandbox.write(file, text.replacen(old, new, 1));
}

/// Built when the tests run, so that no scanner takes this repository for a leak.
fn token() -> String {
    ["ghp", "_", &"Zq3xW9".repeat(6)].concat()
}
