//! Completions for bash, zsh and fish.

use super::{Row, rows};
use crate::Tool;

pub(super) fn bash<O>(tool: &Tool<O>) -> String {
    let rows = rows(tool);
    let function = format!("_{}", tool.name.replace('-', "_"));
    let offer = |words: &str| format!("COMPREPLY=($(compgen -W '{words}' -- \"$word\"))");
    let choices: String = rows
        .iter()
        .filter(|row| !row.choices.is_empty())
        .map(|row| format!("    --{}) {}; return ;;\n", row.long, offer(&row.choices.join(" "))))
        .collect();
    let flags: Vec<_> = rows.iter().map(|row| format!("--{}", row.long)).collect();
    format!(
        "{function}() {{\n  local word=${{COMP_WORDS[COMP_CWORD]}}\n  case ${{COMP_WORDS[COMP_CWORD-1]}} in\n\
         {choices}  esac\n  if [[ $word == -* ]]; then {}; fi\n}}\ncomplete -o default -F {function} {}\n",
        offer(&flags.join(" ")),
        tool.name
    )
}

pub(super) fn zsh<O>(tool: &Tool<O>) -> String {
    let specification = |row: &Row| {
        let help = row.help.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
        let value = match &row.value_name {
            None => String::new(),
            Some(name) if row.takes_path => format!(":{name}:_files"),
            Some(_) if !row.choices.is_empty() => format!(":{}:({})", row.long, row.choices.join(" ")),
            Some(name) => format!(":{name}: "),
        };
        let text = format!("{}--{}[{help}]{value}", if row.repeatable { "*" } else { "" }, row.long);
        format!("  '{}' \\\n", text.replace('\'', r"'\''"))
    };
    let flags: String = rows(tool).iter().map(specification).collect();
    format!("#compdef {}\n_arguments -S \\\n{flags}  '*:file:_files'\n", tool.name)
}

pub(super) fn fish<O>(tool: &Tool<O>) -> String {
    let line = |row: &Row| {
        let short = row.short.map(|letter| format!(" -s {letter}")).unwrap_or_default();
        let value = match row.value_name {
            None => String::new(),
            Some(_) if row.takes_path => " -r".into(),
            Some(_) => format!(" -x -a '{}'", row.choices.join(" ")),
        };
        let help = row.help.replace('\\', "\\\\").replace('\'', "\\'");
        format!("complete -c {} -l {}{short}{value} -d '{help}'\n", tool.name, row.long)
    };
    rows(tool).iter().map(line).collect()
}
