//! The two kinds of record, and telling them apart.

use docket_core::named_enum;

use crate::source::Source;

named_enum! {
    pub enum Kind {
        Docket = "docket",
        Card = "card",
    }
}

/// A value for `--get`, or why the record has none.
pub type Lookup = Result<String, String>;

impl Kind {
    pub fn of(source: &Source) -> Self {
        if is_card(&source.text) { Self::Card } else { Self::Docket }
    }
}

/// Whether a text is meant as a card. A broken one counts, so that it gets a message about JSON.
pub fn is_card(text: &str) -> bool {
    let text = text.trim_start();
    // A wiki's `{code}` and `{|` also start with a brace.
    let opens_object = text.strip_prefix('{').is_some_and(|rest| {
        rest.trim_start().chars().next().is_none_or(|next| matches!(next, '"' | '}' | '“' | '\''))
    });
    let is_wrapped = ["{", "[", "```", "//", "/*"].iter().any(|start| text.starts_with(start));
    opens_object || (is_wrapped && text.contains("first_refusal") && text.contains("overwritable"))
}
