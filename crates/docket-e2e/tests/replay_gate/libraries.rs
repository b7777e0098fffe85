//! Failures that are worded by a library for assertions, mocks, snapshots or properties, and not by the runner.
//!
//! Each folder of `fixtures/libraries/` has three runs of one suite. `again.log` has the bugs of `red.log`, on another
//! host and mostly with other flags. In `other.log`, every test has another bug.

use std::fs;
use std::path::PathBuf;

use docket_e2e::{Outcome, Sandbox, binary, fixture};

pub fn folders() -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(fixture("libraries")).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn each_test_is_reproduced_by_its_own_bug_and_by_no_other() {
    let (sandbox, mut faults) = (Sandbox::new(), Vec::new());
    for folder in folders() {
        let failures =
            docket_core::testlog::read(&fs::read(folder.join("red.log")).unwrap()[..]).unwrap().failures();
        assert!(!failures.is_empty(), "{} has no failure", folder.display());
        for test in failures.iter().map(|failure| failure.name.as_str()) {
            for (first, second, wanted) in
                [("red.log", "again.log", "reproduced"), ("again.log", "other.log", "different-failure")]
            {
                let logs = [folder.join(first), folder.join(second)];
                let outcome =
                    Outcome::of(sandbox.command(binary("replay-gate")).args(["--test", test]).args(logs));
                if !outcome.stdout.contains(&format!("\"verdict\": \"{wanted}\"")) {
                    faults.push(format!(
                        "{} {test}: wanted {wanted}; {}",
                        folder.display(),
                        outcome.stderr.trim()
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
