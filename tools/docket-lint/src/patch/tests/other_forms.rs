//! Search-and-replace blocks, `*** Begin Patch`, and whole files.

use super::*;

fn block(old: &str, new: &str) -> String {
    format!("<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n")
}

#[test]
fn a_search_block_finds_its_path_above_or_inside_the_fence() {
    let vat = block("VAT=16\n", "VAT=19\n");
    for reply in [
        format!("src/rates\n'''\n{vat}'''\n"),
        format!("'''ini\nsrc/rates\n{vat}'''\n"),
        format!("### File: `src/rates`\n\nThe rate is old.\n\n{vat}"),
        format!("Change src/rates like this:\n'''\n{}'''\n", block("=16\n", "=19\n")),
        format!(
            "src/rates\n{}{}",
            block("VAT=16\n", "VAT=17\n"),
            block("# Rates.\nVAT=17\n", "# Rates.\nVAT=19\n")
        ),
        "src/rates\n------- SEARCH\nVAT=16\n=======\nVAT=19\n+++++++ REPLACE\n".into(),
    ] {
        Project::new().gives(&reply, &[("src/rates", &new_rates())]);
    }
}

#[test]
fn search_blocks_create_append_and_shift() {
    let shifted = block("def gross():\n    x = 1\n", "def gross():\n    if x:\n        x = 2\n");
    let project = Project::new().with("a.py", "class A:\n  def gross():\n      x = 1\n");
    let reply = format!("a.py\n{shifted}{}docs/new.rst\n{}", block("", "end\n"), block("", "New\n====\n"));
    let shifted = "class A:\n  def gross():\n      if x:\n          x = 2\nend\n";
    project.gives(&reply, &[("a.py", shifted), ("docs/new.rst", "New\n====\n")]);
}

#[test]
fn begin_patch_updates_adds_moves_and_deletes() {
    let reply = "'''\n*** Begin Patch\n*** Update File: src/twins.py\n*** Move to: src/pair.py\n\
        @@ def gross():\n-    x = 1\n+    x = 2\n@@\n+# End.\n*** End of File\n\
        *** Add File: tests/new.sh\n+exit 0\n*** Delete File: src/rates\n*** End Patch\n'''\n";
    let pair = "def net():\n    x = 1\n    return x\n\ndef gross():\n    x = 2\n    return x\n# End.\n";
    let deleted = "(deleted)";
    let files = [
        ("src/pair.py", pair),
        ("src/rates", deleted),
        ("src/twins.py", deleted),
        ("tests/new.sh", "exit 0\n"),
    ];
    Project::new().gives(reply, &files);
}

#[test]
fn a_whole_file_is_found_under_its_path() {
    let rates = new_rates();
    for opening in [
        "src/rates\n'''\n",
        "**src/rates**\n\n'''ini\n",
        "### 1. File: `src/rates` (updated)\n'''\n",
        "Here is the complete `src/rates`:\n\n'''\n",
        "I changed the rate in src/rates.\n\nIt now reads:\n'''\n",
        "'''ini title=\"src/rates\"\n",
        "'''src/rates\n",
        "'''\n# src/rates\n",
        "==> src/rates <==\n'''\n",
    ] {
        Project::new().gives(&format!("{opening}{rates}'''\nDone.\n"), &[("src/rates", &rates)]);
    }
    let here_document = format!("'''sh\ncat > src/rates <<'EOF'\n{rates}EOF\nmake test\n'''\n");
    Project::new().gives(&here_document, &[("src/rates", &rates)]);
    Project::new().with("rate", "0\r\n").gives("rate\n'''\n19\n'''\n", &[("rate", "19\r\n")]);
}

#[test]
fn a_new_file_may_come_beside_a_diff_and_hold_fences() {
    let diff = diff_of("src/rates", "@@\n-VAT=16\n+VAT=19\n");
    let page = "# Use\n\n```sh\nmake\n```\n\n```\nok\n```\n\nEnd.\n";
    let reply = format!("{diff}\nAlso create `docs/use.md`:\n\n'''markdown\n{page}'''\n");
    Project::new().gives(&reply, &[("docs/use.md", page), ("src/rates", &new_rates())]);
}
