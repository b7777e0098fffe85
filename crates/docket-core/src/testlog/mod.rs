//! What a log says about the tests that ran.
//!
//! Data flows one way. Each module below may use only those that are listed before it:
//!
//! | module | job |
//! |---|---|
//! | `model` | runs, tests and reasons, the same for every runner |
//! | `clean` | turns text into lines without colour, redraws or CI prefixes |
//! | `languages` | knows how each programming language words errors and stack frames |
//! | `readers` | fills the model from one runner's lines, or from output that no reader knows |
//! | `wrappers` | knows the labels, headings and closing lines of task runners and CI systems |
//! | `read` | takes one log through all of the above, in one pass |

mod clean;
mod languages;
mod model;
mod read;
mod readers;
mod wrappers;

pub use self::clean::{Lines, draw};
pub use self::model::*;
pub use self::read::{Reading, State, read, read_with};
