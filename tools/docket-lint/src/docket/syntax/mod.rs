//! The retry docket, read as people paste and save it. `docs/formats/docket.md` lists the forms.
//!
//! Reading never fails and judges nothing: it keeps every field with its line, repeats included,
//! so that one run of the rules can report everything.

mod fields;
mod key;
mod label;
mod lines;
mod model;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod value;

use docket_core::text::markdown_code;
pub use key::{Key, Outcome, Stage};
pub use model::{Docket, FORMAT, Field, LINE_LIMIT};

impl Docket {
    pub fn read(text: &str) -> Self {
        let mut docket = Self::default();
        let rows = rows::read(text, &mut docket);
        docket.fields = fields::gather(rows);
        docket
    }
}

/// `value` as it is written after `key: `, in a code span if it would otherwise be taken for markup.
pub fn spell(key: Key, value: &str) -> String {
    let reads_back = Docket::read(&format!("{key}: {value}")).value(key).unwrap_or("") == value;
    if reads_back { value.into() } else { markdown_code(value) }
}
