//! How programs in any language word their errors, totals and results.

mod errors;
mod excerpt;
mod kinds;
mod marks;
mod tail;
mod totals;

pub(crate) use self::errors::{is_fatal, is_final_error};
pub(crate) use self::excerpt::{excerpt_lines, is_error, reason};
pub(crate) use self::marks::mark;
pub(crate) use self::tail::Tail;
pub(crate) use self::totals::{has_totals, totals};

use super::pattern;
