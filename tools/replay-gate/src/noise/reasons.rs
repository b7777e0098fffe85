//! Compares two reasons, of which a runner may have cut one or both short.

use docket_core::testlog::{CUT, Detail, Reason};

use super::{Comparer, Noise};

impl Comparer<'_> {
    /// Whether two failures are the same but for noise: each reason of either has its like in the other.
    pub fn same_failure(self, first: &[Reason], second: &[Reason]) -> bool {
        first.iter().all(|left| second.iter().any(|right| self.same_reason(left, right)))
            && second.iter().all(|right| first.iter().any(|left| self.same_reason(left, right)))
    }

    pub fn same_reason(self, left: &Reason, right: &Reason) -> bool {
        self.noise_between_reasons(left, right).is_some()
    }

    /// Returns the kinds of noise in which two reasons differ, or `None` if they differ in anything else.
    pub fn noise_between_reasons(self, left: &Reason, right: &Reason) -> Option<Noise> {
        let mut noise = self.noise_between_messages(left, right)?;
        let details = shared(left.details(), right.details()).map(|(_, texts)| texts);
        for [left, right] in details.chain(shared(left.places(), right.places()).map(|(_, texts)| texts)) {
            noise.append(&mut self.noise_between(left, right)?);
        }
        Some(noise)
    }

    fn noise_between_messages(self, left: &Reason, right: &Reason) -> Option<Noise> {
        let messages = [left.message(), right.message()];
        let noise = self.noise_between(messages[0], messages[1]);
        if noise.is_some() || !messages.iter().any(|message| message.contains(CUT)) {
            return noise;
        }
        let details = || shared(left.details(), right.details());
        // Which items of two collections a runner shows is chance, and says nothing beside a list of all that differ.
        if details().any(|(kind, _)| kind == Detail::AllDifferences) {
            return Some(Noise::new());
        }
        let without_stumps = || {
            details()
                .next()
                .and_then(|_| self.noise_between(&without_stumps(left, self), &without_stumps(right, self)))
        };
        without_stumps()
            .or_else(|| self.noise_between(&with_plain_quotes(messages[0]), &with_plain_quotes(messages[1])))
    }
}

/// Whether some of two reasons that agree could not be compared, because a log leaves it out.
pub fn is_partly_unseen(left: &Reason, right: &Reason) -> bool {
    let mut kinds = shared(left.details(), right.details()).map(|(kind, _)| kind);
    if left.message().contains(CUT) || right.message().contains(CUT) {
        return !kinds.any(Detail::restates_message);
    }
    !left.details().is_empty() && !right.details().is_empty() && kinds.next().is_none()
}

/// Returns each kind of part that both reasons have, with its two texts.
fn shared<'a, K: Copy + PartialEq>(
    left: &'a [(K, String)],
    right: &'a [(K, String)],
) -> impl Iterator<Item = (K, [&'a str; 2])> {
    left.iter().filter_map(|(kind, left)| {
        Some((*kind, [&**left, &*right.iter().find(|(other, _)| other == kind)?.1]))
    })
}

/// Returns a message without the stumps of words that were cut in two, where its details show those words to be noise.
/// Half of a UUID or a path does not look like noise.
fn without_stumps(reason: &Reason, comparer: Comparer<'_>) -> String {
    let details: Vec<_> =
        reason.details().iter().map(|(_, text)| (text, comparer.without_noise(text))).collect();
    let is_noise = |stump: &str| {
        stump.len() > 2
            && details
                .iter()
                .any(|(whole, blanked)| whole.matches(stump).count() > blanked.matches(stump).count())
    };
    let is_in_word = |it: char| it.is_alphanumeric() || "-_:./".contains(it);
    let (mut text, mut pieces) = (String::new(), reason.message().split(CUT).peekable());
    while let Some(mut piece) = pieces.next() {
        let rest = piece.trim_start_matches(is_in_word);
        if text.ends_with(CUT) && is_noise(&piece[..piece.len() - rest.len()]) {
            piece = rest;
        }
        if pieces.peek().is_none() {
            return text + piece;
        }
        let start = piece.trim_end_matches(is_in_word);
        text.push_str(if is_noise(&piece[start.len()..]) { start } else { piece });
        text.push(CUT);
    }
    text
}

/// Returns an assertion with every string between single quotes, and none escaped. Python picks the quotes by
/// what a string holds, which is less once the string has been cut short.
fn with_plain_quotes(assertion: &str) -> String {
    let (mut plain, mut open, mut characters) = (String::new(), None, assertion.chars());
    while let Some(mut character) = characters.next() {
        if character == '\\' {
            let escaped = characters.next();
            plain.extend((escaped != Some('\'')).then_some(character).into_iter().chain(escaped));
            continue;
        }
        if open.map_or(matches!(character, '\'' | '"'), |quote| quote == character) {
            open = open.xor(Some(character));
            character = '\'';
        }
        plain.push(character);
    }
    plain
}
