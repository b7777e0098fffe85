//! XML that is pushed in piece by piece.
//!
//! quick-xml's own reader pulls its input, holds each text whole and refuses bytes that are not UTF-8. Its
//! push parsers do none of that, so they are used directly.

mod text;

use std::borrow::Cow;

use quick_xml::events::attributes::Attributes;
use quick_xml::parser::{CommentParser, ElementParser, Parser, PiParser};

pub(crate) use self::text::Text;
use self::text::unescape;
use crate::text::decode_8bit;

const DEEPEST: usize = 1000;
const LONGEST_TAG: usize = 8 * 1024 * 1024;
const LONGEST_NAME: usize = 1000;
const CDATA: &[u8] = b"![CDATA[";

pub(crate) enum Event<'a> {
    Start(Tag<'a>),
    End,
    /// Part of a text. A character or a reference can be split between two parts.
    Text(&'a [u8]),
    /// Part of a CDATA section.
    Verbatim(&'a [u8]),
    /// Text that is in no element.
    Stray(&'a [u8]),
}

pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_root: bool,
    content: &'a str,
}

impl<'a> Tag<'a> {
    /// The values of these attributes, each empty where it is absent.
    pub(crate) fn attributes<const N: usize>(&self, keys: [&str; N]) -> Result<[Cow<'a, str>; N], String> {
        let mut values = [const { Cow::Borrowed("") }; N];
        for attribute in Attributes::new(self.content, self.name.len()).with_checks(false) {
            let attribute = attribute.map_err(|_| format!("has a malformed attribute in <{}>", self.name))?;
            if let Some(index) = keys.iter().position(|key| *key == attribute.key.0) {
                values[index] = unescape(attribute.value);
            }
        }
        Ok(values)
    }
}

#[derive(Default)]
pub(crate) struct Scanner {
    state: State,
    /// The markup so far, from after its `<`.
    held: Vec<u8>,
    /// The names of the open elements.
    open: Vec<String>,
    line_breaks: usize,
}

#[derive(Default)]
enum State {
    #[default]
    Text,
    /// After a `<`, until its kind is clear.
    Opening,
    Tag(ElementParser),
    Comment(CommentParser),
    Instruction(PiParser),
    /// With the number of `]`, up to two, that may turn out to end it.
    Cdata(usize),
}

impl Scanner {
    /// An error completes the sentence "its XML ...".
    pub(crate) fn feed(
        &mut self,
        mut piece: &[u8],
        on_event: &mut impl FnMut(Event<'_>) -> Result<(), String>,
    ) -> Result<(), String> {
        while !piece.is_empty() {
            let used = match &mut self.state {
                State::Text => self.read_text(piece, on_event)?,
                State::Opening => self.read_opening(piece[0]),
                State::Tag(parser) => {
                    let end = parser.feed(piece);
                    self.read_tag(piece, end, on_event)?
                }
                State::Comment(parser) => {
                    let end = parser.feed(piece);
                    self.leave_at(end, piece)
                }
                State::Instruction(parser) => {
                    let end = parser.feed(piece);
                    self.leave_at(end.map(|end| end + 1), piece)
                }
                State::Cdata(brackets) => {
                    let end = read_cdata(piece, brackets, on_event)?;
                    self.leave_at(end, piece)
                }
            };
            self.line_breaks += memchr::memchr_iter(b'\n', &piece[..used]).count();
            piece = &piece[used..];
        }
        Ok(())
    }

    /// Returns the number of the line that the scanner has come to.
    pub(crate) fn line(&self) -> usize {
        self.line_breaks + 1
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.open.is_empty() && matches!(self.state, State::Text)
    }

    fn leave_at(&mut self, end: Option<usize>, piece: &[u8]) -> usize {
        if end.is_some() {
            self.state = State::Text;
        }
        end.unwrap_or(piece.len())
    }

    fn read_text(
        &mut self,
        piece: &[u8],
        on_event: &mut impl FnMut(Event<'_>) -> Result<(), String>,
    ) -> Result<usize, String> {
        let end = memchr::memchr(b'<', piece);
        let text = &piece[..end.unwrap_or(piece.len())];
        on_event(if self.open.is_empty() { Event::Stray(text) } else { Event::Text(text) })?;
        if end.is_some() {
            self.held.clear();
            self.state = State::Opening;
        }
        Ok(end.map_or(piece.len(), |end| end + 1))
    }

    fn read_opening(&mut self, byte: u8) -> usize {
        self.held.push(byte);
        self.state = match self.held.as_slice() {
            b"?" => State::Instruction(PiParser::default()),
            b"!--" => State::Comment(CommentParser::default()),
            CDATA => State::Cdata(0),
            held if held == b"!-" || CDATA.starts_with(held) => State::Opening,
            _ => {
                self.held.pop();
                self.state = State::Tag(ElementParser::default());
                return 0;
            }
        };
        1
    }

    fn read_tag(
        &mut self,
        piece: &[u8],
        end: Option<usize>,
        on_event: &mut impl FnMut(Event<'_>) -> Result<(), String>,
    ) -> Result<usize, String> {
        self.held.extend(&piece[..end.unwrap_or(piece.len())]);
        if self.held.len() > LONGEST_TAG {
            return Err(format!("has a tag of over {} MiB", LONGEST_TAG >> 20));
        }
        let Some(end) = end else { return Ok(piece.len()) };
        self.state = State::Text;
        // Decoding by content is right for UTF-8 and Latin-1, also where the declaration is wrong.
        let content = decode_8bit(&self.held);
        if let Some(name) = content.strip_prefix('/') {
            if self.open.pop().is_none_or(|open| open != name.trim_ascii_end()) {
                return Err("is malformed: an end tag does not match its start".into());
            }
            on_event(Event::End)?;
        } else if !content.starts_with('!') {
            // That passes over a DOCTYPE and each declaration in it, so no entity is ever defined.
            let (content, is_empty) = content.strip_suffix('/').map_or((&*content, false), |it| (it, true));
            let name = content.split([' ', '\t', '\r', '\n']).next().unwrap_or(content);
            if !name.starts_with(|it: char| it.is_alphabetic() || it == '_') || name.len() > LONGEST_NAME {
                return Err("is malformed: a `<` starts no tag".into());
            }
            if self.open.len() == DEEPEST {
                return Err(format!("nests elements more than {DEEPEST} deep"));
            }
            on_event(Event::Start(Tag { name, is_root: self.open.is_empty(), content }))?;
            if is_empty {
                on_event(Event::End)?;
            } else {
                self.open.push(name.into());
            }
        }
        Ok(end + 1)
    }
}

/// Hands over what is surely inside the section, and returns where it ends.
fn read_cdata(
    piece: &[u8],
    brackets: &mut usize,
    on_event: &mut impl FnMut(Event<'_>) -> Result<(), String>,
) -> Result<Option<usize>, String> {
    let brackets_before = |end: usize| {
        let here = piece[..end].iter().rev().take(2).take_while(|&&byte| byte == b']').count();
        if here == end { (here + *brackets).min(2) } else { here }
    };
    let close = memchr::memchr_iter(b'>', piece).find(|&at| brackets_before(at) == 2);
    let end = close.unwrap_or(piece.len());
    let withheld = brackets_before(end);
    let released = (*brackets + end - withheld).min(*brackets);
    on_event(Event::Verbatim(&b"]]"[..released]))?;
    on_event(Event::Verbatim(&piece[..end.saturating_sub(withheld)]))?;
    *brackets = withheld;
    Ok(close.map(|close| close + 1))
}
