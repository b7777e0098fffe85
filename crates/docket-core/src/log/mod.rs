//! The stored log: a header, the command's output, and perhaps its manifest.

mod by_products;
mod header;
mod lines;
mod stream;
#[cfg(test)]
mod tests;
mod tree;

pub use by_products::{Installations, is_by_product, is_source};
pub use header::{Header, Probe, Record};
pub use stream::{Contents, Damage, read, read_header};
pub use tree::tree_changes;
