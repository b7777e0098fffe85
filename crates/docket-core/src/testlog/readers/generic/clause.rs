//! The numbers in one clause of a line of totals, and what each counts.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Tests,
    /// Those of the tests that no filter left out.
    Ran,
    Passed,
    Failed,
    Skipped,
}

impl Kind {
    pub(super) fn of(word: &str) -> Option<Self> {
        Some(match word {
            "test" | "tests" | "run" | "runs" | "examples" | "spec" | "specs" | "check" | "checks"
            | "cases" | "scenarios" | "scenario" | "example" | "specifications" | "testcases" | "facts"
            | "total" => Self::Tests,
            "ran" | "executed" => Self::Ran,
            "passed" | "passing" | "passes" | "pass" | "succeeded" | "successes" | "success" | "ok" => {
                Self::Passed
            }
            "failed" | "failing" | "fail" | "fails" | "failure" | "failures" | "error" | "errors"
            | "problems" | "mismatches" => Self::Failed,
            "skip" | "skips" | "skipped" | "pending" | "pendings" | "ignored" | "omissions" | "todo"
            | "unsupported" | "broken" | "xfail" | "xfailed" | "disabled" | "omitted" | "xfails"
            | "notrun" | "excluded" | "filtered" | "incomplete" | "inconclusive" | "canceled"
            | "cancelled" | "undefined" => Self::Skipped,
            _ => return None,
        })
    }
}

/// What one clause counts: "6 runs", "2 of 6 checks failed" or "Tests: 6 Failed: 2".
pub(super) fn counts(clause: &str) -> Vec<(Kind, u32)> {
    let words = clause.split([' ', '\t', ':', '=']).map(|it| it.trim_end_matches(['.', '!']));
    let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
    let number = |at: usize| words.get(at)?.parse::<u32>().ok();
    let kind = |at: usize| Kind::of(words.get(at)?);
    let labels_come_first = number(words.len().wrapping_sub(1)).is_some();
    let is_result = |kind: &Kind| matches!(kind, Kind::Passed | Kind::Failed);
    let is_outcome = |kind: &Kind| (is_result(kind) || *kind == Kind::Skipped) && words.len() < 7;
    let mut counts = Vec::new();
    for (at, value) in (0..words.len()).filter_map(|at| Some((at, number(at)?))) {
        let before = at.checked_sub(1).map_or("", |at| words[at]);
        // "2 tests failed" counts failures, and not tests.
        let label = |at| kind(at).map(|it| if it == Kind::Tests { kind(at + 1).unwrap_or(it) } else { it });
        let kind = match before {
            // These number one test, as in "check 3 failed".
            "test" | "check" | "case" | "spec" | "step" | "attempt" | "ok" => None,
            // And any other thing, as in "retry 1 failed".
            _ if words.get(at + 1) == Some(&"failed") && is_numbered(clause, before, words[at]) => None,
            // Of "ran 3 of 200 specs", only those that ran count.
            "of" if matches!(words[0], "ran" | "executed") => None,
            "executed" => Some(Kind::Ran),
            // "passed 3 of 4".
            "of" if at + 1 == words.len() => kind(at.wrapping_sub(3)).filter(is_result).map(|_| Kind::Tests),
            _ if at + 3 == words.len() && words[at + 1] == "of" => Kind::of(before).filter(is_result),
            "of" => kind(at + 1).map(|_| Kind::Tests),
            _ if words.get(at + 1) == Some(&"of") => label(at + 3),
            // Nor does "skipped tests: 1".
            "tests" if labels_come_first => kind(at.wrapping_sub(2)).filter(is_outcome).or(Some(Kind::Tests)),
            _ if labels_come_first => Kind::of(before),
            _ => label(at + 1),
        };
        counts.extend(kind.map(|kind| (kind, value)));
    }
    counts
}

/// Whether `word` names the thing that has this number, and does not lead up to a count.
fn is_numbered(clause: &str, word: &str, number: &str) -> bool {
    const BEFORE_A_COUNT: [&str; 9] =
        ["and", "but", "with", "which", "only", "all", "summary", "result", "results"];
    word.starts_with(char::is_alphabetic)
        && clause.trim_start().starts_with(&format!("{word} {number} "))
        && Kind::of(word).is_none()
        && !BEFORE_A_COUNT.contains(&word)
}
