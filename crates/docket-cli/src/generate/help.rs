//! `--help`.

use super::rows;
use crate::Tool;

const WIDTH: usize = 80;

pub(crate) fn usage<O>(tool: &Tool<O>) -> String {
    let lead = |index| if index == 0 { "usage:" } else { "      " };
    tool.usage
        .iter()
        .enumerate()
        .map(|(index, form)| format!("{} {} {form}\n", lead(index), tool.name))
        .collect()
}

pub(crate) fn help<O>(tool: &Tool<O>) -> String {
    let mut text = format!("{}: {}\n\n{}", tool.name, tool.summary, usage(tool));
    for paragraph in tool.description.split("\n\n") {
        text += &format!("\n{}", wrap(paragraph, 0));
    }
    text += "\nOptions:\n";
    for row in rows(tool) {
        text += &definition(&row.spelling(), &row.explanation(), 24);
    }
    text += "\nExamples:\n";
    for (purpose, commands) in tool.examples {
        text += &format!("  # {purpose}\n");
        text.extend(commands.lines().map(|command| format!("  {command}\n")));
        text += "\n";
    }
    text += "Exit status:\n";
    let column = tool.statuses.iter().map(|(status, _)| status.len() + 4).max().unwrap_or(0);
    text.extend(tool.statuses.iter().map(|(status, meaning)| definition(status, meaning, column)));
    text
}

/// A term, with its meaning from `column` on: beside it if there is room, otherwise below.
fn definition(term: &str, meaning: &str, column: usize) -> String {
    let meaning = wrap(meaning, column);
    match column.checked_sub(term.len() + 4) {
        Some(padding) => format!("  {term}  {:padding$}{}", "", meaning.trim_start()),
        None => format!("  {term}\n{meaning}"),
    }
}

fn wrap(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= WIDTH => line.extend([" ", word]),
            _ => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines.join("\n") + "\n"
}
