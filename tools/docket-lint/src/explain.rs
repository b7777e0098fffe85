//! `--explain`: one rule at length, or all of them in a line each.

use docket_cli::{Error, Result};

use crate::kind::Kind;
use crate::rule::{Rule, quote};
use crate::{card, docket};

const WIDTH: usize = 80;

pub fn explain(name: &str) -> Result<String> {
    if name == "all" {
        return Ok(Kind::ALL.iter().map(|&kind| list(kind)).collect::<Vec<_>>().join("\n"));
    }
    let rules = || Kind::ALL.iter().flat_map(|&kind| rules_of(kind));
    if let Some(rule) = rules().find(|rule| rule.name == name) {
        return Ok(describe(rule));
    }
    let shared_words = |rule: &Rule| {
        name.split(['-', '_']).filter(|word| rule.name.split('-').any(|it| it == *word)).count()
    };
    let mut error = Error::new(format!("there is no rule {}", quote(name)));
    if let Some(nearest) =
        rules().rev().max_by_key(|rule| shared_words(rule)).filter(|it| shared_words(it) > 0)
    {
        error = error.hint(format!("did you mean {}?", nearest.name));
    }
    Err(error.hint("list the rules with: docket-lint --explain all"))
}

/// Every rule that can stop this kind of record. The two kinds may share one.
fn rules_of(kind: Kind) -> &'static [&'static Rule] {
    match kind {
        Kind::Docket => docket::RULES,
        Kind::Card => card::RULES,
    }
}

fn list(kind: Kind) -> String {
    let rules = rules_of(kind)
        .iter()
        .map(|rule| format!("  {:<26}{:<9}{}\n", rule.name, rule.severity, rule.summary));
    format!("Rules for a {kind}:\n{}", rules.collect::<String>())
}

fn describe(rule: &Rule) -> String {
    let indented = |example: &str| example.lines().map(|line| format!("    {line}\n")).collect::<String>();
    format!(
        "{} ({}): {}\n\n{}\n\nWrong:\n{}\nRight:\n{}",
        rule.name,
        rule.severity,
        rule.summary,
        wrapped(rule.explanation),
        indented(rule.wrong),
        indented(rule.right),
    )
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_rules_share_a_name() {
        let rules: Vec<&Rule> = Kind::ALL.iter().flat_map(|&kind| rules_of(kind)).copied().collect();
        for rule in &rules {
            let mut namesakes = rules.iter().filter(|other| other.name == rule.name);
            assert!(namesakes.all(|other| std::ptr::eq(*other, *rule)), "{}", rule.name);
        }
    }
}
