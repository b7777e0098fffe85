//! Pairs the tasks, runs and tests of two logs.

mod names;
mod runs;
mod tasks;

pub use self::names::{Group, group_names, may_be_one_file};
pub use self::runs::pair_runs;
pub use self::tasks::Tasks;
