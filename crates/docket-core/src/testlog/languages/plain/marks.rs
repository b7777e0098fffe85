//! The marks with which a line reports one check as passed, failed or skipped.

use super::{has_totals, pattern};
use crate::testlog::Outcome;

pattern! {
    /// `ok fee`, `[FAIL] fee: got 3` or `✓ fee (2ms)`.
    MARK_FIRST = r"^[\[(]? *(?<mark>ok|OK|[Pp]ass(?:ed)?|PASS(?:ED)?|not ok|fail|FAIL(?:ED)?|[Ss]kip(?:ped)?|SKIP(?:PED)?"
        r"|[✓✔✅✗✘✖❌×✕]) *[\])]?:? +(?<name>.*)"
}

pattern! {
    /// `fee ... ok`, `fee: FAILED` or `fee   OK   0.01s`.
    MARK_LAST = r"^(?<name>.*?)(?: ?\.\.+ *|: +| +[\[|] ?|  +)(?<mark>ok|OK|[Pp]assed|PASS(?:ED)?|[Ff]ailed|FAIL(?:ED)?|[Ss]kipped"
        r"|ignored|SKIP(?:PED)?)(?: ?[\]|])?(?: +[(\[]?[\d.]+ ?[mµ]?s[)\]]?)?$"
}

pattern! {
    /// What follows a check's name: a reason, a directive or a duration.
    AFTER_NAME = r": .*| # .*| +[(\[]?[\d.]+ ?[mµ]?s[)\]]?$"
}

/// Returns the name and the outcome of the check that a trimmed line reports.
pub(crate) fn mark(line: &str) -> Option<(&str, Outcome)> {
    let groups = MARK_FIRST.captures(line).or_else(|| MARK_LAST.captures(line))?;
    let name = groups.name("name")?.as_str();
    let outcome = match groups["mark"].to_ascii_lowercase().as_str() {
        "skip" | "skipped" | "ignored" => Outcome::Skipped,
        _ if name.contains(" # SKIP") || name.ends_with("(skipped)") => Outcome::Skipped,
        "ok" | "pass" | "passed" | "✓" | "✔" | "✅" => Outcome::Passed,
        _ => Outcome::Failed,
    };
    let name = name.trim_start_matches(|it: char| it.is_ascii_digit() || " -/".contains(it));
    let name = AFTER_NAME.split(name).next()?.trim_end();
    let is_a_value = ["got", "actual", "expected", "result", "status"]
        .iter()
        .any(|label| name.eq_ignore_ascii_case(label));
    (name.starts_with(char::is_alphabetic) && !is_a_value && !name.starts_with("to ") && !has_totals(line))
        .then_some((name, outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_can_come_first_or_last() {
        for (line, outcome) in [
            ("ok 3 - fee", Outcome::Passed),
            ("[  FAILED  ] fee", Outcome::Failed),
            ("FAIL fee: got 3", Outcome::Failed),
            ("(pass) fee [0.12ms]", Outcome::Passed),
            ("fee ... ok (143µs)", Outcome::Passed),
            ("fee: skipped", Outcome::Skipped),
            ("ok fee # SKIP later", Outcome::Skipped),
        ] {
            assert_eq!(mark(line), Some(("fee", outcome)), "{line}");
        }
        for line in ["PASSWORD is short", "HTTP/1.1 200 OK", "got: ok", "FAILED (failures=3)", "Passed: 7"] {
            assert_eq!(mark(line), None, "{line}");
        }
    }
}
