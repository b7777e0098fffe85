//! A tool's description, and the one path from its command line to its exit status.

use std::ffi::OsString;
use std::process::ExitCode;

use lexopt::Arg;

use crate::flag::{Flag, choose};
use crate::generate::{self, Artifact};
use crate::{Error, Result, output};

/// An exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Status(pub u8);

impl Status {
    pub const YES: Self = Self(0);
    pub const NO: Self = Self(1);
    pub const CANNOT_TELL: Self = Self(2);
}

/// All that parsing, `--help`, the man page and the completions know of a tool with options `O`.
pub struct Tool<O: 'static> {
    pub name: &'static str,
    /// One lower-case line.
    pub summary: &'static str,
    /// Paragraphs, with a blank line between them.
    pub description: &'static str,
    /// Each form of the command line, without the tool's name.
    pub usage: &'static [&'static str],
    pub flags: &'static [Flag<O>],
    /// For a tool that runs a command: how many operands precede it. The command's own flags are left alone.
    pub command_after: Option<usize>,
    /// What each example is for, and its command lines.
    pub examples: &'static [(&'static str, &'static str)],
    /// Each exit status, and what it means.
    pub statuses: &'static [(&'static str, &'static str)],
    /// The status for any [`Error`].
    pub cannot_tell: Status,
}

enum Request<O> {
    Run(O, Vec<OsString>),
    Print(String),
}

impl<O: Default> Tool<O> {
    /// Parses the command line, calls `run` with the options and operands, and reports any error.
    pub fn main(&self, run: impl FnOnce(O, Vec<OsString>) -> Result<Status>) -> ExitCode {
        output::set_tool_name(self.name);
        let cannot_tell = self.cannot_tell;
        // A bug must not end with a status that a Makefile could take for an answer.
        std::panic::set_hook(Box::new(move |panic| {
            output::note(format_args!("internal error, please report it: {panic}"));
            std::process::exit(cannot_tell.0.into());
        }));
        let result = self.parse(lexopt::Parser::from_env()).and_then(|request| match request {
            Request::Run(options, operands) => run(options, operands),
            Request::Print(text) => output::print(text).map(|()| Status::YES),
        });
        let status = result.unwrap_or_else(|error| {
            output::report(&error);
            if error.is_usage {
                output::explain(&format!("{}See '{} --help'.\n", generate::usage(self), self.name));
            }
            cannot_tell
        });
        ExitCode::from(status.0)
    }

    fn parse(&self, mut parser: lexopt::Parser) -> Result<Request<O>> {
        let (mut options, mut operands, mut given) = (O::default(), Vec::new(), Vec::new());
        let mut command_after = self.command_after;
        while let Some(argument) = parser.next()? {
            let flag = match argument {
                Arg::Value(operand) => {
                    let starts_command = command_after == Some(operands.len());
                    operands.push(operand);
                    if starts_command {
                        operands.extend(parser.raw_args()?);
                    }
                    continue;
                }
                Arg::Short('h') | Arg::Long("help") => return Ok(Request::Print(generate::help(self))),
                Arg::Short('V') | Arg::Long("version") => {
                    return Ok(Request::Print(format!("{} {}\n", self.name, generate::VERSION)));
                }
                Arg::Long("generate") => {
                    let artifact =
                        Artifact::from_name(choose("generate", Artifact::NAMES, &parser.value()?)?);
                    return Ok(Request::Print(artifact.map(|it| it.render(self)).unwrap_or_default()));
                }
                Arg::Short(letter) => self.flags.iter().find(|flag| flag.short == Some(letter)),
                Arg::Long(name) => self.flags.iter().find(|flag| flag.long == name),
            };
            let flag = flag.ok_or_else(|| self.unknown(argument))?;
            if !flag.repeatable && given.contains(&flag.long) {
                return Err(Error::usage(format!("--{} is given twice", flag.long)));
            }
            given.push(flag.long);
            command_after = command_after.or(flag.precedes_command.then_some(0));
            flag.apply(&mut options, &mut parser)?;
        }
        Ok(Request::Run(options, operands))
    }

    fn unknown(&self, argument: Arg<'_>) -> Error {
        let shared_start = |flag: &Flag<O>| match argument {
            Arg::Long(name) => name.bytes().zip(flag.long.bytes()).take_while(|(a, b)| a == b).count(),
            _ => 0,
        };
        let nearest = self.flags.iter().rev().max_by_key(|flag| shared_start(flag));
        let nearest = nearest.filter(|flag| shared_start(flag) >= 3);
        let error = Error::from(argument.unexpected());
        match nearest {
            Some(flag) => error.hint(format!("did you mean --{}?", flag.long)),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOOL: Tool<Vec<String>> = Tool {
        name: "wrap",
        summary: "",
        description: "",
        usage: &[],
        flags: &[
            Flag::<Vec<String>>::switch("quiet", "", |seen| seen.push("quiet".into())).short('q'),
            Flag::choice("expect", &["pass", "fail"], "", |seen, value| seen.push(value.into())),
        ],
        command_after: Some(1),
        examples: &[],
        statuses: &[],
        cannot_tell: Status::CANNOT_TELL,
    };

    fn parse(line: &str) -> String {
        match TOOL.parse(lexopt::Parser::from_args(line.split(' '))) {
            Ok(Request::Run(options, operands)) => format!("{options:?} {operands:?}"),
            Ok(Request::Print(text)) => text,
            Err(error) => format!("{} {:?}", error.message, error.hints),
        }
    }

    #[test]
    fn a_wrapped_command_keeps_its_flags() {
        assert_eq!(
            parse("-q x --expect=fail ls -q --help"),
            r#"["quiet", "fail"] ["x", "ls", "-q", "--help"]"#
        );
        assert_eq!(parse("x -- -q -- y"), r#"[] ["x", "-q", "--", "y"]"#);
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(parse("--expect pass --expect fail"), "--expect is given twice []");
        assert_eq!(parse("--expect red"), "--expect takes one of pass, fail, not 'red' []");
        assert_eq!(parse("--expected"), r#"invalid option '--expected' ["did you mean --expect?"]"#);
    }
}
