//! Tells whether what looks like noise is a value that a test asserts.

/// Two pieces of text that a rule's pattern matched at the same place in two texts.
pub(super) struct Difference<'a> {
    pub(super) left: &'a str,
    pub(super) right: &'a str,
    /// The line that `left` is in, and what comes before it there.
    pub(super) line: &'a str,
    pub(super) before: &'a str,
    /// All of the text that `left` is in.
    pub(super) text: &'a str,
    pub(super) expectations: &'a [Expectation<'a>],
    pub(super) checkouts: Option<[&'a str; 2]>,
}

/// A match of the same rule that both texts have in a comparison. It may be what the test expected.
pub(super) struct Expectation<'a> {
    pub(super) value: &'a str,
    pub(super) before: &'a str,
}

impl Difference<'_> {
    /// Whether values are set against each other here, so that the piece is probably one that a test asserts.
    pub(super) fn is_in_comparison(&self) -> bool {
        let after = &self.line[self.before.len() + self.left.len()..];
        let is_whole_value = self.before.ends_with(['"', '\'', '<']) && after.starts_with(['"', '\'', '>']);
        !quotes_an_error(self.before)
            && (compares(self.line)
                || self.line.len() <= self.left.len() + 2
                || is_whole_value && asserts(self.line)
                || self.other_expectations().any(|it| last_word(it.before) == last_word(self.before)))
    }

    /// A path with a line number is a place in the code, whatever words its test's name has.
    pub(super) fn is_asserted_path(&self) -> bool {
        let after = &self.line[self.before.len() + self.left.len()..];
        let is_a_place = self.before.is_empty() && matches!(after.as_bytes(), [b':', b'0'..=b'9', ..]);
        !is_a_place && self.is_in_comparison()
    }

    /// Whether both pieces are near misses of what was expected. Noise would not resemble it.
    pub(super) fn is_near_miss(&self) -> bool {
        let start = &self.left[..self.left.floor_char_boundary((self.left.len() * 2).div_ceil(5))];
        self.right.starts_with(start)
            && self
                .other_expectations()
                .any(|it| it.value.len() == self.left.len() && it.value.starts_with(start))
            && self.is_in_comparison()
    }

    fn other_expectations(&self) -> impl Iterator<Item = &Expectation<'_>> {
        self.expectations.iter().filter(|it| it.value != self.left && it.value != self.right)
    }

    pub(super) fn differing_bytes(&self) -> usize {
        self.left.bytes().zip(self.right.bytes()).filter(|(left, right)| left != right).count()
    }

    /// Whether the piece is inside a string that is being compared, or in a line of a diff.
    pub(super) fn is_in_a_value(&self) -> bool {
        let is_open = |quote| self.before.matches(quote).count() % 2 == 1;
        // An apostrophe inside a word opens nothing.
        let opens_string =
            self.before.rsplit_once('\'').is_some_and(|(it, _)| !it.ends_with(char::is_alphabetic));
        let is_difference =
            self.before.strip_prefix(['+', '-']).is_some_and(|rest| !rest.starts_with(['-', '>']));
        is_difference || ((is_open('"') || (is_open('\'') && opens_string)) && self.is_in_comparison())
    }

    /// Whether the same word is followed by another number elsewhere, as it is in what a test expects.
    pub(super) fn is_worded_like_another_number(&self) -> bool {
        let word = &self.before[self.before.floor_char_boundary(self.before.len().saturating_sub(5))..];
        self.text
            .split(word)
            .skip(1)
            .any(|rest| rest.starts_with(char::is_numeric) && !rest.starts_with(self.left))
    }
}

/// Whether a line can hold what a test expected. `want:` or `Expecting:` may be on the line above.
pub(super) fn may_hold_expectation(line: &str, above: &str) -> bool {
    let is_label = above.ends_with([':', '=']) || !above.contains(' ');
    compares(line) || asserts(line) || is_label && compares(above)
}

fn compares(line: &str) -> bool {
    const WORDS: &[&str] = &[
        "expect", "expected", "actual", "received", "got", "want", "wanted", "left", "right", "equal",
        "equals", "should", "mismatch", "checksum", "digest", "due", "obtained", "which", "budget", "limit",
    ];
    // `AssertionError: took too long` is a message; `assert a < b` is a comparison.
    let is_word = |word: &str| word == "assert" || WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
    // A file may well be called `expected.txt`.
    let prose = line.split(' ').filter(|part| !part.starts_with('/') || part.contains([',', ':', '=']));
    line.starts_with(['+', '-', '"', '\''])
        || ["==", "!=", " <> "].iter().any(|sign| line.contains(sign) && !line.starts_with("=="))
        || prose.flat_map(|part| part.split(|it: char| !it.is_alphabetic())).any(is_word)
}

/// Whether a line is an assertion other than an equality. These often quote a whole message, with its noise.
fn asserts(line: &str) -> bool {
    const STARTS: &[&str] = &[
        "AssertionError: '",
        "AssertionError: \"",
        "AssertionError: [",
        "AssertionError: {",
        "First has ",
        "Failed asserting that ",
        "but: ",
        "but was: ",
        "panic message: ",
        "<[",
        "<\"",
        "[\"",
    ];
    STARTS.iter().any(|start| line.starts_with(start))
        || ["\", not \"", "', not '"].iter().any(|it| line.contains(it))
}

fn quotes_an_error(before: &str) -> bool {
    const NO_ERROR_EXPECTED: &[&str] =
        &["no exception", "no error", "not to throw", "not throw", "not to raise", "unexpected e"];
    let before = before.to_ascii_lowercase();
    NO_ERROR_EXPECTED.iter().any(|words| before.contains(words))
}

/// Returns the word that leads up to a piece inside its value: `in` for `got "retry in `, and none for `got: `.
fn last_word(before: &str) -> &str {
    let value = before.rsplit(['"', '\'', '<', '[']).next().unwrap_or(before);
    let is_after_label = value.ends_with(": ") || value.ends_with("= ");
    value.split_whitespace().next_back().filter(|_| !is_after_label).unwrap_or_default()
}
