//! A row of a tool's flag table.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::{Error, Result};

/// One flag: its spelling, its help, and how it is stored in the tool's options `O`.
pub struct Flag<O> {
    pub(crate) long: &'static str,
    pub(crate) short: Option<char>,
    pub(crate) help: &'static str,
    pub(crate) takes: Takes<O>,
    pub(crate) repeatable: bool,
    pub(crate) precedes_command: bool,
}

pub(crate) enum Takes<O> {
    Nothing(fn(&mut O)),
    Text(&'static str, fn(&mut O, String)),
    Path(&'static str, fn(&mut O, PathBuf)),
    Choice(&'static [&'static str], fn(&mut O, &str)),
}

impl<O> Flag<O> {
    const fn new(long: &'static str, help: &'static str, takes: Takes<O>) -> Self {
        Self { long, short: None, help, takes, repeatable: false, precedes_command: false }
    }

    pub const fn switch(long: &'static str, help: &'static str, set: fn(&mut O)) -> Self {
        Self::new(long, help, Takes::Nothing(set)).repeatable()
    }

    pub const fn text(
        long: &'static str,
        value: &'static str,
        help: &'static str,
        set: fn(&mut O, String),
    ) -> Self {
        Self::new(long, help, Takes::Text(value, set))
    }

    /// Takes a path, which need not be UTF-8 and may not be empty.
    pub const fn path(
        long: &'static str,
        value: &'static str,
        help: &'static str,
        set: fn(&mut O, PathBuf),
    ) -> Self {
        Self::new(long, help, Takes::Path(value, set))
    }

    /// Takes one of `names`; `set` sees no other.
    pub const fn choice(
        long: &'static str,
        names: &'static [&'static str],
        help: &'static str,
        set: fn(&mut O, &str),
    ) -> Self {
        Self::new(long, help, Takes::Choice(names, set))
    }

    pub const fn short(mut self, letter: char) -> Self {
        self.short = Some(letter);
        self
    }

    /// May be given more than once. Otherwise a second value is an error, since one would be dropped unseen.
    pub const fn repeatable(mut self) -> Self {
        self.repeatable = true;
        self
    }

    /// Once it is given, the first operand starts a command, whose own flags are left alone.
    pub const fn precedes_command(mut self) -> Self {
        self.precedes_command = true;
        self
    }

    /// What stands for the value in help.
    pub(crate) fn value_name(&self) -> Option<String> {
        match self.takes {
            Takes::Nothing(_) => None,
            Takes::Text(name, _) | Takes::Path(name, _) => Some(name.into()),
            Takes::Choice(names, _) => Some(names.join("|")),
        }
    }

    pub(crate) fn apply(&self, options: &mut O, parser: &mut lexopt::Parser) -> Result<()> {
        let long = self.long;
        match self.takes {
            Takes::Nothing(set) => set(options),
            Takes::Text(_, set) => set(options, self.utf8(parser.value()?)?),
            Takes::Path(name, set) => match parser.value()? {
                value if value.is_empty() => {
                    return Err(Error::usage(format!("the {name} of --{long} is empty")));
                }
                value => set(options, value.into()),
            },
            Takes::Choice(names, set) => set(options, choose(long, names, &parser.value()?)?),
        }
        Ok(())
    }

    fn utf8(&self, value: OsString) -> Result<String> {
        value.into_string().map_err(|_| Error::usage(format!("the value of --{} is not UTF-8", self.long)))
    }
}

pub(crate) fn choose(long: &str, names: &[&'static str], value: &OsString) -> Result<&'static str> {
    names.iter().copied().find(|name| value == name).ok_or_else(|| {
        Error::usage(format!("--{long} takes one of {}, not '{}'", names.join(", "), value.display()))
    })
}
