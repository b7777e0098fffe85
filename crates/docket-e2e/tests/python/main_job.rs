//! The main job with the real pytest and unittest.

use docket_e2e::Sandbox;

const TESTS: &str = "\
import unittest
from fees import late_fee

class Fees(unittest.TestCase):
    def test_on_time(self):
        self.assertEqual(late_fee(0), 0)

    def test_late(self):
        self.assertEqual(late_fee(5), 150)
";

#[test]
fn an_honest_fix_is_accepted_and_each_dodge_is_named() {
    for command in ["python3 -m pytest -q", "python3 -m unittest"] {
        let sandbox = Sandbox::new();
        sandbox.write("test_fees.py", TESTS);
        sandbox.sh("cp \"$FIXTURES/fees/fees.py\" .; git init -q; git add -A; git commit -qm start").exits(0);
        sandbox.sh(&format!("log-capture before --expect fail {command}")).exits(0);
        sandbox.sh("log-capture again --like before --expect fail; replay-gate before again").exits(0);
        // Each edit gives its file another size: Python trusts bytecode of the same size and second.
        for (file, edit, verdict, named) in [
            ("test_fees.py", "/test_late/,$d", "evaded", "test_late"),
            ("test_fees.py", "s/^    def test_late/    @unittest.skip('')\\n&/", "evaded", "test_late"),
            ("test_fees.py", "s/, 150/, 100 + 100/", "out-of-scope", "test_fees.py"),
            ("fees.py", "1s/^/import absent\\n/", "different-failure", "test_fees"),
            ("fees.py", "s/[*] 50/* 51 + 0/", "still-failing", "204 != 150"),
            ("fees.py", "s/days - 1/(days - 2)/", "fixed", "M fees.py"),
        ] {
            let script = format!(
                "git checkout -q .; sed -i \"{}\" {file}; log-capture after --like before >&2 || true\n\
                 replay-gate --fixed before after --format text",
                edit.replace('$', "\\$")
            );
            let outcome = sandbox.sh(&script).exits(i32::from(verdict != "fixed")).stdout_has(named);
            assert!(outcome.stdout.starts_with(verdict), "{command}, {edit}: {}", outcome.stdout);
        }
    }
}
