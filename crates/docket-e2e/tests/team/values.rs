//! Spaces, quotes and dollars stay text.

use crate::project::Project;

const AWKWARD: &str = r#"it's  "$HOME" $(shell touch ../run) `touch ../run` \n * #,; $("#;

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[test]
fn values_on_the_command_line_arrive_as_typed() {
    let project = Project::new();
    let (word, seen) = (quoted(AWKWARD), project.path("../seen").display().to_string());
    project.write("note.sh", format!("printf '%s\\n' \"$1\" >> '{seen}'; shift; \"$@\""));
    project.write(AWKWARD.replace('/', ""), "the added file\n");
    let values = [
        format!("DOCKET_TEST=sh note.sh {word} sh tests/rate.sh"),
        format!("DOCKET_SETUP=sh note.sh {word} true"),
        format!("DOCKET_CLIENT=sh note.sh {word} cat ../reply"),
        format!("DOCKET_FILES={}", word.replace('/', "")),
    ];
    let values = values.map(|value| quoted(&value)).join(" ");
    project.make(&format!("docket-capture docket-draft {values}")).exits(0);
    project.fill_in(".retry-logs/docket.txt");
    project
        .make(&format!("docket-check docket-replay docket-freeze docket-send docket-rerun {values}"))
        .exits(0);

    // Two captures, the set-up, the replay, the client and the rerun.
    assert_eq!(project.read("../seen"), format!("{AWKWARD}\n").repeat(6));
    assert!(project.read(".retry-logs/prompt.txt").ends_with("the added file\n"));
    assert!(!project.path("../run").exists());
}

#[test]
fn values_in_the_docket_arrive_as_typed() {
    let project = Project::new();
    let id = project.reach("draft").field("docket_id");
    let ticket = r#"RD-14 "it's" $(touch ../run)"#;
    project.write(".retry-logs/docket.txt", project.read(".retry-logs/docket.txt").replace(&id, ticket));
    project.make("docket-check docket-replay docket-freeze").exits(0);
    assert_eq!(project.sh("cat .retry-logs/freeze.json").json()["ticket"], ticket);
    assert!(!project.path("../run").exists());
}

#[test]
fn a_plain_command_is_logged_as_it_is_and_any_other_goes_to_a_shell() {
    let project = Project::new();
    for (command, logged) in [
        (r#"sh tests/rate.sh -k 'a or $$b' "it is""#, "sh tests/rate.sh -k 'a or $b' 'it is'"),
        ("$(RUNNER) tests/rate.sh", "sh tests/rate.sh"),
        ("sh tests/*.sh", "sh -c 'sh tests/*.sh'"),
        (r#"sh "$$PWD/tests/rate.sh""#, r#"sh -c 'sh "$PWD/tests/rate.sh"'"#),
        ("CI=1 sh tests/rate.sh", "sh -c 'CI=1 sh tests/rate.sh'"),
        ("true && sh tests/rate.sh", "sh -c 'true && sh tests/rate.sh'"),
    ] {
        project.write("Makefile", format!("include docket.mk\nDOCKET_TEST = {command}\nRUNNER = sh\n"));
        project.make("docket-capture").exits(0);
        project.sh("grep ^cmd= .retry-logs/before.log").prints(&format!("cmd={logged}\n"));
    }
}
