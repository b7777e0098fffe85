//! The encodings that editors and shells save files in.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const BOM: &str = "\u{FEFF}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { big_endian: bool, bom: bool },
    Windows1252,
}

impl Encoding {
    /// Returns the encoding of a whole file.
    pub fn of(bytes: &[u8]) -> Self {
        match Self::of_start(bytes) {
            Self::Utf8 { bom: false } if str::from_utf8(bytes).is_err() => Self::Windows1252,
            encoding => encoding,
        }
    }

    /// The manual promises UTF-16 without a byte order mark, which has a zero in every other byte.
    fn of_start(bytes: &[u8]) -> Self {
        match (encoding_rs::Encoding::for_bom(bytes), bytes) {
            (Some((_, 3)), _) => Self::Utf8 { bom: true },
            (Some((encoding, _)), _) => Self::Utf16 { big_endian: encoding == UTF_16BE, bom: true },
            (None, [1..=127, 0, 1..=127, 0, ..]) => Self::Utf16 { big_endian: false, bom: false },
            (None, [0, 1..=127, 0, 1..=127, ..]) => Self::Utf16 { big_endian: true, bom: false },
            (None, _) => Self::Utf8 { bom: false },
        }
    }

    fn utf16(self) -> Option<&'static encoding_rs::Encoding> {
        let Self::Utf16 { big_endian, .. } = self else { return None };
        Some(if big_endian { UTF_16BE } else { UTF_16LE })
    }

    /// Returns the text of a whole file, without its byte order mark. Line ends stay as they are.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.utf16() {
            Some(utf16) => utf16.decode_with_bom_removal(bytes).0,
            None => decode_8bit(bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes)),
        }
    }

    /// Returns a whole file that holds `text`, so that an edited record is written as it was saved.
    /// Text that Windows-1252 cannot hold is written as UTF-8.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let with_bom = |bom: bool| [if bom { BOM } else { "" }, text].concat();
        match self {
            Self::Utf8 { bom } => with_bom(bom).into_bytes(),
            // encoding_rs only decodes UTF-16.
            Self::Utf16 { big_endian, bom } => {
                let bytes_of = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                with_bom(bom).encode_utf16().flat_map(bytes_of).collect()
            }
            Self::Windows1252 => match WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                (.., true) => text.into(),
            },
        }
    }
}

/// Returns the text of a whole file in any supported encoding. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Encoding::of_start(bytes).decode(bytes)
}

/// Returns a stream without its byte order mark, and converted to UTF-8 if it is UTF-16. Other bytes pass unchanged.
pub fn decode_stream<R: Read>(mut source: R) -> io::Result<impl Read> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Encoding::of_start(&start).utf16()).utf8_passthru(true).strip_bom(true);
    Ok(decoder.build(io::Cursor::new(start).chain(source)))
}

/// Decodes UTF-8, and reads each invalid byte as Windows-1252. One log can hold the output of programs that use either.
pub fn decode_8bit(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::compat::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    Cow::Owned(text)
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
            let mut streamed = Vec::new();
            decode_stream(&bytes[..]).unwrap().read_to_end(&mut streamed).unwrap();
            assert_eq!(decode_8bit(&streamed), text);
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
