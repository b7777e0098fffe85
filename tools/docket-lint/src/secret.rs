//! The rule that every record shares.

use docket_cli::secrets::ALLOW_VARIABLE;

use crate::rule::{Finding, MOST_SHOWN, Rule, Severity};
use crate::source::Source;

pub static SECRET_VALUE: Rule = Rule {
    name: "secret-value",
    severity: Severity::Error,
    summary: "a value looks like a secret",
    explanation: "\
Something in the file has the shape of a credential: a service's token, a private key, a password in a \
URL or an Authorization header, or the value of a secret variable. Comments and the prose around the record count, since the whole file is \
shared. Words about passwords are fine. The value is never shown, only its kind and its line.",
    wrong: "first_command: API_TOKEN=(the token itself) pytest -q",
    right: "first_command: pytest -q",
};

pub fn check(source: &Source) -> impl Iterator<Item = Finding> {
    source.secrets.iter().take(MOST_SHOWN).map(|secret| {
        let mask = format!("{}{}]", docket_core::secrets::MASK_START, secret.kind);
        finding(secret.kind).at(source, secret.line as usize, &mask)
    })
}

pub fn finding(kind: &str) -> Finding {
    SECRET_VALUE.finding(
        format!("this looks like a secret ({kind})"),
        format!(
            "remove it, and revoke it if the file was shared; for a false alarm, set {ALLOW_VARIABLE}={kind}"
        ),
    )
}
