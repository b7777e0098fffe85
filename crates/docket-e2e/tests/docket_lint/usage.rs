//! The command line: several files, `--get`, and flags that do not go together.

use crate::{COMPLETE, desk};

#[test]
fn every_file_is_checked_and_the_worst_status_wins() {
    let sandbox = desk();
    sandbox.sh("grep -v clerk docket.txt > short.txt").exits(0);
    let both = format!("short.txt: reject: missing clerk\ndocket.txt: {COMPLETE}");
    sandbox.sh("docket-lint short.txt docket.txt").exits(1).prints(&both);
    sandbox.sh("docket-lint gone.txt short.txt docket.txt").exits(2).prints(&both).stderr_has("gone.txt");
}

#[test]
fn get_prints_one_value_or_nothing() {
    let sandbox = desk();
    sandbox
        .sh("echo 'May change: `src/**`' >> docket.txt; docket-lint --get may_change docket.txt")
        .prints("src/**\n");
    sandbox.sh("docket-lint --get outcome docket.txt").exits(1).prints("");
    sandbox.sh("docket-lint --get colour docket.txt").exits(2).stderr_has("its keys are docket_id");
    sandbox.sh("echo 'clerk: dev.d' >> docket.txt; docket-lint --get clerk docket.txt").exits(1).prints("");
}

#[test]
fn a_flag_is_never_ignored() {
    let sandbox = desk();
    for (flags, why) in [
        ("", "no FILE"),
        ("docket.txt --get clerk --log red.log", "--log has no use"),
        ("docket.txt --from red.log", "--from goes with --new"),
        ("docket.txt --outcome human-rewrite", "--outcome goes with --close"),
        ("docket.txt docket.txt --format brief", "takes one FILE"),
        ("docket.txt --format html", "is for a card"),
        ("docket.txt --new docket", "takes no FILE"),
        ("- --verdict - < reproduced.json", "only one input"),
        ("- --close --outcome human-rewrite < docket.txt", "cannot be written to"),
        ("--explain clerk-is-author", "did you mean author-is-clerk?"),
    ] {
        sandbox.sh(&format!("docket-lint {flags}")).exits(2).prints("").stderr_has(why);
    }
}

#[test]
fn a_closed_stdout_keeps_the_verdict() {
    let sandbox = desk();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    docket_e2e::Outcome::of(sandbox.command("docket-lint").arg("hosts.txt").stdout(writer)).exits(1);
}
