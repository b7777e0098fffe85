//! Text from some place on, unescaped only as far as it is looked at.

use crate::secrets::cursor::{Cursor, Match};
use crate::secrets::escapes;

pub(super) struct Reading<'a> {
    cursor: Cursor<'a>,
    /// The bytes whose escapes are undone. Any other escape is read as it is written.
    escapable: &'a [bool; 256],
    bytes: Vec<u8>,
    /// Where each of `bytes` ends in the text.
    ends: Vec<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(cursor: Cursor<'a>, escapable: &'a [bool; 256]) -> Self {
        Self { cursor, escapable, bytes: Vec::new(), ends: Vec::new() }
    }

    pub fn restart(&mut self, at: usize) {
        self.cursor.at = at;
        self.bytes.clear();
        self.ends.clear();
    }

    /// What has been read since the last restart.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The byte at `index`, or `None` past the end of the text.
    pub fn get(&mut self, index: usize) -> Match<Option<u8>> {
        while self.bytes.len() <= index {
            let mut ahead = self.cursor;
            match escapes::read(&mut ahead)?.filter(|it| self.escapable[usize::from(it.first_byte())]) {
                Some(unescaped) => {
                    self.cursor = ahead;
                    self.bytes.extend(unescaped.bytes(&mut [0; 4]));
                }
                None => match self.cursor.next()? {
                    Some(byte) => self.bytes.push(byte),
                    None => return Ok(None),
                },
            }
            self.ends.resize(self.bytes.len(), self.cursor.at);
        }
        Ok(Some(self.bytes[index]))
    }

    /// How many of the first bytes agree with `expected`.
    pub fn shared_with(&mut self, expected: &[u8]) -> Match<usize> {
        let mut length = 0;
        while length < expected.len() && self.get(length)? == Some(expected[length]) {
            length += 1;
        }
        Ok(length)
    }

    /// The place in the text after the first `length` bytes, which must have been read and be at least one.
    pub fn after(&self, length: usize) -> Cursor<'a> {
        Cursor { at: self.ends[length - 1], ..self.cursor }
    }
}
