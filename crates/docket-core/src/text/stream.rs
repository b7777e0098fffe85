//! Undoing a file's encoding while it is streamed.

use std::io::{self, Read};

use super::encoding::{Encoding, decode_utf16};

/// A stream without its byte order mark, and in UTF-8 if it was UTF-16. Other bytes pass unchanged.
pub struct Unmarked<R> {
    source: R,
    encoding: Encoding,
    /// UTF-16 that has been read and not yet converted.
    undecoded: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: Read> Unmarked<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(4).read_to_end(&mut start)?;
        let encoding = Encoding::of_start(&start);
        start.drain(..encoding.bom().len());
        let (undecoded, ready) = match encoding {
            Encoding::Utf16 { .. } => (start, Vec::new()),
            _ => (Vec::new(), start),
        };
        Ok(Self { source, encoding, undecoded, ready: io::Cursor::new(ready) })
    }

    fn convert_more(&mut self, big_endian: bool) -> io::Result<()> {
        const PIECE: usize = 64 * 1024;
        let at_end = self.source.by_ref().take(PIECE as u64).read_to_end(&mut self.undecoded)? < PIECE;
        let mut whole = self.undecoded.len();
        if !at_end {
            whole &= !1;
            // The first half of a surrogate pair waits for its second.
            let high_byte = self.undecoded[whole - if big_endian { 2 } else { 1 }];
            if (0xD8..0xDC).contains(&high_byte) {
                whole -= 2;
            }
        }
        self.ready = io::Cursor::new(decode_utf16(&self.undecoded[..whole], big_endian).into_bytes());
        self.undecoded.drain(..whole);
        Ok(())
    }
}

impl<R: Read> Read for Unmarked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (self.ready.read(buffer)?, self.encoding) {
            (0, Encoding::Utf16 { big_endian, .. }) if !buffer.is_empty() => {
                self.convert_more(big_endian)?;
                self.ready.read(buffer)
            }
            (0, _) => self.source.read(buffer),
            (count, _) => Ok(count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_streams_convert_across_piece_boundaries() {
        for padding in ["ab", "abc"] {
            let text = format!("{padding}{}", "🦀".repeat(50_000));
            for encoding in [
                Encoding::Utf8 { bom: true },
                Encoding::Utf16 { big_endian: false, bom: true },
                Encoding::Utf16 { big_endian: true, bom: false },
            ] {
                let bytes = encoding.encode(&text);
                assert!(io::read_to_string(Unmarked::new(&bytes[..]).unwrap()).unwrap() == text);
            }
        }
    }
}
