//! RFC 8259 and nothing more, with no key given twice.

use std::borrow::Cow;
use std::collections::HashMap;

use super::error::{is_smart_quote, looks_like_yaml};
use super::{Cause, Data, Error, Member, Number, Place, Value};
use crate::secrets::mask;
use crate::text::{for_terminal, shorten};

/// How many lists and objects may be open at once. It bounds every recursion over a [`Value`].
pub const NESTING_LIMIT: usize = 1000;

/// Parses a whole text. A file's bytes go through [`crate::text::decode`] first.
pub fn parse(text: &str) -> Result<Value<'_>, Error> {
    Parser { text, offset: 0, line: 1, depth: 0 }.document().map_err(|error| {
        let cause = if looks_like_yaml(text) { Cause::Yaml } else { error.cause };
        Error { cause, ..*error }
    })
}

/// The error is boxed to keep the frames of a thousand nested calls small.
type Parsed<T> = Result<T, Box<Error>>;

struct Parser<'a> {
    text: &'a str,
    /// Always on a character boundary.
    offset: usize,
    line: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed<Value<'a>> {
        self.skip_space();
        if self.peek().is_none() {
            return Err(self.error(0, Cause::Empty));
        }
        let value = self.value()?;
        self.skip_space();
        if self.peek().is_some() { Err(self.unexpected(Cause::TrailingText)) } else { Ok(value) }
    }

    fn value(&mut self) -> Parsed<Value<'a>> {
        self.skip_space();
        let (start, line) = (self.offset, self.line);
        let data = match self.peek() {
            Some(b'{') => self.object(),
            Some(b'[') => self.array(),
            _ => self.scalar(),
        }?;
        Ok(Value { data, line, span: start..self.offset })
    }

    fn array(&mut self) -> Parsed<Data<'a>> {
        let mut items = Vec::new();
        let mut more = self.open(b']')?;
        while more {
            items.push(self.value()?);
            more = self.separator(b']', "',' or ']'")?;
        }
        Ok(Data::Array(items))
    }

    fn object(&mut self) -> Parsed<Data<'a>> {
        let mut members = Vec::new();
        let mut more = self.open(b'}')?;
        while more {
            let key_offset = self.offset;
            members.push(Member { key: self.key()?, key_offset, value: self.value()? });
            more = self.separator(b'}', "',' or '}'")?;
        }
        self.refuse_repeats(&members)?;
        Ok(Data::Object(members))
    }

    /// Steps over an opening bracket, and says whether an item follows.
    fn open(&mut self, closer: u8) -> Parsed<bool> {
        if self.depth == NESTING_LIMIT {
            return Err(self.error(self.offset, Cause::TooDeep));
        }
        self.depth += 1;
        self.offset += 1;
        Ok(!self.close(closer))
    }

    /// Steps over what follows an item, and says whether another does.
    fn separator(&mut self, closer: u8, expected: &'static str) -> Parsed<bool> {
        if self.close(closer) {
            return Ok(false);
        }
        let comma = self.offset;
        if !self.eat(b",") {
            return Err(self.unexpected(Cause::Expected(expected)));
        }
        if self.close(closer) { Err(self.error(comma, Cause::TrailingComma)) } else { Ok(true) }
    }

    fn close(&mut self, closer: u8) -> bool {
        self.skip_space();
        let closed = self.eat(&[closer]);
        self.depth -= usize::from(closed);
        closed
    }

    fn key(&mut self) -> Parsed<Cow<'a, str>> {
        if self.peek() != Some(b'"') {
            return Err(self.unexpected(Cause::Expected("a key in double quotes")));
        }
        let key = self.string()?;
        self.skip_space();
        if self.eat(b":") { Ok(key) } else { Err(self.unexpected(Cause::Expected("':' after the key"))) }
    }

    fn refuse_repeats(&self, members: &[Member<'a>]) -> Parsed<()> {
        // Most objects are so small that comparing every pair beats building a table.
        let is_small = members.len() <= 16;
        let mut seen = HashMap::new();
        for (index, member) in members.iter().enumerate() {
            let first = if is_small {
                members[..index].iter().find(|earlier| earlier.key == member.key)
            } else {
                seen.insert(&*member.key, member)
            };
            if let Some(first) = first {
                let key = for_terminal(&shorten(&mask(&member.key), 60)).into_owned();
                let first_line = Place::of(self.text, first.key_offset).line;
                return Err(self.error(member.key_offset, Cause::RepeatedKey { key, first_line }));
            }
        }
        Ok(())
    }

    fn scalar(&mut self) -> Parsed<Data<'a>> {
        match self.peek() {
            Some(b'"') => self.string().map(Data::String),
            Some(b'-' | b'0'..=b'9') if !self.rest().starts_with("-I") => self.number().map(Data::Number),
            _ if self.eat(b"true") => Ok(Data::Bool(true)),
            _ if self.eat(b"false") => Ok(Data::Bool(false)),
            _ if self.eat(b"null") => Ok(Data::Null),
            _ => Err(self.unexpected(Cause::Expected("a JSON value"))),
        }
    }

    fn number(&mut self) -> Parsed<Number<'a>> {
        let start = self.offset;
        self.eat(b"-");
        let mut well_formed = if self.eat(b"0") { !self.digits() } else { self.digits() };
        let integer_end = self.offset;
        if self.eat(b".") {
            well_formed &= self.digits();
        }
        if self.eat(b"e") || self.eat(b"E") {
            let _sign = self.eat(b"+") || self.eat(b"-");
            well_formed &= self.digits();
        }
        let spelling = &self.text[start..self.offset];
        if !well_formed {
            Err(self.error(start, Cause::MalformedNumber))
        } else if self.offset == integer_end {
            Ok(Number::Integer(spelling))
        } else {
            let float = spelling.parse().ok().filter(|float: &f64| float.is_finite());
            float.map(Number::Float).ok_or_else(|| self.error(start, Cause::Overflow))
        }
    }

    fn digits(&mut self) -> bool {
        let count = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        self.offset += count;
        count > 0
    }

    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let start = self.offset;
        self.offset += 1;
        let mut text = Cow::Borrowed(self.plain_run());
        loop {
            match self.peek() {
                Some(b'"') => {
                    self.offset += 1;
                    return Ok(text);
                }
                Some(b'\\') => text.to_mut().push(self.escape()?),
                Some(b'\n' | b'\r') | None => return Err(self.unclosed(start)),
                Some(_) => return Err(self.error(self.offset, Cause::ControlCharacter)),
            }
            text.to_mut().push_str(self.plain_run());
        }
    }

    /// Steps over the characters of a string that stand for themselves.
    fn plain_run(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
        let run = &rest[..length.unwrap_or(rest.len())];
        self.offset += run.len();
        run
    }

    fn unclosed(&self, start: usize) -> Box<Error> {
        // An editor that curls quotes as they are typed leaves the old, straight one at the start.
        let string = self.text[start..self.offset].trim_end_matches([',', ' ', '}', ']']);
        match string.char_indices().next_back() {
            Some((index, last)) if is_smart_quote(last) => self.error(start + index, Cause::SmartQuote),
            _ if self.peek().is_none() => self.error(self.offset, Cause::CutOff),
            _ => self.error(start, Cause::UnclosedString),
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let start = self.offset;
        if let Some(unit) = self.code_unit() {
            let second = if (0xD800..0xDC00).contains(&unit) { self.code_unit() } else { None };
            let character = char::decode_utf16(std::iter::once(unit).chain(second)).next();
            return character.and_then(Result::ok).ok_or_else(|| self.error(start, Cause::LoneSurrogate));
        }
        let character = match self.text.as_bytes().get(start + 1) {
            Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(_) => return Err(self.error(start, Cause::UnknownEscape)),
            None => return Err(self.error(start, Cause::CutOff)),
        };
        self.offset += 2;
        Ok(character)
    }

    /// Steps over `\u` and four hex digits.
    fn code_unit(&mut self) -> Option<u16> {
        let mut unit = [0; 2];
        hex::decode_to_slice(self.rest().strip_prefix("\\u")?.get(..4)?, &mut unit).ok()?;
        self.offset += 6;
        Some(u16::from_be_bytes(unit))
    }

    fn skip_space(&mut self) {
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) = self.peek() {
            self.line += usize::from(byte == b'\n');
            self.offset += 1;
        }
    }

    fn eat(&mut self, word: &[u8]) -> bool {
        let found = self.text.as_bytes()[self.offset..].starts_with(word);
        self.offset += if found { word.len() } else { 0 };
        found
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn unexpected(&self, otherwise: Cause) -> Box<Error> {
        self.error(self.offset, Cause::recognise(self.rest()).unwrap_or(otherwise))
    }

    #[cold]
    fn error(&self, offset: usize, cause: Cause) -> Box<Error> {
        Box::new(Error { place: Place::of(self.text, offset), cause })
    }
}
