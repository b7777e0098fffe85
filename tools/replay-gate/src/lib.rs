//! The library behind `replay-gate`. Its API is not stable.
//!
//! Data flows one way. Each module below may use only those that are listed before it:
//!
//! | module | job |
//! |---|---|
//! | [`side`] | loads one log and its manifest |
//! | [`finding`] | the verdicts, and what a check returns |
//! | [`noise`] | tells whether two texts differ only in what changes from run to run |
//! | [`align`] | pairs the tasks, runs and tests of two logs |
//! | [`patch`] | the changed files, their roles and the rules on them |
//! | [`checks`] | pure functions from the aligned logs and the patch to findings |
//! | [`verdict`] | runs the checks, and decides which finding prevails |
//! | [`replay`] | the scratch copy, and running the tests in it |
//! | [`since`] | judges the runs of `--since` |
//! | [`render`] | writes a judgement as text, JSON, Markdown or annotations |
//! | [`hook`] | answers a coding assistant's events |
//! | [`flags`], [`gate`] | the command line |

pub mod align;
pub mod checks;
pub mod finding;
pub mod flags;
pub mod gate;
pub mod hook;
pub mod noise;
pub mod patch;
pub mod render;
pub mod replay;
pub mod side;
pub mod since;
pub mod verdict;
