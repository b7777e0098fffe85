//! What task runners and CI systems print around the commands that they run. Nothing here reads tests.

mod framing;
mod headings;
mod job;
mod label;
mod notice;
mod table;

pub(crate) use self::framing::Framing;
pub(crate) use self::headings::Headings;
pub(crate) use self::job::{Job, JobEvent};
pub(crate) use self::label::Label;
pub(crate) use self::notice::{Meaning, Notice, announces_retry, task_exit};
