//! Logs that were stored by the scripts and by earlier releases keep opening.

use docket_e2e::{Sandbox, fixture};

use crate::Log;

fn sample(name: &str) -> Log {
    Log::of(&Sandbox::new(), fixture("formats/log").join(name).to_str().unwrap())
}

#[test]
fn version_1_opens_with_its_manifest_beside_it_or_attached() {
    for log in [sample("version-1.log"), sample("version-1-attached.log")] {
        assert_eq!((&*log.header.cmd, log.header.exit), ("sh check.sh", Some(1)));
        assert_eq!((log.text(), log.locks()), ("expected 2, got 1\n", vec!["uv.lock".into()]));
        assert_eq!(log.record.tree, Some(log.manifest.unwrap().fingerprint));
    }
}

#[test]
fn a_four_line_log_opens_and_can_be_repeated() {
    let log = sample("four-lines.log");
    assert_eq!((log.header.exit, log.text()), (Some(1), "expected 2, got 1\n"));
    let sandbox = Sandbox::new();
    sandbox
        .write("check.sh", "exit 7")
        .sh("log-capture a --like \"$FIXTURES/formats/log/four-lines.log\"")
        .exits(7);
}
