//! The stored log: a header, the command's output, and perhaps its manifest.

mod header;
mod stream;
mod tree;

pub use header::{Header, Probe, Record};
pub use stream::{Contents, Damage, read};
pub use tree::tree_changes;
