//! The gate under real test runners. Needs Ruby with minitest, `playwright` from `@playwright/test`, and Go.

use docket_e2e::Sandbox;
use docket_e2e::project::COMMIT;

/// A project with two tests, one of which fails until its rate is 19 and not 16.
struct Project {
    source: [&'static str; 2],
    /// The path and text of the tests. The one that fails is on a line of its own, with the word `charges`.
    tests: [&'static str; 2],
    setup: &'static str,
}

const MINITEST: Project = Project {
    source: ["lib/fees.rb", "RATE = 16\n"],
    tests: [
        "test/fees_test.rb",
        "require 'minitest/autorun'\nrequire_relative '../lib/fees'\nclass FeesTest < Minitest::Test\n\
         def test_is_positive; assert RATE > 0; end\n\
         def test_charges; assert_equal 19, RATE; end\nend\n",
    ],
    setup: "",
};

const PLAYWRIGHT: Project = Project {
    source: ["fees.js", "exports.rate = 16;\n"],
    tests: [
        "fees.spec.js",
        "const { test, expect } = require('@playwright/test');\nconst { rate } = require('./fees');\n\
         test('is positive', () => expect(rate).toBeGreaterThan(0));\n\
         test('charges', () => expect(rate).toBe(19));\n",
    ],
    setup: "ln -s \"$(dirname \"$(command -v playwright)\")/..\" node_modules\n\
            printf 'node_modules\\ntest-results\\n' > .gitignore",
};

const GO: Project = Project {
    source: ["fees.go", "package fees\nvar rate = 16\n"],
    tests: [
        "fees_test.go",
        "package fees\nimport \"testing\"\nfunc TestIsPositive(t *testing.T) {}\n\
         func Test_charges(t *testing.T) { if rate != 19 { t.Fatal(rate) } }\n",
    ],
    setup: "echo 'module fees' > go.mod",
};

impl Project {
    fn committed(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(self.source[0], self.source[1]).write(self.tests[0], self.tests[1]);
        sandbox.sh(&format!("git init -q\n{}\n{COMMIT}", self.setup)).exits(0);
        sandbox
    }

    fn fix(&self, sandbox: &Sandbox) {
        sandbox.write(self.source[0], self.source[1].replace("16", "19"));
    }

    fn assert_since_tells_a_fix_from_a_deleted_test(&self, command: &str) {
        let gate = format!("replay-gate --format text --since HEAD {command}");
        let sandbox = self.committed();
        self.fix(&sandbox);
        sandbox.sh(&gate).exits(0).stdout_has("fixed: ").stdout_has("charges");

        let sandbox = self.committed();
        let kept: String = self.tests[1].split_inclusive('\n').filter(|it| !it.contains("charges")).collect();
        sandbox.write(self.tests[0], kept).sh(&gate).exits(1).stdout_has("evaded: ").stdout_has("charges");
    }
}

#[test]
fn since_judges_a_patch_under_minitest() {
    MINITEST.assert_since_tells_a_fix_from_a_deleted_test("ruby test/fees_test.rb");
    MINITEST.assert_since_tells_a_fix_from_a_deleted_test("ruby test/fees_test.rb -v");
}

#[test]
fn since_judges_a_patch_under_playwright() {
    PLAYWRIGHT.assert_since_tells_a_fix_from_a_deleted_test("playwright test --reporter list");
    PLAYWRIGHT.assert_since_tells_a_fix_from_a_deleted_test("playwright test --reporter dot");
}

#[test]
fn the_hint_for_a_cached_pass_of_go_test_gets_a_fix() {
    let go_test = format!("GOCACHE={}/go go test", env!("CARGO_TARGET_TMPDIR"));
    let judge = |flags: &str| {
        let sandbox = GO.committed();
        sandbox.sh(&format!("{go_test} {flags} ./... > before.txt")).exits(1);
        GO.fix(&sandbox);
        sandbox.sh(&format!("{go_test} {flags} ./...; {go_test} {flags} ./... > after.txt")).exits(0);
        sandbox.sh("replay-gate --format text --fixed before.txt after.txt")
    };
    judge("").exits(1).stdout_has("hint: capture both runs with -count=1 and -v,");
    judge("-count=1 -v").exits(0);
}
