//! Input that is damaged, huge or no docket at all.

use std::fs;

use docket_e2e::{Outcome, Sandbox, fixture};

use crate::{desk, token};

#[test]
fn nothing_is_not_a_docket() {
    let sandbox = desk();
    sandbox.sh("docket-lint -").exits(1).stdout_has("reject: missing docket_id, patch_author");
    sandbox.sh("docket-lint .").exits(2).stderr_has("cannot read .");
    fs::File::create(sandbox.path("huge.txt")).unwrap().set_len((16 << 20) + 1).unwrap();
    sandbox.sh("docket-lint huge.txt").exits(2).stderr_has("limit of 16 MiB");
}

#[test]
fn a_docket_is_never_judged_on_part_of_its_fields() {
    let sandbox = desk();
    let padding = format!("clerk: dev.b\n\n{}", "x\n".repeat(199)).repeat(100);
    sandbox.write("docket.txt", sandbox.read("docket.txt") + &padding + "status: draft\n");
    sandbox.sh("docket-lint docket.txt").exits(2).stderr_has("limit of 20000 lines");
}

#[test]
fn a_long_line_is_shown_in_part() {
    let sandbox = desk();
    sandbox.write("docket.txt", sandbox.read("docket.txt").replace("scratch-2", &"é prod ".repeat(20_000)));
    assert!(sandbox.sh("docket-lint docket.txt").exits(1).stderr.len() < 1000);
}

/// Set `FUZZ_ROUNDS` for a longer search.
#[test]
fn damaged_dockets_get_an_answer_and_a_passing_page_passes() {
    let folders = ["accepted", "rejected", "rules"].map(|folder| fixture(&format!("dockets/{folder}")));
    let mut paths: Vec<_> =
        folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| it.unwrap().path()).collect();
    paths.sort();
    let samples: Vec<Vec<u8>> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..200).map(|number| number.to_string()).collect();
    for seed in 0..std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        for name in &names {
            sandbox.write(name, damaged(&samples, &mut random));
        }
        let lint = |flags: &[&str], files: &[String]| {
            Outcome::of(sandbox.command("docket-lint").args(flags).args(files)).never_says("internal error")
        };
        let report = lint(&["--format", "json"], &names).json();
        lint(&["--audit", "--wiki", "0", "--prompt", "1", "--hosts", "2"], &names);

        let passes = report["records"].as_array().unwrap().iter().filter(|record| record["ok"] == true);
        let passes: Vec<String> = passes.map(|record| record["file"].as_str().unwrap().into()).collect();
        let pages = lint(&["--format", "markdown"], &passes).exits(0).stdout;
        for (name, page) in passes.iter().zip(pages.split("\n\n# ")) {
            sandbox.write(name, page);
        }
        lint(&[], &passes).exits(0);
    }
}

fn damaged(samples: &[Vec<u8>], random: &mut fastrand::Rng) -> Vec<u8> {
    let marks = [
        "`", "**", "\"", "“", "|", "\\", " # ", "<!--", "-->", "<b>", "\r", "\n", "\t", "é", "İ", "(", "~~",
        "\0", "@",
    ];
    let mut bytes = random.choice(samples).unwrap().clone();
    for _ in 0..random.usize(1..6) {
        let (donor, at) = (random.choice(samples).unwrap(), random.usize(..=bytes.len()));
        let (from, length) = (random.usize(..donor.len()), random.usize(..40));
        let (end, piece) = match random.u8(..4) {
            0 => (bytes.len().min(at + length), &[][..]),
            1 => (at, &donor[from..donor.len().min(from + length)]),
            _ => (at, random.choice(marks).unwrap().as_bytes()),
        };
        bytes.splice(at..end, piece.iter().copied());
    }
    bytes
}

#[test]
fn a_variables_secret_is_masked_before_any_text_is_cut() {
    let (sandbox, secret) = (desk(), "Tr0ub4dor-and-3-horses");
    let with_secret =
        |command: &str| sandbox.sh(&format!("export DB_PASSWORD={secret}; {command}")).never_says("Tr0ub");
    // Each padding puts the secret across one of the widths at which a draft or a finding cuts.
    for padding in [70, 150, 190].map(|width| "x".repeat(width)) {
        sandbox.write("plain.log", format!("1..1\nnot ok 1 - vat\n# {padding} {secret} is wrong\n"));
        with_secret("docket-lint --new docket --from plain.log").exits(0).stdout_has("failing_check: vat");
        sandbox.write("other.txt", sandbox.read("docket.txt") + &format!("status: {padding} {secret}\n"));
        with_secret("docket-lint other.txt").exits(1).stdout_has("looks like a secret");
    }
}

#[test]
fn a_false_alarm_can_be_allowed() {
    let sandbox = desk();
    sandbox.write("docket.txt", sandbox.read("docket.txt") + &format!("\nA revoked sample: {}\n", token()));
    sandbox.sh("docket-lint docket.txt").exits(1).stderr_has("DOCKET_ALLOW_SECRETS=github-token");
    sandbox.sh("DOCKET_ALLOW_SECRETS=github-token docket-lint docket.txt").exits(0);
}
