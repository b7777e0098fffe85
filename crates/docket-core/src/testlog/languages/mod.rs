//! How programming languages and their test libraries word errors and stack frames.
//! Nothing here opens or closes a run.

pub(crate) mod block;
pub(crate) mod cpp;
pub(crate) mod dotnet;
pub(crate) mod go;
pub(crate) mod javascript;
pub(crate) mod jvm;
pub(crate) mod last_words;
pub(crate) mod origin;
pub(crate) mod php;
pub(crate) mod plain;
pub(crate) mod printed;
pub(crate) mod python;
pub(crate) mod rust;
pub(crate) mod signal;
pub(crate) mod xml;

/// Declares a regular expression that is compiled on first use. Its classes and word boundaries are ASCII.
macro_rules! pattern {
    ($(#[$meta:meta])* $name:ident = $($part:literal)+) => {
        $(#[$meta])*
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let pattern = concat!($($part),+).replace(r"\d", "[0-9]").replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&pattern).expect("the pattern is valid")
        });
    };
}
use pattern;
