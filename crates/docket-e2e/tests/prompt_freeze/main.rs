//! prompt-freeze, as its users run it.

mod canonical;
