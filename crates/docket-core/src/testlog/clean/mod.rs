//! Turns bytes into lines as a person saw them, without colour, redraws or the prefixes of CI systems.

mod carets;
mod cues;
mod line;
mod padded;
mod prefix;
mod recent;
mod splitter;
mod terminal;

pub(crate) use self::cues::{Cue, Cues};
pub(crate) use self::line::{Clean, Line, counted, indent, is_decimal};
pub(crate) use self::prefix::after_space;
pub(crate) use self::recent::Recent;
pub use self::splitter::Lines;
pub(crate) use self::splitter::{Splitter, abridged};
pub use self::terminal::draw;
pub(crate) use self::terminal::drawn;
