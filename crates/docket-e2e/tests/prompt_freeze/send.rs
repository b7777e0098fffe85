//! One send: under a race, a kill, and a command that fails.

use std::process::Stdio;
use std::time::Instant;

use docket_e2e::Outcome;

use crate::*;

const SEND: &str = "prompt-freeze --check freeze.json --send";

#[test]
fn the_very_bytes_go_out_once() {
    let sandbox = with_inputs();
    sandbox
        .write("prompt.txt", b"\xEF\xBB\xBFnot \xFF text\0\r\n")
        .sh(&format!("{FREEZE} --allow-retry"))
        .exits(0);
    assert_eq!(sandbox.sh(&format!("{SEND} > sent; cmp sent prompt.txt")).exits(0).stderr, "MATCH\n");
    sandbox.sh(SEND).exits(1).prints("").stderr_has(NOT_ALLOWED).stderr_has("is spent");
    assert_eq!(record(&sandbox, "freeze.json")["retry_allowed"], false);
    assert_eq!(events(&sandbox), ["frozen", "allowed", "sent"]);
}

#[test]
fn a_spent_freeze_cannot_be_allowed_again() {
    let sandbox = with_permit();
    sandbox.sh(SEND).exits(0);
    sandbox.sh(FREEZE).exits(0).stderr_has("stays spent");
    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(1).prints("").stderr_has("is spent");
    sandbox.write("freeze.json", sandbox.read("freeze.json").replace("allowed\": false", "allowed\": true"));
    sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED);
}

#[test]
fn the_command_gets_the_checked_bytes_and_gives_the_status() {
    let client = "sh -c 'echo edited > prompt.txt; cat; exit 7'";
    with_permit().sh(&format!("{CHECK} --send -- {client}")).exits(7).prints(PROMPT);
    with_permit().sh(&format!("{SEND} -- sh -c 'kill -TERM $$'")).exits(143);
}

#[test]
fn the_command_finds_the_permit_spent_and_the_lock_free() {
    with_permit().sh(&format!("{SEND} -- {SEND}")).exits(1).prints("").stderr_has("is spent");
}

#[test]
fn a_refusal_starts_nothing_and_spends_nothing() {
    let sandbox = with_permit();
    sandbox.sh(&format!("echo other | {SEND} --prompt - -- touch started")).exits(1).prints("");
    sandbox.sh(&format!("{SEND} --as dev.b -- touch started")).exits(1).prints("");
    assert!(!sandbox.path("started").exists());
    sandbox.sh(CHECK).exits(0);
}

#[test]
fn a_command_that_cannot_start_spends_nothing() {
    let sandbox = with_permit();
    let before = sandbox.read("freeze.json");
    sandbox.write("orphan", "#!/no/such/interpreter\n").sh("chmod +x orphan").exits(0);
    for program in ["no-such-client", "./prompt.txt", "./orphan", "''"] {
        sandbox.sh(&format!("{SEND} -- {program}")).exits(2).stderr_has("not spent").never_says("MATCH");
        assert_eq!(sandbox.read("freeze.json"), before);
    }
}

#[test]
fn a_closed_stdout_spends_nothing() {
    let sandbox = with_permit();
    for ending in [">&-", "1< /dev/null", "-- cat >&-"] {
        sandbox.sh(&format!("{SEND} {ending}")).exits(2).stderr_has("stdout is closed").never_says("MATCH");
    }
    sandbox.sh(&format!("{SEND} > /dev/null")).exits(0);
}

#[test]
fn a_send_to_a_reader_that_has_gone_is_no_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = with_inputs();
    // More than a pipe holds, in case a process that another test is starting still has the reading end.
    sandbox.write("prompt.txt", PROMPT.repeat(5000)).sh(&format!("{FREEZE} --allow-retry")).exits(0);
    Outcome::of(sandbox.command("sh").args(["-c", SEND]).stdout(writer)).exits(2).stderr_has("is spent");
}

#[test]
fn of_a_hundred_callers_one_wins() {
    let sandbox = with_permit();
    // Each waits for its prompt, so that all reach the record together. Some can only fail to start.
    let mut callers: Vec<_> = (0..100)
        .map(|number| {
            let mut caller = sandbox.command("prompt-freeze");
            caller.args(["--prompt", "-", "--check", "freeze.json", "--send"]);
            caller.args([&["no-such-client"][..], &["cat"], &[]][number % 3]);
            caller.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
        })
        .collect();
    let mut pipes: Vec<_> = callers.iter_mut().map(|caller| caller.stdin.take().unwrap()).collect();
    pipes.iter_mut().for_each(|pipe| std::io::Write::write_all(pipe, PROMPT.as_bytes()).unwrap());
    drop(pipes);
    let outcomes: Vec<Outcome> =
        callers.into_iter().map(|it| it.wait_with_output().unwrap().into()).collect();
    assert_eq!(outcomes.iter().filter(|outcome| outcome.status == 0).count(), 1);
    assert_eq!(outcomes.iter().map(|outcome| &*outcome.stdout).collect::<String>(), PROMPT);
    assert_eq!(events(&sandbox), ["frozen", "allowed", "sent"]);
}

#[test]
fn of_many_writers_with_different_prompts_one_wins() {
    let sandbox = Sandbox::new();
    let freeze = "prompt-freeze --prompt - --ticket RD-14 --retry-owner sam --out freeze.json --allow-retry";
    let race = format!("for n in $(seq 20); do (echo $n | {freeze} >/dev/null && echo $n) & done; wait");
    let winner = sandbox.sh(&race).stdout;
    sandbox.sh(SEND).exits(0).prints(&winner);
}

#[test]
fn killed_at_any_point_the_record_is_whole_and_there_is_no_second_send() {
    let sandbox = with_permit();
    let unspent = sandbox.read("freeze.json");
    let start = Instant::now();
    sandbox.sh(SEND).exits(0);
    let whole_run = start.elapsed();
    for step in 0..60 {
        sandbox.write("freeze.json", &unspent);
        let mut sender = sandbox.command("prompt-freeze");
        sender.args(["--check", "freeze.json", "--send"]).args((step % 2 == 0).then_some("cat"));
        let mut sender = sender.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The pause only picks where the kill lands. What follows must hold wherever that is.
        std::thread::sleep(whole_run * step / 50);
        sender.kill().unwrap();
        let first = Outcome::from(sender.wait_with_output().unwrap()).stdout;
        let sent = first + &sandbox.sh(SEND).stdout;
        assert!(sent.is_empty() || sent == PROMPT, "{sent}");
        assert_eq!(events(&sandbox), ["frozen", "allowed", "sent"]);
    }
}

#[test]
fn killed_while_writing_the_record_nothing_is_sent_or_spent() {
    let sandbox = with_permit();
    assert_ne!(sandbox.sh(&format!("ulimit -c 0; ulimit -f 0; {SEND}")).prints("").status, 0);
    sandbox.sh(SEND).exits(0).prints(PROMPT);
}

#[test]
fn killed_after_the_command_starts_the_command_still_gets_it_all() {
    let sandbox = with_inputs();
    sandbox.write("prompt.txt", PROMPT.repeat(5000)).sh(&format!("{FREEZE} --allow-retry")).exits(0);
    let client = "sh -c 'kill -KILL $PPID; cmp - prompt.txt && echo whole'";
    sandbox.sh(&format!("{SEND} -- {client}")).exits(137).prints("whole\n");
    sandbox.sh(SEND).exits(1);
}
