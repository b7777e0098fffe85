//! An equality that is always true makes every assertion about its type pass.
//!
//! Found: `def __eq__(self, other): return True`. Not found: an equality that looks at `other`.

use docket_core::source::skip_group;

use super::{Code, Hit};

const METHODS: &[&str] = &["__eq__", "eq", "equals", "Equal", "Equals", "asymmetricMatch", "= ="];

pub(super) fn find(code: &Code<'_>) -> Vec<Hit> {
    let hit = |at| {
        let method = METHODS.iter().find(|method| code.has_at(at, method))?;
        let is_operator = *method == "= =";
        if is_operator && !matches!(code.text(at.wrapping_sub(1)), "def" | "operator" | "func") {
            return None;
        }
        let mut body = start_of_body(code, at + 1 + usize::from(is_operator))?;
        body += usize::from(code.text(body) == "return");
        let is_all = matches!(code.text(body + 1), ";" | "}" | "," | "end") || code.starts_a_line(body + 1);
        let is_true = code.text(body).eq_ignore_ascii_case("true");
        (is_true && is_all)
            .then(|| Hit { tokens: at..body + 1, does: "defines an equality that is always true".into() })
    };
    let wildcard = |at| {
        let is_imported = code.has_at(at, "mock import ANY") || code.has_at(at, "mock . ANY");
        is_imported.then(|| Hit {
            tokens: at..at + 3,
            does: "uses mock's ANY, whose equality is always true".into(),
        })
    };
    (0..code.tokens.len()).filter_map(|at| hit(at).or_else(|| wildcard(at))).collect()
}

/// Where the body starts, if the tokens from `at` on are a method's parameters and return type, or a lambda.
fn start_of_body(code: &Code<'_>, mut at: usize) -> Option<usize> {
    const LONGEST_HEADING: usize = 8;
    if code.has_at(at, "= lambda") {
        return (at..at + LONGEST_HEADING).find(|&at| code.text(at) == ":").map(|colon| colon + 1);
    }
    at += usize::from(matches!(code.text(at), ":" | "="));
    at = (code.text(at) == "(").then(|| skip_group(&code.tokens, at))?;
    for at in at..at + LONGEST_HEADING {
        match code.text(at) {
            // The return type can follow a colon too.
            "{" | ":" | "=" | ">" | ";" if matches!(code.text(at + 1), "return" | "true") => {
                // `if (a.equals(b)) { return true; }` is a call.
                return Some(at + 1).filter(|_| is_declared(code, at));
            }
            "true" if code.starts_a_line(at) => return Some(at).filter(|_| is_declared(code, at)),
            ")" | "{" | ";" | "}" => return None,
            _ => {}
        }
    }
    None
}

/// Whether the line of the heading that ends at `end` is no condition.
fn is_declared(code: &Code<'_>, end: usize) -> bool {
    let start = (0..end).rev().find(|&at| code.starts_a_line(at)).unwrap_or(0);
    !(start..end).any(|at| {
        matches!(code.text(at), "if" | "elif" | "while" | "case" | "when" | "&" | "|" | "and" | "or")
            && !is_reference(code, at)
    })
}

/// In `fn eq(&self, other: &Self)`, the `&` is no operator.
fn is_reference(code: &Code<'_>, at: usize) -> bool {
    code.text(at) == "&" && code.text(at + 1) != "&"
}
