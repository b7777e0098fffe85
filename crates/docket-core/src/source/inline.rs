//! Comparing the tests inside two versions of a file, and giving one version the other's tests.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::SourceFile;

/// A place in a file that holds tests or could hold them. The same place has the same key in each version.
pub(super) struct Slot {
    pub(super) key: String,
    /// What is there now. It may be empty.
    pub(super) range: Range<usize>,
    /// The tests in it, as words that reformatting does not change.
    pub(super) tests: Vec<String>,
    pub(super) kind: SlotKind,
}

pub(super) enum SlotKind {
    /// An item's documentation, whose examples are tests only while the item exists.
    Documentation {
        /// What must follow documentation that is put where there is none.
        separator: String,
        /// What stands in for documentation that is taken away.
        blank: &'static str,
    },
    /// The test items before an item, or at the end of a module.
    Items { module: String },
}

impl SourceFile<'_> {
    /// The words of all the tests inside the file, in order.
    pub fn inline_tests(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().flat_map(|slot| &slot.tests).map(String::as_str)
    }

    /// The text of this file, with the inline tests of `donor` in place of its own.
    pub fn with_tests_of(&self, donor: &Self) -> String {
        let own: HashSet<_> = self.slots.iter().map(|slot| &slot.key).collect();
        let mut incoming: HashMap<&String, Vec<&Slot>> = HashMap::new();
        // For each module, the donor's test items that are still looking for a place which this file has too.
        let mut unplaced: HashMap<&String, Vec<&Slot>> = HashMap::new();
        for slot in &donor.slots {
            let SlotKind::Items { module } = &slot.kind else {
                incoming.insert(&slot.key, vec![slot]);
                continue;
            };
            unplaced.entry(module).or_default().push(slot);
            if own.contains(&slot.key) {
                incoming.insert(&slot.key, unplaced.remove(module).unwrap_or_default());
            }
        }

        let (mut grafted, mut copied_to) = (String::new(), 0);
        for slot in &self.slots {
            let incoming = incoming.remove(&slot.key).unwrap_or_default();
            let mut texts =
                incoming.iter().map(|it| &donor.text[it.range.clone()]).filter(|it| !it.is_empty());
            let replacement = match (&slot.kind, incoming.first()) {
                (SlotKind::Items { .. }, _) => texts.map(|text| format!("{text}\n")).collect(),
                (SlotKind::Documentation { separator, blank }, Some(other)) if other.tests != slot.tests => {
                    let separator = if slot.range.is_empty() { separator } else { "" };
                    format!("{}{separator}", texts.next().unwrap_or(blank))
                }
                (SlotKind::Documentation { .. }, _) => continue,
            };
            grafted.extend([&self.text[copied_to..slot.range.start], &replacement]);
            copied_to = slot.range.end;
        }
        grafted + &self.text[copied_to..]
    }
}

/// Makes the keys of a file's items unique, as two of them can have one name.
#[derive(Default)]
pub(super) struct Keys(HashMap<String, usize>);

impl Keys {
    pub(super) fn unique(&mut self, key: String) -> String {
        let count = self.0.entry(key.clone()).or_default();
        *count += 1;
        format!("{key}#{count}")
    }
}
