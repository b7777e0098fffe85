//! Finding a test's code from its name.

use docket_core::testlog::Name;

/// A test's lines in a file.
pub struct Definition<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    pub lines: Vec<&'a str>,
}

/// The parts of a name that can stand in the test's code, from the innermost, without parameters.
pub(super) fn titles(name: &Name) -> impl Iterator<Item = &str> {
    let title = name.title().rsplit(" › ").next().unwrap_or_default();
    let title = title.rsplit(" > ").next().unwrap_or_default();
    let function = title.split(['[', '(']).next().and_then(|it| it.rsplit("::").next()).unwrap_or_default();
    let function = function.split('/').next().and_then(|it| it.rsplit(['.', '#']).next()).unwrap_or_default();
    [title, function.trim()].into_iter().filter(|title| !title.is_empty())
}

/// The block of `text` that declares the test, with the decorators above it. Of several it is the last, since a Rust
/// test can have the name of the function above it.
pub fn definition_of<'a>(name: &Name, text: &'a str) -> Option<Definition<'a>> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let declares = |title: &str| {
        text.rmatch_indices(title).map(|(at, _)| at).find(|&at| {
            let (before, after) = (&text[..at], &text[at + title.len()..]);
            let is_quoted = before.ends_with(['"', '\'', '`']) && after.starts_with(['"', '\'', '`']);
            let is_function = before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_in_word));
            is_quoted || (is_function && after.starts_with(['(', '\n']))
        })
    };
    let heading = text[..titles(name).find_map(declares)?].matches('\n').count();
    let lines: Vec<_> = text.lines().collect();
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let depth = indentation(lines.get(heading)?);
    let is_inside = |line: &&&str| {
        line.trim().is_empty() || indentation(line) > depth || line.trim_start().starts_with([')', ']', '{'])
    };
    let is_decorator = |line: &&&str| {
        !line.trim().is_empty() && (is_inside(line) || line.trim_start().starts_with(['@', '#', '[']))
    };
    let start = heading - lines[..heading].iter().rev().take_while(is_decorator).count();
    let end = heading + 1 + lines[heading + 1..].iter().take_while(is_inside).count();
    Some(Definition { line: start + 1, lines: lines[start..end].to_vec() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_found_with_its_decorators_and_without_its_neighbours() {
        let python =
            "def test_a():\n    1\n\n@mark([\n    2,\n])\ndef test_ab(x):\n    3\ndef test_c():\n    4\n";
        let javascript = "test('a', () => {\n  1\n});\ntest('b c', () => {\n  2\n});\n";
        for (name, text, line, length) in [
            ("t.py::test_ab[2]", python, 4, 5),
            ("t.T.test_a", python, 1, 3),
            ("suite › b c", javascript, 4, 2),
        ] {
            let definition = definition_of(&Name::new(name), text).unwrap();
            assert_eq!((definition.line, definition.lines.len()), (line, length), "{name}");
        }
        assert!(definition_of(&Name::new("test_b"), python).is_none());
    }
}
