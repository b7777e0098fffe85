//! Markdown, for a pull request or a CI job's summary.

use docket_cli::secrets::mask;
use docket_core::testlog::State;
use docket_core::text::{for_markdown, markdown_code, markdown_fence};

use super::{
    MOST_ITEMS, READ_THE_CHANGE, Report, ages_of, line, outline, quoted_lines, reason_of, screenful, state_of,
};
use crate::finding::{Finding, Verdict};
use crate::side::Side;
use crate::since::Run;

fn prose(text: &str) -> String {
    for_markdown(&line(text))
}

pub fn report(report: &Report<'_>) -> String {
    let judgement = report.judgement;
    let mut blocks = vec![format!("### replay-gate: {}\n", judgement.verdict)];
    blocks.extend(judgement.findings.iter().take(MOST_ITEMS).map(|it| finding(it, report)));
    if judgement.findings.len() > MOST_ITEMS {
        blocks.push(format!("And {} more.\n", judgement.findings.len() - MOST_ITEMS));
    }
    blocks.extend(
        judgement
            .findings
            .iter()
            .find_map(|it| it.hint.as_ref())
            .map(|hint| format!("Hint: {}\n", prose(hint))),
    );
    blocks.push(match report.trial {
        Some((trial, _)) => {
            let rows: String = trial.runs.iter().map(row_of_run).collect();
            format!("| source | tests | result | log |\n|---|---|---|---|\n{rows}")
        }
        None => format!(
            "| log | command | result | tree | SHA-256 |\n|---|---|---|---|---|\n{}",
            report.sides.map(row).concat()
        ),
    });

    let changes = judgement.changed.iter().flatten();
    blocks.extend(list(
        "Changed files",
        changes.map(|it| format!("{} {}", it.kind, markdown_code(&line(&it.path.to_text())))),
    ));
    blocks.extend(list("Accepted", judgement.accepted.iter().map(|name| markdown_code(&line(name)))));
    blocks.extend(list("Notes", judgement.notes.iter().map(|note| prose(note))));
    blocks.extend(list("Not checked", judgement.not_checked.iter().map(|gap| prose(gap))));
    if judgement.verdict == Verdict::Fixed {
        blocks.push(format!("{READ_THE_CHANGE}\n"));
    }
    blocks.join("\n")
}

/// A finding, with what the two logs say as a diff.
fn finding(finding: &Finding, report: &Report<'_>) -> String {
    let labels = finding.labels.unwrap_or(report.sides.map(|side| &*side.name));
    let mut diff = String::new();
    for ((mark, label), lines) in ['-', '+'].iter().zip(labels).zip(quoted_lines(&finding.quotes)) {
        if !lines.is_empty() {
            diff += &format!("@@ {} @@\n", docket_core::text::for_terminal(&line(label)));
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

fn row_of_run(run: &Run) -> String {
    let [source, tests] = ages_of(run);
    format!("| {source} | {tests} | {} | {} |\n", outline(&run.log), prose(&run.log.name))
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: String = screenful(items).iter().map(|item| format!("- {item}\n")).collect();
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
