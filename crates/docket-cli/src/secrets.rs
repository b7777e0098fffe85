//! Masking and finding secrets, with the values of this process's secret variables among them.

use std::borrow::Cow;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use docket_core::secrets::{self, Masker};
use docket_core::text;

use crate::Error;

static VALUES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let secret = std::env::vars_os()
        .filter(|(name, value)| secrets::is_secret_variable(&name.to_string_lossy(), value.as_bytes()));
    secret.flat_map(|(_, value)| secrets::values_to_mask(value.as_bytes())).collect()
});

/// `text` with `[redacted:KIND]` in place of each secret. Call it before cutting or quoting the text.
pub fn mask(text: &str) -> Cow<'_, str> {
    let (mut masker, mut masked) = (masker(), Vec::new());
    masker.finish(text.as_bytes(), &mut masked);
    match masker.redactions() {
        0 => Cow::Borrowed(text),
        _ => Cow::Owned(String::from_utf8_lossy(&masked).into_owned()),
    }
}

/// As [`mask`], for a stream.
pub fn masker() -> Masker {
    Masker::with_values(VALUES.clone())
}

/// Where a secret is, without the secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leak {
    pub file: String,
    /// Counted from 1.
    pub line: u64,
    pub kind: &'static str,
}

impl fmt::Display for Leak {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, line {}: {}", self.file, self.line, self.kind)
    }
}

/// The secrets in `content`, which is about to leave the machine under the name `file`.
pub fn search(file: &str, content: &[u8]) -> Vec<Leak> {
    let mut census = secrets::Census::default();
    census.push(text::decode(content).as_bytes());
    census.finish().into_iter().map(|it| Leak { file: file.into(), line: it.line, kind: it.kind }).collect()
}

/// The error for a tool that will not send these leaks, or `None` if there are none.
pub fn refusal(leaks: &[Leak]) -> Option<Error> {
    let places: Vec<_> = leaks.iter().take(10).map(Leak::to_string).collect();
    (!leaks.is_empty()).then(|| Error::new(format!("secrets would be sent: {}", places.join("; "))))
}
