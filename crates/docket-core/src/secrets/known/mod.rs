//! Secrets that are known by value: whole, in pieces, or respelled.
//!
//! Each value gives several [`Spelling`]s, such as its Base64. Escapes need none of their own, because the text
//! is unescaped as it is compared. The [`Sieve`] picks the few places where comparing is worth it.

mod index;
mod reading;
mod sieve;
mod spelling;
mod variables;

use std::sync::Arc;

use self::index::Index;
use super::cursor::{Cursor, Secret};

/// The kind of every secret that is found by its value.
pub const KIND: &str = "env";

/// The shortest piece of a value that counts as the value, and the shortest variable that counts as a secret.
/// Anything shorter turns up in ordinary output.
const SHORTEST: usize = 8;

/// A set of secret values, ready to be searched for. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Known {
    index: Option<Arc<Index>>,
}

impl Known {
    /// These values, whatever they look like.
    pub fn of_values(values: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self::new(values.into_iter().flat_map(|value| spelling::of(&value, Place::Anywhere)).collect())
    }

    /// The secrets among environment variables, and the values of the variables named in `forced`.
    pub fn of_variables(variables: &[(String, Vec<u8>)], forced: &[String]) -> Self {
        let values = variables::secrets(variables, forced);
        Self::new(values.into_iter().flat_map(|(value, place)| spelling::of(value, place)).collect())
    }

    fn new(spellings: Vec<spelling::Spelling>) -> Self {
        Self { index: (!spellings.is_empty()).then(|| Arc::new(Index::new(spellings))) }
    }

    /// Reports each secret that starts at or after the cursor, and returns the first place that is undecided.
    pub(super) fn scan(&self, cursor: Cursor<'_>, found: impl FnMut(Secret)) -> usize {
        self.index.as_ref().map_or(cursor.text.len(), |index| index.scan(cursor, found))
    }

    /// Whether `tail`, which is undecided, looks enough like a secret's start to hold back in a pause.
    pub(super) fn is_promising(&self, tail: &[u8]) -> bool {
        !tail.is_empty() && self.index.as_ref().is_some_and(|index| index.is_promising(tail))
    }
}

/// Where a whole value counts as a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Anywhere,
    /// Not inside a path or a longer name. This is for a value that is an ordinary word.
    Alone,
}
