//! How programming languages word their errors and stack frames. Nothing here opens or closes a run.

pub(crate) mod block;
pub(crate) mod javascript;
pub(crate) mod jvm;
pub(crate) mod last_words;
pub(crate) mod origin;
pub(crate) mod printed;
pub(crate) mod python;
pub(crate) mod rust_panic;
