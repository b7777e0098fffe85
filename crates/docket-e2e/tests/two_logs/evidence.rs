//! The evidence must be whole and current.

use docket_e2e::project::FIX;

use crate::{AFTER, GATE, judge, red};

#[test]
fn a_tree_that_has_changed_since_is_not_vouched_for() {
    let sandbox = red("");
    judge(&sandbox, FIX).exits(0);
    sandbox.sh(&format!("echo notes > PR.md; echo 1 > scratch.txt; {GATE}")).exits(0);
    let doubt = sandbox
        .sh(&format!("echo : >> fee.sh; {GATE}"))
        .exits(2)
        .stdout_has("changed since after was captured: M fee.sh");
    sandbox.follow(&doubt, "with:", "").exits(0);
    sandbox.sh(GATE).exits(0);
}

#[test]
fn logs_that_are_the_wrong_way_round_show_no_fix() {
    let sandbox = red("");
    sandbox
        .sh(&format!("{FIX}; {AFTER}; git stash -q; log-capture before --like after || :; {GATE}"))
        .exits(2);
    sandbox
        .sh(&format!("export RETRY_LOGS_DIR=$PWD/.retry-logs; cd ~; {GATE}"))
        .exits(2)
        .stdout_has("was captured before");
    // The green run came first, but it is of the tree as it stands.
    sandbox.sh(&format!("git stash pop -q; {GATE}")).exits(0);
}

#[test]
fn a_manifest_that_is_missing_is_inconclusive() {
    let sandbox = red("");
    sandbox.sh(&format!("{FIX}; {AFTER}; rm .retry-logs/after.tree; {GATE}")).exits(2).stdout_has("--stdout");
    sandbox.sh("log-capture after --like before --stdout | replay-gate --fixed before -").exits(0);
    sandbox
        .sh(&format!("log-capture after --like before --no-tree; {GATE}"))
        .exits(2)
        .stdout_has("without --no-tree");
    judge(&sandbox, "").exits(0);
}

#[test]
fn a_tree_that_could_not_be_recorded_is_inconclusive() {
    let sandbox = red("");
    let both = format!("git checkout -q .; log-capture before sh tests/run.sh || :; {FIX}; {AFTER}; {GATE}");
    let index = "cp .git/index ~; trap 'cp ~/index .git' EXIT; git() { sed -i 's/> 2 ? ($1 - 2)/> 1 ? ($1 - 1)/' fee.sh; }; echo x > .git/index";
    sandbox.sh(&format!("{index}; {both}")).exits(2).stdout_has("could not record its tree");
    sandbox.sh(&both).exits(0);
}

#[test]
fn a_list_that_was_cut_is_inconclusive() {
    let sandbox = red("");
    sandbox
        .sh(&format!(
            "{FIX}; {AFTER}; sed -i 's/^host=/run_changes_partial=yes\\n&/' .retry-logs/after.log; {GATE}"
        ))
        .exits(2);
}

#[test]
fn a_label_that_is_also_a_file_is_ambiguous() {
    let sandbox = red("");
    judge(&sandbox, &format!("{FIX}; sh tests/run.sh > after"))
        .exits(2)
        .stderr_has("write .retry-logs/after.log for the log");
    sandbox.sh("replay-gate --fixed before .retry-logs/after.log").exits(0);
}

#[test]
fn a_paste_changes_no_verdict() {
    for paste in
        ["sed -i '1i # from ticket 14' $f", "truncate -s -1 $f", "sed -i '1i ```text' $f; echo '```' >> $f"]
    {
        for (change, status) in [(FIX, 0), ("sed -i s/150/200/ tests/cases", 1)] {
            red("")
                .sh(&format!("{change}; {AFTER}; for f in .retry-logs/*.log; do {paste}; done; {GATE}"))
                .exits(status);
        }
    }
}

#[test]
fn a_build_cache_takes_each_changed_file_for_new() {
    for capture in [AFTER, "log-capture after sh tests/run.sh"] {
        let cached = "mv fee.sh fee.in; echo built > .gitignore; printf 'built: fee.in\\n\\tcp fee.in built\\n' > Makefile\n\
                      echo 'make -s built; . ./built' > fee.sh";
        let sandbox = red(cached);
        let moved_in = "echo 'fee() { echo 0; }' > ~/old; touch -d 2020-01-01 ~/old; sleep 0.05\n\
                        sed -i 's/> 1 ? ($1 - 1)/> 2 ? ($1 - 2)/' fee.in; sh tests/run.sh; mv ~/old fee.in";
        sandbox.sh(&format!("{moved_in}; {capture} || :; {GATE}")).exits(1).stdout_has("still-failing");
    }
}

#[test]
fn like_restores_the_variables_that_silence_a_runner() {
    let sandbox = red("");
    let show = "sh -c 'echo \"[$CLAUDECODE]\"'";
    sandbox
        .sh(&format!("log-capture a {show}; CLAUDECODE=1 log-capture b --like a --stdout"))
        .stdout_has("\n[]\n");
    sandbox
        .sh(&format!("CLAUDECODE=1 log-capture a {show}; log-capture b --like a --stdout"))
        .stdout_has("\n[1]\n");
}
