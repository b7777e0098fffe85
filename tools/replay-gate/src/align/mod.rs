//! Pairs the tasks, runs, tests and lines of two logs. Where there is a list of two, the first log's part comes first.

mod attempts;
mod excerpts;
mod failures;
mod headings;
mod likes;
mod names;
mod runs;
mod tasks;

pub use self::attempts::without_retries;
pub use self::excerpts::{Excerpts, shape};
pub use self::failures::{FailurePair, pair_failures};
pub use self::likes::{Like, Likes};
pub use self::names::{Group, group_names};
pub use self::runs::{fingerprints, pair_runs};
pub use self::tasks::Tasks;

/// The indexes of the two logs.
pub const FIRST: usize = 0;
pub const SECOND: usize = 1;
