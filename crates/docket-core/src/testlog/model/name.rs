//! The name of a test.

use std::fmt;

/// Starts the scope of a test whose log does not say where in the project its file is.
pub const SOME_FOLDER: &str = ".../";

/// What runners put between the name of a parametrised test and one of its cases.
const CASE_STARTS: [&str; 5] = ["[", "(", "/", "::case_", " with data set "];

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

    /// Whether `--test wanted` asks about this test: it is called that, or is a case or a subtest of a test that is.
    /// `test_fee` covers `test_fee[3-150]`, and `TestFee` covers `TestFee/late`.
    pub fn is_covered_by(&self, wanted: &str) -> bool {
        let mut parents = CASE_STARTS.iter().flat_map(|start| self.title().match_indices(start));
        self.is_called(wanted)
            || parents.any(|(at, start)| {
                let (parent, case) = self.title().split_at(at);
                // A slash is also found in sentences, and between the directories of a test's file.
                let is_other_slash = start == "/" && (parent.contains(' ') || case.contains("::"));
                !is_other_slash && Self::within(self.scope(), "", parent).is_called(wanted)
            })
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

    #[test]
    fn the_name_of_a_parametrised_test_covers_its_cases() {
        for (name, wanted, is_covered) in [
            ("tests/test_fees.py::test_fee[3-150]", "test_fee", true),
            ("tests/test_fees.py::test_fee[a[0]]", "test_fees.py::test_fee", true),
            ("fees.Fees.test_fee (days=3)", "test_fee", true),
            ("TestFee/late/by_a_week", "TestFee", true),
            ("TestFee/late/by_a_week", "TestFee/late", true),
            ("FeeTest.late(int)[2]", "late", true),
            ("Depot.FeeTests.Late(days: 3)", "FeeTests.Late", true),
            ("tests::fee::case_2", "fee", true),
            ("FeeTest::testLate with data set #0", "testLate", true),
            ("tests/test_fees.py::test_fee[3-150]", "test_fee[5-250]", false),
            ("tests/test_fees.py::test_fee_cap[3]", "test_fee", false),
            ("tests/test_fees.py::test_fee", "tests", false),
            ("parses a/b", "parses a", false),
        ] {
            assert_eq!(Name::new(name).is_covered_by(wanted), is_covered, "{wanted} for {name}");
        }
    }
}
