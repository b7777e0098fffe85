//! Checking one docket, and reading one value from it.

use docket_cli::{Error, Result};
use docket_core::secrets::MASK_START;
use docket_core::text::for_terminal;

use super::evidence::Evidence;
use super::record::{Purpose, Record};
use super::syntax::Key;
use super::{brief, page, rules};
use crate::flags::{Format, Options};
use crate::kind::{Kind, Lookup};
use crate::report::Report;
use crate::rule::quote;
use crate::source::Source;

pub fn check(source: &Source, options: &Options, evidence: &Evidence) -> Result<Report> {
    let record = Record::read(source, if options.audit { Purpose::Audit } else { Purpose::Gate })?;
    let mut report = judge(&record, options, evidence);
    if report.passes() && record.purpose == Purpose::Gate {
        report.verdict.push("complete: second pass may be queued once".into());
    }
    present(&mut report, &record, options.format, evidence)?;
    Ok(report)
}

pub fn judge(record: &Record, options: &Options, evidence: &Evidence) -> Report {
    let mut findings = rules::check(record);
    let not_checked = evidence.check(record, &mut findings);
    let mut report = Report::new(Kind::Docket, record.source, findings, options.strict);
    report.verdict = rules::rejections(&report, record);
    report.not_checked = not_checked;
    report
}

/// Adds what the format needs beyond the findings.
pub fn present(report: &mut Report, record: &Record, format: Format, evidence: &Evidence) -> Result<()> {
    // A person who reads a closed docket wants its outcome. Only programs get the finding that keeps the gate shut.
    if matches!(format, Format::Text | Format::Markdown) {
        report.findings.retain(|finding| finding.rule.name != rules::CLOSED_DOCKET.name);
    }
    if format == Format::Markdown && report.verdict.is_empty() && record.closing_field().is_some() {
        report.verdict.push(record.closed_line());
    }
    match format {
        Format::Text | Format::Github => {}
        Format::Json => {
            let fields = record.fields().map(|field| (field.key.to_string(), field.value.clone().into()));
            report.details.insert("fields".into(), serde_json::Value::Object(fields.collect()));
        }
        Format::Markdown => report.page = Some(page::markdown(record, report)),
        Format::Brief => report.page = Some(brief::write(record, evidence)),
        Format::Html => {
            return Err(Error::new(format!("--format html is for a card, and {} is a docket", report.name))
                .hint("use --format markdown"));
        }
    }
    Ok(())
}

/// One value, whatever the gate would say of the docket, unless that very value is in doubt.
pub fn get(source: &Source, name: &str) -> Result<Lookup> {
    let Some((key, "")) = Key::split_from(name) else {
        return Err(Error::new(format!("a docket has no key {}", quote(name)))
            .hint(format!("its keys are {}", Key::NAMES.join(", "))));
    };
    let record = Record::read(source, Purpose::Audit)?;
    let name = &source.name;
    Ok(match (record.written(key), record.contradiction(key)) {
        (_, Some((first, second))) => {
            Err(format!("{name} gives {key} two values, on lines {} and {}", first.line, second.line))
        }
        (None, _) => Err(format!("{name} has no {key}")),
        (Some(field), _) if field.value.contains(MASK_START) && !source.secrets.is_empty() => {
            Err(format!("{key}, on line {} of {name}, holds a secret", field.line))
        }
        (Some(field), _) => Ok(for_terminal(&field.value).into()),
    })
}
