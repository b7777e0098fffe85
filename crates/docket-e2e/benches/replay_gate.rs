//! replay-gate beside a Python program that only hashes two logs and searches five words.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use docket_e2e::bench::{Cost, measure, python, race, report_memory, report_ratio};
use docket_e2e::{Sandbox, binary, fixture};

const SIZE: usize = 256 << 20;
const TESTS: usize = 100_000;

/// Writes about so many bytes of a failing run.
type Shape = fn(&mut dyn Write, usize);

fn main() {
    let sandbox = Sandbox::new();
    let baseline = python(&sandbox, "five_words.py");
    let write = |name: &str, shape: Shape, size: usize| {
        shape(&mut BufWriter::new(File::create(sandbox.path(name)).unwrap()), size);
        fs::copy(sandbox.path(name), sandbox.path(format!("{name}-again"))).unwrap();
    };
    let gate = |name: &str| -> Cost {
        measure(sandbox.command(binary("replay-gate")).args([name, &format!("{name}-again")]), 0)
    };
    let compare = |case: &str| {
        // Writing the logs back to disk must not fall on either side's clock.
        sandbox.sh("sync");
        let costs = race(7, || gate("log"), || measure(baseline().args(["log", "log-again"]), 0));
        report_ratio(&format!("replay-gate, 2 x 256 MiB, {case} / Python"), costs, Some(0.5));
        report_memory("  its memory", costs.0, Some(64.0));
    };

    write("log", ci_job, SIZE);
    compare("a CI job's build noise");
    write("log", parallel_tasks, SIZE);
    compare("the same from eight tasks");
    write("log", repeated, SIZE);
    compare("small runs of every runner");
    write("log", talkative_tests, SIZE);
    compare("100,000 tests that print");
    write("tenth", talkative_tests, SIZE / 10);
    report_ratio(
        "  ten times the input / a tenth of it",
        race(3, || gate("log"), || gate("tenth")),
        Some(11.0),
    );

    sandbox.sh("cp log in; for label in log log-again; do log-capture $label sh -c 'cat in; exit 1' || mv .retry-logs/$label.log $label; done");
    compare("the same, from log-capture");
    write("log", one_line, 4 * SIZE);
    report_memory("replay-gate, one line of 1 GiB: memory", gate("log"), Some(64.0));
}

fn sample(path: &str) -> String {
    fs::read_to_string(fixture("logs").join(path)).unwrap()
}

/// Writes numbered pieces until there are `size` bytes.
fn fill(out: &mut dyn Write, size: usize, mut piece: impl FnMut(usize) -> String) {
    let (mut written, mut number) = (0, 0);
    while written < size {
        let text = piece(number);
        out.write_all(text.as_bytes()).unwrap();
        (written, number) = (written + text.len(), number + 1);
    }
}

fn ci_job(out: &mut dyn Write, size: usize) {
    build_noise(out, size, |_| String::new());
}

fn parallel_tasks(out: &mut dyn Write, size: usize) {
    build_noise(out, size, |n| format!("@shop/part-{}:test: ", n % 8));
}

fn build_noise(out: &mut dyn Write, size: usize, label: fn(usize) -> String) {
    fill(out, size, |n| {
        let line = match n % 5 {
            0 => format!("[ {}%] Building CXX object src/CMakeFiles/shop.dir/unit_{n}.cc.o", n % 90 + 10),
            1 => {
                format!("c++ -O2 -Wall -Werror=return-type -Iinclude -c src/unit_{n}.cc -o build/unit_{n}.o")
            }
            2 => format!("   Compiling helper-{n} v1.{}.0", n % 40),
            3 => format!("Collecting package-{n}>=2.1 (from -r requirements.txt (line {}))", n % 70),
            _ => format!("src/unit_{n}.cc:12:9: warning: unused variable 'total' [-Wunused-variable]"),
        };
        format!("2026-10-13T15:04:05.{:07}Z {}{line}\n", n % 9_999_999, label(n))
    });
    out.write_all(sample("pytest/red-ci.log").as_bytes()).unwrap();
}

fn repeated(out: &mut dyn Write, size: usize) {
    let runners =
        ["pytest", "unittest", "cargo-test", "go-test", "jest", "vitest", "rspec", "maven-surefire", "gtest"];
    let logs = runners.map(|runner| sample(&format!("{runner}/red.log"))).concat();
    fill(out, size, |_| logs.clone());
}

/// `pytest -v` with live logging. The number of tests grows with the size.
fn talkative_tests(out: &mut dyn Write, size: usize) {
    let (log, tests) = (sample("pytest/red-verbose.log"), TESTS * size / SIZE);
    let (banner, rest) = log.split_once("\n\n").unwrap();
    writeln!(out, "{}\n", banner.replace("6 items", &format!("{} items", tests + 6))).unwrap();
    for test in 0..tests {
        writeln!(out, "tests/orders/test_module_{}.py::test_order_is_stored[{test}] ", test / 100).unwrap();
        fill(out, size / tests - 100, |n| {
            format!("INFO     shop.store:store.py:41 wrote row {n} of order {test} to the ledger\n")
        });
        writeln!(out, "PASSED{:66}[{:3}%]", "", test * 100 / tests).unwrap();
    }
    out.write_all(rest.replace("4 passed", &format!("{} passed", tests + 4)).as_bytes()).unwrap();
}

fn one_line(out: &mut dyn Write, size: usize) {
    fill(out, size, |_| "no end of line here ".repeat(1000));
    writeln!(out, "\n{}", sample("pytest/red.log")).unwrap();
}
