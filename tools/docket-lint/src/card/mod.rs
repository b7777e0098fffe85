//! The review card, which keeps a model's first refusal from being lost in a more agreeable retry.

mod answers;
mod brief;
mod check;
mod claims;
mod hand_back;
mod new;
mod page;
mod passes;
mod record;
mod review;
mod rules;
mod sentences;

pub use check::{check, get};
pub use hand_back::hand_back;
pub use new::new;
pub use rules::RULES;
