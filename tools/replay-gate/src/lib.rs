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
//! | [`checks`] | pure functions from the aligned logs and the patch to findings |
//! | [`verdict`] | runs the checks, and decides which finding prevails |
//! | [`render`] | writes a judgement as text, JSON or Markdown |
//! | [`flags`], [`gate`] | the command line |

pub mod align;
pub mod checks;
pub mod finding;
pub mod flags;
pub mod gate;
pub mod noise;
pub mod render;
pub mod side;
pub mod verdict;
