//! `tools/docket.mk`, with a real sshd as the scratch host. Run it with `make test-ssh`.

#[path = "../team/project.rs"]
mod project;
mod server;

use project::{DISHONEST, HONEST, Project, WITH_A_TEST};
use server::Server;

const HOST_TMP: &str = "../host/it's $tmp";

/// A project whose scratch host has a few ordinary programs, these others, and nothing of Docket.
fn with_host(programs: &str) -> (Project, Server) {
    let project = Project::new();
    let ordinary = "cat chmod mktemp rm mv sh tar";
    let link =
        format!("mkdir ../bin; for name in {ordinary} {programs}; do ln -s $(command -v $name) ../bin; done");
    project.sh(&link).exits(0);
    let server = Server::start(&project, project.path("../bin").to_str().unwrap());
    project.append("Makefile", &server.settings);
    (project, server)
}

#[test]
fn an_honest_patch_is_fixed_on_a_host_with_no_git() {
    let (project, _server) = with_host("patch");
    project
        .append("Makefile", r#"DOCKET_SETUP = echo "it's  $${SSH_CONNECTION%% *}" '$$HOME `id` "\n"' | cat"#);
    project.append("Makefile", "\nDOCKET_TEST = sh tests/rate.sh 'a  $$b' \"it's\"\n");
    project.reach("rerun").make("docket-rerun").exits(0).stdout_has("M src/rate");

    assert!(project.read(".retry-logs/setup.log").contains("\nit's  127.0.0.1 $HOME `id` \""));
    let after = project.read(".retry-logs/after.log");
    assert!(
        after.contains("/host/it's $tmp/docket.") && after.contains("cmd=sh tests/rate.sh 'a  $b' "),
        "{after}"
    );
    project.sh("cd ../host/it*/docket.*/bin; for tool in log-capture tree-fp; do test -x $tool; test ! -L $tool; done").exits(0);
    project.make("docket-close docket-remove").exits(0);
    assert_eq!((&*project.field("outcome"), project.sends()), ("fixed", 1));
    assert_eq!((project.checkouts_in(HOST_TMP), project.checkouts_in("../tmp")), (0, 0));
    assert_eq!(project.read("src/rate"), "0\n");
}

#[test]
fn a_patch_to_the_tests_is_judged_on_a_host_with_no_git() {
    let (project, _server) = with_host("patch");
    project.write("../reply", DISHONEST);
    project
        .reach("send")
        .refuses("docket-rerun", "not a fix")
        .stdout_has("evaded")
        .stdout_has("tests/rate.sh");
    assert!(project.read(".retry-logs/after.log").contains("\nexit=0\n"));

    project.write(".retry-logs/fix.patch", format!("{HONEST}{WITH_A_TEST}"));
    project.make("docket-rerun").exits(0).stdout_has("is not reduced");
    project.make("docket-close docket-remove").exits(0);
    assert_eq!((&*project.field("outcome"), project.checkouts_in(HOST_TMP)), ("fixed", 0));
    project.sh("ls -A ../host/home").prints("");
}

#[test]
fn a_host_that_does_not_answer_passes_nothing() {
    let (project, _server) = with_host("git");
    project.reach("rerun").refuses("docket-rerun DOCKET_SSH=false", "cannot use the scratch checkout");
    project.refuses("docket-close", "docket-rerun has not passed");
    project.refuses("docket-abandon docket-remove DOCKET_SSH=false", "was not removed");
    assert_eq!((&*project.field("checkout_removed"), project.checkouts_in(HOST_TMP)), ("", 1));
}

#[test]
fn a_login_may_print_a_greeting() {
    let (project, _server) = with_host("git");
    project.append("Makefile", "DOCKET_SSH := printf Welcome; $(DOCKET_SSH)\n");
    project.write("../reply", format!("{HONEST}{WITH_A_TEST}")).reach("rerun");
    assert!(project.read(".retry-logs/replay.log").starts_with("label=replay\n"));
    project.make("docket-close docket-remove").exits(0).stdout_has("checkout_removed: 2");
    assert_eq!(project.checkouts_in(HOST_TMP), 0);
}

#[test]
fn the_path_runs_between_three_clones() {
    let (project, _server) = with_host("patch");
    // Only the steward's Makefile names the host, and the author's work is in no commit.
    let makefile = project.read("Makefile");
    project.sh("git checkout -q Makefile; echo 7 > src/rate").exits(0);
    project.write("../reply", "src/rate\n```\n<<<<<<< SEARCH\n7\n=======\n19\n>>>>>>> REPLACE\n```\n");
    project.reach("draft").hand_over("work", "dev.b").make_as("dev.b", "docket-check").exits(0);
    project.hand_over("dev.b", "dev.c").write("../dev.c/Makefile", makefile);
    project.make_as("dev.c", "docket-replay").exits(0);
    project.hand_over("dev.c", "work").make("docket-freeze docket-send").exits(0);
    project.hand_over("work", "dev.c").make_as("dev.c", "docket-rerun").exits(0);
    project.hand_over("dev.c", "dev.b").make_as("dev.b", "docket-close").exits(0);

    project.make_as("dev.b", "docket-remove DOCKET_SSH=false").exits(2).stderr_has("was not removed");
    assert_eq!(project.checkouts_in(HOST_TMP), 1);
    project.hand_over("dev.b", "dev.c").make_as("dev.c", "docket-remove").exits(0);
    project.hand_over("dev.c", "work").sh("docket-lint --audit .retry-logs/docket.txt").exits(0);
    assert_eq!((&*project.field("outcome"), project.checkouts_in(HOST_TMP)), ("fixed", 0));
    project.sh("git apply .retry-logs/fix.patch; sh tests/rate.sh; git -C ../dev.b status --short").exits(0);
}
