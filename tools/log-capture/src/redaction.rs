//! What is masked in this capture, in its output and its header alike.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use docket_cli::secrets;
use docket_core::secrets::{Known, Masker};
use docket_core::{shell, text};

use crate::plan::Plan;

pub struct Redaction {
    /// The values to mask beside the shapes, or `None` under `--no-redact`.
    values: Option<Known>,
}

impl Redaction {
    /// Takes our own variables, not the command's: it may read from a file what `--clean-env` took away.
    pub fn new(plan: &Plan) -> Self {
        Self { values: plan.redact.then(|| secrets::known(&plan.mask_env)) }
    }

    pub fn masker(&self) -> Option<Masker> {
        self.values.clone().map(Masker::new)
    }

    pub fn text(&self, text: &str) -> String {
        self.bytes(text.as_bytes())
    }

    pub fn bytes(&self, bytes: &[u8]) -> String {
        text::decode_8bit(&self.mask(bytes)).into_owned()
    }

    /// The command on one line. Quoting could disguise a secret, and a secret can span words, so both are masked.
    pub fn command(&self, words: &[OsString]) -> String {
        self.text(&shell::join(words.iter().map(|word| self.mask(word.as_bytes()))))
    }

    fn mask(&self, bytes: &[u8]) -> Vec<u8> {
        let Some(mut masker) = self.masker() else { return bytes.into() };
        let mut masked = Vec::new();
        masker.finish(bytes, &mut masked);
        masked
    }
}
