//! Why a reply gives no patch.

use std::fmt;

use crate::rule::quote;

#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    /// The line of the reply, if one is at fault.
    pub line: Option<usize>,
    pub cause: Cause,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Cause {
    NoPatch,
    NoChange,
    CutOff,
    StrayLine,
    UnclearDivider,
    NoFileNamed,
    /// A kind of change that has no text form, such as "a binary file".
    Unsupported(&'static str),
    OutOfTree(String),
    NoSuchFile(String),
    AlreadyExists(String),
    Unreadable {
        path: String,
        why: String,
    },
    NotFound {
        path: String,
        missing: Option<String>,
    },
    Ambiguous {
        path: String,
        lines: [usize; 2],
    },
    NoContext(String),
    PartOfFile(String),
    TwoVersions(String),
    TooManyRounds {
        path: String,
        limit: usize,
    },
}

impl Cause {
    pub fn at(self, line: usize) -> Problem {
        Problem { line: Some(line), cause: self }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPatch => {
                write!(out, "there is no patch: no diff, search-and-replace block, or file under its path")
            }
            Self::NoChange => write!(out, "the patch changes nothing"),
            Self::CutOff => write!(out, "the change that starts here is cut off before its end"),
            Self::StrayLine => write!(out, "this looks like a line of a diff, but is outside every hunk"),
            Self::UnclearDivider => write!(out, "this search-and-replace block needs exactly one ======="),
            Self::NoFileNamed => write!(out, "this change does not name its file"),
            Self::Unsupported(what) => write!(out, "a patch may not change {what}"),
            Self::OutOfTree(path) => write!(out, "the path {} leads out of the tree", quote(path)),
            Self::NoSuchFile(path) => write!(out, "the tree has no file {}", quote(path)),
            Self::AlreadyExists(path) => write!(out, "this creates {}, which already exists", quote(path)),
            Self::Unreadable { path, why } => write!(out, "cannot patch {}: {why}", quote(path)),
            Self::NotFound { path, missing: Some(line) } => {
                write!(out, "this change does not apply: {} has no line {}", quote(path), quote(line))
            }
            Self::NotFound { path, missing: None } => {
                write!(out, "this change does not apply: {} does not have its lines as shown", quote(path))
            }
            Self::Ambiguous { path, lines: [first, second] } => write!(
                out,
                "the place is ambiguous: this change matches {} at line {first} and again at line {second}",
                quote(path)
            ),
            Self::NoContext(path) => {
                write!(out, "the place is ambiguous: nothing shows where in {} these lines go", quote(path))
            }
            Self::PartOfFile(path) => write!(
                out,
                "the place is ambiguous: this block is only part of {}, and would replace all of it",
                quote(path)
            ),
            Self::TwoVersions(path) => {
                write!(out, "the reply is ambiguous: this is a second, different version of {}", quote(path))
            }
            Self::TooManyRounds { path, limit } => {
                write!(out, "more than the limit of {limit} changes to {} build on each other", quote(path))
            }
        }
    }
}

impl Problem {
    /// Whether the reply has nothing of a patch, not even a broken one.
    pub fn is_no_patch(&self) -> bool {
        self.cause == Cause::NoPatch
    }

    /// The message for a reply that is called `name`.
    pub fn message(&self, name: impl fmt::Display) -> String {
        match self.line {
            Some(line) => format!("{name}, line {line}: {}", self.cause),
            None => format!("{name}: {}", self.cause),
        }
    }
}
