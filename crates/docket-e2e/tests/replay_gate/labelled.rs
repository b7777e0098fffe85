//! Every labelled log gives its right answer.

use docket_e2e::Sandbox;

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
            let form = if folder.is_xml() { Form::Plain } else { Form::WithExitCode };
            let log = folder.log(&run["file"], form, &folder.output(&run["file"]));
            let failures = docket_core::run::read(&log[..]).unwrap().failures();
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
