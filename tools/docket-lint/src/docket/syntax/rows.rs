//! Sorting a file's lines into labels, text that could be a value, and the breaks between them.

use super::key::Key;
use super::label::{Label, after_lead};
use super::lines;
use super::model::{Docket, LINE_LIMIT};
use super::table::Table;

/// No value runs to more lines than this, so what follows need not be kept.
const LONGEST_VALUE: usize = 200;

#[derive(Debug)]
pub(super) struct Row {
    pub line: usize,
    /// Without its indentation, or the `>` of a quoted reply.
    pub text: String,
    pub indent: usize,
    pub follows_blank: bool,
    /// Which fenced block of the file it is in.
    pub fence: Option<usize>,
    pub kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Label(Label),
    Text,
    /// A heading, a rule or anything else that ends a value.
    Break,
}

#[derive(Default)]
struct Reader {
    rows: Vec<Row>,
    table: Table,
    follows_blank: bool,
    fence: Option<usize>,
    since_label: Option<usize>,
}

/// The rows of `text`. What is noticed on the way goes into `docket`.
pub(super) fn read(text: &str, docket: &mut Docket) -> Vec<Row> {
    let mut reader = Reader::default();
    lines::each_visible(text, |number, line| reader.read(number, line, docket));
    reader.rows
}

impl Reader {
    fn read(&mut self, number: usize, line: &str, docket: &mut Docket) {
        if self.rows.len() > LINE_LIMIT {
            docket.unread_from.get_or_insert(number);
            return;
        }
        if is_conflict_marker(line) {
            docket.conflict_marker.get_or_insert(number);
            return self.push(number, line, Kind::Break);
        }
        let Some(line) = self.without_fence(number, without_quote_marks(line)) else { return };
        if line.trim().is_empty() {
            self.follows_blank = true;
            self.table = Table::default();
            return;
        }
        let labels = self.table.read(line).or_else(|| Label::read(line).map(|label| vec![label]));
        let mut near_miss = |key| {
            if docket.near_misses.iter().all(|(seen, _)| *seen != key) {
                docket.near_misses.push((key, number));
            }
        };
        match labels {
            Some(labels) if labels.is_empty() => self.push(number, line, Kind::Break),
            Some(labels) => {
                // The columns of one row share their line, which is not worth a copy each.
                let line = if labels.len() > 1 { "" } else { line };
                for label in labels {
                    if label.is_withdrawn {
                        near_miss(label.key);
                        self.push(number, line, Kind::Break);
                    } else {
                        self.push(number, line, Kind::Label(label));
                    }
                }
            }
            None => {
                let word =
                    after_lead(line).split_once(':').map(|(word, _)| word.trim_end_matches(['*', ' ']));
                word.filter(|word| word.len() < 20).and_then(Key::nearest).map(near_miss);
                let ends_value = is_break(line.trim()) && (self.fence.is_none() || line.starts_with('#'));
                self.push(number, line, if ends_value { Kind::Break } else { Kind::Text });
            }
        }
    }

    /// What is left of a line that opens or closes a fence. A chat puts the fence on a line with text.
    fn without_fence<'a>(&mut self, number: usize, line: &'a str) -> Option<&'a str> {
        let text = line.trim();
        let after_macro = ["{code", "{noformat", "{quote", "{panel"]
            .iter()
            .find_map(|name| Some(text.strip_prefix(name)?.split_once('}')?.1));
        let after_ticks =
            (text.starts_with("```") || text.starts_with("~~~")).then(|| text.trim_start_matches(['`', '~']));
        match after_macro.or(after_ticks) {
            Some(rest) if rest.ends_with("```") => Some(line),
            Some(rest) => {
                self.fence = if self.fence.is_some() { None } else { Some(number) };
                Label::read(rest).map(|_| rest)
            }
            None if self.fence.is_some() && text.matches("```").count() == 1 => {
                Some(line.strip_suffix("```").unwrap_or(line))
            }
            None => {
                Some(["{code}", "{noformat}"].iter().find_map(|end| line.strip_suffix(end)).unwrap_or(line))
            }
        }
    }

    fn push(&mut self, line: usize, text: &str, kind: Kind) {
        self.since_label = match kind {
            Kind::Label(_) => Some(0),
            _ => self.since_label.map(|count| count + 1).filter(|&count| count <= LONGEST_VALUE),
        };
        let follows_blank = std::mem::take(&mut self.follows_blank);
        if self.since_label.is_some() {
            let indent = text.len() - text.trim_start().len();
            self.rows.push(Row {
                line,
                text: text.trim().into(),
                indent,
                follows_blank,
                fence: self.fence,
                kind,
            });
        }
    }
}

/// A bare `=======` is left out: it also underlines a heading, and never comes alone from a merge.
fn is_conflict_marker(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("> ");
    ["<<<<<<<", ">>>>>>>", "|||||||"].iter().filter_map(|marker| line.strip_prefix(marker)).any(|rest| {
        rest.is_empty() || (rest.starts_with(' ') && Label::read(rest).is_none_or(|it| it.value.is_empty()))
    })
}

fn without_quote_marks(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

fn is_break(text: &str) -> bool {
    let is_heading = match text.as_bytes() {
        [b'#', ..] => text.trim_start_matches('#').chars().next().is_none_or(|next| next == ' '),
        [b'h', b'1'..=b'6', b'.', ..] | [b'=', b'=', ..] => true,
        _ => false,
    };
    is_heading || (text.len() > 1 && text.chars().all(|it| "-=_*+ ─".contains(it)))
}
