//! What is masked in this capture, in its output and its header alike.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use docket_core::secrets::{self, Masker};
use docket_core::{shell, text};

use crate::plan::Plan;

pub struct Redaction {
    /// The values to mask beside the known shapes, or `None` under `--no-redact`.
    values: Option<Vec<Vec<u8>>>,
}

impl Redaction {
    /// Takes our own variables, not the command's: it may read from a file what `--clean-env` took away.
    pub fn new(plan: &Plan) -> Self {
        let is_secret = |(name, value): &(OsString, OsString)| {
            let name = name.to_string_lossy();
            plan.mask_env.iter().any(|masked| *masked == name)
                || secrets::is_secret_variable(&name, value.as_bytes())
        };
        let values = std::env::vars_os()
            .filter(is_secret)
            .flat_map(|(_, value)| secrets::values_to_mask(value.as_bytes()));
        Self { values: plan.redact.then(|| values.collect()) }
    }

    pub fn masker(&self) -> Option<Masker> {
        self.values.clone().map(Masker::with_values)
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
