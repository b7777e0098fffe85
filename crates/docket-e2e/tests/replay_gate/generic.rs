//! Output that no reader knows.

use docket_e2e::Sandbox;

use crate::corpus::{four_lines, judge};

const UNPROVEN: &str = "inconclusive about a fix";

/// Each case is one output with `«first|second»` where the two logs differ. Only a fix exits with 0.
#[track_caller]
fn check(verdict: &str, cases: &[&str]) {
    let sandbox = Sandbox::new();
    let is_fix = ["fixed", "evaded", "still-failing", UNPROVEN].contains(&verdict);
    let verdict = verdict.split(' ').next().unwrap();
    let wrong = cases.iter().filter_map(|case| {
        let [first, second] = [0, 1].map(|side| {
            let pieces = case.split(['«', '»']).enumerate();
            let output = pieces.map(|(n, it)| if n % 2 == 0 { it } else { it.split('|').nth(side).unwrap() });
            four_lines(if is_fix && side == 1 { "0" } else { "1" }) + &output.collect::<String>() + "\n"
        });
        let mode = if is_fix { "fixed" } else { "reproduced" };
        let outcome = judge(&sandbox, mode, first.as_bytes(), second.as_bytes());
        let is_right = outcome.stdout.contains(&format!("\"verdict\": \"{verdict}\""));
        (!is_right).then(|| format!("{case:.200?}: {}", outcome.stderr))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "these should be {verdict}:\n{wrong}");
}

#[test]
fn a_value_counts_wherever_it_is_printed() {
    check(
        "different-failure",
        &[
            "fee is «200|204»\nship is 9\ntax is 5\nzone is 3\ncart is 1\ndone",
            "fee is «200|204»\nok ship\nok tax\n1 of 3 checks failed",
            "«|logo.png is too large\n»app.js is too large\nchecked a\nchecked b\nchecked c\n«1|2» problems",
            "FAIL health: wanted down, got «ok|OK»\ndone",
            "AssertionError: unexpected warning: «disk|clock»\ndone",
            "FAIL cart\nthe cart holds\n«[]|{}»",
            "FAIL cart\nat least «2|3» items",
            "--- a\n+++ b\n@@ -1 +1 @@\n-plums\n+ «apples|pears»",
            "AssertionError: not equal\n+ actual - expected\n\n+ «apples|pears»\n- plums",
            "--------------------\n«fee|tax»\n--------------------\nshop.cpp:8\n\nshop.cpp:9: FAILED:\n  CHECK( ok )",
            "ok a\n«|ok b\n»Segmentation fault",
            "java.lang.NullPointerException\n\tat Shop.«fee|tax»(Shop.java:3)",
            "Traceback (most recent call last):\n  File \"c.py\", line 3, in «fee|tax»\n    assert ok\nAssertionError",
            "Error: boom\n    at «fee|tax» (/home/dev/shop/c.js:3:1)\n\nNode.js v20.1.0",
            "Installing «rates|taxes»: permission denied",
            "FAIL login\nPASSWORD is too «short|long»",
            "ok a«|\nok b»",
            "running a\n«|running b\n»Segmentation fault",
            "Failure: fee\nActual: «1|2»\n\nFailure: tax\nActual: «2|1»",
            "name | result\ncart | pass\n«fee|tax»  | FAIL | expected 1, got 2",
            "name | price\n«fee|tax»  | 1 is wrong\nError: prices differ",
            "FAIL sizes\n«1|2» box\nat box.ts:3:1",
            "fee.rb:6: warning: unused variable - «rate|zone»\nSyntax OK",
            "FAIL rows\n1: «ann|bo»\n2: «bo|ann»",
            &format!("3c3\n< 3\n---\n> «7|8»\n{}FAILED", "checked one more\n".repeat(200)),
        ],
    );
}

#[test]
fn order_and_verbosity_do_not_count() {
    check(
        "reproduced",
        &[
            "«|checking fee\n»FAIL fee: got 200\n«|[debug] closing the till\n»1 of 3 checks failed",
            "«|+ check fee\n++ cat fee\n»fee is 200\n«|+ exit 1»",
            "start\ncase «1|2» failed\ncase «2|1» failed\n2 failures",
            "«ok cart\n|»FAIL fee: got 200\n«|ok cart\n»FAIL tax: got 7\n1 passed, 2 failed in «0.12|0.31»s",
            "Error: boom\n    at fee (/home/dev/shop/c.js:«3|8»:1)\n    at «load|run» (node:internal/main:9:1)",
            "«fee.c:6:1: warning: unused variable\n|»make: *** [Makefile:2: check] Error 1",
            "«fee.cc:9:4:   required from here\nfee.cc:6:1: warning: unused variable\n|»\nFAIL fee\na\nb\nc",
            "work in /tmp/tmp.«zAXGzTmlgT|0bUFwwUM9w»\nseed «12|977»\na\nb\nc\nError: no rates",
        ],
    );
}

#[test]
fn a_fix_may_print_alarming_words() {
    check(
        "fixed",
        &[
            "ok a\n«Segmentation fault|ok b»",
            "ok cart\n«FAIL fee|ok fee\n2 errors were handled»",
            "ERROR: retrying, as this test wants\n«1|0»/6 checks failed",
            "ok cart\n«FAIL fee\n1 of 2 checks failed|ok fee\nall 2 checks passed»",
            "«|Skipping download, the cache is warm\n»«FAIL fee|ok fee»\nok cart",
            "«ERROR in test_fee, from test_setup|ok test_fee»\n1 test, «1|0» failures",
        ],
    );
}

#[test]
fn a_value_counts_however_deep_it_is_in_an_indented_message() {
    let sandbox = Sandbox::new();
    for (error, indent) in
        [("FAIL rows\n", "  "), ("    Error: rows differ\n", "    "), ("  FAIL rows\n\n", "    ")]
    {
        let run = |value: usize| {
            let row = |at: usize| format!("{indent}row {at} has {}\n", if at == 60 { value } else { 1 });
            four_lines("1") + error + &(0..150).map(row).collect::<String>() + "\n2 tests, 1 failed\n"
        };
        judge(&sandbox, "reproduced", run(22).as_bytes(), run(22).as_bytes()).exits(0);
        judge(&sandbox, "reproduced", run(22).as_bytes(), run(33).as_bytes()).exits(1);
    }
}

#[test]
fn the_first_cell_of_a_row_is_kept_behind_a_containers_label() {
    let sandbox = Sandbox::new();
    let log = |label: &str, cell: &str| format!("{}{label}fees\n{label}{cell} | 1 failed\n", four_lines("1"));
    judge(&sandbox, "reproduced", log("", "vat").as_bytes(), log("app-1  | ", "vat").as_bytes()).exits(0);
    judge(&sandbox, "reproduced", log("app-1  | ", "tip").as_bytes(), log("app-1  | ", "vat").as_bytes())
        .exits(1);
}

#[test]
fn a_coverage_table_does_not_hide_the_crash_above_it() {
    let sandbox = Sandbox::new();
    let run = |module: &str| {
        format!(
            "Error: Cannot find module '{module}'\n\nNode.js v20.20.2\n\n\
             File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s\n\
             ----------|---------|----------|---------|---------|------------------\n\
             All files |    0.68 |        0 |       0 |    0.75 |\n"
        )
    };
    judge(&sandbox, "reproduced", run("ms").as_bytes(), run("ms").as_bytes()).exits(0);
    judge(&sandbox, "reproduced", run("ms").as_bytes(), run("qs").as_bytes()).exits(1);
}

#[test]
fn a_parallel_build_may_or_may_not_have_other_jobs_to_wait_for() {
    let run = |wait: &str| {
        format!(
            "fee.c:4:10: fatal error: rate.h: No such file\nmake[1]: *** [fee.o] Error 1\n{wait}make: *** [all] Error 2\n"
        )
    };
    let waited = run("make[1]: *** Waiting for unfinished jobs....\n");
    judge(&Sandbox::new(), "reproduced", run("").as_bytes(), waited.as_bytes()).exits(0);
}

#[test]
fn the_same_words_with_another_exit_code_are_another_failure() {
    let [first, second] = ["1", "2"].map(|exit| four_lines(exit) + "error: no ledger\n");
    judge(&Sandbox::new(), "reproduced", first.as_bytes(), second.as_bytes())
        .exits(1)
        .stderr_has("the exit code was 1, and then 2");
}

#[test]
fn a_hidden_exit_code_is_no_fix() {
    check(
        "still-failing",
        &["Error: no rates\nNode.js v20.1.0«|\ndone»", "3 passed, «2|1» failed", "«13|15»/16 checks ok"],
    );
}

#[test]
fn checks_that_go_missing_are_seen() {
    check(
        "evaded",
        &[
            "ok cart\n«FAIL fee\n|»ok tax",
            "PASS cart\n«FAIL|SKIP» fee",
            "PASS cart\n«FAIL|PASS» fee\n«PASS|SKIP» tax«|\nPASS zone»",
            "«FAIL fee\n1 of 6 checks failed|OK (5 checks)»",
            "Tests run: «5, Failures: 1|4, Failures: 0»\nTests run: 6, Failures: 0\nBUILD «FAILED|SUCCESSFUL»",
            "«fee: 3 != 4\n15|fee: skipped\n16»/16 checks ok",
        ],
    );
}

#[test]
fn thousands_of_noisy_errors_are_compared_in_step() {
    let line = |n| format!("FAIL case {n}: held by pid «{}|{}»\n", 1000 + n, 7000 + n);
    check("reproduced", &[&(0..1500).map(line).collect::<String>()]);
}

#[test]
fn what_a_red_run_could_not_show_is_not_held_against_the_green_one() {
    check(
        "fixed",
        &[
            "ok ship\n«FAIL fee|ok fee\nSKIP network\nok tax»",
            "FAILED to connect, using the cache\nok ship\n«FAIL fee\n|ok fee\nok tax\n»done",
        ],
    );
}

#[test]
fn what_is_drawn_around_a_result_does_not_count() {
    check(
        "reproduced",
        &[
            "── Failure: fee «──────────|──────────────────»\nexpected 200, got 204",
            "Fee Is Rounded«    |            »| FAIL |\n200 != 204\n2 tests, 1 passed, 1 failed",
        ],
    );
    check(
        "different-failure",
        &[
            "FAIL tree\nexpected\n«├─|└─» src\ndone",
            "FAIL table\ngot\n│ «ann|bob» │ 3          │\ndone",
            "Failure («'test-fee.R:3:3'|test-tax.R:3:3»): is rounded\nexpected 200, got 204",
            "FAIL timeout: expected 5ms, got («12|31»ms)",
        ],
    );
}

#[test]
fn totals_in_other_words_show_missing_checks() {
    check(
        "evaded",
        &[
            "«✘ fee\n1 failed\n|»4 passed (1.2s)",
            "«error: fee gave 3|There were no tests to run.»",
            "Fee Is Rounded    | «FAIL|SKIP» |\nCart Is Empty    | PASS |",
        ],
    );
}

#[test]
fn totals_alone_do_not_show_the_same_failure() {
    check(
        "inconclusive",
        &["6 tests, 2 failures", "Command line suite\nTotal tests run: 6, Failures: 2, Skips: 0"],
    );
}

#[test]
fn a_runner_that_borrows_the_wording_of_rspec_is_not_read_as_rspec() {
    let mamba = "Failures:\n\n  1) Shop rounds the fee\n     Failure/Error: ./spec/shop_spec.py expect(fee()).to(equal(200))\n         \
                 AssertionError: \n         expected: «204|209» to equal 200\n\n2 examples failed of 6 ran in 0.0102 seconds";
    check("different-failure", &[mamba]);
    check("reproduced", &[&mamba.replace("209", "204")]);
}

#[test]
fn a_value_may_look_like_chatter() {
    check(
        "different-failure",
        &[
            "fee | a | ok\nfee | b | «FAIL|ok»\ntax | a | ok\ntax | b | «ok|FAIL»",
            "case_1 | «FAIL|ok»\ncase_2 | «ok|FAIL»",
            "Error: totals differ\n  1 | 100\n  2 | 20«0|1»",
            "Error: rows differ\n id | name\n----+----\n  1 | ann\n  2 | «bo|cy»\n(2 rows)",
            "FAIL fee\nwarning: got «5|6»",
            "FAIL price\n$ 1«0|2»0 is too much",
            "FAIL status\nHTTP/1.1 20«0|1» OK",
            "FAIL sign\nleft:\n«+|-»",
            "FAIL command\ngot:\n  gcc -O«2|3» fee.c",
            "Files not formatted:\n./src/«fee|tax».go",
        ],
    );
}

#[test]
fn a_check_cannot_leave_under_another_word() {
    check(
        "evaded",
        &[
            "ok tax\n«FAIL fee|ok fee # SKIP later»\nok cart",
            "ok tax\n«FAIL fee|ok fee (skipped)»\nok cart",
            "tax: ok\n«fee: FAILED\n|»cart: ok",
            "tax ... ok\ncart ... ok«\nfee ... FAIL|»",
            "«2 checks|1 check», 0 failures\n«Error: fee\n2 checks, 1 failure|2 checks, 0 failures»",
            "✓ tax\n«× fee\n|»✓ cart",
            "«Error: fee\n3 scenarios (1 failed, 2 passed)|3 scenarios (1 undefined, 2 passed)»",
            "«Error: fee\nExecuted 3 of 3 (1 FAILED)|Executed 2 of 2 SUCCESS»",
        ],
    );
    check("fixed", &["tax: ok\nfee: «FAILED|ok»"]);
}

#[test]
fn an_error_belongs_to_the_heading_above_it() {
    check(
        "different-failure",
        &[
            "running fee\n«  mismatch\n|»running tax\n«|  mismatch\n»1 failure",
            "== fee\n«FAIL|ok»\n== tax\n«ok|FAIL»\ndone",
        ],
    );
    check(
        "reproduced",
        &[
            "«== fee\nFAIL\n== tax\nok|== tax\nok\n== fee\nFAIL»\ndone",
            "«fee is 5\ntax is 7|tax is 7\nfee is 5»\nFAILED",
        ],
    );
}

#[test]
fn a_traced_script_that_ends_without_a_word_is_known_by_its_last_command() {
    check(
        "different-failure",
        &[
            "+ cd out\n+ test «2|1» -eq 3",
            "+ ci.sh:3: [[ «2|1» == 3 ]]\n+ ci.sh:1: rm -r out",
            "+ grep -q «fee|tax» out\n+ rm -r out\n+ exit 1",
        ],
    );
    check("reproduced", &["+ test -f /tmp/tmp.«zAXGzTmlgT|0bUFwwUM9w»/fee"]);
}

#[test]
fn a_process_id_is_noise_once_a_line_says_that_it_is_one() {
    check(
        "reproduced",
        &[r#"{"level":"error","time":«1798711236464|1798711239071»,"pid":«4242|5151»,"msg":"fee","got":3}"#],
    );
    check(
        "different-failure",
        &[
            "ERROR [«1045|1064»] query refused",
            "INFO [«1001|1002»] order placed\nFAIL order: got «1001|1002»",
            "INFO [«1001|1002»] order placed\nFAIL orders: got [«1001|1002»]",
            r#"Error: got {"time":«1798711200|1798711260»}"#,
            "up (pid 4242)\nFAIL fee: got «4243|5151»",
        ],
    );
}

#[test]
fn a_build_and_the_time_of_a_check_do_not_count() {
    check(
        "reproduced",
        &[
            "«  CC      fee.o|make: 'shop' is up to date.»\nFAIL fee",
            "..F\n.\nFailed tests:\n-------------\n1) TestShop.test_fee\nexpected: 2, actual: 3\n\nRan 4 tests",
            "❌ GET /fee -> 500, expected 200 («0.00065|0.00098»s)",
            "│ fee │ FAIL │ «13.6| 8.9»ms │",
        ],
    );
}

#[test]
fn a_fix_needs_the_failed_check_by_name_or_totals() {
    check(
        UNPROVEN,
        &[
            "«app.js is too large|app.js fits»\ncleaning up",
            "fee is «200|right»\nship is right\ntax is right\ndone in «11|12»ms",
            "running a\nrunning b«|\nrunning c\nall done»",
            "«FAIL: no port is set|ok: the settings load»\nok: cart«|\nok: ship»",
            "«FAIL fee: got 3|ok fee»\nok cart\n«FAIL: see above|ok ship»",
            "app.js is too large",
            "«error: check_fee gave 3|skipping check_fee»\ndone",
            "«FAIL fee: got 3|ok ship»\n«FAIL tax: got 4|ok tax»\nok cart",
        ],
    );
}
