//! The hash of a log's text, as `replay-gate` reports it.

use std::io::{self, Read};

use crate::digest::{Hasher, Sha256};

/// Passes a stream through while hashing it with every line end (CRLF, CR) as LF and invalid UTF-8 as
/// U+FFFD. That is the text that Python's `read_text(errors="replace")` gives.
pub(super) struct TextHasher<R> {
    source: R,
    hasher: Hasher,
    /// The start of a character whose end has not been read yet.
    unfinished: Vec<u8>,
    after_cr: bool,
}

impl<R> TextHasher<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, hasher: Hasher::default(), unfinished: Vec::new(), after_cr: false }
    }

    pub(super) fn finish(mut self) -> Sha256 {
        if !self.unfinished.is_empty() {
            self.add_text("\u{FFFD}".as_bytes());
        }
        self.hasher.finish()
    }

    fn add_bytes(&mut self, mut bytes: &[u8]) {
        while let Err(error) = simdutf8::compat::from_utf8(bytes) {
            let (valid, rest) = bytes.split_at(error.valid_up_to());
            self.add_text(valid);
            let Some(length) = error.error_len() else {
                self.unfinished = rest.to_vec();
                return;
            };
            self.add_text("\u{FFFD}".as_bytes());
            bytes = &rest[length..];
        }
        self.add_text(bytes);
    }

    fn add_text(&mut self, mut text: &[u8]) {
        while let Some(&first) = text.first() {
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                text = &text[1..];
            }
            let Some(end) = memchr::memchr(b'\r', text) else { return self.hasher.update(text) };
            self.hasher.update(&text[..end]);
            self.hasher.update(b"\n");
            self.after_cr = true;
            text = &text[end + 1..];
        }
    }
}

impl<R: Read> Read for TextHasher<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let mut bytes = &buffer[..length];
        while let (false, [next, rest @ ..]) = (self.unfinished.is_empty(), bytes) {
            let mut character = std::mem::take(&mut self.unfinished);
            character.push(*next);
            self.add_bytes(&character);
            bytes = rest;
        }
        self.add_bytes(bytes);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_does_not_depend_on_how_the_stream_is_cut() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let alphabet = b"a\r\n\xC3\xA9\xE2\x82\xF0\x9F\xFF";
            let bytes: Vec<u8> = (0..random.usize(..16)).map(|_| *random.choice(alphabet).unwrap()).collect();
            let mut hasher = TextHasher::new(&bytes[..]);
            while hasher.read(&mut vec![0; random.usize(1..5)]).unwrap() > 0 {}
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
            assert_eq!(hasher.finish(), Sha256::of(text), "{bytes:?}");
        }
    }
}
