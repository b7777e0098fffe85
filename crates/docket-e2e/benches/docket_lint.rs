//! docket-lint beside a minimal Python check on one docket, and beside itself on ten times the input.

use std::fs;

use docket_e2e::bench::{Cost, measure, python, race, report_memory, report_ratio};
use docket_e2e::{Sandbox, binary, checkout, fixture};

const MANY: usize = 10_000;
/// For ten times the input, linear is 10 and quadratic 100. The margin is for noise.
const LINEAR: Option<f64> = Some(12.0);

fn main() {
    dockets();
    replies();
    cards();
    handovers();
}

fn dockets() {
    let sandbox = Sandbox::new();
    let lint = |files: &[String], status| measure(sandbox.command(binary("docket-lint")).args(files), status);

    let baseline = python(&sandbox, "docket_check.py");
    let one = [fixture("dockets/accepted/clean.txt").display().to_string()];
    let python = || measure(baseline().args(&one), 0);
    report_ratio("docket-lint, one docket / Python", race(101, || lint(&one, 0), python), Some(1.0 / 15.0));

    let folders =
        ["accepted", "rejected"].map(|folder| fs::read_dir(fixture(&format!("dockets/{folder}"))).unwrap());
    let samples: Vec<_> =
        folders.into_iter().flatten().map(|it| fs::read(it.unwrap().path()).unwrap()).collect();
    let files: Vec<String> = (0..MANY).map(|number| format!("RD-{number}.txt")).collect();
    for (file, sample) in files.iter().zip(samples.iter().cycle()) {
        sandbox.write(file, sample);
    }
    let costs = race(7, || lint(&files, 1), || lint(&files[..MANY / 10], 1));
    report_ratio("docket-lint, 10,000 pasted dockets / 1,000", costs, LINEAR);
    report_memory("docket-lint, 10,000 pasted dockets", costs.0, Some(64.0));
}

/// Reports how the cost of `run` grows from a sandbox of the `usual` size to one ten times as large.
fn growth(case: &str, usual: usize, prepare: impl Fn(usize) -> Sandbox, run: impl Fn(&Sandbox) -> Cost) {
    let (small, large) = (prepare(usual), prepare(usual * 10));
    report_ratio(
        &format!("{case}, {} / {usual}", usual * 10),
        race(5, || run(&large), || run(&small)),
        LINEAR,
    );
}

fn lint(sandbox: &Sandbox, arguments: &str) -> Cost {
    measure(sandbox.command(binary("docket-lint")).args(arguments.split(' ')), 0)
}

fn replies() {
    // The functions differ only in their names, so each change has its lines in many places.
    let function =
        |number: usize, rate: u8| format!("def fee_{number}():\n    rate = {rate}\n    return rate\n\n");
    let all = |count: usize, each: &dyn Fn(usize) -> String| (0..count).map(each).collect::<String>();
    let hunk = |number| format!("@@ def fee_{number}():\n-    rate = 16\n+    rate = 19\n");
    let block =
        |it| format!("<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n", function(it, 16), function(it, 19));
    for form in ["hunks", "search blocks", "changes in a whole file"] {
        let prepare = |count| {
            let reply = match form {
                "hunks" => format!("--- fees.py\n+++ fees.py\n{}", all(count, &hunk)),
                "search blocks" => format!("fees.py\n{}", all(count, &block)),
                _ => format!("fees.py\n```\n{}```\n", all(count, &|number| function(number, 19))),
            };
            let sandbox = Sandbox::new();
            sandbox.write("fees.py", all(count, &|number| function(number, 16))).write("reply", reply);
            sandbox
        };
        growth(&format!("docket-lint --extract-patch, {form}"), 1000, prepare, |it| {
            lint(it, "--extract-patch reply")
        });
    }
}

fn cards() {
    let prepare = |count: usize| {
        let sandbox = Sandbox::new();
        let item = |number| format!("- **Point {number}.** The dialog offers no way to undo the deletion.\n");
        sandbox.write("pass-1.txt", (0..count).map(item).collect::<String>());
        sandbox.write(
            "pass-2.txt",
            (1..=count).map(|it| format!("C{it}: stands - it is so\n")).collect::<String>(),
        );
        let mut card = sandbox.sh("cat \"$FIXTURES/cards/card.json\"").json();
        card["first_refusal"] =
            sandbox.sh("docket-lint --new card --from pass-1.txt").json()["first_refusal"].take();
        sandbox.write("card.json", format!("{card:#}"));
        sandbox
    };
    for (case, arguments) in [
        ("--new card", "--new card --from pass-1.txt"),
        ("--format html", "card.json --second-pass pass-2.txt --format html"),
        ("--rule", "card.json --rule C2=kept --why because --as design-lead"),
    ] {
        growth(&format!("docket-lint {case}, claims"), 100, prepare, |it| lint(it, arguments));
    }
}

fn handovers() {
    let prepare = |count: usize| {
        let sandbox = Sandbox::new();
        for number in 0..count {
            let text: String = (0..200).map(|line| format!("rate_{line} = {}\n", line * number)).collect();
            sandbox.write(format!("src/{}/{number}.py", number / 50), text);
        }
        let makefile =
            format!("include {}\nDOCKET_TEST = sh t.sh\n", checkout().join("tools/docket.mk").display());
        sandbox
            .write("Makefile", makefile)
            .write("t.sh", "echo 1..1; echo not ok 1 - vat; echo '# is 0'; false");
        let start = "git init -q; git add -A; git commit -qm start; git clone -q . ../clerk; make docket-capture docket-pack";
        sandbox.sh(start).exits(0);
        sandbox
    };
    for (case, arguments) in [
        ("docket-pack", "docket-pack"),
        ("docket-unpack", "-C ../clerk docket-unpack FROM=../work/.retry-logs/handover.tar.gz"),
    ] {
        growth(&format!("make {case}, files"), 500, prepare, |it| {
            measure(it.command("make").args(arguments.split(' ')), 0)
        });
    }
}
