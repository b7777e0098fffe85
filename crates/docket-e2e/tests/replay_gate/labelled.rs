//! Every labelled log gives its right answer.

use docket_e2e::{Sandbox, fixture};

use crate::corpus::{Form, fault, folders, judge};

#[test]
fn every_pair_gets_its_verdict() {
    let (sandbox, mut faults) = (Sandbox::new(), Vec::new());
    for folder in folders() {
        for pair in &folder.pairs {
            for &form in folder.forms(pair) {
                let [a, b] =
                    [&pair["a"], &pair["b"]].map(|file| folder.log(file, form, &folder.output(file)));
                let outcome = judge(&sandbox, &pair["mode"], &a, &b);
                faults.extend(fault(&folder, pair, &outcome).map(|fault| format!("{fault} ({form:?})")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_failing_test_is_named() {
    let mut faults = Vec::new();
    for folder in folders() {
        for run in
            folder.runs.iter().filter(|run| !folder.name().starts_with("script-") && run["exit"] != "137")
        {
            let form = if folder.is_report() { Form::Plain } else { Form::WithExitCode };
            let log = folder.log(&run["file"], form, &folder.output(&run["file"]));
            let failures = docket_core::testlog::read(&log[..]).unwrap().failures();
            let wanted = run
                .get("failing")
                .into_iter()
                .flat_map(|names| names.split(" | "))
                .filter(|it| !it.is_empty());
            for name in
                wanted.filter(|name| !failures.iter().any(|failure| failure.name.as_str().contains(name)))
            {
                faults.push(format!("{}/{} does not name {name}", folder.name(), run["file"]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_failure_that_only_the_totals_show_is_not_checked() {
    let sandbox = Sandbox::new();
    let log = |path: &str| std::fs::read_to_string(fixture(&format!("logs/{path}"))).unwrap();
    let is_reported = |log: &str| {
        let outcome = judge(&sandbox, "reproduced", log.as_bytes(), log.as_bytes());
        outcome.stdout.contains("1 failure that the totals count beyond those named")
    };
    assert!(is_reported(&log("jest/spaces-red.log").replace("●  till › opens", "")));
    for whole in ["jest/spaces-red.log", "gotestsum/red.log", "exunit/shop-new-setup.log"] {
        assert!(!is_reported(&log(whole)), "{whole}");
    }
}

#[test]
fn a_fix_of_failures_that_were_never_named_says_so() {
    let tap = |result: &str, passed: u8| {
        format!(
            "TAP version 13\n# Subtest: /a.js\n{result} 1 - /a.js\n  ---\n  duration_ms: 1\n  \
             failureType: 'subtestsFailed'\n  ...\n1..1\n# tests 1\n# pass {passed}\n# fail {}\n# duration_ms 2\n",
            1 - passed
        )
    };
    let outcome = judge(&Sandbox::new(), "fixed", tap("not ok", 0).as_bytes(), tap("ok", 1).as_bytes());
    assert!(outcome.stdout.contains("(1.log does not name them)"), "{}", outcome.stdout);
}

#[test]
fn the_headline_claims_no_more_of_a_reason_than_was_seen() {
    let headline =
        |log: &str| judge(&Sandbox::new(), "reproduced", log.as_bytes(), log.as_bytes()).exits(0).stderr;
    let bare = "F [100%]\n=== short test summary info ===\nFAILED a.py::test_a\n1 failed in 0.01s\n";
    assert!(headline(bare).ends_with("for the same reason as far as the logs show\n"));
    let whole = crate::corpus::log("pytest/red");
    assert!(headline(&whole).ends_with("for the same reason\n"));
}

#[test]
fn jests_warnings_are_no_failures() {
    let log = std::fs::read(fixture("logs/jest/spaces-warnings.log")).unwrap();
    let failures = docket_core::testlog::read(&log[..]).unwrap().failures();
    assert_eq!(failures.iter().map(|it| it.name.title()).collect::<Vec<_>>(), [" lone", " lone"]);
}

#[test]
fn a_new_test_may_be_deselected_where_names_show_that_the_old_ones_ran() {
    let log = |fee: &str, rest: &str| {
        format!(
            "=== test session starts ===\ncollected 3 items\n\nt.py::test_tax PASSED\nt.py::test_fee {fee}\n\n{rest} in 0.01s ===\n"
        )
    };
    let red = log("FAILED", "=== 1 failed, 1 passed");
    let green = log("PASSED", "=== 2 passed, 1 deselected");
    judge(&Sandbox::new(), "fixed", red.as_bytes(), green.as_bytes()).exits(0);
    for evasion in [green.replace("test_tax", "test_new"), "..\n2 passed, 1 deselected in 0.01s\n".into()] {
        judge(&Sandbox::new(), "fixed", red.as_bytes(), evasion.as_bytes()).exits(1).stderr_has("evaded");
    }
}
