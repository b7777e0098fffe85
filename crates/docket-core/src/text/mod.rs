//! Text as people save it, and text made safe to show.

mod encoding;
mod escape;
mod stream;

pub use encoding::{Encoding, decode, decode_8bit};
pub use escape::{
    count, for_github, for_github_property, for_markdown, for_terminal, markdown_code, markdown_fence,
    shorten,
};
pub use stream::Unmarked;
