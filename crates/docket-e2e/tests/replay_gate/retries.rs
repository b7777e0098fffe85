//! A step that fails and is tried again leaves its runs in the log twice.

use docket_e2e::Sandbox;
use docket_e2e::project::{FIX, project};

use crate::corpus::{judge, log};

/// `R` is a red run, `G` a green one, `L` a run of only the failures, and `|` a line that announces a retry.
fn job(runs: &str, announcement: &str) -> Vec<u8> {
    let [red, green] = ["red", "green"].map(|it| log(&format!("pytest/{it}")));
    let failures = red.replace("4 passed", "4 deselected");
    let text = |run| match run {
        'R' => &*red,
        'G' => &*green,
        'L' => &*failures,
        _ => announcement,
    };
    runs.chars().map(text).collect::<String>().into_bytes()
}

#[test]
fn a_fix_need_not_repeat_the_retries() {
    let sandbox = Sandbox::new();
    for announcement in [
        "The command \"pytest\" failed. Retrying, 2 of 3.\n",
        "Attempt 1 failed. Reason: exit 1\n",
        "retry 2\n",
    ] {
        for (before, after) in [("R|R", "G"), ("R|R|R", "G"), ("GR|GR", "GG"), ("R|RR|R", "GG"), ("RL", "G")]
        {
            let outcome = judge(&sandbox, "fixed", &job(before, announcement), &job(after, ""));
            outcome.exits(0).stdout_has("taken for retries");
        }
    }
}

#[test]
fn a_run_that_is_only_like_another_must_recur() {
    let sandbox = Sandbox::new();
    let evaded = |before: &str, announcement: &str, after: &str| {
        judge(&sandbox, "fixed", &job(before, announcement), &job(after, "")).exits(1).stderr_has("evaded");
    };
    for (before, after) in
        [("RR", "G"), ("GR|GR", "G"), ("R|RR|R", "G"), ("R|RR|RR|R", "GG"), ("GR|RG", "GG")]
    {
        evaded(before, "retrying\n", after);
    }
    for line in
        ["WARNING: Retrying (Retry(total=4)) after a broken connection\n", "poetry 2.1\n", "attempt 1 of 3\n"]
    {
        evaded("R|R", line, "G");
    }
}

#[test]
fn a_pass_on_the_second_attempt_is_no_fix() {
    judge(&Sandbox::new(), "fixed", &job("R", ""), &job("R|G", "retrying\n")).exits(1);
}

#[test]
fn a_cached_pass_counts_where_manifests_show_the_patch() {
    let go =
        ["--- FAIL: TestFee (0.00s)\nFAIL\nFAIL\tfees\t0.01s\n", "ok  \tfees\t(cached)\n"].map(String::from);
    let gradle = |label| [log("gradle/red"), log("gradle/green-uptodate").replace("UP-TO-DATE", label)];
    let bazel = ["bazel/red", "bazel/green-cached"].map(log);
    for [red, cached] in [go, gradle("UP-TO-DATE"), gradle("FROM-CACHE"), bazel] {
        let sandbox = project("");
        sandbox.write("../home/red", &red).write("../home/cached", &cached);
        let run = "sh -c 'cat ~/$RESULT; [ $RESULT = cached ]'";
        sandbox
            .sh(&format!(
                "RESULT=red log-capture before --expect fail {run}; {FIX}; RESULT=cached log-capture after {run}\n\
                 replay-gate --fixed before after --format text"
            ))
            .exits(0)
            .stdout_has("is a cached one");
        judge(&sandbox, "fixed", red.as_bytes(), cached.as_bytes()).exits(1).stderr_has("a cached one");
    }
}
