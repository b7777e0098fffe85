//! What is left out, what is brought in, and what is said about it.

use crate::{Session, is_quiet, project};

const PROJECT: &str = ".gitignore src/fees.py tests/test_fees.py";

#[test]
fn a_tracked_file_counts_even_in_an_ignored_folder() {
    let sandbox = project("mkdir build; echo 1 > build/kept; git add -f build/kept");
    let before = sandbox.agrees_after("echo 1 > build/other; echo '!other' > build/.gitignore");
    assert_ne!(sandbox.agrees_after("echo 2 > build/kept"), before);
}

#[test]
fn files_hidden_by_local_rules_are_counted_aloud() {
    let sandbox = project(
        "echo scratch/ > .git/info/exclude; mkdir -p ~/.config/git; echo '*.env' > ~/.config/git/ignore",
    );
    sandbox.agrees_after("mkdir scratch; touch scratch/a scratch/b scratch/run.log local.env");
    assert_eq!(sandbox.files(""), PROJECT);
    sandbox.sh("tree-fp").stderr_has("3 files left out only by .git/info/exclude").never_says("local.env");
    sandbox.sh("tree-fp -v").stderr_has("local.env").stderr_has("scratch/b").never_says("run.log");

    sandbox
        .agrees_after("echo '*.py' > ~/other; git config --global core.excludesFile '~/other'; : > new.py");
    sandbox.agrees_after("echo '!new.py' >> .gitignore");
}

#[test]
fn patterns_ignore_case_where_git_does() {
    let sandbox = project("");
    assert_ne!(sandbox.agrees_after(": > RUN.LOG"), sandbox.agrees_after("git config core.ignoreCase true"));
}

#[test]
fn paperwork_is_left_out_even_if_tracked() {
    let sandbox = project("mkdir notes; echo a > notes/monday; echo a > TODO.md; echo a > keep.md");
    sandbox.write(".tree-fp-ignore", "\u{FEFF}notes/\r\n*.md\r\n!keep.md\r\n");
    assert_eq!(sandbox.files(""), ".gitignore .tree-fp-ignore keep.md src/fees.py tests/test_fees.py");
    is_quiet(sandbox.sh("tree-fp > notes/monday; echo b > TODO.md; tree-fp . \"$(cat notes/monday)\""));
}

#[test]
fn include_brings_in_ignored_files() {
    let sandbox = project("");
    sandbox.output("mkdir -p build/data; touch build/data/a.db build/data/b.txt build/c.db run.log");
    let extra = |options: &str| {
        sandbox.files(options).replace(".gitignore ", "").replace(" src/fees.py tests/test_fees.py", "")
    };
    assert_eq!(extra("--include '*.db'"), "build/c.db build/data/a.db");
    assert_eq!(extra("--include 'build/*.db' --include ./run.log"), "build/c.db run.log");
    assert_eq!(extra("--include build/data"), "build/data/a.db build/data/b.txt");
    assert_eq!(extra("--include 'build/**/*.txt'"), "build/data/b.txt");
    sandbox.sh("tree-fp --include '*.bd'").exits(0).stderr_has("--include '*.bd' matches no file");
}

#[test]
fn omit_leaves_out_only_untracked_literal_paths() {
    let sandbox = project("");
    sandbox.output("touch .coverage new.py; printf '.coverage\\0src/fees.py\\0*.py\\0' > ../left");
    assert_eq!(sandbox.files("--omit ../left"), ".gitignore new.py src/fees.py tests/test_fees.py");
}

#[test]
fn a_folder_that_its_repository_ignores_is_pointed_out() {
    let sandbox = project("");
    sandbox
        .write("build/copy/a", "a")
        .sh("tree-fp build/copy")
        .stderr_has("build/ is ignored")
        .stderr_has("--plain");
    assert_eq!(sandbox.files("--plain build/copy"), "a");
}

#[test]
fn a_tools_cache_leaves_no_trace() {
    let sandbox = project("");
    let manifest = sandbox.sh("tree-fp --manifest").stdout;
    sandbox.output(
        "for folder in .pytest_cache src/.ruff_cache .husky/_ .retry-logs evidence venv; do
             mkdir -p $folder; echo '*' > $folder/.gitignore; : > $folder/data
         done
         mkdir venv/bin; : > venv/pyvenv.cfg",
    );
    is_quiet(sandbox.sh("RETRY_LOGS_DIR=evidence tree-fp --manifest").prints(&manifest));
}

#[test]
fn rules_that_hide_themselves_are_recorded_outside_the_tree() {
    for (rules, hide) in [
        ("tests/.gitignore", r"printf '.gitignore\nconftest.py\n' > tests/.gitignore; : > tests/conftest.py"),
        ("tests/.gitignore", "echo '*' > tests/.gitignore; : > tests/CACHEDIR.TAG; : > tests/data.json"),
        (
            "tests/extra/.gitignore",
            "mkdir tests/extra; echo '*' > tests/extra/.gitignore; : > tests/extra/a.py",
        ),
        (".tree-fp-ignore", r"printf '.tree-fp-ignore\nconftest.py\n' > .tree-fp-ignore; : > conftest.py"),
    ] {
        let sandbox = project("");
        let before = sandbox.output("tree-fp --manifest | tee ../before");
        let id = sandbox.output(&format!("{hide}; git hash-object {rules}"));
        let after = sandbox
            .sh("tree-fp --manifest")
            .prints(&format!("{before}\n#hidden 100644 blob {id}\t{rules}\n"));
        after.stderr_has(&format!("{rules} is itself ignored"));
        sandbox.sh("tree-fp --against ../before").exits(2).stdout_has(&format!("\nA\t{rules}\n"));
    }
}
