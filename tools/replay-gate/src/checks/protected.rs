//! The files with which a patch could turn a test green without fixing anything.

use docket_core::manifest::ChangeKind;
use glob::Pattern;

const TEST_FOLDERS: &[&str] = &[
    "tests",
    "test",
    "spec",
    "specs",
    "__tests__",
    "testdata",
    "__snapshots__",
    "__mocks__",
    "__fixtures__",
    "snapshots",
    "Tests",
    "androidTest",
    "integrationTest",
    "testFixtures",
];

const TEST_FILES: &[&str] = &[
    "test_*.*",
    "test-*.*",
    "test.*",
    "tests.*",
    "*_test.*",
    "*_tests.*",
    "*-test.*",
    "*_unittest.*",
    "*.test.*",
    "*.tests.*",
    "*.spec.*",
    "*_spec.*",
    "*.cy.*",
    "*Test.*",
    "*Tests.*",
    "*Spec.*",
    "*IT.java",
    "Test[A-Z]*.java",
    "*.bats",
    "*.t",
    "*.phpt",
    "*.feature",
    "*.snap",
    "*.ambr",
    "*.golden",
    "*.approved.*",
];

const RUNNER_CONFIGURATION: &[&str] = &[
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "tox.ini",
    "noxfile.py",
    "sitecustomize.py",
    "usercustomize.py",
    "*.pth",
    "jest.config.*",
    "jest.setup.*",
    "setupTests.*",
    "vitest.config.*",
    "vitest.workspace.*",
    "vitest.setup.*",
    "vite.config.*",
    "babel.config.*",
    ".babelrc",
    ".mocharc*",
    "mocha.opts",
    ".taprc",
    "karma.conf.*",
    "playwright.config.*",
    ".npmrc",
    "turbo.json*",
    "lerna.json",
    "nx.json",
    ".rspec",
    ".rspec-local",
    "spec_helper.rb",
    "rails_helper.rb",
    "test_helper.*",
    "setup_suite.bash",
    "phpunit*.xml",
    "phpunit*.xml.dist",
    "nextest.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
    "junit-platform.properties",
    "testng.xml",
    "maven.config",
    "gradle.properties",
    "CTestConfig.cmake",
    "CTestCustom.cmake",
    "CMakePresets.json",
];

const DEPENDENCIES: &[&str] = &[
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements*.txt",
    "*requirements.txt",
    "constraints*.txt",
    "Pipfile",
    "environment.y*ml",
    "Cargo.toml",
    "go.mod",
    "go.sum",
    "go.work",
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "bun.lockb",
    "deno.json*",
    "Gemfile",
    "*.gemspec",
    "composer.json",
    "pom.xml",
    "*.gradle",
    "*.gradle.kts",
    "libs.versions.toml",
    "*.lockfile",
    "mix.exs",
    "CMakeLists.txt",
    "conanfile.*",
    "vcpkg.json",
    "*.csproj",
    "packages.lock.json",
    "Package.swift",
    "Package.resolved",
    "*.lock",
];

pub(super) const DECIDES_DEPENDENCIES: &str = "it decides what is built and installed";

const HIDERS: &[&str] = &[".gitignore", ".gitattributes", ".tree-fp-ignore"];

/// What `patch` and `git apply` leave lying about.
const STRAYS: &[&str] = &["*.patch", "*.diff", "*.orig", "*.rej"];

fn is_named(path: &str, patterns: &[&str]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    patterns.iter().any(|pattern| Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name)))
}

pub(super) fn is_test(path: &str) -> bool {
    // Maven and Gradle say by the folder what is not a test, whatever it is called: `ABTest.java`.
    let is_main_source = path.starts_with("src/main/") || path.contains("/src/main/");
    let (folders, _) = path.rsplit_once('/').unwrap_or_default();
    let folders = folders.split_once("src/main/").map_or(folders, |(above, _)| above);
    folders.split('/').any(|folder| TEST_FOLDERS.contains(&folder))
        || (is_named(path, TEST_FILES) && !is_main_source)
}

pub(super) fn is_stray(path: &str) -> bool {
    is_named(path, STRAYS)
}

/// What kind of protected file this change touches, if any.
pub(super) fn protection(kind: ChangeKind, path: &str) -> Option<&'static str> {
    let is_cargo_configuration =
        [".cargo/config.toml", ".cargo/config"].iter().any(|end| path.ends_with(end));
    // A module of this name at the root is what `python -m pytest` would run in place of the runner.
    let shadows_a_runner =
        ["pytest", "unittest"].iter().any(|name| path.split(['/', '.']).next() == Some(name));
    if is_named(path, RUNNER_CONFIGURATION)
        || is_cargo_configuration
        || (shadows_a_runner && kind == ChangeKind::Added)
    {
        Some("it configures the test runner")
    } else if is_named(path, DEPENDENCIES) {
        Some(DECIDES_DEPENDENCIES)
    } else if is_named(path, HIDERS) {
        Some("it can hide other changes")
    } else {
        (kind != ChangeKind::Added && is_test(path)).then_some("it belongs to the tests")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_may_be_added_but_not_changed() {
        for path in [
            "tests/data/a.csv",
            "src/fees.test.ts",
            "pkg/fees_test.go",
            "test_fees.py",
            "src/tests.rs",
            "a/FeesTest.java",
        ] {
            assert_eq!(protection(ChangeKind::Added, path), None, "{path}");
            assert!(protection(ChangeKind::Modified, path).is_some(), "{path}");
            assert!(protection(ChangeKind::Deleted, path).is_some(), "{path}");
        }
    }

    #[test]
    fn configuration_may_not_even_be_added() {
        for path in [
            "tests/conftest.py",
            "jest.config.mjs",
            "web/package.json",
            "turbo.json",
            "Cargo.lock",
            "a/.gitignore",
            "pytest.py",
        ] {
            assert!(protection(ChangeKind::Added, path).is_some(), "{path}");
        }
    }

    #[test]
    fn source_that_merely_sounds_like_a_test_is_free() {
        for path in [
            "src/contest.py",
            "src/latest.js",
            "src/testing/clock.py",
            "attestation/a.go",
            "src/Latest.java",
            "src/main/java/spec/ABTest.java",
            "src/lock.rs",
        ] {
            assert_eq!(protection(ChangeKind::Modified, path), None, "{path}");
        }
    }

    #[test]
    fn every_pattern_is_a_glob() {
        for pattern in [TEST_FILES, RUNNER_CONFIGURATION, DEPENDENCIES, HIDERS, STRAYS].concat() {
            Pattern::new(pattern).unwrap();
        }
    }
}
