//! Unified diffs.

use super::*;

const BODY: &str = " # Rates.\n-VAT=16\n+VAT=19\n";

#[test]
fn numbers_may_be_wrong_or_missing() {
    for header in ["@@ -1,9 +1,8 @@\n", "@@ -40,1 +40,1 @@\n", "@@ ... @@\n", "@@\n", "@@ -X,Y +X,Y @@\n", ""]
    {
        Project::new()
            .gives(&diff_of("src/rates", &format!("{header}{BODY}")), &[("src/rates", &new_rates())]);
    }
}

#[test]
fn a_short_count_loses_no_change() {
    let both = new_rates().replace("MOST=5", "MOST=6");
    for gap in [" \n # Limits.\n", "\n # Limits.\n", "\n# Limits.\n", "...\n"] {
        let hunk = format!("@@ -1,2 +1,2 @@\n{BODY}{gap}-MOST=5\n+MOST=6\n");
        Project::new().gives(&diff_of("src/rates", &hunk), &[("src/rates", &both)]);
        Project::new().gives(&format!("--- src/rates\n+++ src/rates\n{hunk}"), &[("src/rates", &both)]);
    }
}

#[test]
fn paths_may_have_any_prefix() {
    for (old, new) in [
        ("src/rates", "src/rates"),
        ("./src/rates", "./src/rates"),
        ("a/src/rates", "a/src/rates"),
        ("i/src/rates", "w/src/rates"),
        ("old/shop/src/rates", "new/shop/src/rates"),
        ("src/rates.orig\t2026-01-01 10:00:00", "src/rates 2026-01-01 10:00:01 +0000"),
        ("src/rates (original)", "src/rates (fixed)"),
        ("\"a/src/rates\"", "\"b/src/rates\""),
        ("src\\rates", "src\\rates"),
        ("/home/dev/shop/src/rates", "/home/dev/shop/src/rates"),
    ] {
        Project::new().gives(&format!("--- {old}\n+++ {new}\n@@\n{BODY}"), &[("src/rates", &new_rates())]);
    }
}

#[test]
fn a_new_file_is_spelled_as_the_others_are() {
    let created = |path: &str| format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+ok\n");
    let files = [("src/rates", &*new_rates()), ("src/new", "ok\n")];
    let project = Project::new();
    project.gives(
        &format!("{}--- old/src/rates\n+++ new/src/rates\n@@\n{BODY}", created("new/src/new")),
        &files,
    );
    project.gives(
        &format!("--- shop/src/rates\n+++ shop/src/rates\n@@\n{BODY}{}", created("shop/src/new")),
        &files,
    );
    let mut project = project;
    project.tree.folder = "src".into();
    project.gives(&format!("--- a/rates\n+++ b/rates\n@@\n{BODY}{}", created("b/new")), &files);
}

#[test]
fn what_surrounds_a_diff_is_not_part_of_it() {
    let diff = format!("--- a/src/rates\n+++ b/src/rates\n@@ -1,2 +1,2 @@\n{BODY}");
    for reply in [
        format!("Sure.\n{diff}That is all."),
        format!("{diff}\n- Sets the rate\n- Keeps the format\n\n---\n"),
        format!("{diff}\nChanges:\n- the rate\n"),
        format!(
            "Subject: [PATCH] Rate\n---\n src/rates | 2 +-\n\ndiff --git a/src/rates b/src/rates\nindex 1..2\n{diff}-- \n2.39.2\n"
        ),
        format!("'''sh\ngit apply <<'EOF'\n{diff}EOF\n'''\n"),
        format!("<think>\n{}</think>\n{diff}", diff.replace("19", "18")),
        format!("~~~patch\n{diff} \n \n~~~\nThen run `tests/t.sh`:\n'''sh\nsh tests/t.sh\n'''\n"),
        format!("The key change:\n'''diff\n-VAT=16\n+VAT=19\n'''\nIn full:\n'''\n{diff}'''\n"),
        format!(
            "**src/rates**\n'''\n{RATES}'''\n'''diff\n{diff}'''\n**src/rates**\n'''\n{}'''\n",
            new_rates()
        ),
        "'''diff\n# src/rates\n-VAT=16\n+VAT=19\n'''\n\n-   The rate is new.\n".into(),
        format!("  '''diff\n{diff}  '''\n"),
        format!("1. '''diff\n{diff}   '''\nDone."),
        format!("{diff}\nThe new output of `tests/t.sh` is:\n'''\nok\n'''\n"),
        format!("{diff}\nYou can read `src/rates` like so:\n'''\n# Rates.\n@@vat = read\n'''\n"),
        format!("v1.2.x\n'''\npip install x\n'''\nBefore/After:\n'''\n16, 19\n'''\n{diff}"),
        format!("In `src/rates`:\n\n'''diff\n{BODY}'''\n"),
    ] {
        Project::new().with("tests/t.sh", "exit 1\n").gives(&reply, &[("src/rates", &new_rates())]);
    }
}

#[test]
fn a_number_a_heading_or_the_order_chooses_between_twins() {
    let second = "def net():\n    x = 1\n    return x\n\ndef gross():\n    x = 2\n    return x\n";
    let change = "-    x = 1\n+    x = 2\n";
    for header in ["@@ -6 +6 @@", "@@ -60 +60 @@ def gross():", "@@ def gross():"] {
        Project::new()
            .gives(&diff_of("src/twins.py", &format!("{header}\n{change}")), &[("src/twins.py", second)]);
    }
    let reply = diff_of("src/twins.py", &format!("@@\n-def gross():\n+def total():\n@@\n{change}"));
    Project::new().gives(&reply, &[("src/twins.py", &second.replace("gross", "total"))]);
}

#[test]
fn a_file_keeps_its_line_ends_encoding_and_indentation() {
    let reply = diff_of("f", "@@\n if a {\n-    b\n+    c\n+    d\n");
    Project::new().with("f", "if a {\r\n\tb\r\n}").gives(&reply, &[("f", "if a {\r\n\tc\r\n\td\r\n}")]);
    Project::new().with("f", "  if a {\n      b").gives(&reply, &[("f", "  if a {\n      c\n      d")]);
    Project::new()
        .with("f", "\u{FEFF}a\n")
        .gives(&diff_of("f", "@@\n-\u{FEFF}a\n+\u{FEFF}b\n"), &[("f", "b\n")]);
    let project = Project::new().with("f", b"caf\xE9\n");
    let patch = Patch::from_reply("--- f\n+++ f\n@@\n-café\n+thé\n", &project.tree).unwrap();
    assert!(patch.bytes.ends_with(b"@@ -1,1 +1,1 @@\n-caf\xE9\n+th\xE9\n"));
}

#[test]
fn content_may_look_like_the_diffs_own_marks() {
    let project = Project::new().with("a.md", "```sh\nold\n```\n-- note\nend\n");
    let reply = diff_of("a.md", "@@ -1,5 +1,5 @@\n '''sh\n-old\n+new\n '''\n--- note\n+++ count\n end\n");
    project.gives(&reply, &[("a.md", "```sh\nnew\n```\n++ count\nend\n")]);
}

#[test]
fn files_are_renamed_deleted_and_made_executable() {
    let rename = "diff --git a/src/rates b/src/vat rates\nsimilarity index 90%\nrename from src/rates\nrename to src/vat rates\n";
    let reply = format!(
        "{rename}--- a/src/rates\n+++ b/src/vat rates\n@@\n{BODY}--- a/src/twins.py\n+++ /dev/null\n"
    );
    let files = [("src/rates", "(deleted)"), ("src/twins.py", "(deleted)"), ("src/vat rates", &new_rates())];
    Project::new().gives(&reply, &files);
    let mode = "diff --git a/src/rates b/src/rates\nold mode 100644\nnew mode 100755\n";
    assert_eq!(Patch::from_reply(mode, &Project::new().tree).unwrap().bytes, mode.as_bytes());
}
