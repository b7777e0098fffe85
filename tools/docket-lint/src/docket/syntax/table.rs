//! Tables from Markdown, Jira and spreadsheets: a row for each field, or a column for each.

use super::label::{Label, Separator};

const BARS: &[char] = &['|', '│', '┃', '║'];

/// What the rows so far say about the next one.
#[derive(Default)]
pub(super) struct Table {
    /// How many cells the first row had. A bar beyond those is part of a value, such as a pipeline.
    width: Option<usize>,
    /// The separator and the keys of a heading row that names a field in each column.
    columns: Option<(char, Vec<Option<Label>>)>,
}

impl Table {
    /// The fields in `line`, or `None` if it is no row of a table.
    pub fn read(&mut self, line: &str) -> Option<Vec<Label>> {
        if let Some(labels) = self.read_columns(line) {
            return Some(labels);
        }
        let row = line.trim_start_matches([' ', '>']);
        if !row.contains(BARS) {
            self.width = None;
            return None;
        }
        let cells = cells(row, '|', self.width.unwrap_or(usize::MAX));
        // Markdown lets a row go without its outer bars.
        let starts_with_key =
            key_cell(cells[0]).is_some_and(|label| label.style.separator == Separator::Heading);
        let is_row = row.starts_with(BARS) || self.width.is_some() || starts_with_key;
        if !is_row || (cells.len() == 1 && key_cell(cells[0]).is_none()) || has_own_value(cells[0]) {
            self.width = None;
            return None;
        }
        self.width.get_or_insert(cells.len().max(2));
        let mut cells = cells.into_iter().skip_while(|cell| cell.bytes().all(|byte| byte.is_ascii_digit()));
        let label = cells.next().and_then(key_cell);
        Some(label.map(|label| filled(label, cells.next().unwrap_or(""))).into_iter().collect())
    }

    fn read_columns(&mut self, line: &str) -> Option<Vec<Label>> {
        if let Some((separator, keys)) = &self.columns {
            let values = cells(line, *separator, usize::MAX);
            if values.len() * 2 > keys.len() {
                let is_rule = !line.contains(char::is_alphanumeric);
                let fields = keys.iter().zip(values).filter(|_| !is_rule);
                return Some(fields.filter_map(|(key, value)| Some(filled(key.clone()?, value))).collect());
            }
        }
        self.columns =
            ['|', '\t', ',', ';'].into_iter().filter(|&it| line.contains(it)).find_map(|separator| {
                let keys: Vec<_> = cells(line, separator, 64).into_iter().map(key_cell).collect();
                // A sentence can list a few keys too, but a heading row has most of them.
                (keys.iter().flatten().count() > 6 && !line.contains(": ")).then_some((separator, keys))
            });
        self.columns.as_ref().map(|_| Vec::new())
    }
}

fn key_cell(cell: &str) -> Option<Label> {
    Label::read(cell).filter(|label| label.value.is_empty())
}

/// Whether this is the start of a line such as `first_command: make | tee log`.
fn has_own_value(cell: &str) -> bool {
    Label::read(cell).is_some_and(|label| !label.value.is_empty())
}

fn filled(mut label: Label, value: &str) -> Label {
    label.style.separator = Separator::Cell;
    label.value = value.replace("\\|", "|");
    label
}

/// At most `limit` cells. A separator that is escaped, quoted or inside a link parts nothing.
fn cells(row: &str, separator: char, limit: usize) -> Vec<&str> {
    let has_bars = separator == '|';
    let row = if has_bars { row.trim().trim_matches(BARS) } else { row };
    let (mut cells, mut start, mut closer, mut previous) = (Vec::new(), 0, None, ' ');
    for (at, character) in row.char_indices() {
        let is_separator = character == separator || (has_bars && BARS.contains(&character));
        match character {
            _ if previous == '\\' => {}
            _ if closer.is_some() => closer = closer.filter(|&closer| closer != character),
            '"' if !has_bars => closer = Some('"'),
            '`' if has_bars => closer = Some('`'),
            '[' if has_bars => closer = Some(']'),
            // Jira doubles the bars around a heading cell.
            '|' if is_separator && previous == '|' && start == at => start = at + 1,
            _ if is_separator && cells.len() + 1 < limit => {
                cells.push(row[start..at].trim());
                start = at + character.len_utf8();
            }
            _ => {}
        }
        previous = character;
    }
    cells.push(row[start..].trim());
    cells
}
