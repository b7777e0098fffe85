//! Text as people save it, and text made safe to show.

mod any_of;
mod encoding;
mod escape;

pub use any_of::AnyOf;
pub use encoding::{Encoding, decode, decode_8bit, decode_stream};
pub use escape::{
    count, for_github, for_github_property, for_markdown, for_terminal, markdown_code, markdown_fence,
    shorten,
};
