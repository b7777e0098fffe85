//! Text, for a person at a terminal: the verdict, then only what moved.

use docket_cli::output::{Painter, Style};
use docket_cli::secrets;
use docket_core::testlog::State;
use docket_core::text::for_terminal;

use super::{MOST_ITEMS, READ_THE_CHANGE, Report, line, outline, quoted_lines, reason_of, state_of};
use crate::finding::{Finding, Verdict};
use crate::side::Side;

/// Later findings get one line each.
const MOST_QUOTED_FINDINGS: usize = 5;

fn safe(text: &str) -> String {
    for_terminal(&line(text)).into_owned()
}

pub fn report(report: &Report<'_>, painter: Painter) -> String {
    let judgement = report.judgement;
    let mut lines = vec![findings(report, painter)];
    lines.extend(
        report
            .details()
            .iter()
            .map(|(label, text)| format!("  {}{}", painter.paint(Style::Dim, label), safe(text))),
    );
    if let Some(hint) = judgement.findings.iter().find_map(|finding| finding.hint.as_ref()) {
        // A hint is for copying, so it is never cut.
        lines.push(format!(
            "  {}{}",
            painter.paint(Style::Dim, "hint: "),
            for_terminal(&secrets::mask(hint))
        ));
    }
    if judgement.verdict == Verdict::Fixed && report.trial.is_none() {
        lines.push(READ_THE_CHANGE.into());
    }
    lines.join("\n") + "\n"
}

/// The verdict and its reasons, without hints.
pub fn findings(report: &Report<'_>, painter: Painter) -> String {
    let findings = &report.judgement.findings;
    let colour = match report.judgement.verdict {
        verdict if verdict.is_yes() => Style::Green,
        Verdict::Inconclusive => Style::Yellow,
        _ => Style::Red,
    };
    let mut lines = Vec::new();
    for (at, finding) in findings.iter().enumerate().take(MOST_ITEMS) {
        let label = format!("{}:", finding.verdict);
        let label = if at == 0 { painter.paint(Style::Bold, painter.paint(colour, label)) } else { label };
        lines.push(format!("{label} {}", safe(&finding.text)));
        if at < MOST_QUOTED_FINDINGS {
            lines.extend(quotes(finding, report.labels(finding), painter));
        }
    }
    if findings.len() > MOST_ITEMS {
        lines.push(format!("  and {} more; --format json lists them all", findings.len() - MOST_ITEMS));
    }
    lines.join("\n")
}

/// What each log says, one above the other so that a changed value stands out.
fn quotes(finding: &Finding, labels: [String; 2], painter: Painter) -> Vec<String> {
    let labels = labels.each_ref().map(|label| for_terminal(label));
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let quoted = quoted_lines(&finding.quotes);
    let mut lines = Vec::new();
    for (side, label) in labels.iter().enumerate() {
        for (at, line) in quoted[side].iter().enumerate() {
            let gutter = painter.paint(Style::Dim, format!("{:>width$} |", if at == 0 { label } else { "" }));
            let differs = !quoted[1 - side].is_empty() && !quoted[1 - side].contains(line);
            lines.push(format!(
                "  {gutter} {}",
                if differs { painter.paint(Style::Bold, safe(line)) } else { safe(line) }
            ));
        }
    }
    lines
}

pub fn side(side: &Side, painter: Painter) -> String {
    let mut lines =
        vec![format!("{} ({})", painter.paint(Style::Bold, safe(&state_of(side))), outline(side))];
    lines.extend(side.reading.header().map(|header| format!("$ {}", safe(&header.cmd))));
    let indented = |text: &str| {
        secrets::mask(text).lines().map(|line| format!("    {}", for_terminal(line))).collect::<Vec<_>>()
    };
    for (failure, name) in side.named_failures() {
        lines.push(painter.paint(Style::Red, safe(&name)));
        lines.extend(indented(&reason_of(failure)));
    }
    if side.reading.state == State::CommandFailed {
        lines.extend(indented(&side.excerpt_text()));
    }
    lines.join("\n") + "\n"
}
