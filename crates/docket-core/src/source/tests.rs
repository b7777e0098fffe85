use super::*;

/// What differs between two versions: "code", "tests", both or neither.
fn differences(language: Language, old: &str, new: &str) -> String {
    let (old, new) = (SourceFile::new(language, old), SourceFile::new(language, new));
    let parts = [("code", old.has_same_code(&new)), ("tests", old.inline_tests().eq(new.inline_tests()))];
    parts.iter().filter(|(_, is_same)| !is_same).map(|(part, _)| *part).collect::<Vec<_>>().join(" ")
}

/// Each version, given the other's tests, has its own code and the other's tests.
#[track_caller]
fn check_graft(language: Language, old: &str, new: &str) {
    for (code, tests) in [(old, new), (new, old)] {
        let grafted = SourceFile::new(language, code).with_tests_of(&SourceFile::new(language, tests));
        assert!(!differences(language, &grafted, code).contains("code"), "{grafted}");
        assert!(!differences(language, &grafted, tests).contains("tests"), "{grafted}");
    }
}

const RUST: &str = r##"//! Fees.
#![deny(missing_docs)]

#[cfg(test)]
macro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) } }

/// A fee.
pub struct Fee<'a>(&'a str);

impl Fee<'_> {
    /// In cents.
    ///
    /// ```
    /// assert_eq!(fees::Fee::cents(), 150);
    /// ```
    #[inline]
    pub fn cents() -> u32 { let _ = (r#"#[cfg(test)] } "#, '}'); 200 } // Remark.
}

#[cfg(all(unix, test))]
mod tests {
    #[test]
    fn exact() { same!(super::Fee::cents(), 151); }
}

#[cfg(any(test, unix))]
fn both() -> u32 { 7 }
"##;

#[test]
fn rust_tests_are_told_from_code() {
    for (from, to, expected) in [
        ("200", "150", "code"),
        ("{ 7 }", "{ 8 }", "code"),
        ("150", "200", "tests"),
        ("151", "200", "tests"),
        ("assert_eq!($a, $b)", "", "tests"),
        ("cents.\n    ///\n    /// ```", "cents.\n    ///\n    /// ```no_run", "tests"),
        ("#[test]", "#[test] #[ignore]", "tests"),
        ("In cents", "In pence", ""),
        ("Remark", "Other", ""),
        ("fn exact() { ", "fn exact() {\n", ""),
    ] {
        assert_eq!(differences(Language::Rust, RUST, &RUST.replace(from, to)), expected, "{from}");
    }
}

#[test]
fn rust_tests_move_between_versions() {
    let new = RUST.replace("200", "150").replace("151", "152").replace("150);", "153);");
    check_graft(Language::Rust, RUST, &new);
    check_graft(
        Language::Rust,
        RUST,
        &new.replace("pub struct Fee<'a>", "fn new() {}\npub struct Other<'a>"),
    );
    check_graft(
        Language::Rust,
        "fn a() {}\n",
        "/// ```\n/// a()\n/// ```\nfn a() { 1 }\n#[test]\nfn b() {}\n",
    );
}

const PYTHON: &str = r#"#!/usr/bin/env python3
"""Names."""

class Name:
    async def initials(self, *, case: dict = {"a": 1}) -> str:  # Remark.
        r"""In capitals.

        >>> initials("grace")
        'G'
        """
        text = """>>> 1 # no example"""
        return text
"#;

#[test]
fn doctests_are_told_from_code() {
    for (from, to, expected) in [
        ("'G'", "'g'", "tests"),
        ("(\"grace\")", "(\"grace\")  # doctest: +SKIP", "tests"),
        ("no example", "changed", "code"),
        ("        return text", "    return text", "code"),
        ("In capitals", "Capitals", ""),
        ("Names", "People", ""),
        ("Remark", "Other", ""),
    ] {
        assert_eq!(differences(Language::Python, PYTHON, &PYTHON.replace(from, to)), expected, "{from}");
    }
}

#[test]
fn doctests_move_between_versions() {
    check_graft(Language::Python, PYTHON, &PYTHON.replace("'G'", "'g'").replace("return text", "return 1"));
    check_graft(
        Language::Python,
        "def a():\n  return 1\n",
        "def a():\n  '''\n  >>> a()\n  2\n  '''\n  return 2\n",
    );
}

#[test]
fn comments_are_no_code_but_what_looks_like_one_in_a_string_is() {
    for (language, old, new, expected) in [
        (Language::CLike, "\na(); /* x */\n", "// y\n\na();\n", ""),
        (Language::CLike, "a('http://x')", "a('http://y')", "code"),
        (Language::CLike, r"a(/\/\/x/)", r"a(/\/\/y/)", "code"),
        (Language::CLike, "//go:build a\n", "//go:build b\n", "code"),
        (Language::ShellLike, "echo ${#a} # x", "echo ${#a} # y", ""),
        (Language::ShellLike, "echo ${#a}", "echo ${#b}", "code"),
    ] {
        assert_eq!(differences(language, old, new), expected, "{old}");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let pieces = [
        "#",
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        "!",
        "test",
        "cfg",
        "mod a",
        "fn",
        "def",
        "class",
        ":",
        ";",
        "\n",
        " ",
        "\"",
        "'''",
        "\\",
        "é",
        "///",
        "//!",
        "/**",
        "*/",
        ">>>",
        "```",
        "\u{FEFF}",
        "#[test]",
        "#![cfg(test)]",
        "\r\n",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let [old, new]: [String; 2] =
            [(); 2].map(|()| (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()).collect());
        for language in [Language::Rust, Language::Python, Language::CLike, Language::ShellLike] {
            let (old, new) = (SourceFile::new(language, &old), SourceFile::new(language, &new));
            assert!(old.has_same_code(&old));
            old.with_tests_of(&new);
        }
    }
}
