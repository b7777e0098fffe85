//! `--extract-patch`. The forms of a reply are tested beside the code, in `tools/docket-lint/src/patch/tests`.

use docket_e2e::Sandbox;

use crate::token;

#[test]
fn git_applies_the_patch_from_the_root() {
    let sandbox = Sandbox::new();
    sandbox.write("app/my rates", "VAT=16\r\nMOST=5").write("app/größe", "1\n").sh("git init -q").exits(0);
    let reply = "*** Begin Patch\n*** Update File: my rates\n@@\n-VAT=16\n+VAT=19\n MOST=5\n\
        *** Delete File: größe\n*** Add File: empty\n*** End Patch\n";
    sandbox.write("../reply", reply);
    sandbox.sh("(cd app; docket-lint --extract-patch ../../reply) | git apply --whitespace=nowarn").exits(0);
    assert_eq!(sandbox.read("app/my rates"), "VAT=19\r\nMOST=5");
    sandbox.sh("ls app").prints("empty\nmy rates\n");
}

#[test]
fn a_refusal_prints_no_patch_and_quotes_no_secret() {
    let sandbox = Sandbox::new();
    let padding = "x".repeat(60);
    sandbox.write("f", "a\n").write("../reply", format!("--- f\n+++ f\n@@\n-{padding} {}\n+b\n", token()));
    sandbox
        .sh("docket-lint --extract-patch ../reply")
        .exits(1)
        .prints("")
        .stderr_has("line 3")
        .never_says("Zq3xW9");
    sandbox.sh("docket-lint --extract-patch ../gone").exits(2);
}

#[test]
fn a_block_that_is_left_out_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox
        .write("f", "a\n")
        .write("../reply", "```diff\n--- f\n+++ f\n@@\n-a\n+b\n```\nAnd also:\n```\nc\n```\n");
    sandbox
        .sh("docket-lint --extract-patch ../reply")
        .exits(0)
        .stdout_has("+b\n")
        .stderr_has("line 9: this code block");
}
