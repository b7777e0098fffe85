//! Reading a card. docs/formats/card.md describes the file.

use docket_cli::{Error, Result, secrets};
use docket_core::json::{self, Data, Value};

use super::decisions::Decision;
use crate::placeholder::is_placeholder;
use crate::rule::{Finding, quote};
use crate::source::Source;

pub const FORMAT: &str = "review-card/1";

/// What a card says. A value of the wrong sort is absent here, and listed in `malformed`.
pub struct Card<'a> {
    pub source: &'a Source,
    pub root: Value<'a>,
    pub decision_id: Option<Field>,
    pub owner: Option<Field>,
    pub user_moment: Option<Field>,
    pub proposed_action: Option<Field>,
    pub harm_if_wrong: Option<Field>,
    pub reversible_until: Option<Field>,
    pub summary: Option<Field>,
    /// The refusal, verbatim.
    pub text: Option<Field>,
    pub source_handle: Option<Field>,
    pub lock: Option<Lock>,
    pub kept_verbatim: Option<bool>,
    pub overwritable: Option<bool>,
    pub stops: Vec<Field>,
    pub noise: Vec<Field>,
    pub evidence: Vec<Field>,
    pub hypotheses: Vec<Field>,
    /// Each key of `rulings` that has a value, and that value.
    pub rulings: Vec<(String, Field)>,
    pub decisions: Vec<Decision>,
    pub retry_allowed: bool,
    pub malformed: Vec<Malformed>,
    /// The kind and line of each secret that JSON's escapes hid from a search of the file.
    pub escaped_secrets: Vec<(&'static str, usize)>,
}

#[derive(Clone)]
pub struct Field {
    pub text: String,
    pub line: usize,
}

/// Either part makes a lock, so that removing the other breaks it rather than lifts it.
pub struct Lock {
    pub sha256: Option<Field>,
    pub claims: Option<Vec<Field>>,
}

pub struct Malformed {
    pub key: &'static str,
    pub found: &'static str,
    pub wanted: &'static str,
}

/// A card's JSON, if it is an object in a version that we know.
pub fn parse<'a>(text: &'a str, name: &str) -> Result<Value<'a>> {
    let root = json::parse(text)
        .map_err(|error| Error::new(format!("{name}, {error}")).hint(error.cause.remedy()))?;
    if root.as_object().is_none() {
        return Err(Error::new(format!(
            "{name}, line {}: a card is an object, not {}",
            root.line,
            root.sort()
        )));
    }
    match root.get("format").and_then(Value::as_str) {
        Some(format) if format.starts_with("review-card/") && format != FORMAT => {
            let format = quote(format);
            Err(Error::new(format!("{name} is in format {format}, and this docket-lint reads {FORMAT}"))
                .hint("install a newer docket-lint"))
        }
        _ => Ok(root),
    }
}

impl<'a> Card<'a> {
    pub fn read(source: &'a Source) -> Result<Self> {
        let root = parse(&source.text, &source.name)?;
        let mut reader =
            Reader { name: &source.name, root: &root, malformed: Vec::new(), secrets: Vec::new() };
        reader.value("first_refusal", "an object", Value::as_object);
        let lock =
            Lock { sha256: reader.text("first_refusal.sha256"), claims: reader.list("first_refusal.claims") };
        Ok(Self {
            source,
            decision_id: reader.text("decision_id"),
            owner: reader.text("owner"),
            user_moment: reader.text("user_moment"),
            proposed_action: reader.text("proposed_action"),
            harm_if_wrong: reader.text("harm_if_wrong"),
            reversible_until: reader.text("reversible_until"),
            summary: reader.text("first_refusal.summary"),
            text: reader.text("first_refusal.text"),
            source_handle: reader.text("first_refusal.source_handle"),
            lock: (lock.sha256.is_some() || lock.claims.is_some()).then_some(lock),
            kept_verbatim: reader.flag("first_refusal.kept_verbatim"),
            overwritable: reader.flag("first_refusal.overwritable"),
            stops: reader.list("stops").unwrap_or_default(),
            noise: reader.list("noise").unwrap_or_default(),
            evidence: reader.list("evidence").unwrap_or_default(),
            hypotheses: reader.list("hypotheses").unwrap_or_default(),
            rulings: reader.rulings(),
            decisions: reader.decisions(),
            retry_allowed: reader.flag("retry_allowed").unwrap_or(false),
            malformed: reader.malformed,
            escaped_secrets: reader.secrets,
            root,
        })
    }

    /// The value under a key such as `first_refusal.text`, whatever its sort.
    pub fn raw(&self, key: &str) -> Option<&Value<'a>> {
        find(&self.root, key)
    }

    /// Points a finding at a key's value, or at the object that lacks the key.
    pub fn point(&self, finding: Finding, key: &'static str) -> Finding {
        let parent = || key.split_once('.').and_then(|(parent, _)| self.raw(parent));
        match (self.raw(key), parent()) {
            (Some(value), _) => finding.at(self.source, value.line, &self.source.text[value.span.clone()]),
            (None, Some(parent)) => finding.at(self.source, parent.line, ""),
            (None, None) => finding,
        }
        .about(key)
    }
}

/// A field's text, unless it only holds a place.
pub fn real(field: &Option<Field>) -> Option<&str> {
    field.as_ref().map(|field| field.text.trim()).filter(|text| !is_placeholder(text))
}

pub fn find<'r, 'a>(root: &'r Value<'a>, key: &str) -> Option<&'r Value<'a>> {
    key.split('.').try_fold(root, |value, key| value.get(key))
}

struct Reader<'r, 'a> {
    name: &'r str,
    root: &'r Value<'a>,
    malformed: Vec<Malformed>,
    secrets: Vec<(&'static str, usize)>,
}

impl<'r, 'a> Reader<'r, 'a> {
    /// Null is as good as absent.
    fn value<T>(
        &mut self,
        key: &'static str,
        wanted: &'static str,
        read: fn(&'r Value<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = find(self.root, key).filter(|value| !value.is_null())?;
        let read = read(value);
        if read.is_none() {
            self.malformed.push(Malformed { key, found: value.sort(), wanted });
        }
        read
    }

    fn flag(&mut self, key: &'static str) -> Option<bool> {
        self.value(key, "true or false, without quotes", Value::as_bool)
    }

    fn text(&mut self, key: &'static str) -> Option<Field> {
        let value = self.value(key, "a string", |value| value.as_str().map(|_| value))?;
        Some(self.field(value))
    }

    /// Some teams list evidence as objects, which are shown as they are. A bare number or flag says nothing.
    fn list(&mut self, key: &'static str) -> Option<Vec<Field>> {
        let items = self.value(key, "a list of strings", Value::as_array)?.iter();
        let items = items.filter(|item| matches!(item.data, Data::String(_) | Data::Object(_)));
        Some(items.map(|item| self.field(item)).collect())
    }

    fn rulings(&mut self) -> Vec<(String, Field)> {
        let members = self.value("rulings", "an object", Value::as_object).unwrap_or_default().iter();
        let members = members.filter(|member| !member.value.is_null() && member.value.as_str() != Some(""));
        members.map(|member| (secrets::mask(&member.key).into_owned(), self.field(&member.value))).collect()
    }

    fn decisions(&mut self) -> Vec<Decision> {
        let entries = find(self.root, "decisions").and_then(Value::as_array).unwrap_or_default();
        let read = |entry: &Value| {
            Decision::read(|key| entry.get(key).map(|value| self.field(value).text).unwrap_or_default())
        };
        entries.iter().map(read).collect()
    }

    fn field(&mut self, value: &Value<'_>) -> Field {
        let text = value.as_str().map_or_else(|| value.canonical(), str::to_owned);
        let leaks = secrets::search(self.name, text.as_bytes());
        self.secrets.extend(leaks.iter().map(|leak| (leak.kind, value.line)));
        Field { text: if leaks.is_empty() { text } else { secrets::mask(&text).into() }, line: value.line }
    }
}
