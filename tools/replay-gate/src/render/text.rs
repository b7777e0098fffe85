//! Text, for a person at a terminal: the verdict, then only what moved.

use docket_cli::output::{Painter, Style};
use docket_core::secrets;
use docket_core::testlog::State;
use docket_core::text::for_terminal;

use super::{MOST_ITEMS, READ_THE_CHANGE, outline, quoted_lines, reason_of, state_of};
use crate::finding::{Finding, Verdict};
use crate::side::Side;
use crate::verdict::Judgement;

fn safe(text: &str) -> String {
    for_terminal(&secrets::mask(text)).into_owned()
}

pub fn judgement(judgement: &Judgement, sides: [&Side; 2], painter: Painter) -> String {
    let colour = match judgement.verdict {
        Verdict::Reproduced | Verdict::Fixed => Style::Green,
        Verdict::Inconclusive => Style::Yellow,
        _ => Style::Red,
    };
    let mut lines = Vec::new();
    for finding in judgement.findings.iter().take(MOST_ITEMS) {
        let label = format!("{}:", finding.verdict);
        let label =
            if lines.is_empty() { painter.paint(Style::Bold, painter.paint(colour, label)) } else { label };
        lines.push(format!("{label} {}", safe(&finding.text)));
        lines.extend(quotes(finding, sides, painter));
    }
    lines.extend(more(judgement.findings.len()));

    let labelled = |label: &str, text: &str| format!("  {} {}", painter.paint(Style::Dim, label), safe(text));
    lines.extend(judgement.notes.iter().map(|note| labelled("note:", note)));
    if let Some(changes) = judgement.changed.as_ref().filter(|_| judgement.verdict == Verdict::Fixed) {
        let change = |it: &docket_core::manifest::Change| {
            labelled("changed:", &format!("{} {}", it.kind, it.path.to_text()))
        };
        lines.extend(changes.iter().map(change));
    }
    if matches!(judgement.verdict, Verdict::Reproduced | Verdict::Fixed) {
        lines.extend(judgement.not_checked.iter().map(|gap| labelled("not checked:", gap)));
    }
    lines.extend(
        judgement
            .findings
            .iter()
            .find_map(|finding| finding.hint.as_ref())
            .map(|hint| labelled("hint:", hint)),
    );
    if judgement.verdict == Verdict::Fixed {
        lines.push(READ_THE_CHANGE.into());
    }
    lines.join("\n") + "\n"
}

/// What each log says, one above the other so that a changed value stands out.
fn quotes(finding: &Finding, sides: [&Side; 2], painter: Painter) -> Vec<String> {
    let names = sides.map(|side| safe(side.name.rsplit('/').next().unwrap_or_default()));
    let names = if names[0] == names[1] { ["first".into(), "second".into()] } else { names };
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let quoted = quoted_lines(&finding.quotes);
    let mut lines = Vec::new();
    for (side, name) in names.iter().enumerate() {
        for (at, line) in quoted[side].iter().enumerate() {
            let gutter = painter.paint(Style::Dim, format!("{:>width$} |", if at == 0 { name } else { "" }));
            let differs = !quoted[1 - side].is_empty() && !quoted[1 - side].contains(line);
            lines.push(format!(
                "  {gutter} {}",
                if differs { painter.paint(Style::Bold, safe(line)) } else { safe(line) }
            ));
        }
    }
    lines
}

fn more(all: usize) -> Option<String> {
    (all > MOST_ITEMS).then(|| format!("  and {} more; --format json lists them all", all - MOST_ITEMS))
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
