use super::*;

#[track_caller]
fn check(role: Role, paths: &str) {
    for path in paths.split_whitespace() {
        assert_eq!(role_of_path(path), role, "{path}");
    }
}

#[test]
fn a_whole_word_marks_a_test() {
    check(
        Role::Test,
        "tests/data/a.csv src/fees.test.ts pkg/fees_test.go test_fees.py testFees.py test2.py src/tests.rs
         a/FeesTest.java a/HTTPTest.java Depot.Tests/Fee.cs shop/testing.py expected/loan.txt fixtures/logs/a.log
         src/__snapshots__/a.snap cypress/support/commands.js e2e/fee.spec.ts-snapshots/fee-linux.png
         spec/fee_spec.rb mock_server.py tests/cases/page.md a/FeesIT.java t/fees.t tests/src/main/A.java",
    );
}

#[test]
fn source_that_merely_sounds_like_a_test_is_source() {
    check(
        Role::Source,
        "src/contest.py src/latest.js attestation/a.go src/Latest.java src/main/java/spec/ABTest.java src/lock.rs
         src/inspect.py src/snapshot.rs store/snapshot.go src/spec.rs rates.txt history.py",
    );
}

#[test]
fn configuration_goes_with_the_tests() {
    check(
        Role::RunnerConfiguration,
        "tests/conftest.py jest.config.mjs turbo.json pytest.py a/.cargo/config.toml Makefile justfile
         cypress.config.js bunfig.toml ci.runsettings Depot.xctestplan .bazelrc",
    );
    check(Role::Manifest, "web/package.json Directory.Build.props BUILD.bazel build.sbt pubspec.yaml");
    check(Role::Lockfile, "Cargo.lock pylock.toml web/pnpm-lock.yaml");
    check(Role::Hider, "a/.gitignore .tree-fp-ignore");
}

#[test]
fn prose_and_strays_are_neither() {
    check(Role::Prose, "README.md docs/testing.md LICENSE notes.txt .github/workflows/test.yml");
    check(Role::Stray, "fix.patch tests/test_a.py.orig tests/.test_a.py.swp fees.py~ .idea/a.xml test.log");
}

#[test]
fn a_tests_name_points_to_its_file() {
    let mut classifier = Classifier::default();
    for name in [
        "checks/fees.py::late[src/a.py]",
        "verify.rates.Rates.test_de",
        "src/../GUIDE.md - (line 3)",
        "checks/cart.js › adds",
        "cart.js › is empty",
    ] {
        classifier.note_test(name);
    }
    for path in ["checks/fees.py", "shop/checks/fees.py", "verify/rates.py", "GUIDE.md", "checks/cart.js"] {
        assert_eq!(classifier.role(path, "it('adds')"), Role::Test, "{path}");
    }
    for path in ["fees.py", "src/a.py", "verify.py", "rates.py", "cart.js"] {
        assert_eq!(classifier.role(path, "it('adds')"), Role::Source, "{path}");
    }
}

#[test]
fn what_the_command_runs_is_a_test() {
    let read = |path: &str| {
        let text = match path {
            "sub/Makefile" => {
                ".PHONY: all\nall: more\n\t@cd ..; sh check.sh\n\tcc fees.c\nmore:; ./a.sh\nrun:\n\tsh app.sh"
            }
            "justfile" => "serve:\n    python3 app.py\nci: loop\n    python3 -u verify.py\nloop: ci\n",
            "package.json" => {
                r#"{"scripts": {"test": "npm run unit && eslint index.js", "unit": "node run.js"}}"#
            }
            _ => return None,
        };
        Some(text.to_owned())
    };
    let candidates =
        ["a.sh", "app.py", "check.sh", "fees.c", "index.js", "run.js", "sub/a.sh", "sub/app.sh", "verify.py"];
    for (command, folder, expected) in [
        ("sh -e check.sh", "", "check.sh"),
        ("timeout 60 ./check.sh", "", "check.sh"),
        ("sh ../check.sh", "sub", "check.sh"),
        ("bash -ec 'cc fees.c && V=1 ./a.sh'", "", "a.sh"),
        ("make -j2 -C sub", "", "check.sh sub/a.sh"),
        ("just ci", "", "verify.py"),
        ("npm test", "", "run.js"),
        ("pytest verify.py::fee", "", "verify.py"),
    ] {
        let words = crate::shell::split(command).unwrap();
        let words: Vec<_> = words.into_iter().map(|word| String::from_utf8(word).unwrap()).collect();
        let classifier = Classifier::new(&words, folder, &read);
        let run: Vec<_> =
            candidates.into_iter().filter(|it| classifier.role(it, "") == Role::RunByCommand).collect();
        assert_eq!(run.join(" "), expected, "{command}");
    }
}
