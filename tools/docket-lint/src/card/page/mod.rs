//! Showing a review: each claim beside what the second pass said of it, and whether the owner can approve.

mod claims;
mod draw;
mod html;
mod json;
mod markdown;
mod summary;
mod terminal;

pub use html::html;
pub use json::json;
pub use markdown::markdown;
pub use terminal::side_by_side;
