//! Splits a CTRF report into its tests and the frame around them, so that it is never held whole.

/// The limit for one test, and for the frame.
pub(super) const LONGEST: usize = 16 * 1024 * 1024;
/// The keys that a report can start with.
const FIRST_KEYS: [&[u8]; 7] =
    [b"results", b"reportFormat", b"specVersion", b"reportId", b"timestamp", b"generatedBy", b"$schema"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Open,
    Ended,
    TooLong,
}

pub(super) struct Splitter {
    pub(super) stage: Stage,
    /// A key has been seen that only CTRF has.
    pub(super) is_ctrf: bool,
    /// The report with a 0 for each test, and with all of its line breaks.
    pub(super) frame: Vec<u8>,
    pub(super) line: usize,
    /// The test that is being read, and the number of its first line.
    test: Option<(Vec<u8>, usize)>,
    depth: usize,
    /// The latest keys of the report and of its `results`.
    keys: [Vec<u8>; 2],
    /// Where in the frame the latest string starts.
    string_start: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Default for Splitter {
    fn default() -> Self {
        let (stage, is_ctrf, frame, test, depth, keys, string_start, is_in_string, is_escaped) =
            Default::default();
        Self { stage, is_ctrf, frame, line: 1, test, depth, keys, string_start, is_in_string, is_escaped }
    }
}

impl Splitter {
    /// Hands each test to `on_test` with the number of its first line. Returns the bytes after the end of the report.
    pub(super) fn feed<'a>(&mut self, piece: &'a [u8], on_test: &mut dyn FnMut(&[u8], usize)) -> &'a [u8] {
        for (at, &byte) in piece.iter().enumerate() {
            if self.stage != Stage::Open {
                return &piece[at..];
            }
            if self.is_in_string {
                self.is_in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
            } else {
                self.read_syntax(byte);
            }
            self.keep(byte);
            if let Some((json, line)) = self.test.take_if(|_| self.depth <= 3) {
                on_test(&json, line);
            }
        }
        &[]
    }

    fn read_syntax(&mut self, byte: u8) {
        match byte {
            _ if self.depth == 0 && byte != b'{' && !byte.is_ascii_whitespace() => self.stage = Stage::Ended,
            b'"' => (self.is_in_string, self.string_start) = (true, self.frame.len() + 1),
            b':' if self.depth <= 2 => self.read_key(),
            b'{' | b'[' => {
                if self.depth == 3 && self.keys == [&b"results"[..], b"tests"] {
                    self.frame.push(b'0');
                    self.test = Some((Vec::new(), self.line));
                }
                self.depth += 1;
            }
            b'}' | b']' => {
                self.depth -= 1;
                self.stage = if self.depth == 0 { Stage::Ended } else { Stage::Open };
            }
            _ => {}
        }
    }

    fn read_key(&mut self) {
        let quoted = self.frame.get(self.string_start..).unwrap_or_default().trim_ascii_end();
        let key = quoted.strip_suffix(b"\"").unwrap_or_default();
        if self.keys[0].is_empty() && !FIRST_KEYS.contains(&key) {
            self.stage = Stage::Ended;
        }
        self.keys[self.depth - 1] = key.into();
        self.is_ctrf |= self.keys[0] == b"reportFormat" || self.keys == [&b"results"[..], b"tool"];
    }

    fn keep(&mut self, byte: u8) {
        self.line += usize::from(byte == b'\n');
        self.test.iter_mut().for_each(|(json, _)| json.push(byte));
        if self.test.is_none() || byte == b'\n' {
            self.frame.push(byte);
        }
        if self.frame.len() > LONGEST || self.test.as_ref().is_some_and(|(json, _)| json.len() > LONGEST) {
            self.stage = Stage::TooLong;
        }
    }
}
