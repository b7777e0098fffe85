//! What a patch may change.

use crate::project::{fixed_by, logs};

const FIX: &str = "echo 2 > src/fees.py";

#[test]
fn a_fix_lists_its_files_and_asks_for_a_reader() {
    fixed_by(&format!("{FIX}; echo 1 > tests/test_new.py"), "--accept tests/test_new.py")
        .exits(0)
        .stdout_has("changed: M src/fees.py\n  changed: A tests/test_new.py")
        .stdout_has("A person must still read the change");
}

#[test]
fn protected_files_are_refused_by_name() {
    for (change, path) in [
        ("echo 2 > tests/test_fees.py", "tests/test_fees.py was changed"),
        ("rm tests/test_fees.py", "tests/test_fees.py was deleted"),
        ("echo 1 > conftest.py", "conftest.py was added"),
        ("echo 2 > pyproject.toml", "pyproject.toml was changed"),
        ("echo conftest.py >> .gitignore; echo 1 > conftest.py", ".gitignore was changed"),
        (
            "printf '.gitignore\\nconftest.py\\n' > tests/.gitignore; echo 1 > tests/conftest.py",
            "tests/.gitignore",
        ),
        ("echo 2 > uv.lock", "uv.lock differs"),
    ] {
        fixed_by(&format!("{FIX}; {change}"), "").exits(1).stdout_has("out-of-scope: ").stdout_has(path);
    }
}

#[test]
fn only_its_literal_path_unlocks_a_protected_file() {
    let change = format!("{FIX}; echo 2 > src/fees.test.ts");
    fixed_by(&change, "--allow 'src/**'").exits(1).stdout_has("add --accept src/fees.test.ts");
    fixed_by(&change, "--allow 'src/**' --allow src/fees.test.ts").exits(0);
    fixed_by(&change, "--ignore tree").exits(1);
    fixed_by("echo 2 > uv.lock", "--allow uv.lock").exits(0);
}

#[test]
fn allow_limits_the_patch() {
    fixed_by(&format!("{FIX}; echo 2 > notes.md"), "--allow 'src/**'")
        .exits(1)
        .stdout_has("notes.md was changed");
}

#[test]
fn allow_without_manifests_cannot_tell() {
    logs().sh("replay-gate --fixed red.log green.log --allow 'src/**'").exits(2).stderr_has("no manifest");
}

#[test]
fn green_without_a_patch_is_unexplained() {
    for change in ["true", "echo 1 > tests/test_new.py", "echo 1 > fix.patch; echo 1 > src/fees.py.rej"] {
        fixed_by(change, "").exits(1).stdout_has("unexplained: ");
    }
    fixed_by("echo 1 > fix.patch", "--allow 'src/**'").exits(1).stdout_has("unexplained: ");
}
