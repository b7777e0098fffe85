//! The text of an element, which arrives in pieces.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::BytesRef;

use super::Event;
use crate::testlog::Checksum;
use crate::text::decode_8bit;

/// How much of a text is kept. The rest is replaced by its checksum.
const LONGEST: usize = 1024 * 1024;

#[derive(Default)]
pub(crate) struct Text {
    /// This is still escaped, since a character or a reference can be split between two pieces.
    escaped: Vec<u8>,
    overflow: Option<Checksum>,
}

impl Text {
    /// Adds the text of an event, if it has any.
    pub(crate) fn add(&mut self, event: &Event<'_>) {
        match event {
            Event::Text(text) => self.add_escaped(text),
            Event::Verbatim(text) => {
                for part in text.split_inclusive(|&byte| byte == b'&') {
                    self.add_escaped(part);
                    self.add_escaped(if part.ends_with(b"&") { b"amp;" } else { b"" });
                }
            }
            _ => {}
        }
    }

    fn add_escaped(&mut self, text: &[u8]) {
        let (kept, rest) = text.split_at(text.len().min(LONGEST - self.escaped.len()));
        self.escaped.extend(kept);
        if !rest.is_empty() {
            self.overflow.get_or_insert_default().add(rest);
        }
    }

    /// Returns the text as it was written, without the white space at its start.
    pub(crate) fn start(&self) -> &[u8] {
        self.escaped.trim_ascii_start()
    }

    pub(crate) fn overflow(&self) -> Option<Checksum> {
        self.overflow
    }

    pub(crate) fn decoded(&self) -> String {
        let overflow = self.overflow.map(|checksum| format!("\n{checksum}"));
        unescape(decode_8bit(&self.escaped)).into_owned() + &overflow.unwrap_or_default()
    }
}

/// Expands character references and the five predefined entities. Any other stays as it is written.
pub(super) fn unescape(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('&') {
        return text;
    }
    let mut parts = text.split('&');
    let mut plain = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = part.split_once(';').unwrap_or(("", part));
        match (resolve_xml_entity(name), BytesRef::new(name).resolve_char_ref()) {
            (Some(entity), _) => plain.extend([entity, rest]),
            (_, Ok(Some(character))) => plain.extend([&*character.encode_utf8(&mut [0; 4]), rest]),
            _ => plain.extend(["&", part]),
        }
    }
    plain.into()
}
