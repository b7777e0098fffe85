//! What Rust's compiler and test harness print.

pub(crate) mod panic;
pub(crate) mod process;

/// Returns the words beside the compiler's carets, which hold the values: "expected `u32`, found `&str`".
pub(crate) fn label(trimmed: &str) -> Option<&str> {
    Some(
        trimmed
            .strip_prefix('|')
            .filter(|it| it.contains('^'))?
            .trim_start_matches([' ', '^', '-', '|', '_']),
    )
}
