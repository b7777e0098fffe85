use crate::testlog::readers::account::account;

#[test]
fn before_gradle_4_a_task_is_its_bare_path() {
    let log = "\
:compileJavaNote: Some input files use a deprecated API.
:core:test UP-TO-DATE
:testPicked up _JAVA_OPTIONS: -Xmx2048m

shop.CartTest > total FAILED
    java.lang.AssertionError at CartTest.java:9

Gradle suite > Gradle test > shop.DbTest > saves FAILED
    java.lang.NullPointerException

3 tests completed, 2 failed
:test FAILED

BUILD FAILED

Total time: 9.1 secs
";
    assert_eq!(
        account(log),
        [
            "Gradle [:core:test] Cached { is_proven_pass: false }",
            "Gradle [:test] Finished 1/2/0",
            "shop.CartTest > total: java.lang.AssertionError:...",
            "shop.DbTest > saves: java.lang.NullPointerException:...",
        ]
    );
}

#[test]
fn naming_only_skipped_tests_does_not_mean_that_none_passed() {
    let log = "> Task :test\n\nCartTest > later() SKIPPED\n\nBUILD SUCCESSFUL in 1s\n";
    assert_eq!(account(log), ["Gradle [:test] Finished"]);
}

#[test]
fn a_dead_worker_is_an_error_whatever_its_number() {
    let log = "\
> Task :test FAILED
FAILURE: Build failed with an exception.
* What went wrong:
Execution failed for task ':test'.
> Process 'Gradle Test Executor 12' finished with non-zero exit value 3
* Try:
BUILD FAILED in 2s
";
    assert_eq!(
        account(log)[2],
        ":test (Other): Process 'Gradle Test Executor' finished with non-zero exit value 3"
    );
}

#[test]
fn other_programs_words_are_not_a_build() {
    for log in [
        "compile:\nBUILD SUCCESSFUL\nTotal time: 1 second\n",
        ":test\n:ok\n",
        "BUILD SUCCESSFUL in 1s\n",
        ":ok\nBUILD FAILED\n",
    ] {
        assert_eq!(account(log), [""; 0], "{log}");
    }
}

#[test]
fn a_type_with_frames_under_it_has_no_hidden_message() {
    let log =
        "> Task :test\nA > b FAILED\n    a.BadException\n        at a.A.b(A.java:1)\nBUILD FAILED in 1s\n";
    assert_eq!(account(log)[1], "A > b: a.BadException:\n> A.java: b");
}

#[test]
fn totals_find_their_task_among_parallel_ones() {
    let log = "\
> Task :web:test

CartTest > total() FAILED
    java.lang.AssertionError at CartTest.java:9

> Task :core:test
> Task :core:check

3 tests completed, 1 failed

> Task :web:test FAILED

BUILD FAILED in 2s
";
    assert_eq!(account(log)[..2], ["Gradle [:web:test] Finished 2/1/0", "Gradle [:core:test] Finished"]);
}

#[test]
fn a_heading_in_the_middle_of_the_message_is_no_part_of_it() {
    let log = "\
> Task :test

CartTest > total() FAILED
    java.lang.AssertionError at CartTest.java:9

FAILURE: Build failed with an exception.

* What went wrong:
> Task :test FAILED
Execution failed for task ':test'.
> There were failing tests.

* Try:
BUILD FAILED in 2s
";
    assert_eq!(account(log)[1..], ["CartTest > total(): java.lang.AssertionError:..."]);
}
