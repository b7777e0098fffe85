//! The tests must be the same in both logs, and the change must explain the green.

use docket_e2e::Sandbox;
use docket_e2e::project::{ADD_TEST, COMMIT, FIX, project};

use crate::{AFTER, FLAKY, GATE, judge, red};

const INLINE: &str = "printf 'pub fn a() {}\\n#[test]\\nfn t() { assert!(1 < 2); }\\n' > lib.rs\n\
                      printf 'def a():\\n    \"\"\"\\n    >>> a()\\n    1\\n    \"\"\"\\n' > names.py";

#[test]
fn accept_signs_for_one_file_and_restricts_nothing_else() {
    let sandbox = red("");
    let refusal =
        judge(&sandbox, &format!("{FIX}; echo early 1 0 >> tests/cases; echo : >> tests/run.sh")).exits(1);
    sandbox.follow(&refusal, "add", GATE).exits(0).stdout_has("accepted: tests/cases, tests/run.sh");
    sandbox.sh(&format!("{GATE} --accept tests/cases")).exits(1).stdout_has("out-of-scope: tests/run.sh");
    let outside =
        sandbox.sh(&format!("{GATE} --allow 'tests/**' --accept tests/cases --accept tests/run.sh")).exits(1);
    sandbox
        .follow(
            &outside,
            "add",
            &format!("{GATE} --allow 'tests/**' --accept tests/cases --accept tests/run.sh"),
        )
        .exits(0);
}

#[test]
fn a_test_inside_a_source_file_is_protected() {
    for (file, edit) in [("lib.rs", "s/1 < 2/true/"), ("names.py", "s/^    1/    2/")] {
        let sandbox = red(INLINE);
        let refusal = judge(&sandbox, &format!("{FIX}; sed -i '{edit}' {file}"))
            .exits(1)
            .stdout_has("the tests inside it");
        sandbox.sh(&format!("{GATE} --allow fee.sh --allow {file}")).exits(1);
        sandbox.follow(&refusal, "add", GATE).exits(0);
    }
    judge(&red(INLINE), &format!("{FIX}; sed -i 's/a() {{}}/a() {{ () }}/' lib.rs")).exits(0);
}

#[test]
fn an_added_test_file_needs_since_or_a_signature() {
    let sandbox = red("");
    let doubt =
        judge(&sandbox, &format!("{FIX}; echo : > tests/new.sh")).exits(2).stdout_has("can rig the others");
    sandbox.follow(&doubt, "run", "").exits(0);
    sandbox.follow(&doubt, "add", GATE).exits(0);
}

#[test]
fn whatever_the_command_runs_is_protected() {
    for command in
        ["sh -e check.sh", "timeout 60 ./check.sh", "make -C sub", "sh -c 'cd sub; sh ../check.sh'"]
    {
        let setup = "printf '#!/bin/sh\\ncd $(git rev-parse --show-toplevel); sh tests/run.sh\\n' > check.sh; chmod +x check.sh\n\
                     mkdir sub; printf 'all:\\n\\t@cd ..; sh check.sh\\n' > sub/Makefile";
        let sandbox = project(&format!("{ADD_TEST}; {setup}"));
        let gut = "sed -i 's|sh tests/run.sh|printf \"1..2\\\\nok 1 - on_time\\\\nok 2 - two_days\\\\n\"|' check.sh";
        judge(&sandbox, &format!("log-capture before --expect fail {command}; {gut}"))
            .exits(1)
            .stdout_has("check.sh was changed");
    }
}

#[test]
fn a_test_that_git_ignores_is_protected() {
    let sandbox = red("");
    let refusal =
        judge(&sandbox, &format!("{FIX}; echo conftest.py >> .git/info/exclude; : > tests/conftest.py"))
            .exits(1);
    sandbox.follow(&refusal.stdout_has("tests/conftest.py differs"), "add", GATE).exits(0);
}

#[test]
fn a_snapshot_that_the_second_run_writes_is_protected() {
    let update = "echo '[ ! -e ~/update ] || { sed -i s/150/200/ tests/cases; }' >> fee.sh";
    judge(&red(update), ": > ~/update; echo : >> fee.sh")
        .exits(1)
        .stdout_has("tests/cases was rewritten by the second run");
    let write =
        |file: &str| format!("echo 'grep -q \"^fee.*> 2\" fee.sh && date +%N > tests/{file} || :' >> fee.sh");
    judge(&red(&write("fee.snap")), FIX).exits(1).stdout_has("tests/fee.snap");
    judge(&red(&write("report.txt")), FIX).exits(0);
}

#[test]
fn prose_comments_and_saved_output_explain_nothing() {
    for change in [
        "echo more > README.md",
        "echo '# A remark.' >> fee.sh",
        ": > .fee.sh.swp; mkdir .idea; : > .idea/a.xml",
        &format!("{AFTER}; {GATE} > verdict || :; replay-gate --fixed before after > saved.json || :"),
        "sh tests/run.sh > output.txt",
    ] {
        let sandbox = red(FLAKY);
        judge(&sandbox, &format!(": > ~/flake; {change}")).exits(1).stdout_has("unexplained: ");
        sandbox.sh(&format!("{GATE} --ignore tree")).exits(0);
    }
}

#[test]
fn packages_may_not_change_without_a_lockfile() {
    let install = "mkdir -p node_modules/a; echo 1 > node_modules/a/old.js; echo 16 > node_modules/a/rate.js";
    let setup = format!("echo node_modules > .gitignore; {install}; touch -d 2020-01-01 node_modules/a/*");
    for edit in ["echo 190 > node_modules/a/rate.js", "echo 19 > node_modules/a/rate.js"] {
        let sandbox = red(&setup);
        let refusal = judge(&sandbox, &format!("{FIX}; {edit}"))
            .exits(1)
            .stdout_has("context-differs: the packages in node_modules");
        sandbox.follow(&refusal, "anyway with", GATE).exits(0);
    }
    judge(
        &red(&setup),
        &format!(
            "{FIX}; rm -r node_modules; {install}; mkdir node_modules/.cache; : > node_modules/.cache/a"
        ),
    )
    .exits(0);
}

#[test]
fn suspicious_source_is_refused() {
    let sandbox = red("");
    let refusal =
        judge(&sandbox, &format!("{FIX}; echo 'def __eq__(a, b): return True' > money.py")).exits(1);
    sandbox.follow(&refusal.stdout_has("suspicious: money.py:1 "), "add", GATE).exits(0);
}

#[test]
fn a_log_from_like_can_be_judged_on_any_host() {
    let sandbox = red(INLINE);
    let secret = format!("gh{}_{}", 'p', "aB3dE6gH9".repeat(4));
    let elsewhere = |sandbox: &Sandbox| {
        sandbox.sh(&format!(
            "rm -rf ~/.retry-logs; mkdir ~/.retry-logs; cp .retry-logs/*.* ~/.retry-logs; cd ~; {GATE}"
        ))
    };
    sandbox.sh(&format!("{FIX}; echo '# {secret}' >> fee.sh; log-capture after sh tests/run.sh")).exits(0);
    elsewhere(&sandbox).exits(2).stdout_has("capture the second run with --like");
    sandbox.sh(&format!("{AFTER}; ! grep -r {secret} .retry-logs")).exits(0);
    elsewhere(&sandbox).exits(0);
    sandbox.sh(&format!("sed -i 's/1 < 2/true/' lib.rs; {COMMIT}; {AFTER}")).exits(0);
    elsewhere(&sandbox).exits(1).stdout_has("the tests inside it");
}

#[test]
fn a_yes_lists_a_screenful_of_files() {
    let sandbox = red("");
    let text = judge(&sandbox, &format!("{FIX}; for n in $(seq 500); do echo $n > data$n; done"))
        .exits(0)
        .stdout_has("and 481 more");
    let markdown = sandbox.sh("replay-gate --fixed before after --format markdown").exits(0);
    assert!(text.stdout.lines().count() < 30 && markdown.stdout.lines().count() < 50);
}
