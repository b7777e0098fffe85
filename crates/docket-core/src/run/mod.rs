//! What a log says about the tests that ran.
//!
//! Bytes become clean lines (`lines`), which are sorted by the task that printed them (`tasks`) and offered
//! to a reader per test runner (`dispatch`, `readers`). Readers fill one neutral model (`model`) and decide
//! nothing. Output that no reader claims is kept as an `excerpt`. `reading` holds all that against the
//! recorded exit code.

mod crash;
mod cues;
mod dispatch;
mod excerpt;
mod last_words;
mod lines;
mod model;
mod name;
mod readers;
mod reading;
mod reason;
mod search;
mod tasks;
mod text_hash;

pub use excerpt::{Excerpt, ExcerptLine, Role, Totals, without_duration};
pub use lines::draw;
pub use model::{Counts, Demand, Ending, Error, ErrorKind, Outcome, Run, Runner, Test, WITHIN, in_task};
pub use name::{Name, SOME_FOLDER};
pub use reading::{Failure, Reading, State, read, read_with};
pub use reason::{CUT, Reason};
