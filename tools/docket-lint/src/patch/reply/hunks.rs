//! The hunks of a diff.
//!
//! The counts in `@@ -1,3 +1,3 @@` are often wrong, and git drops whatever a short count leaves out. So a hunk
//! here runs for as long as its lines look like a diff's, and the counts only settle cases of doubt.

use super::cursor::{Cursor, Fence, unindented};
use crate::patch::change::{Hunk, Place, Sign, indentation};
use crate::patch::problem::{Cause, Problem};

/// Ruby's `@@count` starts no hunk.
pub fn starts(line: &str) -> bool {
    line.trim_start().strip_prefix("@@").is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Reads hunks up to the next file, or to the end of the diff. Each line of the diff starts with `indent`.
/// `fence_indent` is that of the fence around the diff, if there is one.
pub fn read<'a>(
    cursor: &mut Cursor<'_, 'a>,
    indent: &str,
    fence_indent: Option<&str>,
) -> Result<Vec<Hunk<'a>>, Problem> {
    let is_fenced = fence_indent.is_some();
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut current = Draft::new(cursor.number);
    // In a diff with no fence, the lines before this number are known not to be prose.
    let mut diff_until = 0;
    while let Some(line) = cursor.peek().map(|line| unindented(line, indent)) {
        // A fence that is indented further than the diff's own is a line of context.
        let fence = cursor.peek().and_then(Fence::read);
        let is_closed =
            fence.is_some_and(|it| it.indent.len() <= indent.len() || Some(it.indent) == fence_indent);
        let is_mail_signature = current.is_whole() && line == "-- ";
        if is_closed || is_mail_signature || ends_file(cursor.rest(), indent, current.lacks_lines()) {
            break;
        }
        if !is_fenced && cursor.number >= diff_until {
            let follows_gap = current.lines.last() == Some(&(None, ""));
            match paragraph_of_diff(cursor.rest(), indent, follows_gap) {
                Some(length) => diff_until = cursor.number + length,
                None => break,
            }
        }
        match line.trim_end() {
            "*** End of File" => current.place.is_at_end = true,
            header if header.starts_with("@@") || header == "..." => {
                if !current.lines.is_empty() {
                    hunks.push(std::mem::replace(&mut current, Draft::new(cursor.number)).finish());
                    current.place.follows_previous = true;
                }
                current.read_header(header.strip_prefix("@@").unwrap_or(""));
            }
            _ => current.push(line),
        }
        cursor.advance(1);
    }
    if is_fenced && cursor.peek().is_none() && !current.is_whole() {
        return Err(Cause::CutOff.at(current.line));
    }
    hunks.push(current.finish());
    hunks.retain(Hunk::changes_something);
    Ok(hunks)
}

/// Whether the first of `lines` starts another file, or is `*** End Patch`.
fn ends_file(lines: &[&str], indent: &str, expects_more: bool) -> bool {
    let line = |index: usize| lines.get(index).map_or("", |line| unindented(line, indent));
    // A removed `-- comment` above an added `++ count` looks the same as a pair of names.
    let names_files = line(0).starts_with("--- ")
        && line(1).starts_with("+++ ")
        && (line(2).starts_with("@@") || !expects_more);
    let is_marker = ["diff -", "Index: ", "*** "].iter().any(|start| line(0).starts_with(start));
    names_files || (is_marker && line(0).trim_end() != "*** End of File")
}

/// How many of `lines`, up to an empty one, belong to the diff above them. `None` if they are prose.
fn paragraph_of_diff(lines: &[&str], indent: &str, follows_gap: bool) -> Option<usize> {
    let first = unindented(lines.first()?, indent);
    if first.is_empty()
        || first.starts_with([' ', '@', '\\'])
        || (first.starts_with(['+', '-']) && !follows_gap)
    {
        return Some(1);
    }
    let mut paragraph = lines.iter().map(|line| unindented(line, indent)).take_while(|line| !line.is_empty());
    paragraph.position(|line| line.starts_with('+') || is_changed_line(line)).map(|index| index + 1)
}

/// Whether a line starts with `+` or `-`, and is not a list item or a horizontal rule in Markdown.
pub fn is_changed_line(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(['+', '-']) else { return false };
    let is_list_item = matches!(indentation(rest), " " | "   ");
    let is_rule = line.len() > 1 && line.trim_end().bytes().all(|byte| byte == b'-');
    !is_list_item && !is_rule
}

/// A hunk that is still being read.
#[derive(Default)]
struct Draft<'a> {
    line: usize,
    /// As written, with `None` for a line that has no sign.
    lines: Vec<(Option<Sign>, &'a str)>,
    place: Place<'a>,
    /// How many old and new lines the header promises, and how many there have been.
    promised: Option<[usize; 2]>,
    counted: [usize; 2],
    /// Whether the old and the new text are marked as ending with no line break.
    lacks_newline: [bool; 2],
}

impl<'a> Draft<'a> {
    fn new(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    /// Reads what follows `@@`: ` -1,3 +1,4 @@ def total():`, or any part of that.
    fn read_header(&mut self, header: &'a str) {
        let (inside, after) = header.split_once("@@").unwrap_or((header, ""));
        let range = |sign| {
            let word = inside.split_whitespace().find_map(|word| word.strip_prefix(sign))?;
            let (start, count) = word.split_once(',').unwrap_or((word, "1"));
            Some((start.parse::<usize>().ok()?, count.parse::<usize>().ok()?))
        };
        let heading = match (range('-'), range('+')) {
            (Some((start, old_count)), new) => {
                // With no old lines, the number is that of the line before the hunk.
                self.place.start = Some(if old_count == 0 { start } else { start.saturating_sub(1) });
                self.promised = new.map(|(_, new_count)| [old_count, new_count]);
                after
            }
            _ if after.trim().is_empty() => inside,
            _ => after,
        };
        self.place.headings.extend(Some(heading.trim()).filter(|it| it.contains(char::is_alphanumeric)));
    }

    fn push(&mut self, line: &'a str) {
        let sign = match line.bytes().next() {
            Some(b' ') => Some(Sign::Context),
            Some(b'-') => Some(Sign::Removed),
            Some(b'+') => Some(Sign::Added),
            _ if line.starts_with("\\ ") => {
                let last = self.lines.last().and_then(|&(sign, _)| sign);
                self.lacks_newline[0] |= last != Some(Sign::Added);
                self.lacks_newline[1] |= last != Some(Sign::Removed);
                return;
            }
            _ if line.is_empty() && self.lines.is_empty() && self.promised.is_none() => return,
            _ => None,
        };
        self.counted[0] += usize::from(sign != Some(Sign::Added));
        self.counted[1] += usize::from(sign != Some(Sign::Removed));
        // Git shows a file's byte order mark as part of its first line.
        self.lines.push((sign, line[usize::from(sign.is_some())..].trim_start_matches('\u{FEFF}')));
    }

    /// Whether the hunk has exactly the lines that its header promises.
    fn is_whole(&self) -> bool {
        self.promised == Some(self.counted)
    }

    fn lacks_lines(&self) -> bool {
        self.promised.is_some_and(|[old, new]| self.counted[0] < old && self.counted[1] < new)
    }

    fn finish(mut self) -> Hunk<'a> {
        // A line with no sign is context that lost its space. At the end it may be what surrounds the diff
        // instead: whatever follows an empty line, or the `EOF` of a here-document.
        let unsigned = self.lines.iter().rposition(|(sign, _)| sign.is_some()).map_or(0, |last| last + 1);
        let is_outside =
            |text: &str| text.starts_with("</") || text.bytes().all(|it| it.is_ascii_uppercase());
        if let Some(outside) = self.lines[unsigned..].iter().position(|(_, text)| is_outside(text)) {
            self.lines.truncate(unsigned + outside);
        }
        let lines: Vec<_> =
            self.lines.iter().map(|&(sign, text)| (sign.unwrap_or(Sign::Context), text)).collect();
        // Only its number can place a hunk with no old lines, so its header must be right in what can be checked.
        if lines.iter().all(|(sign, _)| *sign == Sign::Added) && self.promised != Some([0, lines.len()]) {
            self.place.start = None;
        }
        let [old_lacks, new_lacks] = self.lacks_newline;
        let final_newline = (old_lacks != new_lacks).then_some(old_lacks);
        Hunk { line: self.line, lines, place: self.place, final_newline, is_search: false }
    }
}
