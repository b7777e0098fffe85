//! Finding the row that has gone from a table of results, whatever words its column of results has.

use super::listing::Listing;

/// The name in a row that stood out from its neighbour's result, and that the green output has nowhere.
pub(super) fn absentee(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    let [was, is] =
        [before, after].map(|it| it.lines.iter().map(|(_, line)| cells(line)).collect::<Vec<_>>());
    let is_gone = |name: &str| !after.lines.iter().any(|(_, line)| line.contains(name));
    let stands_out = |row: &[Cell<'_>], neighbour: &[Cell<'_>]| {
        let Some(first) = neighbour.iter().position(Cell::is_a_name) else { return false };
        let is_its_twin =
            |it: &&Vec<Cell<'_>>| it.get(first).is_some_and(|it| it.text == neighbour[first].text);
        let mut twins = is.iter().filter(is_its_twin);
        // A word that starts several rows is no name, but something like a logger's level.
        let (Some(twin), None) = (twins.next(), twins.next()) else { return false };
        (first + 1..neighbour.len().min(row.len()).min(twin.len())).any(|at| {
            let result = neighbour[at].text;
            let mut alike = is.iter().filter(|it| it.get(at).is_some_and(|it| it.text == result));
            // Numbers can be anything, such as the coverage of a file that the fix removes.
            row[at].place == neighbour[at].place
                && row[at].text != result
                && twin[at].text == result
                && !result.is_empty()
                && !result.starts_with(char::is_numeric)
                && alike.nth(1).is_some()
        })
    };
    was.windows(2).flat_map(|it| [(&it[0], &it[1]), (&it[1], &it[0])]).find_map(|(row, neighbour)| {
        let name = row.iter().find(|it| it.is_a_name())?.text;
        (row.len() > 1 && is_gone(name) && stands_out(row, neighbour)).then(|| name.into())
    })
}

struct Cell<'a> {
    text: &'a str,
    /// Where it starts, if spaces align it. Bars need no aligning.
    place: Option<usize>,
}

impl Cell<'_> {
    fn is_a_name(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }
}

fn cells(line: &str) -> Vec<Cell<'_>> {
    let mut cells = Vec::new();
    if line.starts_with(['|', '│']) {
        cells.extend(line.split(['|', '│']).map(|text| Cell { text: text.trim(), place: None }));
        return cells;
    }
    let mut rest = line;
    while !rest.is_empty() {
        let (text, next) = rest.split_once("  ").unwrap_or((rest, ""));
        cells.push(Cell { text, place: Some(line.len() - rest.len()) });
        rest = next.trim_start();
    }
    cells
}
