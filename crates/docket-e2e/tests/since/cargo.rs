//! Tests that share a file with their code, and a build cache that goes by time.

use docket_e2e::project::COMMIT;
use docket_e2e::{Outcome, Sandbox};

use crate::GATE;

const LIBRARY: &str = "pub fn fee(days: u32) -> u32 {
    rates::DAILY * days.saturating_sub(1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn on_time() {
        assert_eq!(super::fee(0), 0);
    }
}
";

/// A crate that depends on one beside its repository.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest =
        |name| format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n[lib]\ndoctest = false\n");
    sandbox
        .write("../rates/Cargo.toml", manifest("rates"))
        .write("../rates/src/lib.rs", "pub const DAILY: u32 = 50;");
    sandbox.write("Cargo.toml", manifest("fees") + "[dependencies]\nrates.path = \"../rates\"\n");
    sandbox.write("src/lib.rs", LIBRARY).write(".gitignore", "target\n");
    sandbox.sh(&format!("git init -q -b main; cargo generate-lockfile -q --offline; {COMMIT}")).exits(0);
    sandbox
}

fn judge(sandbox: &Sandbox, edits: &[(&str, &str)], flags: &str) -> Outcome {
    sandbox.write(
        "src/lib.rs",
        edits.iter().fold(LIBRARY.into(), |text: String, (from, to)| text.replace(from, to)),
    );
    // An old time must not let the copy's cache pass for this file.
    sandbox.sh(&format!("touch -d 2020-01-01 src/lib.rs; {GATE} {flags} cargo test --offline"))
}

#[test]
fn inline_tests_are_split_from_their_code() {
    let sandbox = project();
    let fix = ("sub(1)", "sub(2)");
    let new_test =
        ("    #[test]", "    #[test]\n    fn two_days() { assert_eq!(super::fee(2), 0); }\n    #[test]");
    judge(&sandbox, &[fix, new_test], "--fixed").exits(0).stdout_has("fixed: tests::two_days fails without");
    judge(&sandbox, &[("sub(1)", "add(1)"), ("(0), 0", "(0), 50")], "")
        .exits(1)
        .stdout_has("expectation-changed: tests::on_time");

    let feature = [
        ("pub fn fee", "pub fn one() -> u32 { 1 }\npub fn fee"),
        (new_test.0, "#[test] fn one() { super::one(); }\n#[test]"),
    ];
    judge(&sandbox, &feature, "--fixed")
        .exits(0)
        .stdout_has("fixed: tests::one does not build")
        .stdout_has("a weaker proof");

    let renamed = judge(&sandbox, &[("fee(", "charge(")], "")
        .exits(1)
        .stdout_has("does not build or load with the new source");
    sandbox
        .follow(&renamed, "add", &format!("gate() {{ {GATE} \"$@\" cargo test --offline; }}; gate"))
        .exits(0);
    sandbox.sh("test ! -e target").exits(0);
}

#[test]
fn a_module_moves_with_its_tests() {
    let sandbox = project();
    sandbox.sh(&format!("mv src/lib.rs src/old.rs; echo 'pub mod old;' > src/lib.rs; {COMMIT}")).exits(0);
    let gate = format!("{GATE} cargo test --offline");
    sandbox
        .sh(&format!("mv src/old.rs src/new.rs; echo 'pub mod new;' > src/lib.rs; {gate}"))
        .exits(0)
        .stdout_has("unbroken: ");
    sandbox.sh(&format!("sed -i 's/sub(1)/add(1)/; s/(0), 0/(0), 50/' src/new.rs; {gate}")).exits(1);
}

#[test]
fn an_old_failure_that_stops_cargo_hides_no_regression() {
    let sandbox = project();
    sandbox
        .write("tests/a.rs", "#[test] fn old() { panic!() }")
        .write("tests/b.rs", "#[test] fn late() { assert_eq!(fees::fee(2), 50); }");
    sandbox.sh(COMMIT).exits(0);
    judge(&sandbox, &[("sub(1)", "sub(2)")], "").exits(1).stdout_has("regressed: late");
    sandbox
        .sh(&format!("{GATE} sh -c 'cargo test --offline'"))
        .exits(2)
        .stdout_has("stopped at a failure")
        .stdout_has("give `cargo test` itself");
}

#[test]
fn a_new_test_file_that_does_not_build_is_no_regression() {
    let sandbox = project();
    sandbox.write("tests/new.rs", "#[test] fn new() { fees::missing(); }");
    judge(&sandbox, &[("sub(1)", "sub(2)")], "").exits(1).stdout_has("still-failing: ");
}
