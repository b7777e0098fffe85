//! Turning CRLF into LF as git does, in a stream. gix can only do so in memory.

use std::io;
use std::ops::ControlFlow;

use docket_core::manifest::ObjectId;
use gix::hash::Kind;
use memchr::{memchr, memchr_iter};

use super::Content;
use crate::tree::ObjectHasher;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LineEnds {
    #[default]
    Kept,
    /// `text`, or `eol`.
    Normalised,
    /// `text=auto`, or `core.autocrlf`: only where the content looks like text.
    NormalisedInText,
}

impl LineEnds {
    /// How many CRs git would remove.
    pub fn count_removed(self, content: &Content) -> io::Result<u64> {
        if self == Self::Kept {
            return Ok(0);
        }
        // Most files have no CR, or soon prove binary, and are spared the byte-by-byte count.
        let mut needs_count = false;
        content.scan(|chunk| {
            if self == Self::NormalisedInText && memchr(0, chunk).is_some() {
                return ControlFlow::Break(());
            }
            needs_count = memchr(b'\r', chunk).is_some();
            if needs_count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if !needs_count {
            return Ok(0);
        }
        let mut census = Census::default();
        content.for_each(|chunk| census.add(chunk))?;
        Ok(if self == Self::Normalised || census.looks_like_text() { census.crlf } else { 0 })
    }
}

/// The id of the content without the CR of each CRLF, of which there are `removed`.
pub fn id_without(removed: u64, content: &Content, kind: Kind) -> io::Result<ObjectId> {
    if removed == 0 {
        return content.id(kind);
    }
    let mut hasher = ObjectHasher::new(kind, "blob", content.size() - removed);
    // A CR at the end of one chunk waits to see how the next begins.
    let mut holds_cr = false;
    content.for_each(|chunk| {
        if holds_cr && !chunk.starts_with(b"\n") {
            hasher.update(b"\r");
        }
        holds_cr = chunk.ends_with(b"\r");
        let mut start = 0;
        for cr in memchr_iter(b'\r', chunk).filter(|cr| matches!(chunk.get(cr + 1), None | Some(b'\n'))) {
            hasher.update(&chunk[start..cr]);
            start = cr + 1;
        }
        hasher.update(&chunk[start..]);
    })?;
    if holds_cr {
        hasher.update(b"\r");
    }
    hasher.finish()
}

/// The counts by which git tells text from binary.
#[derive(Default)]
struct Census {
    cr: u64,
    crlf: u64,
    nul: u64,
    printable: u64,
    unprintable: u64,
    last: u8,
}

impl Census {
    fn add(&mut self, chunk: &[u8]) {
        for &byte in chunk {
            match byte {
                b'\r' => self.cr += 1,
                b'\n' => self.crlf += u64::from(self.last == b'\r'),
                0 => self.nul += 1,
                // Backspace, tab, form feed and escape.
                0x08 | 0x09 | 0x0C | 0x1B => self.printable += 1,
                0x01..0x20 | 0x7F => self.unprintable += 1,
                _ => self.printable += 1,
            }
            self.last = byte;
        }
    }

    fn looks_like_text(&self) -> bool {
        // DOS ends a text file with Ctrl-Z.
        let unprintable = self.unprintable - u64::from(self.last == 0x1A);
        self.cr == self.crlf && self.nul == 0 && self.printable / 128 >= unprintable
    }
}
