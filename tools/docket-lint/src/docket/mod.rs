//! The retry docket: its rules, its evidence, and its life from `--new` to `--close`.

mod brief;
mod check;
mod close;
mod evidence;
mod new;
mod page;
mod people;
mod record;
mod rules;
mod syntax;
mod values;

pub use check::{check, get};
pub use close::{close, record_removal};
pub use evidence::Evidence;
pub use new::new;
pub use rules::RULES;
