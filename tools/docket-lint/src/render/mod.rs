//! Writing reports in the format that was asked for. stdout has the result, and stderr the explanation.

mod github;
mod json;
pub mod markdown;
mod text;

use std::io;

use docket_cli::output::{self, Painter};
use docket_cli::{Error, Input, Result, Status};
use docket_core::text::for_terminal;

use crate::flags::Format;
use crate::report::Report;

/// Writes each report as it comes, so that memory does not grow with the number of records.
pub struct Renderer {
    format: Format,
    painter: Painter,
    /// With several records, each line of a verdict says whose it is.
    names_records: bool,
    written: usize,
    /// What passing records left unchecked, which is said once.
    not_checked: Vec<String>,
}

impl Renderer {
    pub fn new(format: Format, records: usize) -> Self {
        let painter = Painter::for_stream(&io::stderr());
        Self { format, painter, names_records: records > 1, written: 0, not_checked: Vec::new() }
    }

    pub fn report(&mut self, report: &Report) -> Result<()> {
        let (verdict, page) = (self.verdict_lines(report), report.page.as_deref().unwrap_or(""));
        let refusal = if report.passes() { "" } else { &verdict };
        let (stdout, stderr) = match self.format {
            Format::Text if report.verdict_on_stderr => (String::new(), &*verdict),
            Format::Text => (verdict.clone(), ""),
            Format::Github => (github::annotations(report) + &verdict, ""),
            Format::Json => (json::record(report, self.written), refusal),
            Format::Markdown if self.written > 0 => (format!("\n{page}"), refusal),
            Format::Brief if !report.passes() => (String::new(), refusal),
            Format::Markdown | Format::Html | Format::Brief => (page.into(), refusal),
        };
        output::explain(&report.remarks);
        if !matches!(self.format, Format::Json | Format::Github) {
            output::explain(&text::findings(report, self.painter));
        }
        output::explain(stderr);
        for item in report.not_checked.iter().filter(|_| report.passes()) {
            if !self.not_checked.contains(item) {
                self.not_checked.push(item.clone());
            }
        }
        self.written += 1;
        output::print(stdout)
    }

    /// Reports a record that could not be judged.
    pub fn error(&mut self, input: &Input, error: &Error) -> Result<()> {
        output::report(error);
        let stdout = match self.format {
            Format::Json => json::error(input, error, self.written),
            Format::Github => github::error(input, error),
            _ => return Ok(()),
        };
        self.written += 1;
        output::print(stdout)
    }

    pub fn finish(self, status: Status) -> Result<()> {
        if self.format == Format::Json {
            return output::print(json::end(status));
        }
        if !self.not_checked.is_empty() {
            output::note(format_args!("not checked: {}", self.not_checked.join(", ")));
        }
        Ok(())
    }

    fn verdict_lines(&self, report: &Report) -> String {
        let name =
            if self.names_records { format!("{}: ", for_terminal(&report.name)) } else { String::new() };
        // In a CI log, a line that starts with `::` would be a command.
        let name = if name.trim_start().starts_with("::") { format!("./{name}") } else { name };
        report.verdict.iter().map(|line| format!("{name}{}\n", for_terminal(line))).collect()
    }
}
