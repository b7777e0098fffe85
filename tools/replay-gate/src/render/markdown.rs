//! Markdown, for a pull request or a CI job's summary.

use docket_core::secrets::mask;
use docket_core::testlog::State;
use docket_core::text::{for_markdown, markdown_code, markdown_fence};

use super::{MOST_ITEMS, READ_THE_CHANGE, outline, quoted_lines, reason_of, state_of};
use crate::finding::{Finding, Verdict};
use crate::side::Side;
use crate::verdict::Judgement;

fn prose(text: &str) -> String {
    for_markdown(&mask(text))
}

pub fn judgement(judgement: &Judgement, sides: [&Side; 2]) -> String {
    let mut blocks = vec![format!("### replay-gate: {}\n", judgement.verdict)];
    blocks.extend(judgement.findings.iter().take(MOST_ITEMS).map(|it| finding(it, sides)));
    if judgement.findings.len() > MOST_ITEMS {
        blocks.push(format!("And {} more.\n", judgement.findings.len() - MOST_ITEMS));
    }
    blocks.push(format!(
        "| log | command | result | tree | SHA-256 |\n|---|---|---|---|---|\n{}",
        sides.map(row).concat()
    ));

    let changes = judgement.changed.iter().flatten();
    let changes =
        changes.map(|change| format!("{} {}", change.kind, markdown_code(&mask(&change.path.to_text()))));
    blocks.extend(list("Changed files", changes));
    blocks.extend(list("Notes", judgement.notes.iter().map(|note| prose(note))));
    blocks.extend(list("Not checked", judgement.not_checked.iter().map(|gap| prose(gap))));
    if judgement.verdict == Verdict::Fixed {
        blocks.push(format!("{READ_THE_CHANGE}\n"));
    }
    blocks.join("\n")
}

/// A finding, with what the two logs say as a diff.
fn finding(finding: &Finding, sides: [&Side; 2]) -> String {
    let mut diff = String::new();
    for ((mark, side), lines) in ['-', '+'].iter().zip(sides).zip(quoted_lines(&finding.quotes)) {
        if !lines.is_empty() {
            diff += &format!("@@ {} @@\n", docket_core::text::for_terminal(&mask(&side.name)));
            diff.extend(lines.iter().map(|line| format!("{mark} {line}\n")));
        }
    }
    let diff = if diff.is_empty() { diff } else { format!("\n{}", markdown_fence("diff", &diff)) };
    format!("**{}**: {}\n{diff}", finding.verdict, prose(&finding.text))
}

fn row(side: &Side) -> String {
    let command = side.reading.header().map_or("not recorded".into(), |header| prose(&header.cmd));
    let tree = side.reading.record().and_then(|record| record.tree);
    let tree = tree.map_or("not recorded".into(), |fingerprint| format!("`{:.12}`", fingerprint.tree));
    format!(
        "| {} | {command} | {} | {tree} | `{}` |\n",
        prose(&side.name),
        outline(side),
        side.reading.sha256.short()
    )
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: String = items.map(|item| format!("- {item}\n")).collect();
    (!items.is_empty()).then(|| format!("**{heading}**\n\n{items}"))
}

pub fn side(side: &Side) -> String {
    let mut blocks =
        vec![format!("### {}: {}\n", prose(&side.name), prose(&state_of(side))), outline(side) + "\n"];
    for (failure, name) in side.named_failures() {
        let name = markdown_code(&mask(&name));
        blocks.push(format!("{name}\n\n{}", markdown_fence("text", &mask(&reason_of(failure)))));
    }
    if side.reading.state == State::CommandFailed {
        blocks.push(markdown_fence("text", &mask(&side.excerpt_text())));
    }
    blocks.join("\n")
}
