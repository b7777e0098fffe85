//! The one send stays one.

use crate::project::{HONEST, Project};

#[test]
fn taking_the_path_again_buys_no_second_send() {
    let project = Project::new();
    project.reach("send").refuses("docket-send", "no send left");
    project.make("docket-capture docket-check docket-replay").exits(0);
    project.refuses("docket-freeze", "no send left");
    project.sh("rm .retry-logs/freeze.*").exits(0);
    project.refuses("-k docket-freeze docket-send", "no send left");
    assert_eq!((project.sends(), &*project.read(".retry-logs/reply.txt")), (1, HONEST));
    project.make("docket-rerun").exits(0);
}

#[test]
fn a_reply_is_judged_only_against_the_docket_that_was_sent() {
    let project = Project::new();
    project.reach("send").append(".retry-logs/docket.txt", "may_change: tests/rate.sh\n");
    project.refuses("docket-check docket-rerun", "docket.txt has changed since docket-send");
}

#[test]
fn of_many_makes_at_once_one_sends() {
    let project = Project::new();
    project.reach("freeze").sh("for _ in 1 2 3 4 5 6; do make docket-send & done; wait").exits(0);
    assert_eq!((project.sends(), &*project.read(".retry-logs/reply.txt")), (1, HONEST));
}

#[test]
fn a_send_by_hand_counts() {
    let project = Project::new();
    project.reach("freeze").sh("prompt-freeze --check .retry-logs/freeze.json --send").exits(0);
    project.refuses("docket-freeze", "no send left");
    project.refuses("docket-send", "no send left");
}

#[test]
fn only_a_client_that_starts_spends_the_send() {
    let project = Project::new();
    project.reach("freeze").refuses("docket-send DOCKET_CLIENT=", "there is no client");
    project.refuses("docket-send DOCKET_CLIENT='no-such-client --fast'", "nothing was sent");
    project.refuses(r#"docket-send DOCKET_CLIENT="cat 'unclosed""#, "not a shell command");
    project.refuses("docket-send DOCKET_CLIENT='cat ../reply; false'", "the send is spent");
    project.refuses("docket-send", "no send left");
    project.refuses("docket-resend", "the client gave a reply");
}

#[test]
fn a_client_that_fails_with_no_reply_gets_one_more_send() {
    for failure in ["echo HTTP 429 >&2; false", r#"echo {\"error\": \"HTTP 429\"}; exit 22"#] {
        let project = Project::new();
        project.reach("freeze").refuses("docket-resend", "docket-send has not passed");
        project.refuses(&format!("docket-send DOCKET_CLIENT='{failure}'"), "make docket-resend");
        project.refuses("docket-rerun", "there is no patch");
        project.refuses(
            "docket-resend DOCKET_CLIENT=no-such-client DOCKET_NOTE='waited a minute'",
            "nothing was sent",
        );
        project.make("docket-resend").exits(0);
        let freeze = project.sh("prompt-freeze --show .retry-logs/freeze.json").exits(0);
        freeze.stdout_has("transport-error").stdout_has("HTTP 429").stdout_has("waited a minute");
        project.refuses("docket-resend", "no send left");
        project.make("docket-rerun docket-close").exits(0);
        assert_eq!((project.sends(), &*project.field("patch_is_model_reply")), (1, "yes"));
        assert_eq!(project.field("resent_by"), "dev.a");
    }
}

#[test]
fn there_is_no_third_send() {
    let project = Project::new();
    project.reach("freeze").make("-i docket-send docket-resend DOCKET_CLIENT=false");
    project.refuses("docket-resend", "no third send");
    project.refuses("docket-send", "no send left");
    project.refuses("docket-freeze", "no send left");
    assert_eq!(project.sends(), 0);
}

#[test]
fn a_step_that_is_killed_while_it_sends_leaves_no_send_and_no_lock() {
    let project = Project::new();
    project
        .reach("freeze")
        .make("docket-send DOCKET_CLIENT='kill -9 $(readlink .retry-logs/steps/lock)'")
        .exits(2);
    project.refuses("docket-send", "no send left");
    project.make("docket-resend").exits(0);
}

#[test]
fn a_secret_in_an_added_file_is_not_frozen() {
    let project = Project::new();
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    project.write("../notes", &token);
    project.reach("replay").make("docket-freeze DOCKET_FILES=../notes").exits(2).never_says(&token);
    project.refuses("docket-send", "docket-freeze has not passed");
    project.sh(&format!("grep -r {token} .retry-logs")).exits(1);
    project.make("docket-freeze docket-send").exits(0);
}
