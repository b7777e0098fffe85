//! Reading a log of any size in one pass, and checking it against its own header.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use super::header::{Header, Record};
use super::lines::{FORMAT_KEY, VERSION};
use crate::digest::{Hasher, Sha256};
use crate::text::{decode_8bit, decode_stream};

/// The most that a header may take. A file's first line can be a gigabyte long, and must not be held.
const HEADER_LIMIT: u64 = 16 << 20;
const MANIFEST_LIMIT: u64 = 1 << 30;
/// Small enough that it and its masked copy stay in the processor's cache from reading through hashing to parsing.
const PIECE: usize = 64 * 1024;

/// All of a log but its output.
#[derive(Debug, Default)]
pub struct Contents {
    /// `None` for plain output, such as `cmd > file 2>&1`.
    pub header: Option<Header>,
    /// The manifest that followed the output, checked against the header's hash.
    pub attached_manifest: Option<Vec<u8>>,
    pub damage: Option<Damage>,
}

/// Why a log cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Damage {
    NewerFormat(String),
    BadHeader { line: usize },
    CutOff,
    Altered,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(version) => {
                write!(
                    formatter,
                    "its format is log-capture/{version}, which needs a newer release of Docket"
                )
            }
            Self::BadHeader { line } => write!(formatter, "line {line} of its header is damaged"),
            Self::CutOff => formatter.write_str("it is cut off"),
            Self::Altered => formatter.write_str("it was altered after it was captured"),
        }
    }
}

/// Reads a log, handing its output to `on_output` piece by piece. Wrap `source` to see every byte.
pub fn read(source: impl Read, mut on_output: impl FnMut(&[u8])) -> io::Result<Contents> {
    let mut source = BufReader::with_capacity(PIECE, without_lines_above_header(source)?);
    let mut lines = HeaderLines::new(source.by_ref());
    let mut contents = Contents::default();
    lines.read_header(&mut contents)?;
    let HeaderLines { unclaimed, crlf, .. } = lines;

    let Some(record) = contents.header.as_ref().and_then(|header| header.record.as_ref()) else {
        on_output(&unclaimed);
        drain(&mut source, on_output)?;
        return Ok(contents);
    };
    // We never write CRLF in a header, so `ssh -t` or an editor converted the whole file.
    let checked = if crlf {
        read_checked(BufReader::new(WithoutCrlf(source)), record, on_output)?
    } else {
        read_checked(source, record, on_output)?
    };
    match checked {
        Ok(manifest) => contents.attached_manifest = manifest,
        Err(damage) if contents.header.as_ref().is_some_and(|header| header.exit.is_some()) => {
            contents.damage.get_or_insert(damage);
        }
        // An unfinished capture has no hash to agree with; its header says what it is.
        Err(_) => {}
    }
    Ok(contents)
}

/// Reads no more of a log than its header, and so checks nothing against it.
pub fn read_header(source: impl Read) -> io::Result<Option<Header>> {
    let mut contents = Contents::default();
    HeaderLines::new(BufReader::new(without_lines_above_header(source)?)).read_header(&mut contents)?;
    Ok(contents.header.filter(|_| contents.damage.is_none()))
}

/// Passes over a few lines that a paste put above the header, such as a title or a fence.
fn without_lines_above_header(source: impl Read) -> io::Result<impl Read> {
    const MOST_LINES: usize = 10;
    let (mut source, mut start) = (decode_stream(source)?, Vec::new());
    source.by_ref().take(4096).read_to_end(&mut start)?;
    let lines: Vec<_> = start.split_inclusive(|&byte| byte == b'\n').take(MOST_LINES + 2).collect();
    let header =
        lines.windows(2).position(|pair| pair[0].starts_with(b"label=") && pair[1].starts_with(b"utc="));
    let above: usize = lines[..header.unwrap_or(0)].iter().map(|line| line.len()).sum();
    Ok(io::Cursor::new(start.split_off(above)).chain(source))
}

fn read_checked(
    mut source: impl BufRead,
    record: &Record,
    mut on_output: impl FnMut(&[u8]),
) -> io::Result<Result<Option<Vec<u8>>, Damage>> {
    let mut hasher = Hasher::default();
    let mut length = drain(&mut source.by_ref().take(record.output_bytes.unwrap_or(u64::MAX)), |piece| {
        hasher.update(piece);
        on_output(piece);
    })?;
    // A paste can lose the line breaks at the end. The hash tells whether that is all that is missing.
    let missing = record.output_bytes.map_or(0, |recorded| recorded - length);
    if let Some(line_breaks) = [b'\n'; 8].get(..missing as usize) {
        let mut restored = hasher.clone();
        restored.update(line_breaks);
        if record.output_sha256 == Some(restored.clone().finish()) {
            on_output(line_breaks);
            (hasher, length) = (restored, length + missing);
        }
    }
    let mut manifest = Vec::new();
    source.take(MANIFEST_LIMIT).read_to_end(&mut manifest)?;
    // An editor or a shell may have added a last line end, or taken one away. A paste may end with its fence.
    let kept = manifest.trim_ascii_end();
    manifest.truncate(kept.strip_suffix(b"```").unwrap_or(kept).trim_ascii_end().len());
    manifest.push(b'\n');
    Ok(if record.output_bytes.is_none_or(|recorded| length < recorded) {
        Err(Damage::CutOff)
    } else if record.output_sha256 != Some(hasher.finish()) {
        Err(Damage::Altered)
    } else if manifest.trim_ascii().is_empty() {
        Ok(None)
    } else if record.manifest_sha256 == Some(Sha256::of(&manifest)) {
        Ok(Some(manifest))
    } else {
        Err(Damage::Altered)
    })
}

fn drain(source: &mut impl BufRead, mut on_piece: impl FnMut(&[u8])) -> io::Result<u64> {
    let mut total = 0;
    loop {
        let piece = source.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(total);
        }
        on_piece(piece);
        source.consume(length);
        total += length as u64;
    }
}

struct HeaderLines<R> {
    source: io::Take<R>,
    /// Bytes that were read in the hope of a header, and are output if that hope fails.
    unclaimed: Vec<u8>,
    number: usize,
    crlf: bool,
}

impl<R: BufRead> HeaderLines<R> {
    fn new(source: R) -> Self {
        Self { source: source.take(HEADER_LIMIT), unclaimed: Vec::new(), number: 0, crlf: false }
    }

    fn read_header(&mut self, contents: &mut Contents) -> io::Result<()> {
        let mut values = Vec::new();
        for key in ["label=", "utc=", "cmd="] {
            let start = self.unclaimed.len();
            let Some(value) = self.value_of(key)? else {
                let line = &self.unclaimed[start..];
                let was_begun = line.starts_with(key.as_bytes()) || key.as_bytes().starts_with(line);
                contents.damage = (was_begun && !self.unclaimed.is_empty()).then_some(Damage::CutOff);
                return Ok(());
            };
            values.push(value);
        }
        self.crlf = self.unclaimed.ends_with(b"\r\n");
        let [label, utc, mut cmd] = values.try_into().expect("there is a value for each key");
        // A four-line log does not quote its command, which can therefore span lines.
        let exit = loop {
            let Some(line) = self.next()? else {
                contents.damage = Some(Damage::CutOff);
                return Ok(());
            };
            match line.strip_prefix("exit=") {
                Some(exit) => break exit.trim().parse().ok(),
                None => cmd.extend(["\n", &line]),
            }
        };
        self.unclaimed.clear();
        let header = contents.header.insert(Header { label, utc, cmd, exit, record: None });

        let Some(version) = self.value_of(FORMAT_KEY)? else {
            // What is left of a fifth line must not pass for the whole output of a four-line log.
            if !self.unclaimed.is_empty()
                && format!("{FORMAT_KEY}{VERSION}\r").as_bytes().starts_with(&self.unclaimed)
            {
                contents.damage = Some(Damage::CutOff);
            }
            return Ok(());
        };
        if version.trim() != VERSION {
            contents.damage = Some(Damage::NewerFormat(version));
            return Ok(());
        }
        let record = header.record.insert(Record::default());
        loop {
            let damage = match self.next()? {
                // With no output, the blank line is the last one, which a paste can lose.
                None if record.output_bytes == Some(0) => return Ok(()),
                None => Damage::CutOff,
                Some(line) if line.is_empty() => {
                    crate::manifest::sort_by_path(&mut record.run_changes);
                    return Ok(());
                }
                Some(line) => match line.split_once('=').and_then(|(key, value)| record.set(key, value)) {
                    Some(()) => continue,
                    None => Damage::BadHeader { line: self.number },
                },
            };
            contents.damage = Some(damage);
            return Ok(());
        }
    }

    /// The rest of the next line, if it starts with `key`. Other lines are read no further than the key.
    fn value_of(&mut self, key: &str) -> io::Result<Option<String>> {
        let start = self.unclaimed.len();
        self.source.by_ref().take(key.len() as u64).read_to_end(&mut self.unclaimed)?;
        if &self.unclaimed[start..] == key.as_bytes() { self.next() } else { Ok(None) }
    }

    /// The next whole line.
    fn next(&mut self) -> io::Result<Option<String>> {
        let start = self.unclaimed.len();
        self.source.read_until(b'\n', &mut self.unclaimed)?;
        self.number += 1;
        let line = self.unclaimed[start..].strip_suffix(b"\n");
        Ok(line.map(|line| decode_8bit(line.strip_suffix(b"\r").unwrap_or(line)).into_owned()))
    }
}

/// A stream with each CRLF as LF.
struct WithoutCrlf<R>(R);

impl<R: BufRead> Read for WithoutCrlf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = self.0.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        let length = memchr::memchr(b'\r', available).unwrap_or(available.len());
        if length > 0 || available.is_empty() {
            buffer[..length].copy_from_slice(&available[..length]);
            self.0.consume(length);
            return Ok(length);
        }
        self.0.consume(1);
        if self.0.fill_buf()?.starts_with(b"\n") {
            return self.read(buffer);
        }
        buffer[0] = b'\r';
        Ok(1)
    }
}
