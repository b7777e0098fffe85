//! What every Docket tool does alike: flags, help, errors, output, and reading and replacing files.
//!
//! It is published so that the tools can be, and its API is not stable.

pub mod build_caches;
pub mod clock;
pub mod content;
mod error;
pub mod evidence;
pub mod files;
mod flag;
mod generate;
pub mod git;
mod input;
pub mod output;
pub mod programs;
pub mod secrets;
mod tool;
pub mod tree;

pub use error::{Context, Error, Result};
pub use flag::Flag;
pub use input::{Input, PROMPT_LIMIT, RECORD_LIMIT};
pub use tool::{Status, Tool};
