//! Whether comparing two logs is linear in the number of failures. The second log has them in another order.

use docket_e2e::bench::{measure, race, report_ratio};
use docket_e2e::{Sandbox, binary};

/// Returns the log of a run in which these tests fail, in this order.
type Log = fn(&[usize]) -> String;

const LOGS: [(&str, Log); 10] = [
    ("Cargo", cargo),
    ("names that differ in noise", noisy_names),
    ("dotnet test", dotnet),
    ("Playwright", playwright),
    ("XCTest", xctest),
    ("Swift Testing", swift_testing),
    ("minitest", minitest),
    ("Bazel", bazel),
    ("TRX", trx),
    ("CTRF", ctrf),
];

fn main() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (name, log) in LOGS {
        for size in [10_000, 100_000] {
            let mut tests: Vec<_> = (0..size).collect();
            for side in ["a", "b"] {
                random.shuffle(&mut tests);
                sandbox.write(format!("{side}{size}"), log(&tests));
            }
        }
        let gate = |logs: [&str; 2]| measure(sandbox.command(binary("replay-gate")).args(logs), 0);
        let costs = race(3, || gate(["a100000", "b100000"]), || gate(["a10000", "b10000"]));
        report_ratio(&format!("replay-gate, {name}, 100,000 failures / 10,000"), costs, None);
    }
}

fn each(tests: &[usize], text: impl Fn(usize) -> String) -> String {
    tests.iter().map(|&test| text(test)).collect()
}

fn cargo(tests: &[usize]) -> String {
    let panic =
        |n| format!("---- fee_{n} stdout ----\n\nthread 'fee_{n}' panicked at src/lib.rs:4:9:\ngot {n}\n\n");
    format!(
        "running {count} tests\n{}\nfailures:\n\n{}\nfailures:\n{}\n\
         test result: FAILED. 0 passed; {count} failed; 0 ignored; 0 measured; 0 filtered out; finished in 1.00s\n",
        each(tests, |n| format!("test fee_{n} ... FAILED\n")),
        each(&tests.iter().rev().copied().collect::<Vec<_>>(), panic),
        each(tests, |n| format!("    fee_{n}\n")),
        count = tests.len()
    )
}

fn noisy_names(tests: &[usize]) -> String {
    let address = |n: usize| 0x7f3a_1000_0000 + 16 * (n + tests[0]);
    let failure =
        |n| format!("FAILED t.py::test_fee[{n}-<Fee object at {:#x}>] - assert {n} == 0\n", address(n));
    format!("=== short test summary info ===\n{}{} failed in 1.00s\n", each(tests, failure), tests.len())
}

fn dotnet(tests: &[usize]) -> String {
    format!(
        "Test run for /src/Fees.dll (.NETCoreApp,Version=v10.0)\n{}\n\
         Failed!  - Failed: {count}, Passed: 0, Skipped: 0, Total: {count}, Duration: 1 s - Fees.dll (net10.0)\n",
        each(tests, |n| format!("  Failed Fees.Fee{n} [1 ms]\n  Error Message:\n   got {n}\n")),
        count = tests.len()
    )
}

fn playwright(tests: &[usize]) -> String {
    let failure =
        |(at, n)| format!("  {}) fee.spec.js:5:3 › fee {n}\n\n    Error: got {n}\n\n", at + 1_usize);
    format!(
        "Running {count} tests using 1 worker\n\n{}  {count} failed\n{}",
        tests.iter().enumerate().map(failure).collect::<String>(),
        each(tests, |n| format!("    fee.spec.js:5:3 › fee {n}\n")),
        count = tests.len()
    )
}

fn xctest(tests: &[usize]) -> String {
    let failure = |n| {
        format!(
            "Test Case 'Fees.test{n}' started at 10:00\nFees.swift:6: error: Fees.test{n} : got {n}\n\
             Test Case 'Fees.test{n}' failed (0.006 seconds)\n"
        )
    };
    format!(
        "Test Suite 'All tests' started at 10:00\n{}Test Suite 'All tests' failed at 10:01\n\
         \t Executed {count} tests, with {count} failures (0 unexpected) in 1.0 (1.0) seconds\n",
        each(tests, failure),
        count = tests.len()
    )
}

fn swift_testing(tests: &[usize]) -> String {
    format!(
        "◇ Test run started.\n{}{}{}✘ Test run with {count} tests failed after 1.0 seconds with {count} issues.\n",
        each(tests, |n| format!("◇ Test fee{n}() started.\n")),
        each(tests, |n| format!("✘ Test fee{n}() recorded an issue at Fees.swift:6:5: got {n}\n")),
        each(tests, |n| format!("✘ Test fee{n}() failed after 0.001 seconds with 1 issue.\n")),
        count = tests.len()
    )
}

fn minitest(tests: &[usize]) -> String {
    format!(
        "Run options: --seed 1\n\n# Running:\n\nFinished in 1.0s, 1.0 runs/s, 1.0 assertions/s.\n\n{}\
         {count} runs, {count} assertions, {count} failures, 0 errors, 0 skips\n",
        each(tests, |n| format!("  {}) Failure:\nFeeTest#test_{n} [fee_test.rb:8]:\ngot {n}\n\n", n + 1)),
        count = tests.len()
    )
}

fn bazel(tests: &[usize]) -> String {
    format!(
        "INFO: Found {count} test targets...\n{}\nExecuted {count} out of {count} tests: {count} fail locally.\n",
        each(tests, |n| format!("//:fee_{n}      FAILED in 0.1s\n")),
        count = tests.len()
    )
}

fn trx(tests: &[usize]) -> String {
    let result = |n| {
        format!(
            "<UnitTestResult testName=\"Fees.Fee{n}\" outcome=\"Failed\">\
             <Output><ErrorInfo><Message>got {n}</Message></ErrorInfo></Output></UnitTestResult>\n"
        )
    };
    format!(
        "<TestRun id=\"1\"><Results>\n{}</Results><ResultSummary outcome=\"Failed\"/></TestRun>\n",
        each(tests, result)
    )
}

fn ctrf(tests: &[usize]) -> String {
    let results = each(tests, |n| format!(r#",{{"name":"fee {n}","status":"failed","message":"got {n}"}}"#));
    format!(
        r#"{{"reportFormat":"CTRF","results":{{"summary":{{"tests":{count},"failed":{count}}},"tests":[{}]}}}}"#,
        &results[1..],
        count = tests.len()
    )
}
