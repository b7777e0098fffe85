//! Adding to a JSON text in its own layout, and leaving every other byte as it was.

use std::ops::Range;

use docket_core::json::Value;

pub struct Splices<'a> {
    text: &'a str,
    /// In the order that they were made. No two overlap.
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, splices: Vec::new() }
    }

    pub fn replace(&mut self, value: &Value, json: &str) {
        self.splices.push((value.span.clone(), json.into()));
    }

    /// Adds items to the end of a list, or members to the end of an object. Each item is a line of JSON.
    pub fn append(&mut self, container: &Value, items: &[String]) {
        let last_member =
            container.as_object().and_then(<[_]>::last).map(|last| (last.key_offset, last.value.span.end));
        let last_item =
            container.as_array().and_then(<[_]>::last).map(|last| (last.span.start, last.span.end));
        match last_member.or(last_item) {
            _ if items.is_empty() => {}
            Some((start, end)) => {
                let space = &self.text[self.text[..start].trim_end().len()..start];
                self.splices.push((end..end, items.iter().map(|item| format!(",{space}{item}")).collect()));
            }
            None => {
                let line = self.text[..container.span.start].rsplit('\n').next().unwrap_or("");
                let indent = &line[..line.len() - line.trim_start().len()];
                let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
                let items = items.join(&format!(",{line_end}{indent}{indent}"));
                let inside = container.span.start + 1..container.span.end - 1;
                self.splices.push((inside, format!("{line_end}{indent}{indent}{items}{line_end}{indent}")));
            }
        }
    }

    /// Gives an object's key this value, whether or not it has the key.
    pub fn set(&mut self, object: &Value, key: &str, json: &str) {
        match object.get(key) {
            Some(value) => self.replace(value, json),
            None => self.append(object, &[format!("\"{key}\": {json}")]),
        }
    }

    pub fn finish(mut self) -> String {
        self.splices.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut done) = (String::new(), 0);
        for (range, text) in &self.splices {
            edited.extend([&self.text[done..range.start], text]);
            done = range.end;
        }
        edited + &self.text[done..]
    }
}
