//! The stored log: a header, the command's output, and perhaps its manifest.

mod header;
mod lines;
mod stream;
#[cfg(test)]
mod tests;
mod tree;

pub use header::{Header, Packages, Probe, Record};
pub use stream::{Contents, Damage, read, read_header};
pub use tree::tree_changes;
