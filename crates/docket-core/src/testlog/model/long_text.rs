//! Text that is too long to keep is replaced by its checksum, so that a difference in it is still seen.

use std::fmt;

const MARK: &str = "[long text n";

/// A running FNV-1a hash, which does not depend on how its input is split.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checksum(u64);

impl Checksum {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }
}

/// The letter before the number keeps noise rules from taking it for an id or a time.
impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{MARK}{}]", self.0)
    }
}

/// Adds `line` to the checksum at the end of `text`, which has no room for it. The first call starts the checksum.
pub(crate) fn fold_into(text: &mut String, line: &str) {
    let earlier = text.strip_suffix(']').and_then(|text| {
        let start = text.trim_end_matches(|it: char| it.is_ascii_digit());
        Some((start.strip_suffix(MARK)?.len(), Checksum(text[start.len()..].parse().ok()?)))
    });
    let (length, mut checksum) = earlier.unwrap_or_else(|| {
        text.push(' ');
        (text.len(), Checksum::default())
    });
    checksum.add(line.as_bytes());
    text.truncate(length);
    text.push_str(&checksum.to_string());
}
