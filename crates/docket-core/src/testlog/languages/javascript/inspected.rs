//! One wording for an error that the spec reporter inspects and the TAP reporter puts in YAML.

use super::{is_frame, locate, opens_properties, split_code, without_stack};
use crate::testlog::clean::{indent, is_decimal};
use crate::testlog::languages::block::Block;
use crate::testlog::{Detail, Reason};

/// An assertion's `actual` or `expected`, which a custom message leaves out.
pub(crate) struct Value<'a> {
    pub(crate) key: &'a str,
    /// What follows the key on its line, then any further lines.
    pub(crate) lines: Vec<&'a str>,
}

/// Reporters print plain values alike, and others each in its own `notation`.
pub(crate) fn reason(message: &[&str], values: &[Value<'_>], notation: Detail) -> Reason {
    let mut lines = without_stack(message).into_iter();
    let mut reason =
        Reason::new(lines.next().map_or("", |first| first.strip_prefix("Error: ").unwrap_or(first)));
    lines.for_each(|line| reason.push(line));
    // Node 18 drops a hook's own message.
    if reason.is_empty()
        || reason.message().starts_with("failed running ") && reason.message().ends_with(" hook")
    {
        reason = Reason::unseen();
    }
    for (key, kind) in [("actual", Detail::Actual), ("expected", Detail::Expected)] {
        match values.iter().find(|value| value.key == key).map(|value| &value.lines[..]) {
            Some([plain]) if is_plain(plain) => reason.push_detail(kind, &format!("{key}: {plain}")),
            // How deep a value is shown depends on whether the test had a process of its own.
            Some(["[Object]" | "[Array]"]) => reason.push_detail(kind, &format!("{key}: (below)")),
            Some(lines) => {
                reason.push_detail(kind, &format!("{key}: (below)"));
                without_stack(lines).iter().for_each(|line| reason.push_detail(notation, line));
            }
            None => {}
        }
    }
    locate(&mut reason, message);
    reason
}

fn is_plain(value: &str) -> bool {
    (value.starts_with(['\'', '"', '`']) && !value.contains("\\n"))
        || matches!(value, "true" | "false")
        || is_decimal(value)
}

/// `AssertionError [ERR_ASSERTION]: message`, frames, and properties between braces.
pub(crate) fn inspected(lines: &[&str]) -> Reason {
    let lines = &lines[lines.iter().take_while(|line| line.is_empty()).count()..];
    let Some(first) = lines.first() else { return Reason::default() };
    let margin = indent(first);
    let is_last_frame = |line: &&str| opens_properties(line) && indent(line) == margin + 4;
    let (message, properties) = lines.split_at(lines.iter().position(is_last_frame).unwrap_or(lines.len()));
    let first = heading(first.trim());
    let message: Vec<_> = std::iter::once(first.as_str()).chain(message.iter().skip(1).copied()).collect();

    let properties = properties.get(1..).unwrap_or_default();
    let properties =
        &properties[..properties.iter().take_while(|it| it.is_empty() || indent(it) > margin).count()];
    if !properties.iter().any(|line| line.trim().starts_with("code: 'ERR_ASSERTION'")) {
        let mut reason = reason(&message, &[], Detail::InspectedValues);
        without_stack(properties).iter().for_each(|line| reason.push_detail(Detail::Properties, line));
        return reason;
    }
    let is_inner = |line: &str| indent(line) != margin + 2 || !line.contains(": ");
    let values: Vec<_> = properties.chunk_by(|_, next| is_inner(next)).filter_map(value).collect();
    reason(&message, &values, Detail::InspectedValues)
}

fn value<'a>(lines: &[&'a str]) -> Option<Value<'a>> {
    let (key, first) = lines.first()?.trim().split_once(": ")?;
    let lines = std::iter::once(first).chain(lines[1..].iter().copied());
    Some(Value { key, lines: lines.map(|line| line.trim_end_matches(',')).collect() })
}

/// The first line without its `[CODE]`, or without the quotes around a failure that is only text.
fn heading(line: &str) -> String {
    if let Some(text) = line.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
        return text.into();
    }
    // An error without a stack is put in brackets.
    let line = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(line);
    match split_code(line) {
        // A name that was set after the stack was taken stands where a code would.
        Some((heading, name)) if name.ends_with("Error") && heading.starts_with("Error: ") => {
            heading.replacen("Error", name, 1)
        }
        Some((heading, _)) => heading,
        None => line.into(),
    }
}

/// Whether an inspected error stops before its stack, or among its properties. One that has no stack is in brackets.
pub(crate) fn is_unfinished(error: &Block) -> bool {
    let Some(first) = error.lines().find(|line| !line.is_empty()).filter(|_| !error.is_full()) else {
        return false;
    };
    let name = first.trim_ascii_start().split([':', ' ']).next().unwrap_or_default();
    let lacks_stack =
        name.ends_with("Error") && !name.starts_with(['[', '\'']) && !error.lines().any(is_frame);
    let mut properties = error.lines().skip_while(|line| !opens_properties(line));
    let is_end = |line: &str| line.trim_ascii_start() == "}" && indent(line) == indent(first);
    lacks_stack || (properties.next().is_some() && !properties.any(is_end))
}
