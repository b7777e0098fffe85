//! The parts of a reason that only some reporters or verbosities show.
//!
//! Two reasons are compared in each kind of part that both of them have.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Detail {
    /// The rest of a message whose first line is all that some reporters show.
    Explanation,
    ErrorType,
    ErrorCode,
    Properties,
    Cause,
    Suppressed,
    /// An exception that the code under test caught and logged.
    LoggedException,
    /// The code that failed, as the runner quotes it.
    Source,
    /// The failed assertion, where the test gave it a message of its own.
    Assertion,
    /// Further assertions that failed without ending the test.
    SoftAssertions,
    Operands,
    Actual,
    Expected,
    /// The compared values, in a reporter's own notation.
    InspectedValues,
    JsonValues,
    YamlValues,
    Diff,
    InlineDiff,
    /// The line numbers of a diff's hunks.
    DiffPositions,
    /// Some of the items that differ between two collections.
    DifferingItems,
    /// The start of such a list, which the runner cut short.
    FirstDifferingItems,
    /// Every item that differs between two collections. It says all that their elided values would.
    AllDifferences,
    /// What the test printed.
    Output,
    /// What was printed while the test ran, by the test or by anything else.
    UncapturedOutput,
    /// What a process printed as it died.
    LastWords,
    /// The test function on the stack of a crash.
    TestFunction,
    /// The test that had started when its process died.
    RunningTest,
    Package,
}

impl Detail {
    /// Whether it can show what a runner cut from the message, and does not only add to the message.
    pub fn restates_message(self) -> bool {
        !matches!(self, Self::Cause | Self::LoggedException | Self::Output | Self::UncapturedOutput)
    }
}

/// Where a failure was raised, or which of several tests with one name it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    TestDirectory,
    TestFile,
    CodeDirectory,
    CodeFile,
    /// The directory of the test's file, where its name does not show it.
    Directory,
    Function,
    Statement,
    Subtest,
    /// A subtest's description with its values quoted once more, as a parallel worker reports it.
    QuotedSubtest,
    /// The lines of a test's title after the first.
    RestOfTitle,
    /// Whether the test's process exited by itself.
    Ending,
}
