//! Comparing the names, tickets and fingerprints that people type.

/// What people write where they have no answer yet, in lower case and without punctuation.
const PLACEHOLDERS: &[&str] = &[
    "",
    "anyone",
    "changeme",
    "fixme",
    "na",
    "name",
    "nil",
    "nobody",
    "none",
    "null",
    "placeholder",
    "someone",
    "tba",
    "tbc",
    "tbd",
    "ticket",
    "todo",
    "unassigned",
    "undefined",
    "unknown",
    "unset",
    "x",
    "xx",
    "xxx",
];

/// Whether a ticket or a name is one, and not `TBD`, `<name>` or `$OWNER`.
pub fn is_real(value: &str) -> bool {
    let value = value.trim();
    let is_template = value.starts_with('$')
        || [('<', '>'), ('{', '}'), ('%', '%')]
            .iter()
            .any(|&(open, close)| value.starts_with(open) && value.ends_with(close));
    let letters: String = value.chars().filter(|character| character.is_alphanumeric()).collect();
    !is_template && !PLACEHOLDERS.contains(&letters.to_lowercase().as_str())
}

/// `@Sam` is `sam`, and `rd-14` is `RD-14`.
pub fn same(left: &str, right: &str) -> bool {
    let plain = |value: &str| value.trim().trim_start_matches(['@', '#']).to_lowercase();
    plain(left) == plain(right)
}

/// A line from tree-fp, without its label.
pub fn fingerprint(line: &str) -> &str {
    line.trim().trim_start_matches("tree_fingerprint=")
}

/// A tree is named by its content, so HEAD counts only where both sides have one.
pub fn same_tree(left: &str, right: &str) -> bool {
    fn halves(line: &str) -> (&str, &str) {
        fingerprint(line).split_once(':').unwrap_or(("none", fingerprint(line)))
    }
    let ((left_head, left), (right_head, right)) = (halves(left), halves(right));
    same(left, right) && (left_head == "none" || right_head == "none" || same(left_head, right_head))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_not_names() {
        for value in ["", " ", "unset", "TBD", "t.b.d.", "N/A", "???", "-", "<name>", "${OWNER}", "{{ who }}"]
        {
            assert!(!is_real(value), "{value}");
        }
        for value in ["sam", "@dev.a", "RD-14", "#7", "李", "Todd", "Sam <sam@example.com>"] {
            assert!(is_real(value), "{value}");
        }
    }

    #[test]
    fn trees_compare_as_tree_fp_compares_them() {
        assert!(same_tree("tree_fingerprint=aa:bb", "AA:BB\r"));
        assert!(same_tree("aa:bb", "none:bb") && same_tree("bb", "aa:bb"));
        assert!(!same_tree("aa:bb", "cc:bb") && !same_tree("aa:bb", "aa:cc"));
    }
}
