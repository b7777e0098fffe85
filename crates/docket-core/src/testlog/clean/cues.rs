//! Finds which of many patterns a line starts or ends with, at a cost that does not grow with their number.

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, StartKind};

/// How a line starts or ends, without its indentation. A digit stands for any digit.
#[derive(Clone, Copy)]
pub(crate) enum Cue {
    Start(&'static str),
    End(&'static str),
    /// An empty line.
    Empty,
}

/// A set of cues, each with a value.
pub(crate) struct Cues<T> {
    starts: Prefixes<T>,
    /// These patterns are reversed.
    ends: Prefixes<T>,
    empty: Vec<T>,
}

impl<T: Copy> Cues<T> {
    pub(crate) fn new(cues: impl IntoIterator<Item = (Cue, T)>) -> Self {
        let (mut starts, mut ends, mut empty) = (Vec::new(), Vec::new(), Vec::new());
        for (cue, value) in cues {
            match cue {
                Cue::Start(text) => starts.push((text.bytes().map(as_zero).collect(), value)),
                Cue::End(text) => ends.push((text.bytes().rev().map(as_zero).collect(), value)),
                Cue::Empty => empty.push(value),
            }
        }
        Self { starts: Prefixes::new(starts), ends: Prefixes::new(ends), empty }
    }

    /// Calls `on_match` with the value of each cue that fits the line.
    #[inline(always)]
    pub(crate) fn find(&self, trimmed: &str, mut on_match: impl FnMut(T)) {
        if trimmed.is_empty() {
            self.empty.iter().copied().for_each(on_match);
        } else {
            self.starts.find(trimmed.bytes(), &mut on_match);
            self.ends.find(trimmed.bytes().rev(), &mut on_match);
        }
    }

    pub(crate) fn is_match(&self, trimmed: &str) -> bool {
        let mut is_match = false;
        self.find(trimmed, |_| is_match = true);
        is_match
    }
}

struct Prefixes<T> {
    automaton: DFA,
    values: Vec<T>,
    /// For each first byte of a pattern, the set of bytes that can follow it. This rules out most lines at once.
    second_bytes: [u32; 256],
}

impl<T: Copy> Prefixes<T> {
    fn new(patterns: Vec<(Vec<u8>, T)>) -> Self {
        let (patterns, values): (Vec<_>, _) = patterns.into_iter().unzip();
        let mut second_bytes = [0; 256];
        for (&first, rest) in patterns.iter().filter_map(|pattern| pattern.split_first()) {
            second_bytes[usize::from(first)] |= rest.first().map_or(u32::MAX, |&second| bit_of(second));
        }
        let automaton = DFA::builder().start_kind(StartKind::Anchored).prefilter(false).build(patterns);
        Self {
            automaton: automaton.expect("the cues are far too few to overflow an automaton"),
            values,
            second_bytes,
        }
    }

    #[inline(always)]
    fn find(&self, bytes: impl Iterator<Item = u8> + Clone, on_match: &mut impl FnMut(T)) {
        let mut start = bytes.clone();
        let [first, second] = [start.next(), start.next()].map(|byte| as_zero(byte.unwrap_or_default()));
        if self.second_bytes[usize::from(first)] & bit_of(second) != 0 {
            self.search(bytes, on_match);
        }
    }

    /// The automaton is stepped by hand, since its own searches neither go backwards nor treat digits alike.
    #[inline(never)]
    fn search(&self, bytes: impl Iterator<Item = u8>, on_match: &mut impl FnMut(T)) {
        let automaton = &self.automaton;
        let Ok(mut state) = automaton.start_state(Anchored::Yes) else { return };
        for (at, byte) in bytes.enumerate() {
            state = automaton.next_state(Anchored::Yes, state, as_zero(byte));
            if automaton.is_dead(state) {
                return;
            }
            if automaton.is_match(state) {
                // A state also lists the patterns that end here and started later in the line.
                let patterns =
                    (0..automaton.match_len(state)).map(|index| automaton.match_pattern(state, index));
                let prefixes = patterns.filter(|&pattern| automaton.pattern_len(pattern) == at + 1);
                prefixes.for_each(|pattern| on_match(self.values[pattern]));
            }
        }
    }
}

/// A byte's place in a set of 32 bits. Bytes share places, so such a set can only rule a byte out.
fn bit_of(byte: u8) -> u32 {
    1 << (byte % 32)
}

fn as_zero(byte: u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { byte }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_no_limit_on_the_number_of_cues() {
        let filler = (0..1000).map(|_| (Cue::Start("other"), 0));
        let cues = [Cue::Start("ok"), Cue::Start("ok 0"), Cue::Start("k 0"), Cue::End("0s)"), Cue::Empty];
        let cues = Cues::new(filler.chain(cues.into_iter().zip(1..)));
        for (line, expected) in
            [("ok 7 (12s)", &[1, 2, 4][..]), ("okay", &[1]), ("not ok 7", &[]), ("", &[5])]
        {
            let mut found = Vec::new();
            cues.find(line, |value| found.push(value));
            assert_eq!(found, expected, "{line}");
        }
    }
}
