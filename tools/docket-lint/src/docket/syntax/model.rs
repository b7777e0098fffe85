//! The fields of a docket, as they were read.

use super::key::Key;

/// The value of `format` that this release reads and writes. A docket without one is of this version.
pub const FORMAT: &str = "docket/1";

/// The most lines that may be fields, or close enough below one to be its value.
pub const LINE_LIMIT: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Docket {
    /// In the order of the file.
    pub fields: Vec<Field>,
    /// The first line that a merge left behind.
    pub conflict_marker: Option<usize>,
    /// Lines that would be fields if they were not commented out, struck through or misspelled.
    pub near_misses: Vec<(Key, usize)>,
    /// The line at which [`LINE_LIMIT`] was passed. What follows it is not read.
    pub unread_from: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub key: Key,
    /// On one line, without the markup around it. Empty where it was left blank.
    pub value: String,
    /// Whether the value stood in quotation marks.
    pub quoted: bool,
    /// Where the value starts, or the key if there is none. The first line is 1.
    pub line: usize,
}

impl Docket {
    /// Each time that `key` is given, blank or not.
    pub fn all(&self, key: Key) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.key == key)
    }

    /// The first field that gives `key` a value.
    pub fn get(&self, key: Key) -> Option<&Field> {
        self.all(key).find(|field| !field.value.is_empty())
    }

    pub fn value(&self, key: Key) -> Option<&str> {
        self.get(key).map(|field| &*field.value)
    }

    /// The `format` field, if it names a version that this release does not know.
    pub fn newer_format(&self) -> Option<&Field> {
        self.all(Key::Format).find(|field| field.value != FORMAT)
    }
}
