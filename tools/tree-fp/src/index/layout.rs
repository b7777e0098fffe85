//! Where things are in an index file, which gitformat-index(5) describes.
//!
//! gix copies every entry out of the file, on one core, before the walk can start. At 100,000 files that is
//! an eighth of the run. This only notes where each entry is.

use std::ops::Range;

use gix::hash::Kind;

/// Ten numbers of four bytes, most of them from `stat`, come before an entry's id.
const NUMBERS: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// In the flags, the length of the path. All ones stand for that or more.
const PATH_LENGTH: u16 = 0x0FFF;

#[derive(Default)]
pub struct Layout {
    pub entries: Vec<Entry>,
    /// Version 4 stores only what a path does not share with the one before, so its paths are spelled out here.
    paths: Option<Vec<u8>>,
    /// An extension changes what the entries mean: the index is split, or sparse.
    pub is_partial: bool,
}

pub struct Entry {
    start: u32,
    path: Range<u32>,
}

/// An entry, without its path.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    numbers: &'a [u8; NUMBERS],
    pub id: &'a [u8],
    /// As gix has them: those that not every entry has are the upper half.
    pub flags: gix::index::entry::Flags,
}

impl Layout {
    /// Nothing unless `body`, the file without its checksum, is whole and well formed.
    pub fn of(body: &[u8], kind: Kind) -> Option<Self> {
        let (version, count) = (number_at(body, 4)?, number_at(body, 8)? as usize);
        if !body.starts_with(b"DIRC") || !(2..=4).contains(&version) || count > body.len() / NUMBERS {
            return None;
        }
        let mut layout = Self {
            entries: Vec::with_capacity(count),
            paths: (version == 4).then(Vec::new),
            is_partial: false,
        };
        let mut at = 12;
        for _ in 0..count {
            at = layout.add_entry(body, at, kind)?;
        }
        while at != body.len() {
            layout.is_partial |= !body.get(at)?.is_ascii_uppercase();
            at = (at + 8).checked_add(number_at(body, at + 4)? as usize)?;
        }
        Some(layout)
    }

    /// Gives where the next entry starts.
    fn add_entry(&mut self, body: &[u8], start: usize, kind: Kind) -> Option<usize> {
        let flags_at = start + NUMBERS + kind.len_in_bytes();
        let flags = u16::from_be_bytes(*body.get(flags_at..)?.first_chunk()?);
        let at = flags_at + if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        let (path, next) = if let Some(paths) = &mut self.paths {
            let (dropped, at) = variable_number_at(body, at)?;
            let end = at + memchr::memchr(0, body.get(at..)?)?;
            let previous = self.entries.last().map_or(0..0, Entry::path_range);
            paths.extend_from_within(previous.start..previous.start + previous.len().checked_sub(dropped)?);
            paths.extend_from_slice(&body[at..end]);
            (previous.end..paths.len(), end + 1)
        } else {
            let end = match flags & PATH_LENGTH {
                PATH_LENGTH => at + memchr::memchr(0, body.get(at..)?)?,
                length => Some(at + usize::from(length)).filter(|&end| body.get(end) == Some(&0))?,
            };
            (at..end, start + (end + 1 - start).next_multiple_of(8))
        };
        if path.len().min(PATH_LENGTH.into()) != usize::from(flags & PATH_LENGTH) {
            return None;
        }
        let narrow = |offset: usize| u32::try_from(offset).ok();
        self.entries.push(Entry { start: narrow(start)?, path: narrow(path.start)?..narrow(path.end)? });
        Some(next)
    }

    pub fn path<'a>(&'a self, entry: &Entry, body: &'a [u8]) -> &'a [u8] {
        &self.paths.as_deref().unwrap_or(body)[entry.path_range()]
    }
}

impl Entry {
    fn path_range(&self) -> Range<usize> {
        self.path.start as usize..self.path.end as usize
    }

    pub fn fields<'a>(&self, body: &'a [u8], kind: Kind) -> Option<Fields<'a>> {
        let (numbers, rest) = body.get(self.start as usize..)?.split_first_chunk()?;
        let (id, rest) = rest.split_at_checked(kind.len_in_bytes())?;
        let (flags, rest) = rest.split_first_chunk()?;
        let flags = u16::from_be_bytes(*flags);
        let more = if flags & HAS_MORE_FLAGS == 0 { 0 } else { u16::from_be_bytes(*rest.first_chunk()?) };
        let flags = u32::from(more) << 16 | u32::from(flags & !PATH_LENGTH);
        Some(Fields { numbers, id, flags: gix::index::entry::Flags::from_bits_retain(flags) })
    }
}

impl Fields<'_> {
    pub fn changed(&self) -> (u32, u32) {
        (self.number(0), self.number(1))
    }

    pub fn modified(&self) -> (u32, u32) {
        (self.number(2), self.number(3))
    }

    pub fn inode(&self) -> u32 {
        self.number(5)
    }

    pub fn mode(&self) -> gix::index::entry::Mode {
        gix::index::entry::Mode::from_bits_truncate(self.number(6))
    }

    pub fn size(&self) -> u32 {
        self.number(9)
    }

    fn number(&self, place: usize) -> u32 {
        u32::from_be_bytes(self.numbers.as_chunks().0[place])
    }
}

fn number_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// A number in git's seven bits to a byte, and where it ends. No path is long enough to need more than three.
fn variable_number_at(bytes: &[u8], at: usize) -> Option<(usize, usize)> {
    let mut number = 0;
    for (place, &byte) in bytes.get(at..)?.iter().take(3).enumerate() {
        number += usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Some((number, at + place + 1));
        }
        number = (number + 1) << 7;
    }
    None
}
