//! The id that git would give a file's content, after the conversions that its attributes ask for.

mod content;
mod lfs;
mod line_ends;

use std::io;

use docket_core::manifest::ObjectId;
use gix::filter::plumbing::{ident, worktree};
use gix::hash::Kind;

pub use content::Content;
pub use line_ends::LineEnds;

/// What happens to a file on its way into git, in the order that it happens.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Conversion {
    pub filter: Option<String>,
    pub encoding: Option<String>,
    pub line_ends: LineEnds,
    pub ident: bool,
}

impl Conversion {
    pub fn is_lfs(&self) -> bool {
        self.filter.as_deref() == Some("lfs")
    }

    /// The attribute that [`Self::id`] has to pass over, if any.
    pub fn unsupported(&self) -> Option<String> {
        let filter = self.filter.as_ref().filter(|_| !self.is_lfs());
        let encoding =
            self.encoding.as_ref().filter(|name| worktree::encoding::for_label(name.as_str()).is_err());
        filter
            .map(|name| format!("filter={name}"))
            .or(encoding.map(|name| format!("working-tree-encoding={name}")))
    }

    pub fn id(&self, content: &Content, kind: Kind) -> io::Result<ObjectId> {
        if self.is_lfs() {
            return lfs::pointer_to(content)?.as_ref().unwrap_or(content).id(kind);
        }
        let decoded = self.decode(content)?;
        let content = decoded.as_ref().unwrap_or(content);
        let removed = self.line_ends.count_removed(content)?;
        if !self.ident {
            return line_ends::id_without(removed, content, kind);
        }
        let mut text = content.to_vec()?;
        if removed > 0 {
            text = gix::bstr::ByteSlice::replace(&text[..], "\r\n", "\n");
        }
        let mut collapsed = Vec::new();
        let has_ident = ident::undo(&text, &mut collapsed).map_err(io::Error::other)?;
        Content::Bytes(if has_ident { collapsed } else { text }).id(kind)
    }

    /// The content in UTF-8, if `working-tree-encoding` says that it is in something else.
    fn decode(&self, content: &Content) -> io::Result<Option<Content>> {
        let Some(name) = self.encoding.as_deref() else { return Ok(None) };
        let encoding = worktree::encoding::for_label(name).ok();
        let Some(encoding) = encoding.filter(|encoding| encoding.name() != "UTF-8") else { return Ok(None) };
        let mut decoded = Vec::new();
        let round_trip = worktree::encode_to_git::RoundTripCheck::Skip;
        worktree::encode_to_git(&content.to_vec()?, encoding, &mut decoded, round_trip)
            .map_err(|_| io::Error::other(format!("it is not in {name}, its working-tree-encoding")))?;
        Ok(Some(Content::Bytes(decoded)))
    }
}
