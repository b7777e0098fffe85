//! What a tool adds around its commands' output, where one line alone does not show that it is added.

use crate::testlog::clean::{Clean, after_space};

const DOCKERS_RULE: &str = "------";

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Framing {
    #[default]
    None,
    /// Drone starts each line with its step's name and a count, from its first command on.
    Counted,
    /// Lefthook indents its jobs' output, from its banner to the rule above its summary.
    Indented,
    /// A step of `docker build` has failed. Its last lines will come again, between two rules.
    BuildFailed,
    AfterRule,
    Repeating,
}

impl Framing {
    /// The line as its command printed it, or `None` if it is a repeat.
    #[inline(always)]
    pub(crate) fn remove<'a>(&mut self, line: Clean<'a>) -> Option<Clean<'a>> {
        let may_start = matches!(
            line.text.as_bytes(),
            [b'[', b'a'..=b'z', ..] | [b'#', b'0'..=b'9', ..] | [0xE2, 0x80, ..]
        );
        if *self == Self::None && !may_start {
            return Some(line);
        }
        let text = self.advance(line.text)?;
        Some(if text.len() == line.text.len() { line } else { line.with_text(text) })
    }

    fn advance<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (next, rest) = match (*self, counted(text)) {
            (Self::Repeating, _) if text != DOCKERS_RULE => return None,
            (Self::Repeating, _) => (Self::BuildFailed, text),
            (Self::AfterRule, _) if text.starts_with(" > ") => (Self::Repeating, text),
            (Self::BuildFailed, _) if text == DOCKERS_RULE => (Self::AfterRule, text),
            (Self::Indented, _) if text.starts_with("──────") => (Self::None, text),
            (Self::Indented, _) => (Self::Indented, text.strip_prefix("  ").unwrap_or(text)),
            (Self::Counted, Some((_, rest))) => (Self::Counted, rest),
            (_, Some((0, rest))) if rest.starts_with("+ ") => (Self::Counted, rest),
            _ if text.starts_with("› lefthook v") => (Self::Indented, text),
            _ if text.starts_with('#') && text.contains(" ERROR: ") => (Self::BuildFailed, text),
            (Self::AfterRule, _) => (Self::BuildFailed, text),
            (same, _) => (same, text),
        };
        *self = next;
        Some(rest)
    }
}

/// The count and the rest of `[test:12] rest`, or of the older `[test:L12:3s] rest`.
fn counted(text: &str) -> Option<(u32, &str)> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    let (_, count) = label.split_once(':')?;
    let count = count.strip_prefix('L').and_then(|it| it.split_once(':')).map_or(count, |(count, _)| count);
    Some((count.parse().ok()?, after_space(rest)?))
}

#[cfg(test)]
mod tests {
    use super::Framing;

    fn unframed(log: &str) -> String {
        let mut framing = Framing::default();
        log.split('¶').filter_map(|line| framing.advance(line)).collect::<Vec<_>>().join("¶")
    }

    #[test]
    fn frames_go() {
        assert_eq!(
            unframed("[unit:0] + mocha¶[lint:L0:1s] ok¶[unit:1]   1 passing¶[unit:2]"),
            "+ mocha¶ok¶  1 passing¶"
        );
        assert_eq!(
            unframed("› lefthook v2¶  ok 1¶    x¶──────¶  ✓ a"),
            "› lefthook v2¶ok 1¶  x¶──────¶  ✓ a"
        );
        assert_eq!(
            unframed("#8 ERROR: x¶------¶ > RUN t:¶0.2 FAIL¶------¶end"),
            "#8 ERROR: x¶------¶ > RUN t:¶------¶end"
        );
    }

    #[test]
    fn what_only_looks_like_one_stays() {
        for log in
            ["[row:0] 5¶[row:1] 6", "------¶ > RUN t:¶0.2 FAIL¶------", "#8 ERROR: x¶------¶a¶b¶------¶c"]
        {
            assert_eq!(unframed(log), log);
        }
    }
}
