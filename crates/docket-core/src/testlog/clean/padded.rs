//! Lines that a progress bar ended by padding them to the terminal's width, as indicatif does for nextest.
//!
//! Each redraw is then some lines that stay, and the bar under them, all without a line end.

use super::Clean;
use super::terminal::draw;

/// Any narrower, and it is no terminal.
const NARROWEST: usize = 40;

/// The lines that scrolled past the bar, and would otherwise be taken for text that was drawn over.
pub(super) fn lines_above_a_bar(redraws: &str, on_line: &mut dyn FnMut(&str)) {
    let Some((bar, _)) = redraws.split_once("\r\x1b[2K") else { return };
    let (mut drawn, mut line) = (String::new(), String::new());
    draw(Clean::new(bar).bare, &mut drawn);
    let width = Clean::new(&drawn).bare.chars().count();
    if width < NARROWEST || !drawn.ends_with(' ') {
        return;
    }
    // The last of them is not drawn over, and is read as any line is.
    for redraw in redraws.rsplit_once('\r').map_or("", |(earlier, _)| earlier).split('\r') {
        draw(redraw, &mut drawn);
        let length = drawn.chars().count();
        if !length.is_multiple_of(width) {
            continue;
        }
        let moves_up =
            redraw.strip_suffix('A').and_then(|it| it.rsplit_once("\x1b[")?.1.parse::<usize>().ok());
        let mut characters = drawn.chars();
        for _ in moves_up.unwrap_or(0).saturating_add(1)..length / width {
            line.extend(characters.by_ref().take(width));
            // A row that is full goes on in the next.
            if line.ends_with("  ") {
                on_line(line.trim_ascii_end());
                line.clear();
            }
        }
    }
}
