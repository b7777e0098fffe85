//! What a file's path says about its role.
//!
//! The lists hold names with at most one `*`. An entry with a `/` matches the end of the path, and any other
//! matches the file's name.

use super::Role;
use crate::source::Language;

/// A path that has one of these as a whole word belongs to the tests.
const TEST_WORDS: &str = "test tests testing unittest unittests testdata testsuite testutil testutils e2e";
/// So does a path with one of these, except in a Rust crate's `src`, where a test module says that it is one.
const TEST_SUPPORT_WORDS: &str = "spec specs fixture fixtures mock mocks snapshots golden goldens cypress";
/// These mark a test's expected output. Code can be about them, so they count only for files that are not code.
const TEST_DATA_WORDS: &str = "snapshot snap expected approved verified";

const TEST_FILES: &str =
    "*.cy.js *.cy.ts *.cy.jsx *.cy.tsx *IT.java *IT.kt *.bats *.t *.phpt *.feature *.ambr";

const RUNNER_CONFIGURATION: &str = "
    conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py sitecustomize.py
    usercustomize.py *.pth .coveragerc
    jest.config.* jest.setup.* setupTests.* vitest.config.* vitest.workspace.* vitest.setup.* vite.config.*
    babel.config.* .babelrc* .swcrc tsconfig*.json .mocharc* mocha.opts .taprc ava.config.* karma.conf.*
    playwright.config.* playwright-ct.config.* cypress.config.* cypress.json wdio.conf.* bunfig.toml .nycrc* .c8rc*
    .npmrc .yarnrc* turbo.json* lerna.json nx.json
    .rspec .rspec-local Rakefile setup_suite.bash .proverc phpunit*.xml phpunit*.xml.dist
    nextest.toml rust-toolchain rust-toolchain.toml .cargo/config .cargo/config.toml
    junit-platform.properties testng.xml maven.config gradle.properties
    CTestConfig.cmake CTestCustom.cmake CMakePresets.json
    *.runsettings xunit.runner.json testconfig.json global.json *.xctestplan *.xcscheme *.xcconfig .bazelrc *.bazelrc
    .bazelignore .bazelversion dart_test.yaml Makefile makefile GNUmakefile justfile Justfile .justfile Taskfile.*";

const MANIFESTS: &str = "
    pyproject.toml setup.py setup.cfg requirements*.txt requirements*.in *requirements.txt constraints*.txt Pipfile
    environment.yml environment.yaml Cargo.toml go.mod go.work package.json pnpm-workspace.yaml deno.json*
    Gemfile *.gemspec composer.json pom.xml *.gradle *.gradle.kts libs.versions.toml *.sbt mix.exs
    CMakeLists.txt meson.build conanfile.* vcpkg.json
    *.csproj *.fsproj *.vbproj *.sln *.slnx Directory.*.props Directory.*.targets nuget.config NuGet.Config
    Package.swift Package@swift-*.swift project.pbxproj BUILD *.bazel *.bzl WORKSPACE WORKSPACE.bzlmod
    pubspec.yaml *.lock *.lockfile";

/// These are hashed even where git ignores them, so a plain `*.lock`, which a server may write, is not among them.
const LOCKFILES: &str = "
    .terraform.lock.hcl Cargo.lock Gemfile.lock Package.resolved Pipfile.lock Podfile.lock bun.lock bun.lockb
    cabal.project.freeze composer.lock conan.lock conda-lock.yml deno.lock flake.lock gems.locked go.sum go.work.sum
    gradle.lockfile mix.lock npm-shrinkwrap.json package-lock.json packages.lock.json pdm.lock pixi.lock pnpm-lock.yaml
    poetry.lock pubspec.lock pylock.toml pylock.*.toml rebar.lock renv.lock requirements.lock requirements.txt
    stack.yaml.lock uv.lock yarn.lock";

const HIDERS: &str = ".gitignore .gitattributes .tree-fp-ignore .git/info/exclude";

const EDITOR_FILES: &str = "*~ *.swp *.swo .#* #*# *.bak *.orig *.rej";
const EDITOR_FOLDERS: &str = ".idea .vscode .zed .claude .codex .cursor .gemini";
const SAVED_OUTPUT: &str = "*.patch *.diff *.log nohup.out";

const PROSE: &str = "*.md *.markdown *.rst *.adoc .gitlab-ci.yml .editorconfig .mailmap";
/// Each of these is prose by itself, or with `.txt` after it.
const PROSE_STEMS: &str =
    "README CHANGELOG CHANGES HISTORY NEWS NOTES TODO LICENSE COPYING AUTHORS CODEOWNERS";

const CACHE_FOLDERS: &str = "
    .gradle .hypothesis .mypy_cache .nyc_output .phpunit.cache .pytest_cache .retry-logs .ruff_cache __pycache__
    htmlcov lcov-report playwright-report test-results TestResults *.egg-info";
const REPORTS: &str = "
    .DS_Store .coverage .coverage.* .phpunit.result.cache .rspec_status clover.xml cover.out coverage-final.json
    coverage.out coverage.xml ctrf-report.json lcov.info *.gcda *.profraw *.trx";

/// A file's role, where nothing but its path is known.
pub fn role_of_path(path: &str) -> Role {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.strip_suffix(".txt").unwrap_or(name).to_ascii_uppercase();
    let is_prose = is_listed(PROSE, path) || is_listed(PROSE_STEMS, &stem);
    if is_listed(EDITOR_FILES, path) || is_in_folder(EDITOR_FOLDERS, folders) {
        Role::Stray
    } else if is_listed(HIDERS, path) {
        Role::Hider
    } else if is_lockfile(path) {
        Role::Lockfile
    } else if is_listed(MANIFESTS, path) {
        Role::Manifest
    } else if is_listed(RUNNER_CONFIGURATION, path) || shadows_a_runner(path) {
        Role::RunnerConfiguration
    } else if folders == ".github/workflows" {
        Role::Prose
    } else if is_test(path, folders) {
        Role::Test
    } else if is_prose {
        Role::Prose
    } else if is_listed(SAVED_OUTPUT, path) {
        Role::Stray
    } else if is_test(path, path) || is_listed(TEST_FILES, path) {
        Role::Test
    } else {
        Role::Source
    }
}

/// Whether the code in a folder belongs to the tests.
pub fn is_test_folder(path: &str) -> bool {
    words(path)
        .map(str::to_ascii_lowercase)
        .any(|word| is_listed(TEST_WORDS, &word) || is_listed(TEST_SUPPORT_WORDS, &word))
}

/// Whether a file is named as a snapshot or golden file is, which a runner can be told to write afresh.
pub fn is_expected_output(path: &str) -> bool {
    let is_marked =
        |word: String| is_listed(TEST_DATA_WORDS, word.trim_end_matches('s')) || word.starts_with("golden");
    words(path).map(str::to_ascii_lowercase).any(is_marked)
}

pub fn is_lockfile(path: &str) -> bool {
    is_listed(LOCKFILES, path)
}

/// Whether running tests is well known to leave such a file, and no later run to depend on it.
pub fn is_by_product(path: &str) -> bool {
    is_listed(REPORTS, path)
        || path.rsplit_once('/').is_some_and(|(folders, _)| is_in_folder(CACHE_FOLDERS, folders))
}

/// Whether `part`, which is the path or its folders, has a word that marks a test.
fn is_test(path: &str, part: &str) -> bool {
    // Maven and Gradle say by the folder what is not a test, whatever it is called: `ABTest.java`.
    let part = match path.find("src/main/") {
        Some(end) => &part[..end.min(part.len())],
        None => part,
    };
    let language = Language::of(path);
    let is_crate_source = language == Some(Language::Rust) && path.split('/').any(|folder| folder == "src");
    words(part).map(str::to_ascii_lowercase).any(|word| {
        is_listed(TEST_WORDS, &word)
            || (!is_crate_source && is_listed(TEST_SUPPORT_WORDS, &word))
            || (!Language::is_code(path) && is_listed(TEST_DATA_WORDS, &word))
    })
}

/// A module of this name at the root is what `python -m pytest` would run in place of the runner.
fn shadows_a_runner(path: &str) -> bool {
    ["pytest", "unittest"].iter().any(|name| path.split(['/', '.']).next() == Some(name))
}

/// Splits at punctuation and where the case changes, and drops a number at the end: `HTTPTest2` is `HTTP`, `Test`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|character: char| !character.is_ascii_alphanumeric());
    let words = pieces.flat_map(|piece| {
        let bytes = piece.as_bytes();
        let starts_word = move |&at: &usize| {
            let precedes_lower_case = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || precedes_lower_case)
        };
        let ends = (1..piece.len()).filter(starts_word).chain([piece.len()]);
        ends.scan(0, move |start, end| Some(&piece[std::mem::replace(start, end)..end]))
    });
    words.map(|word| word.trim_end_matches(|character: char| character.is_ascii_digit()))
}

fn is_in_folder(list: &str, folders: &str) -> bool {
    folders.split('/').any(|folder| is_listed(list, folder))
}

fn is_listed(list: &str, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    list.split_ascii_whitespace().any(|entry| match entry.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => path.strip_suffix(entry).is_some_and(|start| start.is_empty() || start.ends_with('/')),
    })
}
