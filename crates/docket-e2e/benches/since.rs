//! What `replay-gate --since` costs beside `cp -a`, and `--hook` beside `git status`, in the same run.
//!
//! The test command is a shell script that takes a few milliseconds. Its four runs are counted as the gate's own cost.

use docket_e2e::bench::{Cost, measure, race, report_memory, report_ratio};
use docket_e2e::large::{path, repository};
use docket_e2e::project::{ADD_TEST, COMMIT, FIX};
use docket_e2e::{Sandbox, binary};

fn main() {
    let [first, later] = beside_copy(2_000, "node_modules", 5);
    beside_copy(2_000, "build", 5);
    let [large_first, large_later] = beside_copy(20_000, "node_modules", 1);
    report_ratio("--since, first call, ten times the tree / the tree", (large_first, first), Some(10.0));
    report_ratio("--since, later call, ten times the tree / the tree", (large_later, later), Some(10.0));
    report_memory("--since, 400,000 ignored files", large_first, Some(128.0));
    hook();
}

/// Times a first and a later call, with twenty ignored files in `folder` for each tracked one.
fn beside_copy(tracked: usize, folder: &str, rounds: usize) -> [Cost; 2] {
    let sandbox = repository(tracked);
    for number in 0..20 * tracked {
        sandbox.write(
            format!("{folder}/{}", path(number)),
            "exports.fee = (days) => days * 50;\n".repeat(3 << (number % 7)),
        );
    }
    let change =
        format!("cp -R \"$FIXTURES/tap/.\" .; echo {folder} >> .gitignore; {COMMIT}; {FIX}; {ADD_TEST}");
    sandbox.sh(&change).exits(0);
    let gate = || {
        measure(
            sandbox.command(binary("replay-gate")).args(["--fixed", "--since", "HEAD", "sh", "tests/run.sh"]),
            0,
        )
    };
    // Deleting first would slow down whichever side ran next, so each round gets a new place.
    let set_aside = |path: &str| {
        sandbox.sh(&format!("[ ! -e {path} ] || mv {path} $(mktemp -d ../old.XXXXXX); sync")).exits(0)
    };
    let copy = || {
        set_aside("../copy");
        measure(sandbox.command("cp").args(["-a", ".", "../copy"]), 0)
    };
    let first_call = || {
        set_aside("~/.cache");
        gate()
    };
    let case = format!("{tracked} tracked, {} in {folder} / cp -a", 20 * tracked);
    let (first, peer) = race(rounds, first_call, copy);
    report_ratio(&format!("--since, first call, {case}"), (first, peer), Some(1.5));
    let (later, _) = race(2 * rounds + 1, gate, || peer);
    report_ratio(&format!("--since, later call, {case}"), (later, peer), Some(0.25));
    [first, later]
}

fn hook() {
    let sandbox = repository(100_000);
    for name in ["UserPromptSubmit", "Stop"] {
        sandbox.write("../event", format!("{{\"hook_event_name\": \"{name}\", \"session_id\": \"a\"}}"));
        let costs = race(
            15,
            || answer(&sandbox),
            || measure(sandbox.command("git").args(["status", "--porcelain"]), 0),
        );
        report_ratio(&format!("--hook, {name}, 100,000 unchanged files / git status"), costs, Some(1.0));
    }
}

fn answer(sandbox: &Sandbox) -> Cost {
    let event = std::fs::File::open(sandbox.path("../event")).unwrap();
    measure(sandbox.command(binary("replay-gate")).args(["--hook", "false"]).stdin(event), 0)
}
