//! A reader for each test runner. `docs/adding-a-reader.md` says how to write one.

mod bazel;
mod cargo_test;
mod cpp;
mod ctrf;
mod dotnet;
mod exunit;
pub(crate) mod generic;
mod go_test;
mod gradle;
mod jest;
mod junit_xml;
mod minitest;
mod mocha;
mod nextest;
mod node_test;
mod phpunit;
mod playwright;
mod pytest;
mod report;
mod rspec;
mod runs;
mod rustc;
mod surefire;
mod swift;
mod tap;
mod trx;
mod unittest;
mod vitest;

use self::report::{Printed, Xml};
pub(crate) use self::report::{Progress, Report};
pub(crate) use self::runs::{Closing, Runs};
use crate::testlog::clean::{Cue, Line};

/// Where two readers could close a run on the same line, the earlier one does.
pub(crate) const READERS: &[Row] = &[
    lines::<bazel::Bazel>(),
    lines::<playwright::Playwright>(),
    lines::<dotnet::DotnetTest>(),
    lines::<swift::Swift>(),
    lines::<minitest::Minitest>(),
    lines::<tap::Bats>(),
    lines::<pytest::Pytest>(),
    lines::<unittest::Unittest>(),
    lines::<cargo_test::CargoTest>(),
    lines::<rustc::Rustc>(),
    lines::<surefire::Surefire>(),
    lines::<gradle::Gradle>(),
    lines::<phpunit::Phpunit>(),
    lines::<nextest::Nextest>(),
    lines::<go_test::GoTest>(),
    lines::<cpp::CTest>(),
    lines::<cpp::GoogleTest>(),
    lines::<rspec::RSpec>(),
    lines::<exunit::ExUnit>(),
    lines::<jest::Jest>(),
    lines::<vitest::Vitest>(),
    lines::<jest::JestJson>(),
    lines::<mocha::Mocha>(),
    lines::<mocha::MochaJson>(),
    lines::<mocha::MochaStream>(),
    lines::<node_test::NodeTest>(),
    lines::<tap::Tap>(),
    report::<Xml<junit_xml::JunitXml>>(),
    report::<Xml<trx::Trx>>(),
    report::<ctrf::Ctrf>(),
];

/// Turns one runner's lines into runs. It is shown the lines of other programs too.
pub(crate) trait Reader {
    /// Returns how the lines that can start a claim look. Without a claim, the reader is shown no others.
    fn cues(&self) -> &'static [Cue];

    /// Returns how a line starts if it is a whole run. A task that prints only such a line is still followed.
    fn one_line_runs(&self) -> &'static [&'static str] {
        &[]
    }

    /// Reads a line, and says whether the lines that follow are this runner's.
    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim;

    /// Called if the log ends during a claim. A reader that is sure of its claim closes its run as cut off.
    fn finish(&mut self, runs: &mut Runs);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    None,
    /// The lines could as well be another program's. The reader is reset if another reader closes a run.
    Maybe,
    /// A run has started, so the log is cut off unless the run also ends.
    Sure,
}

pub(crate) struct Row {
    pub(crate) new_reader: fn() -> Box<dyn Reader>,
    /// For a report that is all of the output. It is read as bytes, since its lines can be of any length.
    pub(crate) new_report: Option<fn() -> Box<dyn Report>>,
}

const fn lines<R: Reader + Default + 'static>() -> Row {
    Row { new_reader: || Box::<R>::default(), new_report: None }
}

const fn report<R: Report + Default + 'static>() -> Row {
    Row { new_report: Some(|| Box::<R>::default()), ..lines::<Printed<R>>() }
}
