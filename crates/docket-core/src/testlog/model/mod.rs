//! The model that every reader fills. It is the same for every runner.

mod name;
mod reason;
mod run;

pub use self::name::{Name, SOME_FOLDER};
pub(crate) use self::reason::Overflow;
pub use self::reason::{CUT, Reason};
pub use self::run::{
    Counts, Demand, Ending, Error, ErrorKind, Evidence, Outcome, Run, Runner, Test, WITHIN, in_task,
};
