//! Masking. Each secret is put together when the test runs.

use docket_e2e::Sandbox;

use crate::Log;

const BODY: &str = "Zq3xW8vKp2Lm9Rt4Yb7Nc1Hd6Jf5Gs0AaEeU";

#[test]
fn a_token_is_masked_in_the_log_the_header_and_the_mirror() {
    let sandbox = Sandbox::new();
    let outcome =
        sandbox.sh(&format!("log-capture run --tee --stdout --probe 'echo npm_{BODY}' echo ghp_{BODY}"));
    outcome.exits(0).never_says(BODY).stderr_has("[redacted:github-token]\n").stdout_has("\nredactions=1\n");
    let log = Log::of(&sandbox, "run");
    assert_eq!(
        (&*log.header.cmd, log.text()),
        ("echo '[redacted:github-token]'", "[redacted:github-token]\n")
    );
    assert_eq!(log.record.probes[0].output, "[redacted:npm-token]");
    sandbox.sh("log-capture again --like run").exits(125).stderr_has("redacted");
}

#[test]
fn a_token_that_arrives_in_slow_pieces_is_masked() {
    let sandbox = Sandbox::new();
    let (head, tail) = BODY.split_at(9);
    sandbox.write(
        "t.sh",
        format!("for piece in 'a g' hp _{head} {tail} ' b'; do printf \"$piece\"; sleep 0.15; done"),
    );
    sandbox.sh("log-capture run --tee sh t.sh").exits(0).stderr_has("a [redacted:github-token] b");
    assert_eq!(Log::of(&sandbox, "run").text(), "a [redacted:github-token] b");
}

#[test]
fn variables_are_masked_by_their_names() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "echo \"$API_TOKEN|$DB_PASSWORD|$TOKEN_FILE|$PIN|$APP_SECRET|{\"");
    let variables = "export API_TOKEN=\"it's-a-secret\" DB_PASSWORD=short TOKEN_FILE=token.txt PIN=4711 APP_SECRET='{\n\"a\": 123456\n}'";
    sandbox
        .sh(&format!("{variables}; log-capture a --mask-env PIN sh t.sh; log-capture b --like a"))
        .exits(0);
    for label in ["a", "b"] {
        assert_eq!(
            Log::of(&sandbox, label).text(),
            "[redacted:env]|short|token.txt|[redacted:env]|[redacted:env]|{\n"
        );
    }
    sandbox.sh(&format!("{variables}; log-capture c --stdout true \"$API_TOKEN\"")).never_says("a-secret");
}

#[test]
fn a_value_that_the_shell_respells_is_masked() {
    let sandbox = Sandbox::new();
    sandbox.write("t.sh", "set -x; : \"$DEPLOY_PSW\"; printf %s \"$DEPLOY_PSW\" | base64");
    sandbox.sh(&format!("DEPLOY_PSW=\"a'b {}\" log-capture run sh t.sh", &BODY[..6])).exits(0);
    let log = Log::of(&sandbox, "run");
    assert!(
        log.text().matches("[redacted:env]").count() == 3 && !log.text().contains(&BODY[..6]),
        "{}",
        log.text()
    );
}

#[test]
fn a_stock_password_does_not_rename_a_folder_or_spoil_a_command() {
    let sandbox = Sandbox::new();
    let capture = "log-capture a env PGUSER=app PGPASSWORD=postgres echo tests/postgres/ postgres";
    sandbox.sh(&format!("POSTGRES_PASSWORD=postgres {capture}; log-capture b --like a")).exits(0);
    assert_eq!(Log::of(&sandbox, "a").text(), "tests/postgres/ postgres\n");
}

#[test]
fn no_redact_masks_nothing_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.sh(&format!("log-capture run --no-redact echo ghp_{BODY}")).exits(0);
    let log = Log::of(&sandbox, "run");
    assert_eq!((log.text(), log.record.redactions), (&*format!("ghp_{BODY}\n"), None));
}

#[test]
fn real_logs_are_stored_byte_for_byte() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("find \"$FIXTURES\" -name '*.log' -exec cat {} + > all; test -s all; log-capture run cat all")
        .exits(0);
    assert!(Log::of(&sandbox, "run").output == std::fs::read(sandbox.path("all")).unwrap());
}
