//! A parsed value, which remembers where it stood and how it was spelled.

use std::borrow::Cow;
use std::ops::Range;

use super::Place;

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// The line that the value starts on, from 1.
    pub line: usize,
    /// The value's bytes in the parsed text, quotes and brackets included.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Number(Number<'a>),
    String(Cow<'a, str>),
    Array(Vec<Value<'a>>),
    /// In the order of the text. No key is there twice.
    Object(Vec<Member<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub enum Number<'a> {
    /// The digits as written, since there may be any number of them.
    Integer(&'a str),
    /// Always finite.
    Float(f64),
}

#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub key: Cow<'a, str>,
    /// Where the key's opening quote is in the parsed text.
    pub key_offset: usize,
    pub value: Value<'a>,
}

impl<'a> Value<'a> {
    /// The value under `key`, if this is an object that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.iter().find(|member| member.key == key).map(|member| &member.value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(value) = self.data { Some(value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Data::Number(Number::Integer(digits)) = self.data { digits.parse().ok() } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Data::Array(items) = &self.data { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&[Member<'a>]> {
        if let Data::Object(members) = &self.data { Some(members) } else { None }
    }

    /// The line and column of the value in `text`, which it was parsed from.
    pub fn place(&self, text: &str) -> Place {
        Place::of(text, self.span.start)
    }

    /// What sort of value this is, for a message: "a string", "a list".
    pub fn sort(&self) -> &'static str {
        match self.data {
            Data::Null => "null",
            Data::Bool(true) => "true",
            Data::Bool(false) => "false",
            Data::Number(_) => "a number",
            Data::String(_) => "a string",
            Data::Array(_) => "a list",
            Data::Object(_) => "an object",
        }
    }
}
