use crate::testlog::readers::account::account;

fn build(goals: &str, result: &str) -> String {
    format!("[INFO] Scanning for projects...\n{goals}\n[INFO] ------------\n[INFO] BUILD {result}\n")
}

#[test]
fn before_2_13_only_the_results_name_failures() {
    let goals = "\
[INFO] --- maven-surefire-plugin:2.12.4:test (default-test) @ shop ---
 T E S T S
Running shop.CartTest
Tests run: 4, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!
Running shop.DbTest
Tests run: 1, Failures: 0, Errors: 1, Skipped: 0, Time elapsed: 0 sec <<< FAILURE!

Results :

Failed tests:   total(shop.CartTest): expected:<1> but was:<2>(..)

Tests in error:
  saves[0](shop.CartTest)
  shop.DbTest: no database

Tests run: 5, Failures: 1, Errors: 2, Skipped: 0";
    assert_eq!(
        account(&build(goals, "FAILURE")),
        [
            "Maven Surefire [shop] Finished 2/2/0",
            "shop.CartTest.total: ...expected:<1> but was:<2>...",
            "shop.CartTest.saves[0]: (the log does not say why)",
            "shop.DbTest (Load): ...no database",
        ]
    );
}

#[test]
fn before_2_20_lines_have_no_tags_and_a_tear_down_counts_as_a_test() {
    let goals = "\
[INFO] --- maven-surefire-plugin:2.17:test (default-test) @ shop ---
 T E S T S
Running shop.CartTest
Tests run: 7, Failures: 0, Errors: 0, Skipped: 0
Tests run: 3, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE! - in shop.CartTest
total(shop.CartTest)  Time elapsed: 0.01 sec  <<< FAILURE!
java.lang.AssertionError: 1 is not 2
\tat shop.CartTest.total(CartTest.java:9)

total(shop.CartTest)  Time elapsed: 0.01 sec  <<< ERROR!
java.io.IOException: still open
\tat shop.CartTest.close(CartTest.java:5)

a log line
Results :
Tests run: 3, Failures: 1, Errors: 1, Skipped: 0";
    assert_eq!(
        account(&build(goals, "FAILURE")),
        [
            "Maven Surefire [shop] Finished 1/1/0",
            "shop.CartTest.total: java.io.IOException: still open\n> CartTest.java: close\n\
             java.lang.AssertionError: 1 is not 2\n> CartTest.java: total"
        ]
    );
}

#[test]
fn version_3_with_failsafe_and_a_flake() {
    let goals = "\
[INFO] --- surefire:3.2.5:test (default-test) @ shop ---
[INFO] No tests to run.
[INFO] --- failsafe:3.2.5:integration-test (default) @ shop ---
[INFO]  T E S T S
[INFO] Running shop.CartIT
[ERROR] Tests run: 2, Failures: 2, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in shop.CartIT
[ERROR] shop.CartIT.pays(int)[1] -- Time elapsed: 0.01 s <<< FAILURE!
java.lang.AssertionError: 402
[ERROR] shop.CartIT.waits -- Time elapsed: 0.01 s <<< FAILURE!
java.lang.AssertionError: not yet
[INFO] Results:
[WARNING] Flakes:
[WARNING] shop.CartIT.waits
[ERROR]   Run 1: CartIT.waits:9 not yet
[INFO]   Run 2: PASS
[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1
[INFO] --- failsafe:3.2.5:verify (default) @ shop ---";
    assert_eq!(
        account(&build(goals, "FAILURE")),
        [
            "Maven Surefire [shop (integration-test)] Finished 1/1/0",
            "shop.CartIT.pays(int)[1]: java.lang.AssertionError: 402"
        ]
    );
}

const GREEN: &str = "\
[INFO] --- surefire:3.2.5:test (default-test) @ core ---
[INFO]  T E S T S
[INFO] Results:
[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0";

#[test]
fn a_build_that_stops_between_modules_or_before_its_error_is_cut_off() {
    let cut = ["Maven Surefire [core] Finished 2/0/0", "Maven [] CutOff"];
    assert_eq!(account(GREEN), cut);
    assert_eq!(account(&build(GREEN, "FAILURE")), cut);
}

#[test]
fn another_goal_fails_the_build_unless_it_only_publishes_or_is_retried() {
    let failed = |plugin| {
        build(GREEN, "FAILURE")
            + &format!(
                "[ERROR] Failed to execute goal a:{plugin}:1:x (x) on project core: 3 left -> [Help 1]\n[ERROR] Re-run Maven using -X\n\n"
            )
    };
    assert_eq!(account(&failed("lint"))[2], "core (Other): 3 left");
    assert_eq!(account(&failed("coveralls")).len(), 1);
    assert_eq!(account(&(failed("lint") + "The command \"mvn\" failed. Retrying, 2 of 3.\n")).len(), 1);
}

#[test]
fn a_build_that_a_test_starts_is_not_the_logs() {
    let inner = build(GREEN, "FAILURE");
    let goals = GREEN.replace("[INFO] Results:", &(inner + "[INFO] Results:"));
    assert_eq!(account(&build(&goals, "SUCCESS")), ["Maven Surefire [core] Finished 2/0/0"]);
}

#[test]
fn report_files_that_ci_prints_are_not_a_run() {
    let file = "Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!\n";
    assert_eq!(account(file), [""; 0]);
}

#[test]
fn a_project_that_cannot_be_read_has_no_result_line() {
    let log = "[INFO] Scanning for projects...\n[ERROR] The build could not read 1 project -> [Help 1]\n[ERROR]   no version\n";
    assert_eq!(
        account(log),
        ["Maven [] Finished", "Maven (Other): The build could not read 1 project\nno version"]
    );
}

#[test]
fn the_end_of_a_log_still_names_its_failures() {
    let log = "Results :\n\nFailed tests:\n  total(shop.CartTest): 1 is not 2\n\nTests run: 2, Failures: 1, Errors: 0, Skipped: 0\n";
    assert_eq!(account(log), ["Maven Surefire [] Finished 1/1/0", "shop.CartTest.total: ...1 is not 2"]);
}
