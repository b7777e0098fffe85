//! The paths at which two JSON documents differ.

use std::collections::{HashMap, HashSet};

use docket_cli::secrets::mask;
use docket_core::json::{Data, Member, Value};
use docket_core::secrets::is_secret_name;
use docket_core::text::{count, shorten};
use similar::DiffTag;

use super::{SHOWN, align, first_of, lines};
use crate::tools::{self, Reply};

/// How many changes are listed by path. The first [`SHOWN`] of them also show their text.
const LISTED: usize = 1000;
/// How many changed lines of one string are shown.
const LINES_PER_STRING: usize = 12;

#[derive(Default)]
pub struct Comparison {
    /// A line for each change, followed by indented lines for the text of a changed string.
    pub changes: Vec<String>,
    /// The first difference of order that is not a change, such as "the keys of $.a".
    pub reordered: Option<String>,
}

pub fn compare(old: &Value<'_>, new: &Value<'_>) -> Comparison {
    let mut walk = Walk::default();
    walk.compare(old, new);
    walk.finish()
}

/// As [`compare`], except that in two replies of an MCP server only the tools count, in any order.
pub fn compare_schemas(old: &Value<'_>, new: &Value<'_>) -> Comparison {
    let (Some(old), Some(new)) = (Reply::of(old), Reply::of(new)) else { return compare(old, new) };
    let mut walk = Walk { path: vec![Step::Key("result")], unordered_depth: Some(2), ..Walk::default() };
    walk.descend(Step::Key("tools"), Some(old.tools), Some(new.tools));
    if old.has_more != new.has_more {
        walk.path.push(Step::Key("nextCursor"));
        walk.report(if new.has_more { "added" } else { "removed" }, "");
    }
    walk.finish()
}

#[derive(Default)]
struct Walk<'a> {
    path: Vec<Step<'a>>,
    /// The length of the path to a list of tools whose order does not count.
    unordered_depth: Option<usize>,
    total: usize,
    found: Comparison,
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
    /// The item of a list that has this name.
    Name(&'a str),
}

/// The members of an object, or the items of a list by their names.
type Entries<'a> = Vec<(&'a str, &'a Value<'a>)>;

impl<'a> Walk<'a> {
    fn compare(&mut self, old: &'a Value<'_>, new: &'a Value<'_>) {
        match (&old.data, &new.data) {
            (Data::Object(old), Data::Object(new)) => self.objects(old, new),
            (Data::Array(old), Data::Array(new)) => match (by_name(old), by_name(new)) {
                (Some(old), Some(new)) => self.named_items(&old, &new),
                _ => self.arrays(old, new),
            },
            (Data::String(was), Data::String(is)) => self.strings(was, is, new.line),
            _ if old.canonical() == new.canonical() => {}
            _ => {
                self.report("changed", &format!(" from {} to {} (line {})", brief(old), brief(new), new.line))
            }
        }
    }

    fn objects(&mut self, old: &'a [Member<'_>], new: &'a [Member<'_>]) {
        let [old, new] =
            [old, new].map(|members| Vec::from_iter(members.iter().map(|it| (&*it.key, &it.value))));
        if self.entries(&old, &new, Step::Key) {
            self.remark_on_order("keys");
        }
    }

    fn named_items(&mut self, old: &Entries<'a>, new: &Entries<'a>) {
        match self.entries(old, new, Step::Name) {
            true if self.unordered_depth == Some(self.path.len()) => self.remark_on_order("tools"),
            true => self.report("reordered", ""),
            false => {}
        }
    }

    /// Compares the entries that have the same name, and returns whether those are in another order.
    fn entries(&mut self, old: &Entries<'a>, new: &Entries<'a>, step: fn(&'a str) -> Step<'a>) -> bool {
        let mut unmatched: HashMap<_, _> =
            new.iter().zip(0..).map(|(&(name, _), index)| (name, index)).collect();
        let mut places = Vec::new();
        for &(name, value) in old {
            let place: Option<usize> = unmatched.remove(name);
            places.extend(place);
            self.descend(step(name), Some(value), place.map(|index| new[index].1));
        }
        for &(name, value) in new.iter().filter(|(name, _)| unmatched.contains_key(name)) {
            self.descend(step(name), None, Some(value));
        }
        !places.is_sorted()
    }

    fn arrays(&mut self, old: &'a [Value<'_>], new: &'a [Value<'_>]) {
        let mut pair = |olds: std::ops::Range<usize>, news: std::ops::Range<usize>| {
            for offset in 0..olds.len().max(news.len()) {
                let (was, is) = (olds.clone().nth(offset), news.clone().nth(offset));
                let step = Step::Index(is.or(was).unwrap_or(0));
                self.descend(step, was.map(|index| &old[index]), is.map(|index| &new[index]));
            }
        };
        if old.len() == new.len() {
            return pair(0..old.len(), 0..new.len());
        }
        // One message put at the top of the list is one change, not a change to every message after it.
        let spelled = [old, new].map(|items| Vec::from_iter(items.iter().map(Value::canonical)));
        let [old_texts, new_texts] =
            spelled.each_ref().map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
        for (tag, olds, news) in align(&old_texts, &new_texts) {
            if tag != DiffTag::Equal {
                pair(olds, news);
            }
        }
    }

    fn strings(&mut self, old: &str, new: &str, line: usize) {
        if old == new {
            return;
        }
        self.report("changed", &format!(" (line {line})"));
        if self.total <= SHOWN && !self.is_under_secret_key() {
            let lines = first_of(lines::text_changes(old, new), LINES_PER_STRING);
            self.found.changes.extend(lines.iter().map(|line| format!("  {line}")));
        }
    }

    /// The value of `"password"` can be a secret even where it looks like none.
    fn is_under_secret_key(&self) -> bool {
        let key = self.path.iter().rev().find_map(|step| match step {
            Step::Key(key) if *key != "value" && *key != "default" => Some(key),
            Step::Name(name) => Some(name),
            _ => None,
        });
        key.is_some_and(|key| is_secret_name(key))
    }

    fn descend(&mut self, step: Step<'a>, old: Option<&'a Value<'_>>, new: Option<&'a Value<'_>>) {
        self.path.push(step);
        match (old, new) {
            (Some(old), Some(new)) => self.compare(old, new),
            (None, Some(new)) => self.report("added", &format!(" (line {})", new.line)),
            (_, None) => self.report("removed", ""),
        }
        self.path.pop();
    }

    fn report(&mut self, verb: &str, detail: &str) {
        self.total += 1;
        if self.total <= LISTED {
            self.found.changes.push(format!("{verb} {}{detail}", self.spell_path()));
        }
    }

    fn remark_on_order(&mut self, what: &str) {
        if self.found.reordered.is_none() {
            self.found.reordered = Some(format!("the {what} of {}", self.spell_path()));
        }
    }

    fn finish(mut self) -> Comparison {
        if self.total > LISTED {
            self.found.changes.push(format!("… and {}", count(self.total - LISTED, "more change")));
        }
        self.found
    }

    fn spell_path(&self) -> String {
        let is_word = |key: &str| !key.is_empty() && key.chars().all(|it| it.is_alphanumeric() || it == '_');
        let safe = |text| shorten(&mask(text), 60).into_owned();
        let steps = self.path.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Name(name) => format!("[name={}]", serde_json::json!(safe(name))),
            Step::Key(key) => match safe(key) {
                key if is_word(&key) => format!(".{key}"),
                key => format!("[{}]", serde_json::json!(key)),
            },
        });
        format!("${}", steps.collect::<String>())
    }
}

/// The items with their names, if each has a name of its own, as tools do.
fn by_name<'a>(items: &'a [Value<'a>]) -> Option<Entries<'a>> {
    let mut seen = HashSet::new();
    items.iter().map(|item| Some((tools::name(item).filter(|&name| seen.insert(name))?, item))).collect()
}

fn brief(value: &Value<'_>) -> String {
    match value.data {
        Data::Number(_) => shorten(&value.canonical(), 30).into_owned(),
        _ => value.sort().into(),
    }
}

#[cfg(test)]
mod tests;
