//! The name of a test.

use std::fmt;

/// Starts the scope of a test whose log does not say where in the project its file is.
pub const SOME_FOLDER: &str = ".../";

/// A test's title, and the file, class or package that it is in where the log shows that.
///
/// Some reporters show the scope and some don't, so two names can be the same test if their titles agree
/// and one has no scope. Whatever every reporter of a runner shows belongs in the title.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    text: Box<str>,
    title_start: usize,
}

impl Name {
    pub fn new(title: &str) -> Self {
        Self { text: title.into(), title_start: 0 }
    }

    /// `scope`, `separator` and `title` in a row, or the title alone if the scope is empty.
    pub fn within(scope: &str, separator: &str, title: &str) -> Self {
        if scope.is_empty() {
            return Self::new(title);
        }
        Self { text: [scope, separator, title].concat().into(), title_start: scope.len() + separator.len() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// With its separator. Empty where the log does not show it.
    pub fn scope(&self) -> &str {
        &self.text[..self.title_start]
    }

    pub fn title(&self) -> &str {
        &self.text[self.title_start..]
    }

    /// Whether a person who typed `wanted` means this test: a whole trailing part of the name, never a
    /// substring. `test_total` is `tests/test_fees.py::test_total`, and is not `test_subtotal`.
    pub fn is_called(&self, wanted: &str) -> bool {
        let (mut name, wanted) = (comparable(&self.text), comparable(wanted));
        // Java's runners add the types of a method's parameters.
        if let Some(at) = name.rfind('(').filter(|&at| {
            name.ends_with(')') && !wanted.ends_with(')') && name[..at].ends_with(char::is_alphanumeric)
        }) {
            name.truncate(at);
        }
        let Some(before) = name.strip_suffix(&wanted).filter(|_| !wanted.is_empty()) else {
            return false;
        };
        let in_parameters = before.matches(['[', '(']).count() > before.matches([']', ')']).count();
        let in_number = before.ends_with('.') && wanted.starts_with(|first: char| first.is_ascii_digit());
        before.is_empty()
            || comparable(self.title()) == wanted
            || (before.ends_with(['\n', '.', '/', '#', '\\']) && !in_parameters && !in_number)
    }
}

/// A name with the separators that people and reporters use in place of each other made one.
fn comparable(name: &str) -> String {
    let name = name.trim();
    let name = name.strip_suffix("()").unwrap_or(name);
    [" › ", " > ", "::"].iter().fold(name.into(), |name: String, separator| name.replace(separator, "\n"))
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_trailing_part_names_a_test() {
        for (name, wanted, is_called) in [
            ("tests/test_fees.py::Fees::test_total", "test_total", true),
            ("tests/test_fees.py::Fees::test_total", "test_fees.py::Fees::test_total", true),
            ("tests/test_fees.py::test_subtotal", "total", false),
            ("tests/test_fees.py::test_total_empty", "test_total", false),
            ("t.py::test_load[a/b]", "b]", false),
            ("fees.Fees.test_total", "Fees.test_total", true),
            ("price › charges by weight", "price > charges by weight", true),
            ("price › charges by weight", "weight", false),
            ("rounds 1.5", "5", false),
            ("FineTest > late()", "late", true),
            ("FineTest.late(Path)", "late", true),
            ("fine (late)", "fine", false),
            ("TestQuote/heavy", "TestQuote", false),
            ("a", "", false),
        ] {
            assert_eq!(Name::new(name).is_called(wanted), is_called, "{wanted} for {name}");
        }
        assert!(Name::within("slug", " ", "joins words").is_called("joins words"));
        assert!(!Name::within("slug", " ", "joins words").is_called("words"));
    }
}
