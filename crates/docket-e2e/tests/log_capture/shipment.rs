//! `--files`: what it refuses to send, and how it names the rest.

use crate::repository;

const FILES: &str = "log-capture before true >&2; log-capture --files before";

fn token() -> String {
    format!("ghp_{}", "Zq3xW8vKp2Lm9Rt4Yb7Nc1Hd6Jf5Gs0AaEeU")
}

#[test]
fn a_secret_is_refused_by_file_line_and_kind() {
    let token = token();
    let body = &token[4..];
    let utf16: Vec<u8> = format!("\u{FEFF}\n{token}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, content, kind) in [
        ("src/config.py", format!("import os\nTOKEN = '{token}'\n").into_bytes(), "github-token"),
        (".npmrc", format!("fund=false\n//registry.test/:_authToken={body}\n").into_bytes(), "token"),
        ("tests/saved by PowerShell.txt", utf16, "github-token"),
        ("notes.txt", format!("\nit was {}\n", &body[..20]).into_bytes(), "env"),
    ] {
        let sandbox = repository("");
        sandbox.write(file, content);
        let variable = if kind == "env" { body } else { "" };
        for step in ["true", "git add -A"] {
            sandbox
                .sh(&format!("export API_TOKEN={variable}; {step}; {FILES}"))
                .exits(125)
                .prints("")
                .stderr_has(&format!("{file}, line 2: {kind}"))
                .never_says(&body[..8]);
        }
    }
}

#[test]
fn the_refusal_says_how_to_pass_a_false_alarm() {
    let sandbox = repository("");
    sandbox.write("src/it's, odd.py", token()).write("lib/a.py", token());
    let refusal = sandbox.sh(&format!("export DOCKET_ALLOW_SECRETS=lib; {FILES}")).exits(125).stderr;
    let setting = refusal.split_once("set ").unwrap().1.split_once(", or write").unwrap().0;
    for allowed in [setting, "DOCKET_ALLOW_SECRETS=github-token", "DOCKET_ALLOW_SECRETS='./src/,*/a.py'"] {
        sandbox.sh(&format!("export {allowed}; {FILES}")).exits(0).stdout_has("lib/a.py");
    }
    sandbox.sh(&format!("export DOCKET_ALLOW_SECRETS='npm-token sr li'; {FILES}")).exits(125);
}

#[test]
fn a_marker_excuses_one_line() {
    let token = token();
    let sandbox = repository("");
    sandbox
        .write("a.py", format!("# docket:allow-secret\n{token}\n{token} # gitleaks:allow\n"))
        .sh(FILES)
        .exits(0);
    sandbox.write("a.py", format!("{token} # docket:allow-secret\n{token}\n"));
    sandbox.sh(FILES).exits(125).stderr_has("1 secret would be sent: a.py, line 2");
}

#[test]
fn made_up_passwords_in_a_project_are_sent() {
    let sandbox = repository("");
    let url = |password| format!("postgres://app:{password}@db/shop\n");
    sandbox.write("compose.yaml", url("postgres")).write("tests/test_new.py", url("hunter2"));
    sandbox.write("tests/test_old.py", url(&token()[4..])).write("../home/private", token());
    sandbox.sh(&format!("ln -s ../home/private link; git add tests/test_old.py; {FILES}")).exits(0);
}

#[test]
fn a_log_is_sent_only_if_it_was_masked() {
    let sandbox = repository("cat $HOME/private");
    sandbox.write("../home/private", format!("{0}\nPassword={0};Uid=a", token()));
    sandbox.sh("log-capture before sh t.sh; log-capture --files before").exits(0);
    sandbox
        .sh("log-capture before --no-redact sh t.sh; log-capture --files before")
        .exits(125)
        .stderr_has(".retry-logs/before.log, line");
}

#[test]
fn names_are_relative_to_the_root_from_any_folder() {
    repository("")
        .sh(&format!("cd src; {{ {FILES}; }} | tr '\\0' ' '"))
        .prints("README src/code t.sh src/.retry-logs/before.log src/.retry-logs/before.tree ")
        .stderr_has("give tar -C /");
    repository("").sh(&format!("export RETRY_LOGS_DIR=../evidence; {FILES}")).exits(0).never_says("\0../");
}
