//! Calling the roll where both outputs list their checks: each one that failed must be answered by a pass.
//!
//! Scripts word their results as they please, so the form of a result is learnt from the passes in both outputs.

use docket_core::testlog::{Outcome, Totals, without_duration};

use super::listing::{Listing, is_among, is_of_the_whole, label};

const PASSED: &[&str] = &["ok", "pass", "passed", "good", "success", "succeeded"];
const FAILED: &[&str] =
    &["fail", "failed", "error", "differs", "mismatch", "wrong", "broken", "bad", "timeout"];
/// Only a harness has these marks, and it puts a check's own name after them. A script may put any message there.
const HARNESS_MARKS: &[&str] = &["(fail) ", "✘ [fail]: "];

/// Each is held against every pass, so this bounds the time.
const MOST_FAILURES: usize = 50;

/// The name of a check that failed, and that nothing in the green output stands for.
pub(super) fn absentee(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    absent_row(before, after).or_else(|| absent_behind_a_mark(before, after)).map(|name| name.join(" "))
}

/// A line that ends with its result, such as `fee ... ok` or `fee: FAILED`.
struct Row<'a> {
    name: Vec<&'a str>,
    /// The last signs before the result. Rows of one list have the same.
    gap: &'a str,
    result: &'a str,
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let end = without_duration(line).trim_end_matches(|it: char| !it.is_alphanumeric());
        let start = end.trim_end_matches(char::is_alphabetic);
        let name = start.trim_end_matches(|it: char| !it.is_alphanumeric());
        let signs = start[name.len()..].split_whitespace().next_back()?;
        let gap = &signs[signs.floor_char_boundary(signs.len().saturating_sub(2))..];
        let row = Self { name: label(name), gap, result: &end[start.len()..] };
        (!row.result.is_empty() && !is_of_the_whole(name) && !Totals::are_in(line)).then_some(row)
    }

    fn has_passed(&self) -> bool {
        is_among(self.result, PASSED)
    }

    fn has_failed(&self) -> bool {
        is_among(self.result, FAILED)
    }
}

fn absent_row<'a>(before: &Listing<'a>, after: &Listing<'a>) -> Option<Vec<&'a str>> {
    let [was, is] =
        [before, after].map(|it| it.lines.iter().filter_map(|(_, line)| Row::of(line)).collect::<Vec<_>>());
    let passes = |rows: &[Row<'a>], gap: &str| -> Vec<_> {
        rows.iter().filter(|row| row.gap == gap && row.has_passed()).map(|row| row.name.clone()).collect()
    };
    let is_absent = |row: &&Row<'a>| {
        !is.iter().any(|it| it.name == row.name && it.result == row.result)
            && Roll { before: passes(&was, row.gap), after: passes(&is, row.gap) }.lacks(&row.name)
            && !after.mentions(&row.name)
    };
    was.iter().filter(|row| row.has_failed()).take(MOST_FAILURES).find(is_absent).map(|row| row.name.clone())
}

/// `✗ fee` among `✓ tax`, where every check has such a line.
fn absent_behind_a_mark<'a>(before: &Listing<'a>, after: &Listing<'a>) -> Option<Vec<&'a str>> {
    let passes = |listing: &Listing<'a>| -> Vec<_> {
        let lines = listing.marked(Outcome::Passed).into_iter();
        lines.filter(|line| !Totals::are_in(line)).map(|line| label(without_duration(line))).collect()
    };
    let roll = Roll { before: passes(before), after: passes(after) };
    if after.judged().map_or(before.early_failures() == 0, |judged| roll.after.len() < judged) {
        return None;
    }
    let (mut place, mut absent) = (Some(0), Vec::new());
    for (outcome, line) in before.lines.iter().filter(|(_, line)| !Totals::are_in(line)) {
        let name = label(without_duration(line));
        if *outcome == Some(Outcome::Passed) {
            place = roll.after.iter().position(|it| *it == name).map(|at| at + 1);
        } else if *outcome == Some(Outcome::Failed)
            && absent.len() < MOST_FAILURES
            && name.first().is_some_and(|word| !line.starts_with(word))
        {
            // `FAIL: no port is set` may well turn into `ok: the settings load`, but then in the same place.
            let is_reworded =
                place.and_then(|at| roll.after.get(at)).is_some_and(|it| !roll.before.contains(it))
                    && !HARNESS_MARKS.iter().any(|mark| line.starts_with(mark));
            if is_reworded || !roll.lacks(&name) || after.mentions(&name) {
                return None;
            }
            absent.push(name);
        }
    }
    absent.into_iter().next()
}

/// The names of the passes of one list, in each output.
struct Roll<'a> {
    before: Vec<Vec<&'a str>>,
    after: Vec<Vec<&'a str>>,
}

impl Roll<'_> {
    /// Whether both outputs have the list, and no pass that is new in it can be this failure's.
    fn lacks(&self, failure: &[&str]) -> bool {
        let passes_in = |list: &[Vec<&str>], name: &Vec<&str>| list.iter().filter(|it| *it == name).count();
        // A word that other checks have too, such as their group's name, ties nothing to this one.
        let is_own = |word: &&&str| !self.before.iter().any(|name| name.contains(word));
        let answers = |name: &Vec<&str>| {
            name.iter().all(|word| failure.contains(word))
                || name.iter().filter(is_own).any(|word| is_among(word, failure))
        };
        let is_new = |name: &&Vec<&str>| passes_in(&self.after, name) > passes_in(&self.before, name);
        !failure.iter().any(|word| is_a_hook(word))
            && self.before.iter().any(|name| self.after.contains(name))
            && !self.after.iter().filter(is_new).any(answers)
    }
}

/// Set-up is listed only when it fails.
fn is_a_hook(word: &str) -> bool {
    let word = word.to_ascii_lowercase().replace('_', "");
    ["setup", "teardown", "before", "after", "hook", "init", "cleanup"].iter().any(|it| word.starts_with(it))
}
