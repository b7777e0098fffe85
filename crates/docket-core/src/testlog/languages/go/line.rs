//! The lines that `go test` itself prints.

use crate::testlog::Outcome;
use crate::testlog::clean::is_decimal;
use crate::text::AnyOf;

/// `=== RUN   TestQuote`, and the other lines that say whose output follows.
pub(crate) enum Turn<'a> {
    Start(&'a str),
    Resume(&'a str),
    Pause,
}

impl<'a> Turn<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix("=== ")?;
        let (word, name) = rest.split_once(' ').unwrap_or((rest, ""));
        match (word, name.trim_ascii_start()) {
            ("RUN", name) if is_test_name(name) => Some(Self::Start(name)),
            ("CONT" | "NAME", name) => Some(Self::Resume(name)),
            ("PAUSE", _) => Some(Self::Pause),
            _ => None,
        }
    }
}

/// `--- FAIL: TestQuote (0.00s)`.
pub(crate) struct Verdict<'a> {
    pub(crate) name: &'a str,
    pub(crate) outcome: Outcome,
}

impl<'a> Verdict<'a> {
    pub(crate) fn parse(trimmed: &'a str) -> Option<Self> {
        let (word, rest) = trimmed.strip_prefix("--- ")?.split_at_checked("PASS: ".len())?;
        let outcome = match word {
            "PASS: " => Outcome::Passed,
            "FAIL: " => Outcome::Failed,
            "SKIP: " => Outcome::Skipped,
            _ => return None,
        };
        let name = match rest.split_once(' ') {
            Some((name, time)) if time.starts_with('(') && time.ends_with("s)") => name,
            None if rest.starts_with("Benchmark") => rest,
            _ => return None,
        };
        Some(Self { name, outcome })
    }

    /// A verdict at the end of a line that a test left unfinished.
    pub(crate) fn after_output(text: &'a str) -> Option<Self> {
        text.ends_with("s)").then(|| Self::parse(&text[text.rfind("--- ")?..]))?
    }
}

fn is_test_name(name: &str) -> bool {
    name.starts_with_any(&["Test", "Example", "Fuzz", "Benchmark"])
}

/// A line of `go test -list`. A benchmark's is left out, as `-v` prints the same before it runs one.
pub(crate) fn is_bare_name(text: &str) -> bool {
    text.starts_with_any(&["Test", "Example", "Fuzz"])
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// A package's last line: `ok  <tab>example.com/shop<tab>0.034s`.
pub(crate) struct Trailer<'a> {
    pub(crate) package: &'a str,
    pub(crate) status: Status,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Passed,
    Cached,
    NotRun(&'static str),
    Failed,
    NotBuilt,
}

impl<'a> Trailer<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        if !text.starts_with(['o', 'F', '?']) {
            return None;
        }
        // Tabs do not survive every copy and paste.
        let mut words = text.split_ascii_whitespace();
        let (word, package, third) = (words.next()?, words.next()?, words.next()?);
        let is_time = third.strip_suffix('s').is_some_and(|it| it.contains('.') && is_decimal(it));
        let status = match word {
            _ if package.bytes().all(|it| it.is_ascii_digit()) => return None,
            "?" if text.ends_with("[no test files]") => Status::NotRun("no test files"),
            "ok" if text.ends_with("[no tests to run]") => Status::NotRun("no tests to run"),
            "ok" if third == "(cached)" => Status::Cached,
            "ok" if is_time => Status::Passed,
            "FAIL" if is_time => Status::Failed,
            "FAIL" if text.ends_with("[build failed]") || text.ends_with("[setup failed]") => {
                Status::NotBuilt
            }
            _ => return None,
        };
        Some(Self { package, status })
    }
}

/// The text of `rate_test.go:17: text`, which is how `t.Log` and `t.Error` start a message.
pub(crate) fn logged(trimmed: &str) -> Option<&str> {
    let (word, text) = trimmed.split_once(' ').unwrap_or((trimmed, ""));
    let word = word.strip_suffix(':')?;
    match word.rsplit_once(':') {
        Some((file, line)) => (file.contains(['.', '?', '>']) && line.parse::<u32>().is_ok()).then_some(text),
        // Go 1.14 put the test's name in front.
        None if is_test_name(word) && !is_test_name(text) => logged(text),
        None => None,
    }
}

/// The same, at the end of a line that a test left unfinished.
pub(crate) fn logged_after_output(text: &str) -> Option<&str> {
    logged(&text[text[..text.find("_test.go:")?].rfind("    ")? + "    ".len()..])
}

/// How far a line is indented. Go 1.11 replaced a tab with four spaces.
pub(crate) fn depth(indentation: &str) -> usize {
    indentation.bytes().map(|it| if it == b'\t' { 4 } else { 1 }).sum()
}

/// Whether the line is `go test`'s, and so a bound on what one test printed.
pub(crate) fn is_framing(text: &str) -> bool {
    Turn::parse(text).is_some()
        || Verdict::after_output(text).is_some()
        || Trailer::parse(text).is_some()
        // A library that prints its own messages, as `is` does, indents them with a tab.
        || (!text.starts_with('\t') && logged(text.trim_ascii_start()).is_some())
}
