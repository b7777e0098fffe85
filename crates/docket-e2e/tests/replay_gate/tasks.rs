//! Logs in which several tasks write at once, each line behind its task's label.

use docket_core::testlog;
use docket_e2e::Sandbox;
use fastrand::Rng;

use crate::corpus::{Form, folders, four_lines, judge, log, wrong_answer};

/// What stands around a task's name.
const LABELS: [[&str; 2]; 9] = [
    ["[", "] "],
    ["[", "]: "],
    ["@shop/", ": "],
    ["packages/", " test:unit: "],
    ["", "-1  | "],
    ["[CI/", "]   | "],
    ["", "-1.0> "],
    ["Oct 13 15:04:05 ci-7 ", "[4121]: "],
    ["app-1  | ", ":test: "],
];

fn interleave(tasks: &[(&str, &str)], [start, end]: [&str; 2], random: &mut Rng) -> String {
    let mut tasks: Vec<_> = tasks.iter().map(|(name, output)| (name, output.lines())).collect();
    let mut log = String::new();
    while !tasks.is_empty() {
        let at = random.usize(..tasks.len());
        match tasks[at].1.next() {
            Some(line) => log += &format!("{start}{}{end}{line}\n", tasks[at].0),
            None => _ = tasks.swap_remove(at),
        }
    }
    log
}

#[test]
fn another_task_leaves_the_verdict_alone() {
    let (sandbox, mut random, mut faults) = (Sandbox::new(), Rng::with_seed(7), Vec::new());
    for folder in folders().iter().filter(|folder| !folder.is_report() && folder.name() != "tasks") {
        // A redraw takes the label with it, and output that no reader knows is not told apart by task.
        let is_all_runs = |file: &String| {
            let output = folder.output(file);
            let runs = testlog::read(&output[..]).unwrap().runs;
            !output.iter().any(|byte| b"\r\x1b".contains(byte))
                && !runs.is_empty()
                && runs.iter().all(|run| {
                    run.task.is_empty()
                        && run.ending == testlog::Ending::Finished
                        && !run.runner.is_a_format()
                })
        };
        for pair in folder.pairs.iter().filter(|pair| is_all_runs(&pair["a"]) && is_all_runs(&pair["b"])) {
            let label = *random.choice(&LABELS).unwrap();
            let [a, b] = [&pair["a"], &pair["b"]].map(|file| {
                let output = String::from_utf8_lossy(&folder.output(file)).into_owned();
                let text = interleave(&[("cart", &output), ("web", &log("jest/green"))], label, &mut random);
                folder.log(file, Form::WithExitCode, text.as_bytes())
            });
            let outcome = judge(&sandbox, &pair["mode"], &a, &b);
            let fault = wrong_answer(folder, pair, &outcome);
            faults.extend(fault.map(|fault| format!("{fault} ({label:?})")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_finding_names_its_task() {
    let sandbox = Sandbox::new();
    let [red, moved, shifted] = ["red", "moved", "shifted"].map(|it| log(&format!("tasks/pnpm-mocha-{it}")));
    let outcome = judge(&sandbox, "reproduced", red.as_bytes(), moved.as_bytes());
    let outcome =
        outcome.exits(1).stderr_has("charges by the day (in packages/cart test) failed only in 1.log");
    assert!(outcome.stdout.contains("\"task\": \"packages/web test\""), "{}", outcome.stdout);
    judge(&sandbox, "fixed", red.as_bytes(), shifted.as_bytes()).stderr_has("out (in packages/cart test)");
}

#[test]
fn a_task_that_was_stopped_is_not_checked_and_is_never_a_fix() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(8));
    let [red, green] = ["pytest/red-verbose", "pytest/green-noisy"].map(log);
    let stopped = &green[..green.find("collected").unwrap()];
    let mut run = |exit: &str, cart: &str, web: &str| {
        (four_lines(exit) + &interleave(&[("cart", cart), ("web", web)], LABELS[0], &mut random)).into_bytes()
    };
    let before = run("1", &red, stopped);
    let outcome = judge(&sandbox, "reproduced", &before, &run("1", &red, &green)).exits(0);
    assert!(outcome.stdout.contains("the rest of web (stopped in 1.log"), "{}", outcome.stdout);
    judge(&sandbox, "fixed", &before, &run("0", &green, &green)).exits(0);
    judge(&sandbox, "fixed", &before, &run("0", &green, stopped))
        .exits(2)
        .stderr_has("pytest (in web) never");

    let after = run("1", stopped, &red);
    sandbox.write("1.log", run("1", &red, &red)).write("2.log", after);
    let failing = testlog::read(red.as_bytes()).unwrap().failures().remove(0).name;
    let mut gate = sandbox.command(docket_e2e::binary("replay-gate"));
    let outcome =
        docket_e2e::Outcome::of(gate.args(["--fixed", "--test", failing.title(), "1.log", "2.log"]));
    assert_ne!(outcome.status, 0, "{}", outcome.stdout);
}

#[test]
fn a_plain_log_that_ends_inside_a_task_is_cut_off_though_another_has_failed() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(15));
    let [red, green] = ["pytest/red-verbose", "pytest/green-noisy"].map(log);
    let stopped = &green[..green.find("collected").unwrap()];
    for (label, failure, closing) in [
        (LABELS[3], "Failed\n", " ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  cart@1.0.0 test\nExit status 1\n"),
        (LABELS[2], "npm error command sh -c pytest\n", "\nFailed tasks:\n\n- @shop/cart:test\n\n"),
        (LABELS[0], "pytest exited with code 1\n", "[web] pytest exited with code SIGTERM\n"),
    ] {
        let cut = interleave(&[("cart", &(red.clone() + failure)), ("web", stopped)], label, &mut random);
        let whole = cut.clone() + closing;
        judge(&sandbox, "reproduced", whole.as_bytes(), whole.as_bytes()).exits(0);
        for cut in [cut.clone(), cut + "pack"] {
            judge(&sandbox, "reproduced", whole.as_bytes(), cut.as_bytes()).exits(2).stderr_has("cut short");
        }
    }
}

#[test]
fn a_numbered_label_may_change_and_a_name_may_not() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(9));
    let mut run = |task: &str, file: &str| interleave(&[(task, &log(file))], LABELS[2], &mut random);
    let named = run("cart", "pytest/red");
    judge(&sandbox, "fixed", named.as_bytes(), run("web", "pytest/green").as_bytes())
        .exits(1)
        .stderr_has("did not run");
    let before = run("job1", "pytest/red");
    judge(&sandbox, "fixed", before.as_bytes(), run("job2", "pytest/green").as_bytes()).exits(0);
    judge(&sandbox, "fixed", before.as_bytes(), log("pytest/green").as_bytes()).exits(0);
    judge(&sandbox, "fixed", before.as_bytes(), run("job2", "pytest/green-deleted").as_bytes()).exits(1);
}

#[test]
fn more_tasks_than_there_is_room_for_are_all_read() {
    let (green, mut random) = (log("pytest/green"), Rng::with_seed(10));
    let task = |number: usize| interleave(&[(&format!("p{number}"), &green)], LABELS[0], &mut random);
    let reading = testlog::read((0..200).map(task).collect::<String>().as_bytes()).unwrap();
    assert_eq!((reading.state, reading.runs.len()), (testlog::State::Green, 200));
}

#[test]
fn a_labelled_run_that_a_test_prints_is_no_run() {
    let inner = interleave(&[("child", &log("jest/red"))], LABELS[0], &mut Rng::with_seed(11));
    let green = log("pytest/green-noisy");
    let (banner, rest) = green.split_once("\n\n").unwrap();
    let reading = testlog::read(format!("{banner}\n\n{inner}{rest}").as_bytes()).unwrap();
    assert_eq!((reading.state, reading.runs.len()), (testlog::State::Green, 1));
}

#[test]
fn without_a_label_a_printed_summary_still_needs_its_empty_line() {
    let reading = testlog::read(log("node-test/cart-spec-red").as_bytes()).unwrap();
    assert_eq!(reading.runs.iter().map(|run| run.runner.name).collect::<Vec<_>>(), ["node:test"]);
}

#[test]
fn runs_are_read_without_their_empty_lines() {
    for file in [
        "cargo-test/red-verbose",
        "jest/red",
        "mocha/red",
        "node-test/red",
        "phpunit/red",
        "vitest/green-noisy",
    ] {
        let read = |text: &str| {
            let reading = testlog::read(text.as_bytes()).unwrap();
            let names: Vec<_> = reading.failures().into_iter().map(|it| it.name).collect();
            (reading.state, names, reading.runs.iter().map(|run| run.totals()).collect::<Vec<_>>())
        };
        let whole = log(file);
        let lines = whole.lines().filter(|line| !line.is_empty());
        assert_eq!(
            read(&lines.map(|line| format!("packages/web test: {line}\n")).collect::<String>()),
            read(&whole),
            "{file}"
        );
    }
}

#[test]
fn a_task_with_no_reader_is_not_hidden_by_one_that_ends_later() {
    let sandbox = Sandbox::new();
    for label in LABELS {
        let run = |script: &str| {
            let tasks = [("cart", log(script)), ("web", log("jest/green"))];
            let tasks =
                tasks.map(|(name, output)| interleave(&[(name, &output)], label, &mut Rng::with_seed(0)));
            (four_lines("1") + &tasks.concat() + "ERROR: a task failed\n").into_bytes()
        };
        judge(&sandbox, "reproduced", &run("script-shell/red"), &run("script-shell/red")).exits(0);
        judge(&sandbox, "reproduced", &run("script-shell/red"), &run("script-shell/red-value")).exits(1);
    }
}

#[test]
fn a_task_that_fails_outside_its_tests_is_judged_by_its_own_lines() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(12));
    let mut run = |lint: &str, exit: u8, tests: &str| {
        let lint = format!("{}sh check.sh exited with code {exit}\n", log(lint));
        let tests = format!("{}jest exited with code {}\n", log(tests), u8::from(tests.ends_with("red")));
        interleave(&[("lint", &lint), ("web", &tests)], LABELS[0], &mut random).into_bytes()
    };
    let [before, again, other] =
        ["red", "red", "red-value"].map(|lint| run(&format!("script-shell/{lint}"), 1, "jest/green"));
    let [red_tests, green] = ["jest/red", "jest/green"].map(|tests| run("script-shell/green", 0, tests));
    judge(&sandbox, "reproduced", &before, &again).exits(0);
    judge(&sandbox, "reproduced", &before, &other).exits(1);
    judge(&sandbox, "fixed", &before, &green).exits(2).stderr_has("no manifests");
    judge(&sandbox, "fixed", &red_tests, &before).exits(1).stderr_has("regressed");
    let both = run("script-shell/red", 1, "jest/red");
    judge(&sandbox, "reproduced", &red_tests, &both)
        .exits(1)
        .stderr_has("lint failed outside any test only in 2.log");
}

#[test]
fn a_programs_own_label_does_not_hide_the_rest_of_a_failure() {
    let sandbox = Sandbox::new();
    for ending in [
        "make: *** [Makefile:9: lint] Error 1\nmake: Target 'test' not remade because of errors.\n",
        "[server] stopping\n[server] the worker exited with code 1\n",
    ] {
        let run = |file: &str| (four_lines("2") + &log(file) + ending).into_bytes();
        judge(&sandbox, "reproduced", &run("script-shell/red"), &run("script-shell/red")).exits(0);
        judge(&sandbox, "reproduced", &run("script-shell/red"), &run("script-shell/red-value")).exits(1);
    }
}

#[test]
fn a_package_that_did_not_load_must_run_tests_now() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(13));
    let mut run =
        |cart: &str| interleave(&[("cart", cart), ("web", &log("jest/green"))], LABELS[0], &mut random);
    let before = run(&log("pytest/env-1"));
    judge(&sandbox, "fixed", before.as_bytes(), run(&log("pytest/green-noisy")).as_bytes()).exits(0);
    judge(&sandbox, "fixed", before.as_bytes(), run("").as_bytes())
        .exits(1)
        .stderr_has("pytest did not run (in cart)");
}

#[test]
fn a_workspace_that_failed_is_not_made_up_for_by_a_later_one() {
    let failure = "npm error code 1\nnpm error workspace @shop/lint@1.0.0\nnpm error command failed\n";
    let after = format!("Found 1 error.\n{failure}{}", log("jest/green"));
    judge(&Sandbox::new(), "fixed", log("jest/red").as_bytes(), after.as_bytes())
        .exits(1)
        .stderr_has("regressed");
}

#[test]
fn packages_without_labels_are_told_apart_by_their_other_tests() {
    let sandbox = Sandbox::new();
    let package = |name: &str, is_red: bool| {
        let result =
            if is_red { "not ok 1 charges by the day\n# got 151" } else { "ok 1 charges by the day" };
        format!("1..2\n{result}\nok 2 {name} works\n")
    };
    let run = |packages: &[(&str, bool)]| -> Vec<u8> {
        packages.iter().flat_map(|&(name, is_red)| package(name, is_red).into_bytes()).collect()
    };
    let before = run(&[("cart", true), ("web", false)]);
    judge(&sandbox, "reproduced", &before, &run(&[("web", false), ("cart", true)])).exits(0);
    judge(&sandbox, "reproduced", &before, &run(&[("cart", true), ("web", false), ("cart", false)])).exits(0);
    judge(&sandbox, "fixed", &before, &run(&[("api", false), ("web", false), ("cart", false)])).exits(0);
    judge(&sandbox, "fixed", &before, &run(&[("api", false), ("web", false)])).exits(1);
    for after in [[("cart", false), ("web", true)], [("cart", true), ("web", true)]] {
        judge(&sandbox, "reproduced", &before, &run(&after)).exits(1).stderr_has("in another package");
    }
}

#[test]
fn a_step_that_failed_before_the_tests_counts_only_if_the_command_failed() {
    let sandbox = Sandbox::new();
    let run = |exit: &str, error: &str| {
        // So much comes between that the step is no longer among the lines that are held.
        let build = "cc -c fee.c\n".repeat(40_000);
        let tests = log("jest/green");
        format!(
            "{}{tests}{error}\nmake: *** [Makefile:3: lint] Error 1\n{build}{tests}{tests}",
            four_lines(exit)
        )
        .into_bytes()
    };
    let before = run("2", "unused: os");
    judge(&sandbox, "reproduced", &before, &before).exits(0);
    judge(&sandbox, "reproduced", &before, &run("2", "unused: sys")).exits(1);
    judge(&sandbox, "fixed", log("jest/red").as_bytes(), &run("0", "unused: os")).exits(0);
}

#[test]
fn a_wrappers_word_after_green_tests_is_no_reason() {
    let run = log("jest/green") + "ERROR: \"lint\" exited with 1.\n";
    judge(&Sandbox::new(), "reproduced", run.as_bytes(), run.as_bytes())
        .exits(2)
        .stderr_has("nothing after them");
}

#[test]
fn a_runners_last_lines_are_no_reason_either() {
    let sandbox = Sandbox::new();
    for runner in ["jest", "tape", "maven-surefire", "gradle"] {
        let run = four_lines("1") + &log(&format!("{runner}/green"));
        judge(&sandbox, "reproduced", run.as_bytes(), run.as_bytes()).exits(2).stderr_has("yet exit 1");
    }
}
