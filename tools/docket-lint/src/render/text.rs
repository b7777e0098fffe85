//! Findings for a person at a terminal: the rule, the line, and what to write instead.

use docket_cli::output::{Painter, Style};
use docket_core::text::for_terminal;

use crate::report::Report;
use crate::rule::{Excerpt, Finding, Severity};

pub fn findings(report: &Report, painter: Painter) -> String {
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (&finding.file, finding.line.unwrap_or(usize::MAX)));
    findings.into_iter().map(|it| finding(it, &report.name, painter)).collect()
}

fn finding(finding: &Finding, record: &str, painter: Painter) -> String {
    let colour = match finding.severity {
        Severity::Error => Style::Red,
        Severity::Warning => Style::Yellow,
    };
    let number = finding.line.map(|line| line.to_string()).unwrap_or_default();
    let margin = " ".repeat(number.len().max(1));
    let dim = |text: &str| painter.paint(Style::Dim, text);

    let title = painter.paint(colour, format_args!("{}[{}]", finding.severity, finding.rule.name));
    let file = for_terminal(finding.file.as_deref().unwrap_or(record));
    let mut lines = vec![
        format!("{title}: {}", painter.paint(Style::Bold, for_terminal(&finding.message))),
        format!("{margin}{} {file}{}{number}", dim("-->"), if number.is_empty() { "" } else { ":" }),
    ];
    if let Some(Excerpt { text, marked }) = &finding.excerpt {
        let shown = |text: &str| for_terminal(text).replace('\t', "    ");
        let carets = "^".repeat(width(&shown(&text[marked.clone()])).max(1));
        let indent = " ".repeat(width(&shown(&text[..marked.start])));
        lines.push(format!("{margin} {}", dim("|")));
        lines.push(format!("{} {}", dim(&format!("{number} |")), shown(text)));
        lines.push(format!("{margin} {} {indent}{}", dim("|"), painter.paint(colour, carets)));
    }
    lines.push(format!("{margin} {} help: {}", dim("="), for_terminal(&finding.help)));
    lines.join("\n") + "\n\n"
}

/// Columns on a terminal, near enough to put a caret under East Asian text, emoji and accents.
fn width(text: &str) -> usize {
    let columns = text.chars().map(|character| match u32::from(character) {
        0x300..=0x36F | 0x200B..=0x200F | 0xFE00..=0xFE0F | 0xFEFF => 0,
        0x1100..=0x115F | 0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xFF00..=0xFF60 | 0x1F300..=0x1FAFF => 2,
        _ => 1,
    });
    columns.sum()
}
