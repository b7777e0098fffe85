//! Why a result failed, from the lines under it.

use super::bats;
use crate::testlog::clean::indent;
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::inspected::Value;
use crate::testlog::languages::javascript::{inspected, is_frame, locate, mocha, vitest, without_stack};
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Yaml,
    Comments,
    /// Mocha's, which is neither.
    Indented,
}

#[derive(Default)]
pub(super) struct Diagnostics {
    /// The form of the first line. Lines of another form are about something else.
    form: Option<Form>,
    lines: Block,
    has_stack: bool,
}

/// Keys whose values say where and how long, not what.
const CIRCUMSTANCES: [&str; 7] = ["at", "stack", "source", "location", "duration_ms", "test", "severity"];

impl Diagnostics {
    pub(super) fn push(&mut self, form: Form, line: &str) {
        if *self.form.get_or_insert(form) == form {
            self.has_stack |= is_frame(line);
            self.lines.push(line);
        }
    }

    pub(super) fn has_stack(&self) -> bool {
        self.has_stack
    }

    /// What follows a top-level YAML key on its line.
    pub(super) fn value(&self, key: &str) -> Option<&str> {
        let margin = self.lines.lines().next().map_or(0, indent);
        self.lines
            .lines()
            .find_map(|line| line.get(margin..)?.strip_prefix(key)?.strip_prefix(':'))
            .map(str::trim)
    }

    /// Whether this is a thrown error or an outright `fail`, in tape's or node-tap's words.
    pub(super) fn is_unconditional(&self) -> bool {
        matches!(self.value("operator"), Some("fail" | "error")) || self.value("tapCaught").is_some()
    }

    /// `description` is the failed assertion's own title, where a test has several.
    pub(super) fn reason(&self, description: &str) -> Reason {
        let reason = self.lines.reason(|lines| {
            let said: Vec<_> = match self.form {
                Some(Form::Indented) => {
                    let mut reason = mocha::reason(&without_repeated_message(lines));
                    locate(&mut reason, lines);
                    return reason;
                }
                Some(Form::Yaml) => match &entries(lines)[..] {
                    [message, stack] if is_mochas(message, stack) => return mocha::reason(&stack.lines[1..]),
                    entries => {
                        entries.iter().flat_map(statement).chain(unsaid_error(entries, description)).collect()
                    }
                },
                _ => lines
                    .iter()
                    .filter(|line| !is_perl_chatter(line.trim()))
                    .map(|it| it.to_string())
                    .collect(),
            };
            let said: Vec<_> = std::iter::once(description).chain(said.iter().map(String::as_str)).collect();
            let mut reason = bats::reason(&said);
            locate(&mut reason, lines);
            reason
        });
        // The producer has nothing more to say, however it is run.
        if reason.is_empty() { Reason::new("not ok") } else { reason }
    }

    pub(super) fn node_reason(&self) -> Reason {
        self.lines.reason(|lines| {
            let entries = entries(lines);
            let text = |key| entries.iter().find(|entry| entry.key == key).map(|entry| text(&entry.lines));
            let error = text("error").unwrap_or_default();
            let message = text("name").map_or(error.clone(), |name| format!("{name}: {error}"));
            let mut reason =
                inspected::reason(&message.lines().collect::<Vec<_>>(), &entries, Detail::YamlValues);
            // Of a thrown object that is no `Error`, this is all that is shown.
            reason.push_detail(
                Detail::ErrorCode,
                &text("code").filter(|code| !code.starts_with("ERR_")).unwrap_or_default(),
            );
            let frames: Vec<_> = text("stack")
                .iter()
                .flat_map(|it| it.lines())
                .map(|it| ["at ", it.trim()].concat())
                .collect();
            locate(&mut reason, &frames.iter().map(String::as_str).collect::<Vec<_>>());
            reason
        })
    }

    /// Vitest nests the name and message under `error`, and leaves the lines of a string unindented.
    pub(super) fn vitest_reason(&self) -> Reason {
        self.lines.reason(|lines| {
            let yaml = lines.join("\n");
            let string =
                |key: &str| yaml.split_once(&format!("{key}: \"")).map(|(_, rest)| up_to_quote(rest));
            let error =
                format!("{}: {}", string("name").unwrap_or_default(), string("message").unwrap_or_default());
            // That is all there is of a thrown value that is no `Error`.
            if error == "Unknown Error: undefined" {
                return Reason::unseen();
            }
            let mut reason = vitest::reason(&error.lines().collect::<Vec<_>>());
            for value in ["\nactual", "\nexpected"].into_iter().filter_map(string) {
                value.lines().for_each(|line| reason.push_detail(Detail::YamlValues, line));
            }
            string("\nat").into_iter().for_each(|place| locate(&mut reason, &[&["at ", &place].concat()]));
            reason
        })
    }
}

/// The top-level keys of a YAML block, each with its lines.
fn entries<'a>(lines: &[&'a str]) -> Vec<Value<'a>> {
    let margin = lines.first().map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
    let key = |line: &'a str| {
        let (key, first) = line.get(margin..)?.split_once(':')?;
        // QUnit pads its keys.
        let key = key.trim_ascii_end();
        let is_word = key.starts_with(char::is_alphabetic)
            && key.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        is_word.then(|| (key, first.trim()))
    };
    let entry = |lines: &[&'a str]| {
        let (key, first) = key(lines[0])?;
        Some(Value { key, lines: std::iter::once(first).chain(lines[1..].iter().copied()).collect() })
    };
    lines.chunk_by(|_, next| key(next).is_none()).filter_map(entry).collect()
}

/// Whether these are Mocha's two entries, whose stack starts with the error's name and repeats the message.
fn is_mochas(message: &Value<'_>, stack: &Value<'_>) -> bool {
    let repeats = |(said, top): (&&str, &&str)| top.ends_with(said.trim().trim_start_matches("Uncaught "));
    (message.key, stack.key) == ("message", "stack")
        && message.lines.get(1).zip(stack.lines.get(1)).is_some_and(repeats)
}

/// The error that tape's `t.error(error, "saves")` shows only at the top of its stack.
fn unsaid_error(entries: &[Value<'_>], description: &str) -> Vec<String> {
    let lines = |key| entries.iter().find(|entry| entry.key == key).map_or(&[][..], |entry| &entry.lines);
    let error = lines("stack").iter().skip(1).take_while(|line| !is_frame(line)).map(|line| line.trim());
    let is_unsaid = |line: &&str| lines("operator") == ["error"] && !description.contains(line);
    error.filter(|line| !line.is_empty()).filter(is_unsaid).map(String::from).collect()
}

/// An entry's lines as part of a reason. bats puts under `message` what it otherwise prints as comments.
fn statement(entry: &Value<'_>) -> Vec<String> {
    let value = match entry.lines.split_first() {
        _ if CIRCUMSTANCES.contains(&entry.key) => return Vec::new(),
        Some((first, rest)) if first.starts_with(['|', '>']) => rest,
        _ => &entry.lines,
    };
    let mut lines: Vec<_> = without_stack(value).into_iter().map(String::from).collect();
    if let Some(first) = lines.first_mut().filter(|_| entry.key != "message") {
        *first = format!("{}: {first}", entry.key);
    }
    lines
}

/// A string that node:test has put in a block, or quoted as JavaScript does.
fn text(lines: &[&str]) -> String {
    let Some((first, rest)) = lines.split_first() else { return String::new() };
    let quoted = ['\'', '"', '`'].iter().find_map(|quote| first.strip_prefix(*quote)?.strip_suffix(*quote));
    match quoted {
        Some(quoted) => quoted.replace("\\'", "'").replace("\\t", "\t").replace("\\\\", "\\"),
        None if first.starts_with('|') => rest.join("\n").trim_start().into(),
        None => (*first).into(),
    }
}

/// The text before the first quote that has no backslash.
fn up_to_quote(text: &str) -> String {
    let end = text.match_indices('"').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'));
    text[..end.unwrap_or(text.len())].replace("\\\"", "\"")
}

/// Mocha prints the message, then a stack that starts with the error's name and the message again.
fn without_repeated_message<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let mut lines = without_stack(lines);
    let half = lines.len() / 2;
    if half > 0 && lines[half].ends_with(lines[0].trim_start_matches("Uncaught ")) {
        lines.drain(..half);
    }
    lines
}

fn is_perl_chatter(line: &str) -> bool {
    line.starts_with_any(&["Failed test", "Looks like you "])
        || (line.starts_with("at ") && line.contains(" line ") && line.ends_with('.'))
}
