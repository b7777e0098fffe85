//! JSON that people edit by hand, and the canonical form that a schema is hashed in.
//!
//! serde_json keeps the last of two equal keys, forgets where a value stood, and rounds large integers.
//! A record's reader can afford none of these, so reading is done here. Writing is left to serde_json.

mod canonical;
mod error;
mod parse;
#[cfg(test)]
mod tests;
mod value;

pub use error::{Cause, Error, Place};
pub use parse::{NESTING_LIMIT, parse};
pub use value::{Data, Member, Number, Value};
