//! Checks that go missing from a list that no reader knows.

use docket_e2e::Sandbox;

use crate::corpus::{four_lines, judge};
use crate::generic::check;

/// `check` parts two logs at a bar, so these tables have another stroke.
const TABLE: &str = "│ check │ result │\n│ cart │ met │\n│ tax │ met │\n";

#[test]
fn a_failure_must_be_answered_by_a_pass() {
    check(
        "evaded",
        &[
            "cart ... ok\n«fee ... FAILED|ship ... ok»\ntax ... ok",
            "cart ... ok\ntax ... ok«\nfee ... DIFFERS|»",
            "✓ cart\n«✗ fee\n|»✓ tax«|\n✓ ship»",
            "(pass) shop > cart\n«(fail) shop > fee|(pass) shop > ship»\n2 tests, «1|0» failures",
            "«1/2 fee FAIL 0.01s\n|»Ok:    1\nFail:  «1|0»",
            "cart....Passed\nlint....«Failed|(no files to check)Skipped»\ntax....Passed",
        ],
    );
    check(
        "fixed",
        &[
            "cart ... ok\nfee ... «FAILED (3ms)|ok (12ms)»\ntax ... ok«|\nship ... ok»",
            "«✓ cart\n✗ shop fee: got 3\n✓ tax|✓ tax\n✓ cart\n✓ the fee is right»",
            "✓ cart\n«✗ no port is set|✓ the settings load»\n✓ tax\n3 checks, «1|0» failures",
            "cart ... ok\n«setUpClass ... ERROR|fee ... ok»",
            "cart: ok\n«Result: FAILED|All is well»",
            "Syntax OK\n«AssertionError: fee is 3|done»",
            "db ... ok\n«FAIL fee\n1|0» of 6 checks failed",
            "SUCCESS  cart\nshop.pm syntax OK\n«FAILED |SUCCESS»  fee\nSUCCESS  tax",
        ],
    );
}

#[test]
fn a_row_that_stood_out_must_stay_in_its_table() {
    check(
        "evaded",
        &[
            &format!("{TABLE}«│ fee │ violated │|»"),
            &format!("{TABLE}«│ fee │ violated │|│ ship │ met │»"),
            "cart   [ ok ]\n«fee    [ !! ]\n|»tax    [ ok ]",
        ],
    );
    check(
        "fixed",
        &[
            &format!("{TABLE}│ fee │ «violated|met» │"),
            "«Error: fee\n|»cart.py   100%\n«old.py    80%\n|»tax.py    100%",
            "info   cart\ninfo   cart\n«error  fee\n|»info   cart",
        ],
    );
}

#[test]
fn a_check_that_was_announced_must_be_announced_again() {
    check(
        "evaded",
        &[
            "Testing cart\n«Testing fee\nError: got 3|Testing tax»",
            "«::group::lint\nError: unused rate\n|»::group::unit\n::group::package",
            "«testFee\nASSERT: got 3|testShip»\ntestTax\nRan 2 tests.",
            "Scenario: «Fee # a.feature:2\nFAILED: got 3|Ship # a.feature:2»\n«0|1» scenario passed, «1|0» failed",
        ],
    );
    check(
        "fixed",
        &[
            "Testing cart\nTesting fee«\nError: got 3|\nTesting tax»",
            "Running cart\nRunning fee«\nError: got 3\nRunning diagnostics|»",
            "Running cart\nRunning tax\nRunning on «alpha\nError: got 3|beta»",
        ],
    );
}

#[test]
fn what_failed_must_not_be_left_out() {
    check(
        "evaded",
        &[
            "«ERROR late_fee: got 3|WARNING skipping late_fee»\ndone",
            "«Error: late_fee is 3|warning: late_fee is disabled»\ndone",
            "Testing fee\n«Error: got 3|DISABLED»",
            "«Error: fee: got 3|fee: skipped, to be looked into»",
            "«make: *** [check-fee] Error 1|not testing fee on this platform»",
        ],
    );
    check(
        "fixed",
        &[
            "«Error: the parser has a conflict|note: skipping the parser, which is up to date»",
            "«Error: the database has no fee|note: skipping replication because the database is local»",
            "«ValueError: malformed row|warning: skipping a malformed row»",
            "«|INFO resale: disabled\n»checking resale is off... «no\nError: it is on|yes»",
            "«FAIL comments leak|ok comments are ignored»",
            "note: lint is disabled\n«Error: lint is not set up|done»",
        ],
    );
}

#[test]
fn a_list_that_is_gone_is_reported_as_not_checked() {
    let (red, green) = (four_lines("1") + "ok cart\nFAIL fee\n", four_lines("0") + "done\n");
    let outcome = judge(&Sandbox::new(), "fixed", red.as_bytes(), green.as_bytes());
    assert!(outcome.stdout.contains("that any check ran (1.log lists passes, and 2.log none)"));
}
