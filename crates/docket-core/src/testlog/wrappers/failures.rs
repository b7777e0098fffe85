//! How make, package managers and other wrappers say that what they ran has failed.

use crate::testlog::read::crash;
use crate::testlog::search::Search;

pub(crate) fn is_make_failure(line: &str) -> bool {
    line.starts_with_any(&["make", "gmake"]) && line.has(": *** ")
}

/// A wrapper's report that something inside it failed.
pub(crate) fn is_epilogue(line: &str) -> bool {
    (is_make_failure(line) && crash::signal_in(line).is_none() || line.ends_with("] Aborted"))
        || line.starts_with_any(&["BUILD FAILED", "Traceback "])
        || is_failed_task(line)
}

/// The last line of npm, npm-run-all, Yarn, pnpm, Bun, `make -k`, Ninja, tox, nox, just, Task or Composer, when what it ran has failed.
fn is_failed_task(line: &str) -> bool {
    line.starts_with_any(&[
        "npm ERR!",
        "npm error",
        "error Command failed",
        "ELIFECYCLE",
        "error: script \"",
        "ninja: build stopped",
        "evaluation failed :(",
        "error: Recipe `",
        "error: recipe `",
        "task: Failed to run task ",
    ]) || (line.starts_with("nox > Session ") && line.ends_with(" failed."))
        || (line.starts_with("ERROR: ") && line.ends_with(": commands failed"))
        || (line.starts_with("ERROR: \"") && line.has("\" exited with "))
        || line.ends_with(" not remade because of errors.")
        || (line.starts_with("Script ") && line.has(" event returned with error code "))
}

/// Whether the last lines of an output say that the command failed. A traceback does not: Python prints one for an
/// error that it logs or ignores.
pub(crate) fn is_surrender(ending: &[String]) -> bool {
    /// Notes, stacks or tables follow these.
    const NEAR_THE_END: &[&str] = &[
        "error: test failed, to rerun ",
        "error: doctest failed, to rerun ",
        "Fatal Python error: ",
        "PHP Fatal error: ",
        "rake aborted!",
        "ERROR: Coverage for ",
        "Coverage failure: ",
        // Those who run a task in each of many packages.
        "ERR_PNPM_RECURSIVE_",
        "ERROR  run failed: ",
        "lerna ERR! ",
        "Failed with errors in ",
        "Failed tasks:",
    ];
    // Jest's global tear-down comes after its summary, as do the warnings that pytest raises under `-W error`.
    let is_late_error = |line: &str| {
        line.has("Jest: Got error running globalTeardown") || line.ends_with(", in collect_unraisable")
    };
    let is_failed_session = |line: &str| line.starts_with("nox > * ") && line.has(": failed");
    let is_last_word = |line: &str| {
        is_failed_task(line)
            || line.strip_prefix("+ exit ").is_some_and(|code| code != "0")
            // Yarn's link to its manual.
            || line.starts_with("info Visit ")
            || crash::signal_in(line).is_some()
            || line.strip_prefix("Node.js v").is_some_and(|version| !version.has(" "))
    };
    // pnpm adds a guess at the cause, and nyc and c8 report coverage however the command ended.
    let last =
        ending.iter().rfind(|line| !line.is_empty() && !line.starts_with("WARN") && !is_coverage(line));
    last.is_some_and(|line| is_last_word(line))
        || ending
            .iter()
            .any(|line| line.starts_with_any(NEAR_THE_END) || is_late_error(line) || is_failed_session(line))
        || ending.iter().any(|line| counts_lint_errors(line))
}

/// The summary of ESLint, Ruff, mypy or tsc, unless it has only warnings or what was mended on the spot.
fn counts_lint_errors(line: &str) -> bool {
    let errors = line.strip_prefix("Found ").or_else(|| line.strip_prefix("✖ ")?.cut(" (").map(|it| it.1));
    errors.and_then(|it| it.cut(" error")).is_some_and(|(count, rest)| {
        count.parse().is_ok_and(|count: u32| count > 0) && !rest.has(" 0 remaining")
    })
}

/// A line of Istanbul's table or summary.
fn is_coverage(line: &str) -> bool {
    // A row's first cell can pass for a container's label.
    line.matches('|').count() >= 4
        || line.starts_with_any(&[
            "=====",
            "Statements   :",
            "Branches     :",
            "Functions    :",
            "Lines        :",
        ])
}

const FAILED_FOR_GOOD: [&str; 4] =
    ["npm error workspace ", "npm ERR!   in workspace: ", "- exit code: ", " › exit status "];

/// What npm, pre-commit, Lefthook, make, tox, nox, Yarn and pnpm say of a step that failed, before they go on to the next.
pub(crate) const FAILED_STEP: &[&str] = &[
    FAILED_FOR_GOOD[0],
    FAILED_FOR_GOOD[1],
    FAILED_FOR_GOOD[2],
    FAILED_FOR_GOOD[3],
    ": *** [",
    ": FAIL ✖ in ",
    "ERROR: InvocationError ",
    " failed with exit code ",
    " Test failed. See above ",
];

/// Nothing that follows makes up for this step. Another may have been allowed to fail.
pub(crate) fn is_failed_for_good(line: &str) -> bool {
    line.starts_with_any(&FAILED_FOR_GOOD) || (line.starts_with("│ ") && line.has(FAILED_FOR_GOOD[3]))
}

/// A hook's output comes below the line that says that it failed.
pub(crate) fn heads_its_output(line: &str) -> bool {
    line.has_any(&FAILED_FOR_GOOD[2..])
}
