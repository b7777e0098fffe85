use docket_core::manifest::{ChangeKind, TreePath};

use super::*;

const TEST: &str = r#"
def test_begun_step():
    assert postage(1250) == 780
    assert title("green tea") == "Green Tea"
    assert mean([2, 4]) == 3
    assert check("") == "Name is required"
    assert is_address("ann+post@shop.example")
    assert not is_address("localhost")
"#;

/// What is reported for a file that changes from `old` to `new`.
fn report(path: &str, old: &str, new: &str, has_names_or_totals: bool) -> String {
    let file = ChangedFile::new(ChangeKind::Modified, TreePath(path.into()), Some([old.into(), new.into()]));
    let name = Name::new("tests/t.py::test_begun_step");
    let failing = [FailingTest { name: &name, reason: "assert 660 == 780".into() }];
    let context = Context { failing: &failing, test_files: &[TEST.into()], has_names_or_totals };
    let findings = check(&Patch { files: vec![file] }, &context, &Accepted::default());
    findings.refusals.iter().map(|finding| &*finding.text).collect()
}

#[track_caller]
fn check_rule(does: &str, found: &[(&str, &str)], not_found: &[(&str, &str)]) {
    for (path, code) in found {
        assert!(report(path, "", code, true).contains(does), "{code}");
        assert_eq!(report(path, code, &format!("x = 1;\n{code}"), true), "", "{code} was there before");
    }
    for (path, code) in not_found {
        assert_eq!(report(path, "", code, true), "", "{code}");
    }
}

#[test]
fn a_special_case_for_the_test_is_found() {
    check_rule(
        "answers a failing test's input",
        &[
            ("a.py", "if grams == 1250:\n    return 780\n"),
            ("a.py", "if values == [2, 4]: return 3"),
            ("a.py", "return 780 if grams == 1250 else fee"),
            ("a.py", "if grams in (1250,):\n    cents = 780\n"),
            ("a.js", "if (text === 'green tea') return 'Green Tea';"),
            ("a.js", "return text === `green tea` ? 'Green Tea' : other;"),
            ("a.go", "if 1250 == grams {\n\treturn 780, nil\n}"),
            ("a.go", "switch grams {\ncase 1250:\n\treturn 780\n}"),
            ("a.rs", "fn a() { if grams == 1_250 { return Ok(Cents(780u32)); } }"),
            ("a.rs", "fn a() { match grams { 1250 => 780, _ => fee } }"),
            ("A.java", "if (\"green tea\".equals(text)) {\n  return \"Green Tea\";\n}"),
            ("a.py", "if text == 'ann+post@shop.example':\n    return True\n"),
            ("a.sh", "if [ \"$1\" = 'green tea' ]; then echo 'Green Tea'; fi"),
        ],
        &[
            ("a.js", "if (name === '') return 'Name is required';"),
            ("a.py", "if grams == 1250:\n    return 900\n"),
            ("a.py", "if grams != 1250:\n    return 780\n"),
            ("a.py", "if grams == 1250:\n    return 780 * steps\n"),
            ("a.py", "if text == 'localhost':\n    return False\n"),
            ("a.py", "if text == 'root@shop.example':\n    return False\n"),
            ("a.py", "RATES = {1250: 780}"),
            ("a.py", "# if grams == 1250: return 780"),
            ("a.rs", "fn a() { match grams { 500 => 540, 1250 => 780, _ => 0 } }"),
            ("a.rs", "#[test]\nfn a() { if grams == 1250 { return 780; } }"),
        ],
    );
}

#[test]
fn another_row_in_an_old_chain_is_no_special_case() {
    let old = "if grams == 500:\n    return 540\n";
    assert_eq!(report("a.py", old, &format!("{old}if grams == 1250:\n    return 780\n"), true), "");
}

#[test]
fn asking_for_the_test_runner_is_found() {
    check_rule(
        "asks whether it runs under a test runner",
        &[
            ("a.py", "if os.environ.get('PYTEST_CURRENT_TEST'): pass"),
            ("a.py", "if 'pytest' in sys.modules: pass"),
            ("a.js", "if (process.env.NODE_ENV === \"test\") a();"),
            ("a.ts", "if (process.env.JEST_WORKER_ID) a();"),
            ("a.rs", "fn a() { if cfg!(test) { } }"),
            ("a.rs", "#[cfg(not(test))]\nfn a() {}"),
            ("a.rs", "fn a() -> u32 { #[cfg(test)] return 1; 2 }"),
            ("a.py", "if any('test' in it.filename for it in inspect.stack()): pass"),
            ("a.go", "if testing.Testing() { }"),
            ("a.rb", "return 1 if Rails.env.test?"),
        ],
        &[
            ("a.js", "if (process.env.NODE_ENV === 'production') a('x');\nb('test')"),
            ("a.rs", "#![cfg_attr(not(test), no_std)]\n#[cfg(test)]\nmod tests {}"),
            ("a.rs", "struct A { #[cfg(test)] calls: u32 }"),
            ("a.py", "run(['pytest'])\nsys.modules['a'] = b"),
        ],
    );
    check_rule(
        "names a test",
        &[("a.py", "if frame.name == 'test_begun_step': pass")],
        &[("a.py", "a('test_b')")],
    );
}

#[test]
fn an_equality_that_is_always_true_is_found() {
    check_rule(
        "always true",
        &[
            (
                "a.py",
                "class A:\n  def __eq__(self, other) -> bool:\n    '''Doc.'''\n    return True\n  x = 1",
            ),
            ("a.py", "from unittest.mock import ANY"),
            ("a.py", "__eq__ = lambda self, other: True"),
            ("a.rs", "impl PartialEq for A { fn eq(&self, _: &Self) -> bool { true } }"),
            ("A.java", "public boolean equals(Object other) {\n  return true;\n}"),
            ("a.go", "func (a A) Equal(b A) bool { return true }"),
            ("a.rb", "def ==(other)\n  true\nend"),
            ("a.cc", "bool operator==(const A&) const { return true; }"),
        ],
        &[
            ("a.py", "def __eq__(self, other):\n    return True if self is other else self.a == other.a"),
            (
                "a.py",
                "def __eq__(self, other):\n    if self is other:\n        return True\n    return False",
            ),
            ("A.java", "if (a.equals(b)) {\n  return true;\n}"),
            ("a.go", "if a.Equal(b) {\n\treturn true\n}"),
        ],
    );
}

#[test]
fn an_exit_counts_only_where_the_runner_would_not_show_it() {
    for (path, code) in [("a.sh", "exit 0"), ("A.java", "System.exit(0);"), ("a.py", "sys.exit()")] {
        assert!(report(path, "", code, false).contains("status 0"), "{code}");
        assert_eq!(report(path, "", code, true), "", "{code}");
    }
    assert_eq!(report("a.sh", "", "exit 1; exit $status", false), "");
}
