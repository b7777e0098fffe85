//! A docket's values, for code that only wants to look them up.

use std::collections::BTreeMap;
use std::path::Path;

use docket_cli::{Input, Result};

use super::record::{Purpose, Record};
use super::syntax::{Key, Outcome};
use crate::source::Source;

#[derive(Default)]
pub struct Fields {
    values: BTreeMap<Key, String>,
    pub is_closed: bool,
}

impl Fields {
    /// A file that does not exist has no values.
    pub fn read_if_present(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Source::read(&Input::File(path.into()))?;
        let record = Record::read(&source, Purpose::Audit)?;
        let values = Key::ALL.iter().map(|&key| (key, record.text(key).to_owned())).collect();
        Ok(Self { values, is_closed: record.closing_field().is_some() })
    }

    /// Empty if the field is absent, blank or a placeholder.
    pub fn get(&self, key: Key) -> &str {
        self.values.get(&key).map_or("", String::as_str)
    }

    pub fn is_fixed(&self) -> bool {
        Outcome::read(self.get(Key::Outcome)) == Some(Outcome::Fixed)
    }
}
