//! The report that Node.js prints as it dies of an uncaught error.
//!
//! Known limit: A pipe can deliver earlier results after this report, and they are then taken for part of it.

use super::{is_cause, is_frame, opens_properties, thrown};
use crate::testlog::Reason;
use crate::testlog::clean::Recent;
use crate::testlog::languages::block::Block;
use crate::text::AnyOf;

/// Node.js prints no more of a stack.
const MOST_FRAMES: u8 = 10;

/// Watches the lines that are not a runner's own. A runner that goes on afterwards starts a new one.
#[derive(Default)]
pub(crate) struct Crash {
    report: Option<Block>,
    frames: u8,
    /// Before version 17, nothing follows the stack.
    may_be_over: bool,
    is_over: bool,
    /// The stack is followed by the error's properties, in braces.
    is_in_properties: bool,
}

impl Crash {
    pub(crate) fn read(&mut self, line: &str, recent: &Recent) {
        // The report opens with a place, the code there, and a caret, which is blank at the end of a file.
        let is_caret = line.trim_ascii_start().bytes().all(|it| it == b'^');
        if is_caret && recent.iter().nth(1).is_some_and(is_place) {
            *self = Self { report: Some(Block::default()), ..Self::default() };
        } else if let Some(report) = self.report.as_mut().filter(|_| self.is_in_properties) {
            self.is_in_properties = !line.starts_with("Node.js v") && line != "}";
            if is_cause(line) {
                report.push(line);
            }
        } else if let Some(report) = self.report.as_mut().filter(|_| !self.is_over) {
            self.frames = self.frames.saturating_add(is_frame(line).into());
            self.may_be_over = self.frames == MOST_FRAMES || is_outermost(line);
            self.is_in_properties = opens_properties(line);
            self.is_over = self.is_in_properties
                || line.starts_with("Node.js v")
                || (self.frames > 0 && !is_frame(line));
            if !self.is_over && !line.starts_with("(Use `node --trace-") {
                report.push(line);
            }
        }
    }

    pub(crate) fn take(&mut self) -> Option<Reason> {
        let Self { report, is_over, may_be_over, .. } = std::mem::take(self);
        Some(report.filter(|_| is_over || may_be_over)?.reason(|lines| thrown(lines, |_| None)))
    }
}

/// The frames in which Node.js itself starts running a script, a timer or a callback.
fn is_outermost(line: &str) -> bool {
    let starts = ["at processImmediate ", "at processT", "at Timer.", "run_main_module", "bootstrap_node.js"];
    is_frame(line) && line.contains_any(&starts)
}

/// `/home/dev/shop/cart.js:7` or `node:internal/modules/cjs/loader:1210`.
fn is_place(line: &str) -> bool {
    let path = line.trim_end_matches(|it: char| it.is_ascii_digit());
    path.len() < line.len() && path.ends_with(':') && path.contains(['/', '\\', '_']) && !is_frame(line)
}
