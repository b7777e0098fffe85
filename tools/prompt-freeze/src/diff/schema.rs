//! The JSON paths at which two schemas differ.
//!
//! Only numbers and the like are shown. A string could be a secret that only its key gives away.

use std::collections::HashMap;

use docket_core::json::{Data, Member, Value};
use docket_core::secrets::mask;
use docket_core::text::shorten;
use similar::DiffTag;

pub fn changes(old: &Value<'_>, new: &Value<'_>) -> Vec<String> {
    let mut walk = Walk::default();
    walk.compare(old, new);
    walk.changes
}

pub fn first_reordered(old: &Value<'_>, new: &Value<'_>) -> Option<String> {
    let mut walk = Walk::default();
    walk.compare(old, new);
    walk.reordered
}

#[derive(Default)]
struct Walk<'a> {
    path: Vec<Step<'a>>,
    changes: Vec<String>,
    reordered: Option<String>,
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Walk<'a> {
    fn compare(&mut self, old: &'a Value<'_>, new: &'a Value<'_>) {
        match (&old.data, &new.data) {
            (Data::Object(old), Data::Object(new)) => self.objects(old, new),
            (Data::Array(old), Data::Array(new)) => self.arrays(old, new),
            _ if old.canonical() == new.canonical() => {}
            (Data::String(_), Data::String(_)) => self.report("changed", &format!(" (line {})", new.line)),
            _ => {
                self.report("changed", &format!(" from {} to {} (line {})", brief(old), brief(new), new.line))
            }
        }
    }

    fn objects(&mut self, old: &'a [Member<'_>], new: &'a [Member<'_>]) {
        if self.reordered.is_none() && !old.iter().map(|it| &it.key).eq(new.iter().map(|it| &it.key)) {
            self.reordered = Some(self.spell_path());
        }
        let mut unmatched: HashMap<_, _> = new.iter().map(|member| (&*member.key, &member.value)).collect();
        for member in old {
            self.descend(Step::Key(&member.key), Some(&member.value), unmatched.remove(&*member.key));
        }
        for member in new.iter().filter(|member| unmatched.contains_key(&*member.key)) {
            self.descend(Step::Key(&member.key), None, Some(&member.value));
        }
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
        // One tool put at the top of the list is one change, not a change to every tool after it.
        let spelled = [old, new].map(|items| Vec::from_iter(items.iter().map(Value::canonical)));
        let [old_texts, new_texts] =
            spelled.each_ref().map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
        for (tag, olds, news) in super::align(&old_texts, &new_texts) {
            if tag != DiffTag::Equal {
                pair(olds, news);
            }
        }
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
        // The rest are only counted.
        let is_shown = self.changes.len() < super::SHOWN;
        let line = if is_shown { format!("{verb} {}{detail}", self.spell_path()) } else { String::new() };
        self.changes.push(line);
    }

    fn spell_path(&self) -> String {
        let is_word = |key: &str| !key.is_empty() && key.chars().all(|it| it.is_alphanumeric() || it == '_');
        let steps = self.path.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) => match shorten(&mask(key), 60) {
                key if is_word(&key) => format!(".{key}"),
                key => format!("[{}]", serde_json::json!(key)),
            },
        });
        format!("${}", steps.collect::<String>())
    }
}

fn brief(value: &Value<'_>) -> String {
    match value.data {
        Data::Number(_) => shorten(&value.canonical(), 30).into_owned(),
        _ => value.sort().into(),
    }
}

#[cfg(test)]
mod tests {
    use docket_core::json::parse;

    use super::*;

    fn between(old: &str, new: &str) -> Vec<String> {
        changes(&parse(old).unwrap(), &parse(new).unwrap())
    }

    #[test]
    fn each_change_has_its_path() {
        assert_eq!(
            between(
                r#"{"a":{"n":1,"s":"x","gone":0},"b":[true]}"#,
                r#"{"b":[null],"a":{"s":"y","n":1.0,"a b":0}}"#
            ),
            [
                "changed $.a.n from 1 to 1.0 (line 1)",
                "changed $.a.s (line 1)",
                "removed $.a.gone",
                "added $.a[\"a b\"] (line 1)",
                "changed $.b[0] from true to null (line 1)",
            ]
        );
    }

    #[test]
    fn an_inserted_item_is_one_change() {
        assert_eq!(between(r#"[{"a":1},{"a":2}]"#, r#"[{"a":0},{"a":1},{"a":2}]"#), ["added $[0] (line 1)"]);
    }

    #[test]
    fn the_deepest_schemas_can_be_compared() {
        let nested = |leaf| format!("{}{leaf}{}", "[".repeat(1000), "]".repeat(1000));
        assert_eq!(between(&nested(1), &nested(2)).len(), 1);
    }
}
