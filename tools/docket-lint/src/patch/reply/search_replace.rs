//! Search-and-replace blocks, which look like a merge conflict from `SEARCH` to `REPLACE`.

use super::cursor::{Cursor, unindented};
use crate::patch::change::{Hunk, indentation};
use crate::patch::problem::{Cause, Problem};

const FEWEST_MARKS: usize = 4;

pub fn starts(line: &str) -> bool {
    marks_before(line, ['<', '-'], "SEARCH").is_some()
}

pub fn read<'a>(cursor: &mut Cursor<'_, 'a>) -> Result<Hunk<'a>, Problem> {
    let (first, opening) = (cursor.number, cursor.peek().unwrap_or(""));
    cursor.advance(1);
    let ends = |line: &str| marks_before(line, ['>', '+'], "REPLACE").is_some();
    let length = cursor.rest().iter().position(|line| ends(line) || starts(line));
    let length = length.filter(|&length| ends(cursor.rest()[length])).ok_or(Cause::CutOff.at(first))?;
    let body: Vec<&str> =
        cursor.advance(length).iter().map(|line| unindented(line, indentation(opening))).collect();
    cursor.advance(1);

    // The text may have rows of `=` of its own, under a heading. The divider is as long as the opening marks.
    let width = |index: usize| marks_before(body[index], ['='; 2], "");
    let mut dividers: Vec<usize> = (0..body.len()).filter(|&index| width(index).is_some()).collect();
    if dividers.len() > 1 {
        dividers.retain(|&index| width(index) == marks_before(opening, ['<', '-'], "SEARCH"));
    }
    match dividers[..] {
        [divider] => Ok(Hunk::replacing(first, &body[..divider], &body[divider + 1..])),
        _ => Err(Cause::UnclearDivider.at(first)),
    }
}

/// How many of `marks` a line has, if it is only a row of them and then `word`.
fn marks_before(line: &str, marks: [char; 2], word: &str) -> Option<usize> {
    let rest = line.trim().trim_start_matches(marks);
    let count = line.trim().len() - rest.len();
    (count >= FEWEST_MARKS && rest.trim_start().eq_ignore_ascii_case(word)).then_some(count)
}
