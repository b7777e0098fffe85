//! The man page.

use super::{VERSION, rows};
use crate::Tool;

const TOOLS: [&str; 5] = ["docket-lint", "log-capture", "prompt-freeze", "replay-gate", "tree-fp"];

pub(super) fn man<O>(tool: &Tool<O>) -> String {
    let name = roff(tool.name);
    let mut page =
        format!(".TH {} 1 \"\" \"Docket {VERSION}\" \"Docket Manual\"\n", tool.name.to_uppercase());
    page += &format!(".SH NAME\n{name} \\- {}\n.SH SYNOPSIS\n", roff(tool.summary));
    let forms: Vec<_> = tool.usage.iter().map(|form| format!("\\fB{name}\\fR {}\n", roff(form))).collect();
    page += &forms.join(".br\n");
    page += ".SH DESCRIPTION\n";
    let paragraphs: Vec<_> = tool.description.split("\n\n").map(|paragraph| roff(paragraph) + "\n").collect();
    page += &paragraphs.join(".PP\n");
    page += ".SH OPTIONS\n";
    page.extend(rows(tool).iter().map(|row| definition(&row.spelling(), &row.explanation())));
    page += ".SH EXAMPLES\n";
    for (purpose, commands) in tool.examples {
        page += &format!(".TP\n{}\n.nf\n{}\n.fi\n", roff(purpose), roff(commands));
    }
    page += ".SH EXIT STATUS\n";
    page.extend(tool.statuses.iter().map(|(status, meaning)| definition(status, meaning)));
    let others = TOOLS.iter().filter(|other| **other != tool.name);
    let others: Vec<_> = others.map(|other| format!("\\fB{}\\fR(1)", roff(other))).collect();
    page + ".SH SEE ALSO\n" + &others.join(",\n") + "\n"
}

fn definition(term: &str, meaning: &str) -> String {
    format!(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning))
}

/// Text that roff prints as it stands, with hyphens and quotes that can be pasted into a shell.
fn roff(text: &str) -> String {
    let text = text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").replace('`', "\\(ga");
    let guard = |line: &str| format!("{}{line}", if line.starts_with('.') { "\\&" } else { "" });
    text.lines().map(guard).collect::<Vec<_>>().join("\n")
}
