//! A harness for running the real binaries, in tests and benchmarks.

pub mod bench;
pub mod large;
pub mod project;
mod sandbox;

use std::path::{Path, PathBuf};

pub use sandbox::{Outcome, Sandbox};

pub const TOOLS: [&str; 5] = ["docket-lint", "log-capture", "prompt-freeze", "replay-gate", "tree-fp"];

/// The root of the checkout.
pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two levels down").into()
}

pub fn fixture(path: &str) -> PathBuf {
    checkout().join("fixtures").join(path)
}

/// Where the binaries under test are: `$DOCKET_BIN`, or what cargo built along with this test.
pub fn binaries() -> PathBuf {
    std::env::var_os("DOCKET_BIN").map(PathBuf::from).unwrap_or_else(|| {
        let test = std::env::current_exe().expect("a running test has a path");
        test.ancestors().nth(2).expect("tests are built in PROFILE/deps").into()
    })
}

pub fn binary(tool: &str) -> PathBuf {
    let path = binaries().join(tool);
    assert!(path.exists(), "{} is not built; run `make test`", path.display());
    path
}
