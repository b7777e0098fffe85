//! A reader per test runner. `docs/adding-a-reader.md` says how to write one.

#[cfg(test)]
mod account;
mod bats;
mod cargo_test;
mod ctest;
mod exunit;
pub(crate) mod generic;
mod go_test;
mod google_test;
mod gradle;
mod jest;
mod junit_xml;
mod mocha;
mod nextest;
mod node_test;
mod phpunit;
mod pytest;
mod rspec;
pub(crate) mod rustc;
mod surefire;
mod tap;
mod unittest;
mod vitest;

pub(crate) use self::junit_xml::{RUNNER as JUNIT_XML, Report};
pub(crate) use self::rustc::RUNNER as RUSTC;
pub(crate) use self::tap::RUNNER as TAP;
use crate::testlog::clean::Line;
pub(crate) use crate::testlog::read::Runs;
use crate::testlog::search::Search;

/// Where two readers could close a run on the same line, the earlier one gets it.
pub(crate) const READERS: &[fn() -> Box<dyn Reader>] = &[
    // Its `1 skipped in 2 seconds` is also how an old pytest ends.
    new::<bats::Bats>,
    new::<pytest::Pytest>,
    new::<unittest::Unittest>,
    new::<cargo_test::CargoTest>,
    new::<rustc::Rustc>,
    new::<surefire::Surefire>,
    new::<gradle::Gradle>,
    new::<phpunit::Phpunit>,
    new::<nextest::Nextest>,
    new::<go_test::GoTest>,
    new::<ctest::CTest>,
    new::<google_test::GoogleTest>,
    new::<rspec::RSpec>,
    new::<exunit::ExUnit>,
    new::<jest::Jest>,
    new::<vitest::Vitest>,
    new::<jest::JestJson>,
    new::<mocha::Mocha>,
    new::<mocha::MochaJson>,
    new::<mocha::MochaStream>,
    new::<node_test::NodeTest>,
    new::<tap::Tap>,
    new::<junit_xml::Printed>,
];

/// In the order of the log. Unlike a `BTreeMap`, it adds little code for each type that it holds.
pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;

fn new<R: Reader + Default + 'static>() -> Box<dyn Reader> {
    Box::<R>::default()
}

/// Turns one runner's lines into runs. It sees other runners' lines and build noise too.
pub(crate) trait Reader {
    /// What the lines that could open a claim look like. Without a claim, a reader may be shown no others.
    fn cues(&self) -> &'static [Cue];

    /// Takes in a line, and says whether the lines that follow are this runner's.
    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim;

    /// The log has ended during a claim. A reader that is sure of it closes its run as cut off.
    fn finish(&mut self, runs: &mut Runs);
}

/// How a line starts or ends, without its indentation. A digit stands for any digit.
pub(crate) enum Cue {
    Start(&'static str),
    End(&'static str),
    /// An empty line, for a runner whose output starts with nothing more telling.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    None,
    /// The lines could as well be another program's. The reader is reset if another closes a run.
    Maybe,
    /// A run has started, so the log is cut off unless it also ends.
    Sure,
}

/// Whether `text` is a number such as `12` or `-0.25`.
fn is_decimal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.bytes().all(|it| it.is_ascii_digit() || it == b'.')
}

/// The number and the words of "3 passed".
fn counted(text: &str) -> Option<(u32, &str)> {
    let (number, words) = text.trim().cut(" ")?;
    Some((number.parse().ok()?, words))
}
