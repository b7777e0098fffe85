//! Random replies. `FUZZ_ROUNDS` makes these tests long ones.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;

use super::*;
use crate::patch::tree::File;
use crate::patch::write;

#[rustfmt::skip]
const FILE_LINES: &[&str] = &[
    "", " ", "a", "b", "  a", "\tb", "é", "-- a", "++ b", "- item", "```", "@@", "...", "EOF", "=======", "\\ a",
    "diff --git a/f b/f", "*** Begin Patch", "<<<<<<< SEARCH", "- ",
];
#[rustfmt::skip]
const REPLY_LINES: &[&str] = &[
    "", " ", "```", "```diff", "  ```", "--- a/src/rates", "+++ b/src/rates", "--- a/src/rates\n+++ b/src/rates",
    "--- /dev/null\n+++ b/new", "--- a/src/twins.py\n+++ /dev/null", "diff --git a/é b/é", "new file mode 100755",
    "rename from src/rates", "rename to src", "@@", "@@ -2 +2 @@", "@@ -0,0 +1 @@", "@@ def gross():",
    "@@ -18446744073709551615,0 +1,1 @@", "-VAT=16", "+VAT=19", "-VAT=16\n+VAT=19", " # Rates.", "-    x = 1", "+\u{3000}é",
    "-", "+", "\\ No newline at end of file", "...", "src/rates", "src/twins.py", "new/x.py", "==> src/rates <==",
    "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "VAT=16", "x = 1", "=======\né\n>>>>>>> REPLACE", "# src/rates",
    "*** Begin Patch", "*** Update File: src/twins.py", "*** Add File: new", "*** Add File: new/x.py", "*** Move to: new",
    "*** Delete File: src/rates", "*** End of File", "*** End Patch", "<think>", "\u{a0}@@", "\r",
];

fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn text_of(random: &mut Rng, lines: &[&str], most: usize) -> String {
    let mut text: String =
        (0..random.usize(..most)).flat_map(|_| [lines[random.usize(..lines.len())], "\n"]).collect();
    if random.u8(..4) == 0 {
        text.pop();
    }
    text
}

#[test]
fn a_clean_patch_comes_back_unchanged() {
    let mut project = Project::new();
    for seed in rounds(500) {
        let random = &mut Rng::with_seed(seed);
        let old: Vec<String> = (0..4).map(|_| text_of(random, FILE_LINES, 12)).collect();
        let new =
            old.iter().map(|part| if random.bool() { part.clone() } else { text_of(random, FILE_LINES, 4) });
        let (new, old) = (File::new(new.collect()), File::new(old.concat()));
        project = project.with("f", &old.text);
        if old != new {
            let patch = String::from_utf8(write::diff("f", Some(&old), Some(&new))).unwrap();
            for reply in [patch.clone(), format!("Here:\n```diff\n{patch}```\n- Done.\n")] {
                assert_eq!(
                    project.result(&reply),
                    Ok([("f".into(), new.text.clone())].into()),
                    "seed {seed}\n{reply}"
                );
            }
        }
    }
}

#[test]
fn any_reply_gives_a_refusal_or_a_patch_that_git_accepts() {
    let (project, mut accepted) = (Project::new(), 0);
    for seed in rounds(10_000) {
        let reply = text_of(&mut Rng::with_seed(seed), REPLY_LINES, 10);
        let Ok(patch) = Patch::from_reply(&reply, &project.tree) else { continue };
        let mut git = Command::new("git");
        git.args(["apply", "--check", "--whitespace=nowarn"])
            .current_dir(&project.tree.root)
            .stdin(Stdio::piped());
        let mut git = git.spawn().unwrap();
        git.stdin.take().unwrap().write_all(&patch.bytes).unwrap();
        assert!(git.wait().unwrap().success(), "seed {seed}\n{reply}");
        accepted += 1;
    }
    assert!(accepted > 20, "only {accepted} replies had a patch");
}
