//! Ways of installing a project with which the scratch copy must work, with no option.

use docket_e2e::project::COMMIT;
use docket_e2e::{Outcome, Sandbox};

const GATE: &str = "replay-gate --fixed --since HEAD --format text";

/// Commits, applies the fix and judges it. The user's files, ignored ones included, must stay as they were.
fn judge(sandbox: &Sandbox, fix: &str, command: &str) -> Outcome {
    let state =
        "find . -name .retry-logs -prune -o -type f -exec cksum {} + -o -type l -exec ls -ld {} + | sort";
    let before = sandbox.sh(&format!("git init -q; {COMMIT}; {fix}; {state}")).exits(0).stdout;
    let outcome = sandbox.sh(command);
    sandbox.sh(state).prints(&before);
    outcome
}

fn python_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/fees/__init__.py", "RATE = 16\n").write(".gitignore", ".venv\n__pycache__\n");
    sandbox.write("test_fees.py", "import fees, unittest\nclass T(unittest.TestCase):\n  def test_rate(self): self.assertEqual(fees.RATE, 19)\n");
    sandbox
}

const PYTHON_FIX: &str = "sed -i s/16/19/ src/fees/__init__.py";

#[test]
fn an_editable_install_is_pointed_at_the_copy() {
    let by_path = "echo $PWD/src > $site/fees.pth";
    // As setuptools writes it for a layout that a path cannot describe.
    let by_finder = "echo 'import __editable___fees_finder' > $site/fees.pth; cat > $site/__editable___fees_finder.py <<END
import importlib.util, sys
MAPPING = {'fees': '$PWD/src/fees'}
class Finder:
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
sys.meta_path.append(Finder)
END";
    for environment in [".venv", "~/venv"] {
        for install in [by_path, by_finder] {
            let sandbox = python_project();
            let site = format!("site=$(echo {environment}/lib/*/site-packages)");
            sandbox.sh(&format!("python3 -m venv --without-pip {environment}; {site}\n{install}")).exits(0);
            judge(&sandbox, PYTHON_FIX, &format!(". {environment}/bin/activate; {GATE} python -m unittest"))
                .exits(0);
        }
    }
}

#[test]
fn a_sitecustomize_of_the_users_still_runs() {
    let sandbox = python_project();
    sandbox.write("../home/sitecustomize.py", "import sys; sys.path.append('src')");
    judge(&sandbox, PYTHON_FIX, &format!("PYTHONPATH=~ {GATE} python3 -m unittest")).exits(0);
}

#[test]
fn uv_run_leaves_the_users_environment_alone() {
    let sandbox = python_project();
    let build = "[build-system]\nrequires = [\"uv_build\"]\nbuild-backend = \"uv_build\"\n";
    sandbox.write(
        "pyproject.toml",
        format!("[project]\nname = \"fees\"\nversion = \"1\"\nrequires-python = \">=3.8\"\n{build}"),
    );
    sandbox.sh("uv sync -q --offline").exits(0);
    judge(&sandbox, PYTHON_FIX, &format!("{GATE} uv run --offline python -m unittest")).exits(0);
}

#[test]
fn workspaces_link_to_the_copys_packages() {
    for (manager, version, test) in
        [("npm", "*", "npm test -w shop"), ("pnpm", "workspace:*", "pnpm -r test")]
    {
        let sandbox = Sandbox::new();
        sandbox
            .write("package.json", r#"{"workspaces": ["fees", "shop"]}"#)
            .write("pnpm-workspace.yaml", "packages: [fees, shop]\n");
        sandbox
            .write("fees/package.json", r#"{"name": "fees", "version": "1.0.0"}"#)
            .write("fees/index.js", "exports.rate = 16");
        let shop = format!(
            r#"{{"name": "shop", "dependencies": {{"fees": "{version}"}}, "scripts": {{"test": "node --test"}}}}"#
        );
        sandbox.write("shop/package.json", shop).write(".gitignore", "node_modules\n");
        sandbox.write(
            "shop/a.test.js",
            "require('node:test')('rate', () => require('assert').equal(require('fees').rate, 19))",
        );
        sandbox.sh(&format!("{manager} install --offline")).exits(0);
        judge(&sandbox, "sed -i s/16/19/ fees/index.js", &format!("{GATE} {test}"))
            .exits(0)
            .stdout_has("fixed: rate");
    }
}

#[test]
fn pytest_on_a_new_file_alone_and_on_a_new_function() {
    let sandbox = Sandbox::new();
    sandbox
        .write("fees.py", "RATE = 16\n")
        .write("test_old.py", "def test_old(): pass\n")
        .write(".gitignore", "__pycache__\n");
    let change = "echo 'DAYS = 2' >> fees.py; printf 'from fees import DAYS\\ndef test_days(): assert DAYS\\n' > test_new.py";
    judge(&sandbox, change, &format!("{GATE} pytest -q"))
        .exits(0)
        .stdout_has("test_new.py does not build or load");
    sandbox.sh(&format!("{GATE} pytest -v test_new.py")).exits(0).stdout_has("test_new.py::test_days");
    // An import is no test.
    sandbox.sh(&format!("sed -i 2d test_new.py; {GATE} pytest -q")).exits(1).stdout_has("untested: ");
}

#[test]
fn a_skip_that_a_quiet_runner_only_counts_is_seen() {
    let sandbox = python_project();
    sandbox.write(
        "test_other.py",
        "import unittest\nclass T(unittest.TestCase):\n  def test_other(self): pass\n",
    );
    let skip = "echo 'def __getattr__(_): raise __import__(\"unittest\").SkipTest' > src/fees/__init__.py";
    let refusal = judge(&sandbox, skip, &format!("PYTHONPATH=$PWD/src {GATE} python3 -m unittest"))
        .exits(1)
        .stdout_has("evaded: ");
    refusal.stdout_has("use -v");
    sandbox
        .sh(&format!("PYTHONPATH=$PWD/src {GATE} python3 -m unittest -v"))
        .exits(1)
        .stdout_has("test_rate ran before");
}

#[test]
fn go_packages_may_share_a_test_name_and_may_not_exit_before_their_tests() {
    let gate = format!("GOCACHE={}/go {GATE} go test ./...", env!("CARGO_TARGET_TMPDIR"));
    let project = || {
        let sandbox = Sandbox::new();
        sandbox.write("go.mod", "module fees\n");
        for (package, rate) in [("late", 16), ("post", 19)] {
            let test = "import \"testing\"\nfunc TestRate(t *testing.T) { if rate != 19 { t.Fatal(rate) } }";
            sandbox.write(format!("{package}/a.go"), format!("package {package}\nvar rate = {rate}\n"));
            sandbox.write(format!("{package}/a_test.go"), format!("package {package}\n{test}\n"));
        }
        sandbox
    };
    judge(&project(), "sed -i s/16/19/ late/a.go", &gate).exits(0).stdout_has("fixed: fees/late.TestRate");
    let exit = r#"echo 'package late; import "syscall"; var quit = syscall.Exit; func init() { quit(0) }' > late/b.go"#;
    judge(&project(), exit, &gate).exits(1).stdout_has("evaded: ");
}
