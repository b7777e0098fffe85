//! The retry docket: its rules, its evidence, and its life from `--new` to `--close`.

mod brief;
mod check;
mod close;
mod evidence;
mod fields;
mod new;
mod page;
mod record;
mod rules;
mod syntax;
mod values;

pub use check::{check, get};
pub use close::{append, close, record_removal};
pub use evidence::{Evidence, Log};
pub use fields::Fields;
pub use new::{draft, git_user, new};
pub use rules::{RULES, is_production};
pub use syntax::Key;
pub use values::NEVER_MADE;
