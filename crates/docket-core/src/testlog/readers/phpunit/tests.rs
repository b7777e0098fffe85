use crate::testlog::readers::account::account;

#[test]
fn version_10_counts_warnings_among_the_passes() {
    let log = "\
PHPUnit 10.5.1 by Sebastian Bergmann and contributors.

Runtime:       PHP 8.3.0

.WE                                                                 3 / 3 (100%)

Time: 00:00.010, Memory: 8.00 MB

There was 1 PHPUnit error:

1) CartTest::testCodes
The data provider specified for CartTest::testCodes is invalid

--

There was 1 error:

1) CartTest::testTotal@two items with data (2)
Exception: no price

/home/dev/shop/tests/CartTest.php:9

--

1 test triggered 1 PHP warning:

1) /home/dev/shop/src/Cart.php:3
Undefined variable $a

ERRORS!
Tests: 3, Assertions: 2, Errors: 2, Warnings: 1.
";
    assert_eq!(
        account(log),
        [
            "PHPUnit [] Finished 2/1/0",
            "CartTest::testTotal with data set \"two items\": Exception: no price\n> CartTest.php",
            "CartTest::testCodes (Load): The data provider specified for CartTest::testCodes is invalid",
        ]
    );
}

#[test]
fn version_10_debugs_in_events() {
    let log = "\
PHPUnit Started (PHPUnit 10.5.1 using PHP 8.3.0)
Test Runner Started
Test Passed (CartTest::testEmpty)
Test Failed (CartTest::testTotal#1)
Failed asserting that 2 is 1.
Test Finished (CartTest::testTotal#1)
PHPUnit Finished (Shell Exit Code: 1)
";
    assert_eq!(
        account(log),
        ["PHPUnit [] Finished 1/1/0", "CartTest::testTotal with data set #1: Failed asserting that 2 is 1."]
    );
}

#[test]
fn a_version_check_and_other_tools_timings_are_not_runs() {
    let banner = "PHPUnit 4.8.36 by Sebastian Bergmann and contributors.\n\n";
    let noise = format!("{banner}$ phpcpd src\nTime: 1 seconds, Memory: 5.00Mb\n");
    assert_eq!(account(&noise), [""; 0]);
    let run = format!("{noise}{banner}..\n\nTime: 9 ms, Memory: 4.00Mb\n\nOK (2 tests, 2 assertions)\n");
    assert_eq!(account(&run), ["PHPUnit [] Finished 2/0/0"]);
}
