//! What is kept of the output that no runner's reader knows.

use super::Run;

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub lines: Vec<ExcerptLine>,
    /// The totals, and the checks that the output marks as passed, failed or skipped.
    pub results: Run,
    /// It has an error, or the output of a step that a wrapper reports as failed.
    pub shows_cause: bool,
    /// The output counts failures, and has no other error that could say which they are.
    pub only_counts_failures: bool,
    /// There were more errors than could be kept.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub text: String,
    pub role: Role,
    /// The line says that a check failed, and does not only add to the line above it.
    pub is_result: bool,
    /// If the line only says what a program is doing, the word that it starts with, such as `running`.
    pub progress: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Another log of the same failure need not have this line, but may not have a different one in its place.
    Nearby,
    /// It leads up to an error, follows one, or ends the output.
    Context,
    Error,
    /// An error that says that a program, module or header is missing, or that the code did not compile.
    StartupError,
}

impl Excerpt {
    /// Returns the errors with their context. These lines must recur for a failure to be the same.
    pub fn required_lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.lines_from(Role::Context)
    }

    pub fn errors(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.lines_from(Role::Error)
    }

    pub fn startup_errors(&self) -> impl Iterator<Item = &str> {
        self.lines_from(Role::StartupError)
    }

    fn lines_from(&self, least: Role) -> impl DoubleEndedIterator<Item = &str> {
        self.lines.iter().filter(move |line| line.role >= least).map(|line| line.text.as_str())
    }
}
