//! The review card, which keeps a model's first refusal from being lost in a more agreeable retry.

mod answers;
mod brief;
mod check;
mod claims;
mod decide;
mod decisions;
mod ids;
mod near_miss;
mod new;
mod page;
mod passes;
mod record;
mod repeats;
mod review;
mod rules;
mod sentences;
mod splice;
mod structure;

pub use check::{check, get};
pub use decide::decide;
pub use new::new;
pub use rules::RULES;
