//! A docket as the rules see it.

use docket_cli::{Error, Result};

use super::syntax::{Docket, FORMAT, Field, Key, LINE_LIMIT, Outcome, Stage};
use super::values::{STOP_RULE, same_value};
use crate::placeholder::{has_gap, is_placeholder, is_placeholder_result};
use crate::rule::{Finding, Rule, quote};
use crate::source::Source;
use crate::words::words;

/// Why the docket is being checked, which decides what stage it may be in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Gate,
    Close,
    Audit,
}

pub struct Record<'a> {
    pub source: &'a Source,
    pub docket: Docket,
    pub purpose: Purpose,
}

impl<'a> Record<'a> {
    pub fn read(source: &'a Source, purpose: Purpose) -> Result<Self> {
        let docket = Docket::read(&source.text);
        if let Some(format) = docket.newer_format() {
            let (name, line, format) = (&source.name, format.line, quote(&format.value));
            return Err(Error::new(format!(
                "{name}:{line}: the format is {format}, and this release reads {FORMAT}"
            ))
            .hint("install a newer release of Docket"));
        }
        if let Some(line) = docket.unread_from {
            return Err(Error::new(format!(
                "{}:{line}: the fields run past the limit of {LINE_LIMIT} lines",
                source.name
            ))
            .hint("keep the log in a file of its own, and give it to --log"));
        }
        Ok(Self { source, docket, purpose })
    }

    /// The field, unless it is absent, blank or a placeholder. Those have rules of their own.
    pub fn written(&self, key: Key) -> Option<&Field> {
        self.docket.all(key).find(|field| !field.value.is_empty() && !holds_placeholder(field))
    }

    /// The value that [`Self::written`] finds, or nothing.
    pub fn text(&self, key: Key) -> &str {
        self.written(key).map_or("", |field| &field.value)
    }

    /// One field for each key that has a value, in the order that a docket is written.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        Key::ALL.iter().filter_map(|&key| self.written(key).or_else(|| self.docket.get(key)))
    }

    /// The first field of `key`, and a later one that says something else.
    pub fn contradiction(&self, key: Key) -> Option<(&Field, &Field)> {
        // A template's `outcome: pending` is not contradicted by the real one.
        let says_something =
            |field: &&Field| key.is_required() || !(field.value.is_empty() || holds_placeholder(field));
        let mut fields =
            self.docket.all(key).filter(says_something).skip_while(|field| field.value.is_empty());
        let first = fields.next()?;
        Some((first, fields.find(|field| !same_value(key, &first.value, &field.value))?))
    }

    pub fn stage(&self) -> Option<Stage> {
        match self.closing_field() {
            Some(_) => Some(Stage::Closed),
            None => self.docket.value(Key::Status).and_then(Stage::read),
        }
    }

    /// The field that shows the docket to be closed.
    pub fn closing_field(&self) -> Option<&Field> {
        let status = self.docket.all(Key::Status).find(|it| Stage::read(&it.value) == Some(Stage::Closed));
        self.written(Key::Outcome).or_else(|| self.written(Key::ClosedAt)).or(status)
    }

    /// How a closed docket ended, as the first thing that is said of it.
    pub fn closed_line(&self) -> String {
        format!(
            "closed: {}",
            Outcome::read(self.text(Key::Outcome)).map_or("outcome not recorded", Outcome::name)
        )
    }

    /// A finding that points at a field's value.
    pub fn finding(
        &self,
        rule: &'static Rule,
        field: &Field,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Finding {
        rule.finding(message, help).about(field.key).at(self.source, field.line, &field.value)
    }
}

pub fn holds_placeholder(field: &Field) -> bool {
    let is_own_name = || words(&field.value) == words(field.key.name());
    match field.key {
        Key::Expected | Key::Actual => is_placeholder_result(&field.value) || is_own_name(),
        // A glob or a command can be all punctuation, or stand in brackets.
        Key::MayChange if field.value.contains('*') => false,
        Key::FirstCommand if field.value.starts_with('(') && field.value.contains(['&', ';']) => false,
        Key::DocketId | Key::PracticeHost | Key::FirstCommand if has_gap(&field.value) => true,
        _ => is_placeholder(&field.value) || is_own_name(),
    }
}

/// What belongs in a field, as it reads after "write".
pub fn wanted(key: Key) -> &'static str {
    match key {
        Key::DocketId => "an id that no other docket has, such as RD-2026-10-13-014",
        Key::PatchAuthor => "who owns the failing change",
        Key::FailingCheck => "the failing test's name, as its runner prints it",
        Key::FirstCommand => "the command that shows the failure",
        Key::Expected => "the result that the check wants",
        Key::Actual => "the result that the check got",
        Key::MustChange => "the one thing that the second pass must change",
        Key::MustStay => "what the second pass must leave as it is",
        Key::SecretsPresent => "no, once you have checked the docket and the log for secrets",
        Key::PracticeHost => "the scratch host that will replay the failure",
        Key::StopRule => STOP_RULE,
        Key::Clerk => "who checks this docket, someone other than the author",
        Key::Steward => "who runs the practice host",
        _ => "its value",
    }
}
