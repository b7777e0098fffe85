//! Help, the man page and shell completions, all from a tool's flag table.

mod completions;
mod help;
mod man;

pub(crate) use help::{help, usage};

use crate::Tool;
use crate::flag::{Flag, Takes};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

docket_core::named_enum! {
    pub(crate) enum Artifact {
        Man = "man",
        Bash = "bash",
        Zsh = "zsh",
        Fish = "fish",
    }
}

impl Artifact {
    pub(crate) fn render<O>(self, tool: &Tool<O>) -> String {
        match self {
            Self::Man => man::man(tool),
            Self::Bash => completions::bash(tool),
            Self::Zsh => completions::zsh(tool),
            Self::Fish => completions::fish(tool),
        }
    }
}

/// A flag as it is shown, whether the tool's own or one that every tool has.
struct Row {
    long: &'static str,
    short: Option<char>,
    value_name: Option<String>,
    choices: &'static [&'static str],
    takes_path: bool,
    repeatable: bool,
    help: &'static str,
}

impl Row {
    fn of<O>(flag: &Flag<O>) -> Self {
        Self {
            long: flag.long,
            short: flag.short,
            value_name: flag.value_name(),
            choices: if let Takes::Choice(names, _) = flag.takes { names } else { &[] },
            takes_path: matches!(flag.takes, Takes::Path(..)),
            repeatable: flag.repeatable && !matches!(flag.takes, Takes::Nothing(_)),
            help: flag.help,
        }
    }

    /// `-v, --verbose` or `--format json|text`.
    fn spelling(&self) -> String {
        let short = self.short.map(|letter| format!("-{letter}, ")).unwrap_or_default();
        let value = self.value_name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        format!("{short}--{}{value}", self.long)
    }

    fn explanation(&self) -> String {
        format!("{}{}", self.help, if self.repeatable { " (repeatable)" } else { "" })
    }
}

fn rows<O>(tool: &Tool<O>) -> Vec<Row> {
    let common = [
        Flag::<()>::choice(
            "generate",
            Artifact::NAMES,
            "print the man page, or completions for a shell",
            |_, _| {},
        ),
        Flag::switch("help", "print this help", |_| {}).short('h'),
        Flag::switch("version", "print the version", |_| {}).short('V'),
    ];
    tool.flags.iter().map(Row::of).chain(common.iter().map(Row::of)).collect()
}
