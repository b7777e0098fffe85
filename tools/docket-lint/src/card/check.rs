//! Checking one card, and reading one value from it.

use docket_cli::secrets::mask;
use docket_cli::{Input, Result};
use docket_core::json::Value;
use docket_core::secrets::MASK_START;
use docket_core::text::for_terminal;

use super::review::Review;
use super::{page, record, rules};
use crate::flags::{Format, Options};
use crate::kind::{Kind, Lookup};
use crate::report::Report;
use crate::rule::quote;
use crate::source::Source;

pub fn check(input: &Input, source: &Source, options: &Options) -> Result<Report> {
    let review = Review::gather(input, source, options)?;
    let mut report = Report::new(Kind::Card, source, rules::check(&review), options.strict);
    report.verdict = rules::verdict(&report);
    report.verdict_on_stderr = !report.passes();
    if review.second_pass.is_none() {
        report.not_checked.push("a second pass (--second-pass)".into());
    }
    if review.card.lock.is_none() {
        report.not_checked.push("that the refusal is unchanged (the card has no lock)".into());
    }
    match options.format {
        Format::Text | Format::Github => report.remarks = page::side_by_side(&review),
        Format::Json => report.details = page::json(&review, &report),
        Format::Markdown => report.page = Some(page::markdown(&review, &report)),
        Format::Html => report.page = Some(page::html(&review, &report)),
        Format::Brief => report.page = Some(review.brief()),
    }
    Ok(report)
}

/// One value, by a key such as `owner` or `first_refusal.sha256`. A list gives a line for each item.
pub fn get(source: &Source, key: &str) -> Result<Lookup> {
    let root = record::parse(&source.text, &source.name)?;
    let value = record::find(&root, key).filter(|value| !value.is_null());
    let spell = |value: &Value| value.as_str().map_or_else(|| value.canonical(), str::to_owned);
    let text = value.map_or_else(String::new, |value| match value.as_array() {
        Some(items) => items.iter().map(spell).collect::<Vec<_>>().join("\n"),
        None => spell(value),
    });
    Ok(if text.trim().is_empty() {
        Err(format!("{} has no {}", source.name, quote(key)))
    } else if mask(&text) != text || (text.contains(MASK_START) && !source.secrets.is_empty()) {
        Err(format!("{} in {} holds a secret", quote(key), source.name))
    } else {
        Ok(text.lines().map(for_terminal).collect::<Vec<_>>().join("\n"))
    })
}
