//! Telling a docket's own labels from the prose around it, and giving each the lines of its value.

use std::collections::{BTreeSet, HashMap};

use super::key::{Key, Outcome, Stage};
use super::label::{Label, Separator, Style};
use super::model::Field;
use super::rows::{Kind, Row};
use super::value;

/// How many keys must share a style for it to be the docket's own: more than a list of the three roles has.
const HABIT: usize = 4;
/// Mail clients wrap at 72 to 80 columns. A line with room for one more word was ended by its author.
const WRAPPED_WIDTH: usize = 70;

pub(super) fn gather(mut rows: Vec<Row>) -> Vec<Field> {
    let belongs = belonging(&rows);
    let given: BTreeSet<Key> = labels(&rows).filter(|&(at, ..)| belongs[at]).map(|(.., it)| it.key).collect();
    // A label that does not belong stands in for a missing one, and is otherwise just text.
    for (row, &belongs) in rows.iter_mut().zip(&belongs) {
        if let Kind::Label(label) = &row.kind
            && !belongs
            && !matches!(label.key, Key::Status | Key::Outcome)
            && (given.contains(&label.key) || reads_as_sentence(label))
        {
            row.kind = if row.text.starts_with('#') { Kind::Break } else { Kind::Text };
        }
    }

    let (stacked, inline): (Vec<_>, Vec<_>) =
        labels(&rows).filter(|(.., it)| it.key.is_required()).partition(|(.., it)| it.value.is_empty());
    let is_stacked = stacked.len() > inline.len() * 3;
    let fields = labels(&rows).filter_map(|(at, row, label)| {
        let field = field(row, label, &rows[at + 1..], is_stacked);
        let is_ours = match field.key {
            Key::Format => field.value.starts_with("docket/"),
            // An issue tracker has a status of its own.
            Key::Status => belongs[at] || Stage::read(&field.value).is_some(),
            Key::Outcome => belongs[at] || Outcome::read(&field.value).is_some(),
            _ => true,
        };
        is_ours.then_some(field)
    });
    fields.collect()
}

fn labels(rows: &[Row]) -> impl Iterator<Item = (usize, &Row, &Label)> {
    rows.iter().enumerate().filter_map(|(at, row)| match &row.kind {
        Kind::Label(label) => Some((at, row, label)),
        _ => None,
    })
}

/// For each row, whether it is a label that is surely part of a docket.
///
/// `clerk: dev.b` always is. `Expected: 3` may be a test's output and `Clerk - over to you` a sentence,
/// so those belong only where they look like the docket's other keys.
fn belonging(rows: &[Row]) -> Vec<bool> {
    let look = |row: &Row, label: &Label| (label.style, row.indent, row.fence);
    let mut habits: HashMap<(Style, usize, Option<usize>), BTreeSet<Key>> = HashMap::new();
    for (_, row, label) in labels(rows).filter(|(.., label)| !label.key.is_everyday_word()) {
        habits.entry(look(row, label)).or_default().insert(label.key);
    }
    let mut belongs = vec![false; rows.len()];
    for (at, row, label) in labels(rows) {
        let is_habit = habits.get(&look(row, label)).is_some_and(|keys| keys.len() >= HABIT);
        let is_bare = row.indent == 0 && row.fence.is_none() && row.text.starts_with(label.key.name());
        let is_role = matches!(label.key, Key::PatchAuthor | Key::Clerk | Key::Steward);
        let is_firm = match label.style.separator {
            Separator::Heading if !label.value.is_empty() => !label.value.contains(' '),
            Separator::Heading => rows.get(at + 1).is_some_and(|below| {
                matches!(below.kind, Kind::Text) && !below.text.contains(' ') && !label.key.is_everyday_word()
            }),
            Separator::Loose => is_bare && !label.value.contains(' '),
            // A wiki page goes on to say what each role is for.
            _ => is_bare || !(is_role && is_sentence(&label.value)),
        };
        let goes_on_docket = at.checked_sub(1).is_some_and(|above| {
            belongs[above]
                && !row.follows_blank
                && (rows[above].indent, rows[above].fence) == (row.indent, row.fence)
        });
        belongs[at] = is_habit || (is_firm && (!label.key.is_everyday_word() || is_bare || goes_on_docket));
    }
    belongs
}

/// Whether `text` is too wordy to be a name.
fn is_sentence(text: &str) -> bool {
    let before_note = text.split(['(', '<', '#', ',']).next().unwrap_or("");
    before_note.split_whitespace().count() > 3
}

fn reads_as_sentence(label: &Label) -> bool {
    label.style == Style { separator: Separator::Loose, is_capitalised: true, is_emphasised: false }
}

fn field(row: &Row, label: &Label, below: &[Row], is_stacked: bool) -> Field {
    let key = label.key;
    let is_block = matches!(&*label.value, "|" | "|-" | "|+" | ">" | ">-" | ">+");
    let mut parts: Vec<(usize, &str)> = Vec::new();
    if is_block || value::clean(key, &label.value).0.is_empty() {
        // A blank cell is blank, whatever follows the table.
        if label.style.separator != Separator::Cell {
            let is_stacked = is_stacked || label.style.separator == Separator::Heading;
            let rows = value_below(row, key, below, is_stacked);
            parts.extend(rows.iter().filter_map(|row| Some((row.line, value::list_item(&row.text)?))));
        }
    } else {
        parts.push((row.line, &label.value));
        parts.extend(continuation(row, key, below).iter().map(|row| (row.line, &*row.text)));
    }
    let (value, quoted) = value::join(key, parts.iter().map(|(_, text)| *text));
    Field { key, value, quoted, line: parts.first().map_or(row.line, |(line, _)| *line) }
}

/// The rows that hold the value of a label with none on its own line.
///
/// A blank `steward:` above `Thanks!` must stay blank, so something has to tie the text to the label:
/// indentation, a fence, the next field right below it, or a docket that `is_stacked` throughout.
fn value_below<'a>(label: &Row, key: Key, below: &'a [Row], is_stacked: bool) -> &'a [Row] {
    let is_underline =
        |row: &Row| !row.follows_blank && row.text.len() > 2 && row.text.chars().all(|it| "-=".contains(it));
    let below = &below[usize::from(below.first().is_some_and(is_underline))..];
    let text = leading(below, |row| matches!(row.kind, Kind::Text));
    let Some(first) = text.first() else { return &[] };
    let paragraph =
        &text[..1 + leading(&text[1..], |row| !row.follows_blank && row.fence == first.fence).len()];
    let next = below.get(paragraph.len());
    let is_enclosed = next.is_some_and(|row| matches!(row.kind, Kind::Label(_)));

    if first.fence != label.fence {
        let opens_fence = label.fence.is_none() && (is_stacked || key.holds_prose() || key.holds_code());
        leading(text, |row| opens_fence && row.fence == first.fence)
    } else if first.indent > label.indent && (is_stacked || is_enclosed || !first.follows_blank) {
        match key.holds_prose() {
            true => leading(text, |row| row.indent > label.indent),
            false => {
                leading(paragraph, |row| row.indent > label.indent && (is_stacked || !is_other_field(row)))
            }
        }
    } else if is_stacked {
        let is_list = |row: &Row| value::list_item(&row.text) != Some(&row.text);
        if key.holds_prose() || is_enclosed || is_list(first) { paragraph } else { &text[..1] }
    } else if first.follows_blank && !(key.holds_prose() && is_enclosed) {
        &[]
    } else {
        let may_be_long = key.holds_prose() || key.holds_code() || key == Key::StopRule;
        let could_be_value = may_be_long || (paragraph.len() == 1 && !is_sentence(&first.text));
        let is_tied = (is_enclosed && could_be_value) || value::list_item(&first.text) != Some(&first.text);
        leading(paragraph, |row| is_tied && !is_other_field(row))
    }
}

/// The rows that carry on a value: indented ones, and what a mail client wrapped.
fn continuation<'a>(label: &Row, key: Key, below: &'a [Row]) -> &'a [Row] {
    let text = leading(below, |row| {
        matches!(row.kind, Kind::Text) && !row.follows_blank && row.fence == label.fence
    });
    let is_enclosed = below.get(text.len()).is_some_and(|row| matches!(row.kind, Kind::Label(_)));
    let may_wrap = is_enclosed && (key.holds_prose() || key.holds_code() || key == Key::StopRule);
    let mut above = label;
    leading(text, |row| {
        let next_word = row.text.split(' ').next().unwrap_or("");
        let is_wrapped =
            may_wrap && above.text.len() + next_word.len() >= WRAPPED_WIDTH && above.text.len() <= 80;
        let is_escaped = key == Key::FirstCommand && above.text.ends_with(" \\");
        above = row;
        let is_indented = row.indent > label.indent;
        is_escaped
            || (is_indented && key.holds_prose())
            || ((is_indented || is_wrapped) && !is_other_field(row))
    })
}

/// Whether the row is `ticket: 12` or the like, under a key that we do not know.
fn is_other_field(row: &Row) -> bool {
    let text = format!("{} ", super::label::after_lead(&row.text).replace('*', ""));
    text.split_once(": ").is_some_and(|(name, _)| {
        let is_failure = ["rror", "xception", "panic"].iter().any(|end| name.ends_with(end));
        !is_failure
            && name.split(' ').count() <= 3
            && name.chars().all(|it| it.is_alphanumeric() || " _-".contains(it))
    })
}

fn leading<'a>(rows: &'a [Row], mut holds: impl FnMut(&'a Row) -> bool) -> &'a [Row] {
    &rows[..rows.iter().take_while(|row| holds(row)).count()]
}
