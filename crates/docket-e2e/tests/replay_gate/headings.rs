//! Logs in which packages take turns, each under a heading.

use docket_core::testlog;
use docket_e2e::Sandbox;
use fastrand::Rng;

use crate::corpus::{Form, folders, judge, log, wrong_answer};

/// What stands before and after a package's output.
const HEADINGS: [[&str; 2]; 8] = [
    ["\n> NAME@1.0.0 test\n> run-tests\n\n", ""],
    ["\n> NAME@ test /CHECKOUT/packages/NAME\n> run-tests\n\n", ""],
    ["\n> NAME\nyarn run v1.22.22\n$ run-tests\n", "Done in 0.35s.\n"],
    ["\n> nx run NAME:test\n\n", ""],
    ["NAME: commands[0]> run-tests\n", "NAME: OK ✔ in 1.02 seconds\n"],
    ["NAME run-test: commands[0] | run-tests\n", ""],
    ["nox > Running session NAME\nnox > run-tests\n", ""],
    ["make[1]: Entering directory '/CHECKOUT/NAME'\n", "make[1]: Leaving directory '/CHECKOUT/NAME'\n"],
];

fn in_turn(packages: &[(&str, &str)], [before, after]: [&str; 2], checkout: &str) -> Vec<u8> {
    let turn = |(name, output): &(&str, &str)| {
        let [before, after] =
            [before, after].map(|it| it.replace("NAME", name).replace("CHECKOUT", checkout));
        [&before, *output, &after].concat().into_bytes()
    };
    packages.iter().flat_map(turn).collect()
}

#[test]
fn one_package_cannot_stand_in_for_another() {
    let sandbox = Sandbox::new();
    for (red, green) in
        [("pytest/red", "pytest/green"), ("jest/red", "jest/green"), ("mocha/red", "mocha/green")]
    {
        let (red, green) = (&*log(red), &*log(green));
        for heading in HEADINGS {
            let before = in_turn(&[("api", green), ("cart", red)], heading, "home/shop");
            let ask = |mode: &str, packages: &[(&str, &str)]| {
                judge(&sandbox, mode, &before, &in_turn(packages, heading, "ci/7/build"))
            };
            ask("reproduced", &[("web", green), ("cart", red)]).exits(0);
            ask("reproduced", &[("cart", red)]).exits(0);
            ask("reproduced", &[("api", red), ("cart", green)]).exits(1).stderr_has("(in cart) failed only");
            ask("fixed", &[("web", green), ("cart", green), ("api", green)]).exits(0);
            ask("fixed", &[("api", green), ("web", green)]).exits(1).stderr_has("did not run");
        }
    }
}

#[test]
fn a_heading_leaves_the_verdict_alone() {
    let (sandbox, mut random, mut faults) = (Sandbox::new(), Rng::with_seed(14), Vec::new());
    let other = log("jest/green");
    for folder in folders().iter().filter(|folder| !folder.is_report() && folder.name() != "tasks") {
        let is_all_runs = |file: &String| {
            let reading = testlog::read(&folder.output(file)[..]).unwrap();
            !reading.runs.is_empty()
                && reading.runs.iter().all(|run| run.task.is_empty() && !run.runner.is_a_format())
        };
        for pair in folder.pairs.iter().filter(|pair| is_all_runs(&pair["a"]) && is_all_runs(&pair["b"])) {
            let heading = *random.choice(&HEADINGS).unwrap();
            let [a, b] = [(&pair["a"], "home/shop"), (&pair["b"], "build")].map(|(file, checkout)| {
                let output = String::from_utf8_lossy(&folder.output(file)).into_owned();
                let text = in_turn(&[("web", &other), ("cart", &output)], [heading[0], ""], checkout);
                folder.log(file, Form::WithExitCode, &text)
            });
            let outcome = judge(&sandbox, &pair["mode"], &a, &b);
            let fault = wrong_answer(folder, pair, &outcome);
            faults.extend(fault.map(|fault| format!("{fault} ({heading:?})")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_heading_that_may_differ_between_hosts_does_not_count() {
    let (sandbox, red, green) = (Sandbox::new(), &*log("pytest/red"), &*log("pytest/green"));
    let [npm, .., tox, _, _, make] = HEADINGS;
    for (heading, before, after) in [
        (tox, &["py311-unit", "py311-e2e"][..], &["py312-unit", "py312-e2e"][..]),
        (npm, &["shop"], &["shop-copy"]),
        (make, &["shop", "shop/api"], &["build", "build/api"]),
    ] {
        let run = |names: &[&str], first: &str| {
            let packages: Vec<_> = names.iter().copied().zip([first, green]).collect();
            in_turn(&packages, heading, "home")
        };
        judge(&sandbox, "reproduced", &run(before, red), &run(after, red)).exits(0);
        judge(&sandbox, "fixed", &run(before, red), &run(after, green)).exits(0);
    }
}

#[test]
fn headings_of_packages_that_run_at_once_do_not_count() {
    let (sandbox, red, green) = (Sandbox::new(), log("pytest/red"), log("jest/green"));
    for [heading, _] in HEADINGS {
        let run = |[early, late]: [&str; 2], outputs: &str| {
            in_turn(&[("api", &green), (early, ""), (late, outputs)], [heading, ""], "shop")
        };
        let outputs = red.clone() + &green;
        judge(&sandbox, "reproduced", &run(["cart", "web"], &outputs), &run(["web", "cart"], &outputs))
            .exits(0);
    }
}
