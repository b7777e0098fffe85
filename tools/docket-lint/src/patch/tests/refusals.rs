//! Replies that give no patch, and what is said of each.

use super::*;

const GOOD: &str = "@@\n-VAT=16\n+VAT=19\n";

#[test]
fn a_reply_with_no_patch_says_so() {
    for reply in ["", "I cannot help with that.", "Set it:\n'''\nVAT=19\n'''\n", "- one\n+ two\n"] {
        Project::new().refuses(reply, "there is no patch");
    }
    Project::new().refuses(&format!("src/rates\n'''\n{RATES}'''\n"), "changes nothing");
    Project::new().refuses(GOOD, "line 1: this change does not name its file");
}

#[test]
fn one_change_that_fails_stops_them_all() {
    let good = diff_of("src/rates", GOOD);
    let project = Project::new();
    project
        .refuses(&(good.clone() + &diff_of("src/rates", "@@\n-MOST=7\n+MOST=8\n")), "has no line 'MOST=7'");
    project.refuses(&(good.clone() + &diff_of("src/rates", "@@\n-VAT=16\n+VAT=20\n")), "does not apply");
    project.refuses(&(good.clone() + &diff_of("src/gone", GOOD)), "has no file 'src/gone'");
    project.refuses(&(good.clone() + "-MOST=5\n+MOST=6\n"), "line 12: this looks like a line of a diff");
    project.refuses(
        "*** Begin Patch\n*** Add File: n\n*** Add File: n/x\n*** End Patch",
        "both a file and a directory",
    );
    project.refuses(&(good + "--- /dev/null\n+++ b/src/twins.py\n+x\n"), "already exists");
}

#[test]
fn an_ambiguous_place_is_never_guessed() {
    let project = Project::new();
    let twice = "matches 'src/twins.py' at line 2 and again at line 6";
    project.refuses(&diff_of("src/twins.py", "@@ -5 +5 @@\n-    x = 1\n+    x = 2\n"), twice);
    for old in ["    x = 1", "= 1"] {
        project
            .refuses(&format!("src/twins.py\n<<<<<<< SEARCH\n{old}\n=======\ny\n>>>>>>> REPLACE\n"), twice);
    }
    project.refuses(&diff_of("src/rates", "@@ -2,3 +2,4 @@\n+NEW=1\n"), "nothing shows where");
    project.refuses("src/rates\n<<<<<<< SEARCH\nVAT=1\n=======\nVAT=2\n>>>>>>> REPLACE\n", "does not apply");
}

#[test]
fn part_of_a_file_never_replaces_all_of_it() {
    let project = Project::new();
    for part in
        ["VAT=19\n", "# Rates.\nVAT=19\n# Limits.\n", "# Rates.\nVAT=19\n# ... rest unchanged\nSTEP=1\n"]
    {
        project.refuses(&format!("`src/rates`:\n'''\n{part}'''\n"), "only part of 'src/rates'");
    }
    let addition = diff_of("src/rates", GOOD) + "Add this to `src/twins.py`:\n'''\ndef tax(): pass\n'''\n";
    project.refuses(&addition, "only part of 'src/twins.py'");
    let version = |rate| format!("src/rates\n'''\n{}'''\n", RATES.replace("16", rate));
    project.refuses(&(version("19") + &version("20")), "a second, different version");
}

#[test]
fn a_reply_that_was_cut_off_is_not_applied_in_part() {
    for reply in [
        "'''diff\n--- a/src/rates\n+++ b/src/rates\n@@ -2,4 +2,4 @@\n-VAT=16\n+VAT=1",
        "src/rates\n<<<<<<< SEARCH\nVAT=16\n=======\nVAT=1",
        "*** Begin Patch\n*** Update File: src/rates\n@@\n-VAT=16\n+VAT=19\n",
        "src/rates\n'''\n# Rates.\nVAT=19\n\n# Limits.\nMOST=5\nLEAST=1\n",
    ] {
        Project::new().refuses(reply, "cut off");
    }
}

#[test]
fn no_path_leads_out_of_the_tree() {
    let (project, outside) = (Project::new(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(outside.path(), project.tree.root.join("link")).unwrap();
    for path in
        ["../x.txt", "src/../../src/rates", "/srv/x.txt", "~/x.txt", "link/x.txt", ".git/hooks/pre-commit"]
    {
        for reply in [
            format!("--- {path}\n+++ {path}\n{GOOD}"),
            diff_of(path, GOOD).replace("a//", "/").replace("b//", "/"),
            format!("--- /dev/null\n+++ {path}\n+x\n"),
            format!("*** Begin Patch\n*** Update File: src/rates\n*** Move to: {path}\n*** End Patch\n"),
            format!("{path}\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE\n"),
            format!("{path}\n'''\nx\n'''\n"),
        ] {
            project.refuses(&reply, "leads out of the tree");
        }
    }
    project
        .refuses("diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n+..\n", "symbolic link");
}
