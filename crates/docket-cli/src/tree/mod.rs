//! The tree that a command runs in: where it starts, and what `tree-fp` finds in it.

mod root;
mod tree_fp;

pub use root::Root;
pub use tree_fp::{Listing, TreeFp};
