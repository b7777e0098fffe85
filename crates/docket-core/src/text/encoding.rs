//! The encodings that editors and shells save files in.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { big_endian: bool, bom: bool },
    Windows1252,
}

/// What Windows-1252 puts at 0x80 to 0x9F. Every other byte is its own code point.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', '\u{90}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

impl Encoding {
    /// Tells the encoding of a whole file.
    pub fn of(bytes: &[u8]) -> Self {
        match Self::of_start(bytes) {
            Self::Utf8 { bom: false } if str::from_utf8(bytes).is_err() => Self::Windows1252,
            encoding => encoding,
        }
    }

    /// Tells what the first bytes of a file can: a byte order mark, or UTF-16's zero in every other byte.
    pub(super) fn of_start(bytes: &[u8]) -> Self {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8 { bom: true },
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, bom: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, bom: true },
            [1..=127, 0, 1..=127, 0, ..] => Self::Utf16 { big_endian: false, bom: false },
            [0, 1..=127, 0, 1..=127, ..] => Self::Utf16 { big_endian: true, bom: false },
            _ => Self::Utf8 { bom: false },
        }
    }

    pub(super) fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8 { bom: true } => b"\xEF\xBB\xBF",
            Self::Utf16 { big_endian: false, bom: true } => b"\xFF\xFE",
            Self::Utf16 { big_endian: true, bom: true } => b"\xFE\xFF",
            _ => b"",
        }
    }

    /// The text of a whole file, without its byte order mark. Line ends stay as they are.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let bytes = bytes.strip_prefix(self.bom()).unwrap_or(bytes);
        match self {
            Self::Utf16 { big_endian, .. } => Cow::Owned(decode_utf16(bytes, big_endian)),
            Self::Utf8 { .. } | Self::Windows1252 => decode_8bit(bytes),
        }
    }

    /// A whole file that holds `text`, so that an edited record goes back as it was saved.
    /// Text that Windows-1252 cannot hold is written as UTF-8.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let body = match self {
            Self::Utf8 { .. } => None,
            Self::Utf16 { big_endian: true, .. } => {
                Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            }
            Self::Utf16 { .. } => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Windows1252 => text.chars().map(to_windows_1252).collect::<Option<Vec<u8>>>(),
        };
        [self.bom(), body.as_deref().unwrap_or(text.as_bytes())].concat()
    }
}

/// The text of a whole file in any encoding that we know. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Encoding::of_start(bytes).decode(bytes)
}

/// UTF-8, with any byte that is not read as Windows-1252. Logs mix the two, line by line.
pub fn decode_8bit(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::compat::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(from_windows_1252));
    }
    Cow::Owned(text)
}

pub(super) fn decode_utf16(bytes: &[u8], big_endian: bool) -> String {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

fn from_windows_1252(byte: u8) -> char {
    match byte {
        0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }
}

fn to_windows_1252(character: char) -> Option<u8> {
    u8::try_from(character).into_iter().chain(0x80..=0x9F).find(|&byte| from_windows_1252(byte) == character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_is_recognised_and_round_trips() {
        let text = "clerk: José – “ok”\r\n";
        let mut encodings = vec![Encoding::Windows1252];
        for bom in [false, true] {
            encodings.push(Encoding::Utf8 { bom });
            encodings.extend([false, true].map(|big_endian| Encoding::Utf16 { big_endian, bom }));
        }
        for encoding in encodings {
            let bytes = encoding.encode(text);
            assert_eq!(Encoding::of(&bytes), encoding);
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn a_stray_byte_does_not_garble_the_utf8_around_it() {
        assert_eq!(decode(b"caf\xC3\xA9 caf\xE9"), "café café");
    }

    #[test]
    fn text_that_windows_1252_lacks_is_not_lost() {
        assert_eq!(decode(&Encoding::Windows1252.encode("é 日本")), "é 日本");
    }
}
