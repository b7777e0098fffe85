//! A row for each task runner and CI system. The first rule that fits a line gives its meaning.

use super::notice::Meaning::*;
use super::notice::Rule;

#[rustfmt::skip]
pub(super) const WRAPPERS: &[(&str, &[Rule])] = &[
    ("GitHub Actions", &[
        Rule(GroupStarts, "##[group]Run ", ""),
        Rule(ScriptQuoted, "shell: ", ""),
        Rule(GroupEnds, "##[endgroup]", ""),
        Rule(JobExit, "Process completed with exit code ", "([0-9]+)"),
        Rule(JobExit, "Error: Process completed with exit code ", "([0-9]+)"),
        Rule(JobCancelled, "The operation was canceled.", ""),
        Rule(CleanUp, "Post job cleanup.", ""),
        Rule(Chatter, "##[", ""),
    ]),
    ("GitLab", &[
        Rule(ScriptStarts, "Executing \"step_script\" stage", ""),
        Rule(Command, "$ ", "[^0-9]"),
        Rule(CleanUp, "Running after_script", ""),
        Rule(CleanUp, "Uploading artifacts for ", ""),
        Rule(CleanUp, "Saving cache for ", ""),
        Rule(CleanUp, "Cleaning up project dir", ""),
        Rule(JobExit, "ERROR: Job failed: exit code ", "([0-9]+)"),
        Rule(JobCancelled, "ERROR: Job failed: ", "canceled|execution took longer"),
    ]),
    ("Travis CI", &[
        Rule(ScriptStarts, "Build system information", ""),
        Rule(JobExit, "The command \"", ".* exited with ([1-9][0-9]*)"),
        Rule(JobExit, "Done. Your build exited with ", "([0-9]+)"),
        Rule(JobCancelled, "The build has been terminated", ""),
    ]),
    ("Jenkins", &[
        Rule(JobExit, "ERROR: script returned exit code ", "([0-9]+)"),
        Rule(JobCancelled, "Finished: ABORTED", ""),
        Rule(Chatter, "[Pipeline] ", ""),
    ]),
    ("Azure Pipelines", &[Rule(JobExit, "Bash exited with code '", "([0-9]+)")]),
    ("CircleCI", &[Rule(JobExit, "Exited with code exit status ", "([0-9]+)")]),
    ("docker build", &[Rule(JobExit, "#0", "[0-9]* ERROR: .*: exit code: ([0-9]+)")]),
    ("make", &[
        Rule(EntersDirectory, "make", r"(?:\[[0-9]+\])?: Entering directory [`'](.*)'$"),
        Rule(LeavesDirectory, "make", r"(?:\[[0-9]+\])?: Leaving directory [`'](.*)'$"),
        Rule(Chatter, "make", r"(?:\[[0-9]+\])?: (?:\*\*\* Waiting for|Nothing to be done|.* is up to date)"),
        Rule(StepFailed, "make", r"(?:\[[0-9]+\])?: \*\*\* (?:.* Error ([0-9]+)$)?"),
        Rule(StepFailed, "gmake", r"(?:\[[0-9]+\])?: \*\*\* (?:.* Error ([0-9]+)$)?"),
        Rule(Trailer, "make", ".* not remade because of errors"),
    ]),
    ("Ninja", &[Rule(Trailer, "ninja: build stopped", "")]),
    ("npm", &[
        Rule(Heading, "> ", "(@?[^ @]+)@(?:[0-9][^ ]*)? (?:test|([^ ]+))(?: |$)"),
        Rule(StepFailed, "npm error workspace ", ""),
        Rule(Trailer, "npm error", "$| (?:code [0-9]|path|location|command|Lifecycle script|A complete log)"),
        Rule(Trailer, "npm ERR!", "$| +(?:code [0-9]|path|at location|command|Lifecycle script|A complete log)"),
        Rule(Failed, "npm error", ""),
        Rule(Failed, "npm ERR!", ""),
        Rule(Chatter, "npm ", "notice|warn|WARN"),
    ]),
    ("npm-run-all", &[Rule(Trailer, "ERROR: \"", ".*\" exited with ([0-9]+)")]),
    ("pnpm", &[
        Rule(Trailer, "ELIFECYCLE", ""),
        Rule(Trailer, "ERR_PNPM_RECURSIVE_", ""),
    ]),
    ("Yarn", &[
        Rule(Heading, "> ", "([^ ]+)$"),
        Rule(Trailer, "error Command failed", "(?: with exit code ([0-9]+))?"),
        Rule(Trailer, "info Visit ", ""),
        Rule(Trailer, "Failed with errors in ", ""),
    ]),
    ("Bun", &[Rule(Trailer, "error: script \"", "")]),
    ("Lerna", &[Rule(Trailer, "lerna ERR! ", "")]),
    ("Nx", &[
        Rule(Heading, "> nx run ", "([^ :]+):(?:test|([^ ]+))(?: |$)"),
        Rule(Trailer, "Failed tasks:", ""),
    ]),
    ("Turborepo", &[
        Rule(Trailer, "ERROR  ", "command |run failed: "),
        Rule(Trailer, "ERROR: command finished with error", ""),
        Rule(Chatter, "Tasks: ", " *[0-9]+ successful"),
        Rule(Chatter, "Cached: ", " *[0-9]+ cached"),
        Rule(Chatter, "Time:    ", ""),
    ]),
    ("tox", &[Rule(Summary, "evaluation failed :(", "")]),
    ("nox", &[
        Rule(Heading, "nox > Running session ", "([^0-9]*[^0-9-])"),
        Rule(StepFailed, "nox > Command ", ".* failed with exit code (-?[0-9]+)"),
        Rule(Trailer, "nox > ", r"Session .* failed|\* .*: failed"),
        Rule(Chatter, "nox > ", ""),
    ]),
    ("pre-commit", &[
        Rule(StepFailed, "- exit code: ", "([0-9]+)"),
        Rule(Chatter, "- duration: ", ""),
    ]),
    ("Lefthook", &[
        Rule(Heading, "┃  ", "(.*) ❯$"),
        Rule(Heading, "│ ", "([^ ]+)(?: › exit status [0-9]+)?$"),
        Rule(Summary, "✗ ", "[^ ]+ +· "),
    ]),
    ("just", &[Rule(Trailer, "error: ", "[Rr]ecipe `(?:.* with exit code ([0-9]+))?")]),
    ("Task", &[Rule(Trailer, "task: Failed to run task ", "(?:.*: exit status ([0-9]+))?")]),
    ("Composer", &[Rule(Trailer, "Script ", ".* event returned with error code ([0-9]+)")]),
    ("Rake", &[Rule(Trailer, "rake aborted!", "")]),
    ("Cargo", &[Rule(Trailer, "error: ", "(?:doc)?test failed, to rerun ")]),
    ("a shell's trace", &[Rule(Trailer, "+ exit ", "([1-9][0-9]*)$")]),
    ("coverage checks", &[
        Rule(Failed, "ERROR: Coverage for ", ""),
        Rule(Failed, "Coverage failure: ", ""),
    ]),
    ("ESLint, Ruff, mypy and tsc", &[
        Rule(Failed, "✖ ", r"[0-9]+ problems? \([1-9]"),
        Rule(Chatter, "Found ", ".* 0 remaining"),
        Rule(Failed, "Found ", "[1-9][0-9]* error"),
    ]),
];
