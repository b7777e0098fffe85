//! Whole CI jobs, whose set-up and clean-up are alarming and never the same twice.

use docket_e2e::Sandbox;

use crate::corpus::{self, judge};

/// A command, its output and its exit code.
type Step<'a> = (&'a str, &'a str, i32);

fn github(steps: &[Step<'_>], job: usize) -> String {
    let mut log = String::from("##[group]Run actions/checkout@v4\n##[endgroup]\nfatal: no tag matches\n");
    for (command, output, exit) in steps {
        log += &format!("##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n");
        log += &format!("env:\n  FAIL: job-{job}\n##[endgroup]\n{output}");
        if *exit != 0 {
            log += &format!("##[error]Process completed with exit code {exit}.\n");
        }
    }
    log + &format!("Post job cleanup.\nFailed to save cache {job}\n")
}

fn gitlab(steps: &[Step<'_>], job: usize) -> String {
    let mut log = String::from("FATAL: no cache\nExecuting \"step_script\" stage of the job script\n");
    log.extend(steps.iter().map(|(command, output, _)| format!("$ {command}\n{output}")));
    log += &format!("Running after_script\n$ docker rm db\nError: no such container db{job}\n");
    log + if has_failed(steps) { "ERROR: Job failed: exit code 1\n" } else { "Job succeeded\n" }
}

fn travis(steps: &[Step<'_>], job: usize) -> String {
    let mut log = format!("Build system information\nW: Failed to fetch index {job}\n");
    for (command, output, exit) in steps {
        log += &format!("$ {command}\n{output}\nThe command \"{command}\" exited with {exit}.\n");
    }
    log + &format!("packing {job} files\nDone. Your build exited with {}.\n", u8::from(has_failed(steps)))
}

fn has_failed(steps: &[Step<'_>]) -> bool {
    steps.iter().any(|(.., exit)| *exit != 0)
}

#[test]
fn only_the_steps_that_matter_are_judged() {
    let sandbox = Sandbox::new();
    let read = corpus::log;
    let logs = ["pytest/red", "pytest/green", "script-shell/red", "script-shell/red-value"].map(read);
    let (red, green) = (("pytest", &*logs[0], 1), ("pytest", &*logs[1], 0));
    let (script, other_value) = (("sh check.sh", &*logs[2], 1), ("sh check.sh", &*logs[3], 1));
    let lint = ("make lint", "a.py:3:1: F401 os is unused\nFound 1 error.\n", 1);
    let other_lint = ("make lint", "b.py:3:1: F401 re is unused\nFound 1 error.\n", 1);
    let dead = ("make deps", "ERROR: No matching distribution found for ratez\n", 1);
    let silent = ("exit $FAILED", "", 1);
    let cases: [(&str, &[Step<'_>], &[Step<'_>], &str); 10] = [
        ("reproduced", &[red], &[red], "reproduced"),
        ("reproduced", &[script], &[script], "reproduced"),
        ("reproduced", &[green, lint], &[green, lint], "reproduced"),
        ("reproduced", &[script], &[other_value], "different-failure"),
        ("reproduced", &[green, lint], &[green, other_lint], "different-failure"),
        ("reproduced", &[red], &[dead], "different-failure"),
        ("reproduced", &[silent], &[silent], "inconclusive"),
        ("fixed", &[red], &[green], "fixed"),
        ("fixed", &[red], &[green, lint], "regressed"),
        ("fixed", &[script], &[dead], "different-failure"),
    ];
    for (system, wrap) in [github, gitlab, travis].into_iter().enumerate() {
        for (case, (mode, first, second, verdict)) in cases.into_iter().enumerate() {
            let [first, second] = [(first, 1), (second, 2)].map(|(steps, job)| {
                let output = format!("ERROR: extra {job} failed to build, going on without it\n");
                wrap(&[&[("make install", &*output, 0)], steps].concat(), job)
            });
            let outcome = judge(&sandbox, mode, first.as_bytes(), second.as_bytes());
            let wanted = format!("\"verdict\": \"{verdict}\"");
            assert!(outcome.stdout.contains(&wanted), "system {system}, case {case}: {}", outcome.stderr);
        }
    }
}

#[test]
fn green_tests_do_not_make_up_for_an_earlier_step() {
    let [red, green] = ["red", "green"].map(|it| corpus::log(&format!("pytest/{it}")));
    let steps = [("pytest", &*green, 0), ("make lint", "Found 1 error.\n", 1), ("pytest", &*green, 0)];
    for wrap in [github, travis] {
        judge(&Sandbox::new(), "fixed", red.as_bytes(), wrap(&steps, 1).as_bytes()).exits(1);
    }
}

#[test]
fn a_job_that_was_stopped_after_green_tests_is_no_fix() {
    let [red, green] = ["red", "green"].map(|it| corpus::log(&format!("pytest/{it}")));
    for last in [
        "##[error]The operation was canceled.",
        "The build has been terminated",
        "ERROR: Job failed: canceled",
    ] {
        let job = format!("{green}$ make integration\n{last}\n");
        judge(&Sandbox::new(), "fixed", red.as_bytes(), job.as_bytes()).exits(2).stderr_has("killed");
    }
}

#[test]
fn a_script_that_saves_its_exit_code_is_judged_by_the_step_that_failed() {
    let (sandbox, green) = (Sandbox::new(), corpus::log("pytest/green"));
    let job = |first: &str, exit: &str| {
        (corpus::four_lines(exit) + first + &green + "coverage is 94%\ncleaning up\n").into_bytes()
    };
    let lint = |name: &str| format!("a.py:6:5: F841 {name} is never used\n");
    let between_runs = |name: &str| green.clone() + &lint(name);
    for step in [&lint as &dyn Fn(&str) -> String, &between_runs] {
        let before = job(&step("fee"), "1");
        judge(&sandbox, "reproduced", &before, &before).exits(0);
        judge(&sandbox, "reproduced", &before, &job(&step("tax"), "1")).exits(1);
        judge(&sandbox, "fixed", &before, &job(&step("fee"), "0")).exits(1);
    }
    judge(&sandbox, "fixed", &job(&lint("fee"), "1"), &job("", "0")).exits(2).stderr_has("no manifests");
}

#[test]
fn a_plain_log_may_say_that_a_step_beside_green_tests_failed() {
    let [red, green] = ["red", "green"].map(|it| corpus::log(&format!("pytest/{it}")));
    for (above, below, exit) in [
        ("", "✖ 3 problems (1 error, 2 warnings)\n", 1),
        ("", "✖ 2 problems (0 errors, 2 warnings)\n", 0),
        ("", "Found 1 error.\n[*] 1 fixable with the `--fix` option.\n", 1),
        ("", "Found 1 error (1 fixed, 0 remaining).\n", 0),
        ("", "coverage is 94%\n+ exit 1\n", 1),
        ("", "coverage is 94%\n+ exit 0\n", 0),
        ("flake8.....Failed\n- hook id: flake8\n- exit code: 1\n\n", "", 1),
    ] {
        let job = [above, &green, below].concat();
        judge(&Sandbox::new(), "fixed", red.as_bytes(), job.as_bytes()).exits(exit);
    }
}
