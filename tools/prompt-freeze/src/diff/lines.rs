//! The lines at which two texts differ, with what cannot be seen spelled out.

use std::collections::BTreeMap;

use docket_cli::secrets;
use docket_core::secrets::MASK_START;
use docket_core::text::{Encoding, count};
use similar::DiffTag;

/// How many lines are compared, from the first that differs.
const COMPARED: usize = 200_000;
/// How many characters of a long line are shown, and how many of them come before the change.
const WIDTH: usize = 160;
const LEAD: usize = 40;

pub fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let (old_encoding, new_encoding) = (Encoding::of(old), Encoding::of(new));
    let mut changes = Vec::from_iter(encoding_change(old_encoding, new_encoding));
    changes.extend(text_changes(&old_encoding.decode(old), &new_encoding.decode(new)));
    if changes.is_empty() {
        let offset = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        changes.push(format!("the text reads the same, but is encoded otherwise from byte {}", offset + 1));
    }
    changes
}

fn encoding_change(old: Encoding, new: Encoding) -> Option<String> {
    let name = |encoding| match encoding {
        Encoding::Utf8 { bom: false } => "UTF-8",
        Encoding::Utf8 { bom: true } => "UTF-8 with a byte order mark (BOM)",
        Encoding::Utf16 { bom: false, .. } => "UTF-16",
        Encoding::Utf16 { bom: true, .. } => "UTF-16 with a byte order mark (BOM)",
        Encoding::Windows1252 => "Windows-1252",
    };
    (name(old) != name(new)).then(|| format!("the encoding changed from {} to {}", name(old), name(new)))
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    /// The same line with its secrets masked, which is all that may be shown.
    shown: &'a str,
    end: &'static str,
}

pub fn text_changes(old: &str, new: &str) -> Vec<String> {
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let same = pairs.take_while(|(old, new)| old == new).count();
    let (old_masked, new_masked) = (mask_keeping_lines(old), mask_keeping_lines(new));
    let (old, new) = (lines(old, &old_masked, same), lines(new, &new_masked, same));
    let [old_texts, new_texts] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|line| line.text)));

    let mut changes = Vec::new();
    let mut line_ends = BTreeMap::<_, Vec<usize>>::new();
    for (tag, olds, news) in super::align(&old_texts, &new_texts) {
        let (olds, news) = (&old[olds], &new[news]);
        let is_paired = olds.len() == news.len();
        for (old, new) in olds.iter().zip(news).filter(|_| is_paired) {
            if old.end != new.end {
                line_ends.entry((old.end, new.end)).or_default().push(new.number);
            }
            if tag != DiffTag::Equal {
                changes.extend(edited(old, new));
            }
        }
        if !is_paired {
            changes.extend(olds.iter().map(|line| show('-', line, 0)));
            changes.extend(news.iter().map(|line| show('+', line, 0)));
        }
    }
    let mut summary: Vec<_> =
        line_ends.iter().map(|(&ends, numbers)| line_end_change(ends, numbers)).collect();
    if old.len().max(new.len()) == COMPARED {
        summary.push(format!("only lines {} to {} were compared", same + 1, same + COMPARED));
    }
    summary.extend(changes);
    summary
}

fn lines<'a>(text: &'a str, masked: &'a str, skipped: usize) -> Vec<Line<'a>> {
    let lines = text.split_inclusive('\n').zip(masked.lines()).zip(1..).skip(skipped).take(COMPARED);
    let lines = lines.map(|((line, shown), number)| {
        let ends = [("\r\n", "CRLF"), ("\n", "LF")];
        let ended = ends.iter().find_map(|&(end, name)| Some((line.strip_suffix(end)?, name)));
        let (text, end) = ended.unwrap_or((line, ""));
        Line { number, text, shown, end }
    });
    lines.collect()
}

/// Masks the whole text at once, since a line from the middle of a private key looks harmless alone.
fn mask_keeping_lines(text: &str) -> String {
    let (mut masked, mut copied) = (Vec::with_capacity(text.len()), 0);
    let bytes = text.as_bytes();
    for secret in secrets::find(bytes) {
        let mask = format!("{MASK_START}{}]", secret.kind);
        let masks: Vec<_> =
            bytes[secret.range.clone()].split(|&byte| byte == b'\n').map(|_| &*mask).collect();
        masked.extend_from_slice(&bytes[copied..secret.range.start]);
        masked.extend_from_slice(masks.join("\n").as_bytes());
        copied = secret.range.end;
    }
    masked.extend_from_slice(&bytes[copied..]);
    String::from_utf8_lossy(&masked).into_owned()
}

fn line_end_change(ends: (&str, &str), numbers: &[usize]) -> String {
    let first = numbers.first().unwrap_or(&1);
    match ends {
        ("", end) => format!("a newline ({end}) was added at the end of line {first}"),
        (end, "") => format!("the newline ({end}) at the end of line {first} was removed"),
        (old, new) => {
            format!(
                "line ends changed from {old} to {new} on {}, from line {first}",
                count(numbers.len(), "line")
            )
        }
    }
}

/// A line before and after, and a remark if they could pass for the same.
fn edited(old: &Line<'_>, new: &Line<'_>) -> Vec<String> {
    let column = common_start(old.shown, new.shown);
    let remark = match (old.shown.chars().nth(column), new.shown.chars().nth(column)) {
        _ if old.text.trim_end() == new.text.trim_end() => Some("only trailing space differs".into()),
        _ if old.text.split_whitespace().eq(new.text.split_whitespace()) => {
            Some("only whitespace differs".into())
        }
        (None, None) => Some("the change is in the redacted part".into()),
        (Some(was), Some(is)) if !was.is_ascii() || !is.is_ascii() => {
            Some(format!("column {} was U+{:04X} and is U+{:04X}", column + 1, u32::from(was), u32::from(is)))
        }
        _ => None,
    };
    let remark = remark.map(|remark: String| format!("  line {}: {remark}", new.number));
    let excerpts = excerpt_starts(old.shown, new.shown).into_iter();
    excerpts.flat_map(|(was, is)| [show('-', old, was), show('+', new, is)]).chain(remark).collect()
}

fn common_start(old: &str, new: &str) -> usize {
    old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count()
}

/// The columns from which to show an edited line, before and after. A long line gets an excerpt for each
/// change that the previous excerpt does not reach.
fn excerpt_starts(old: &str, new: &str) -> Vec<(usize, usize)> {
    if old == new || [old, new].iter().all(|line| line.chars().nth(WIDTH).is_none()) {
        return vec![(0, 0)];
    }
    let [old, new] = [old, new].map(|line| Vec::from_iter(line.split_inclusive(' ')));
    let width = |words: &[&str]| words.iter().map(|word| word.chars().count()).sum::<usize>();
    let (mut starts, mut columns) = (Vec::<(usize, usize)>::new(), (0, 0));
    for (tag, olds, news) in super::align(&old, &new) {
        let (olds, news) = (&old[olds], &new[news]);
        let same = common_start(olds.first().unwrap_or(&""), news.first().unwrap_or(&""));
        let is_shown = starts.last().is_some_and(|(_, start)| columns.1 + same + LEAD < start + WIDTH);
        if tag != DiffTag::Equal && !is_shown && starts.len() < super::SHOWN {
            starts.push(((columns.0 + same).saturating_sub(LEAD), (columns.1 + same).saturating_sub(LEAD)));
        }
        columns = (columns.0 + width(olds), columns.1 + width(news));
    }
    starts
}

fn show(sign: char, line: &Line<'_>, from: usize) -> String {
    let mut shown = format!("{sign} line {}: {}", line.number, if from > 0 { "…" } else { "" });
    let trailing = line.shown.trim_end().len();
    let mut characters = line.shown.char_indices().skip(from);
    for (offset, character) in characters.by_ref().take(WIDTH) {
        match character {
            ' ' if offset >= trailing => shown.push_str("<space>"),
            '\t' => shown.push_str("<tab>"),
            '\r' => shown.push_str("<CR>"),
            '\u{FEFF}' => shown.push_str("<BOM>"),
            _ if is_invisible(character) => shown.push_str(&format!("<U+{:04X}>", u32::from(character))),
            _ => shown.push(character),
        }
    }
    shown.extend(characters.next().map(|_| '…'));
    if line.shown.is_empty() { shown + "<blank line>" } else { shown }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
        || matches!(character, '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E01EF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(old: &str, new: &str) -> String {
        changes(old.as_bytes(), new.as_bytes()).join("\n")
    }

    #[test]
    fn what_cannot_be_seen_is_spelled_out() {
        for (new, explanation) in [
            ("a\r\nb c\r\n", "line ends changed from LF to CRLF on 2 lines, from line 1"),
            ("a\nb c", "the newline (LF) at the end of line 2 was removed"),
            ("a\nb c\n\n", "+ line 3: <blank line>"),
            ("\u{FEFF}a\nb c\n", "the encoding changed from UTF-8 to UTF-8 with a byte order mark (BOM)"),
            ("a \nb c\n", "- line 1: a\n+ line 1: a<space>\n  line 1: only trailing space differs"),
            ("a\nb\u{a0}c\n", "- line 2: b c\n+ line 2: b<U+00A0>c\n  line 2: only whitespace differs"),
            ("a\u{200b}\nb c\n", "- line 1: a\n+ line 1: a<U+200B>"),
            ("а\nb c\n", "- line 1: a\n+ line 1: а\n  line 1: column 1 was U+0061 and is U+0430"),
        ] {
            assert_eq!(between("a\nb c\n", new), explanation);
        }
    }

    #[test]
    fn a_long_line_is_shown_where_it_changes() {
        let line = |word| format!("{0} {word} {0}", "é".repeat(5000));
        let explanation = between(&line("before"), &line("after"));
        assert!(
            explanation.contains("é before é")
                && explanation.contains("é after é")
                && explanation.len() < 800
        );
    }

    #[test]
    fn each_change_in_a_long_line_is_shown() {
        let line = |first, last| format!("{first} {} {last}", "and so on ".repeat(100));
        let explanation = between(&line("one", "two"), &line("three", "four"));
        assert!(explanation.contains("three and") && explanation.ends_with("on  four"), "{explanation}");
    }

    #[test]
    fn no_line_of_a_private_key_is_shown() {
        let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7x2kPq9ZtLm3a\n".repeat(3);
        let key = format!("-----BEGIN {0}-----\n{body}-----END {0}-----\n", "PRIVATE KEY");
        let explanation = between("a\n", &format!("a\n{key}b\n"));
        assert!(!explanation.contains("MIIE") && explanation.ends_with("+ line 7: b"), "{explanation}");
    }

    #[test]
    fn any_two_different_texts_get_an_explanation() {
        let pieces: [&[u8]; 9] =
            [b"a", b" ", b"\n", b"\r", b"\0", b"\xFF\xFE", b"\xEF\xBB\xBF", b"\xC3\xA9", b"\xE9"];
        let mut random = fastrand::Rng::with_seed(6);
        let mut text =
            || (0..random.usize(..8)).flat_map(|_| pieces[random.usize(..9)]).copied().collect::<Vec<_>>();
        for _ in 0..2000 {
            let (old, new) = (text(), text());
            let reads_the_same = changes(&old, &new)[0].contains("reads the same");
            let decode = |bytes| Encoding::of(bytes).decode(bytes);
            assert!(!reads_the_same || decode(&old) == decode(&new), "{old:?} {new:?}");
        }
    }
}
