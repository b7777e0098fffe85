//! The model that every reader fills. It is the same for every runner.

mod counts;
mod detail;
mod excerpt;
mod long_text;
mod name;
mod reason;
mod run;
mod runner;
mod test;

pub use self::counts::{Counts, Outcome};
pub use self::detail::{Detail, Place};
pub use self::excerpt::{Excerpt, ExcerptLine, Role};
pub(crate) use self::long_text::{Checksum, fold_into};
pub use self::name::{Name, SOME_FOLDER};
pub use self::reason::{CUT, Reason};
pub use self::run::{
    Attempt, Counting, Ending, Evidence, Heading, Run, Verbosity, WITHIN, hash_in_any_order, in_task,
};
pub use self::runner::{EarlyStop, Listing, Runner, RunnerKind, TargetNames};
pub use self::test::{Error, ErrorKind, Expectation, Failure, Test};

/// A map that keeps the order of the log, with a hash that is cheap enough to compute for every line.
pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
