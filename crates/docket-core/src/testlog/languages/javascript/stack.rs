//! Telling an error's own words from the stack frames and code excerpts around them.

use crate::testlog::languages::origin::Origin;
use crate::testlog::{CUT, Detail, Place, Reason};
use crate::text::AnyOf;

/// The reason in a printed error. A line for which `detail` names a kind starts a detail of that kind.
pub(crate) fn thrown(lines: &[&str], detail: fn(&str) -> Option<Detail>) -> Reason {
    let (mut reason, mut kind) = (Reason::default(), None);
    for line in without_stack(lines) {
        kind = detail(line).filter(|_| !reason.is_empty()).or(kind);
        match kind {
            Some(kind) => reason.push_detail(kind, line),
            None => reason.push(line),
        }
    }
    locate(&mut reason, lines);
    reason
}

/// Notes the statement that a code excerpt points at, and the files in the stack.
pub(crate) fn locate(reason: &mut Reason, lines: &[&str]) {
    if let Some(statement) = lines.windows(2).find(|pair| is_caret(pair[1])).and_then(|pair| code(pair[0])) {
        // Vitest cuts it to the terminal's width.
        let cut = statement.strip_suffix('…').map(|start| format!("{start}{CUT}"));
        reason.locate(Place::Statement, cut.as_deref().unwrap_or(statement));
    }
    let (mut origin, mut function) = (Origin::default(), None);
    for frame in lines.iter().filter(|line| is_frame(line)) {
        let frame = frame.trim_end_matches(|it: char| it.is_ascii_digit() || ":) {,".contains(it));
        let Some((call, path)) = frame.rsplit_once([' ', '(']).filter(|it| is_in_project(it.1)) else {
            continue;
        };
        origin.add_outer(path, "");
        function = function.or((!origin.is_empty()).then(|| function_name(call)));
    }
    origin.add_to(reason);
    // The statement says more, and a source map can put any word of it in the function's place.
    if let Some(function) = function.flatten().filter(|_| !lines.iter().any(|line| is_caret(line))) {
        reason.locate(Place::Function, &[function, "()"].concat());
    }
}

/// The `total` of `at async Cart.total [as sum]`. What is around it varies with Node.js's version.
fn function_name(call: &str) -> Option<&str> {
    let call = call.split_once(" [as ").map_or(call, |(call, _)| call).trim_end();
    let name = call.rsplit([' ', '.']).next()?;
    let is_word =
        name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    (is_word && !matches!(name, "at" | "async")).then_some(name)
}

/// A file at the project's root has no folder, and nor have Node.js's own before version 16.
fn is_in_project(path: &str) -> bool {
    const BUILT_IN: &str = "assert async_hooks bootstrap_node buffer child_process crypto dns domain events fs http \
                            https module net node path querystring stream timers url util vm zlib";
    let is_own =
        |(name, _): (&str, &str)| !name.starts_with('_') && !BUILT_IN.split(' ').any(|it| it == name);
    path.contains(['/', '\\']) || (super::is_script(path) && path.split_once('.').is_some_and(is_own))
}

/// Removes the call log of a browser automation library, except for what it first waited for. How often it tried is
/// chance.
pub(crate) fn without_call_log<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut is_in_log, mut has_waited) = (false, false);
    let is_kept = |line: &&str| {
        let text = line.trim();
        is_in_log = text == "Call log:" || (is_in_log && !text.is_empty());
        !is_in_log || (text.starts_with("- waiting for ") && !std::mem::replace(&mut has_waited, true))
    };
    lines.iter().copied().filter(is_kept).collect()
}

/// The lines that say something, trimmed.
pub(crate) fn without_stack<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let lines: Vec<_> = lines.iter().map(|line| line.trim()).collect();
    let mut kept = Vec::new();
    let (mut after_frame, mut in_require_stack) = (false, false);
    for group in lines.chunk_by(|line, next| code(line).is_some() && code(next).is_some()) {
        let first = group[0];
        // A table in a message can look like an excerpt too, but nothing points into it.
        let is_excerpt = code(first).is_some() && (after_frame || group.iter().any(|line| is_pointer(line)));
        let is_module = super::is_script(first) || first.starts_with("- ");
        in_require_stack = first == "Require stack:" || (in_require_stack && is_module);
        // SuperTest joins two stacks with a rule.
        after_frame = is_frame(first) || (after_frame && first == "----");
        // Node.js points at a difference only where the terminal is wide enough.
        if !(matches!(first, "" | "^") || after_frame || is_excerpt || in_require_stack) {
            kept.extend(group);
        }
    }
    kept
}

/// `at total (src/cart.js:3:9)`, or Vitest's `❯ total src/cart.js:3:9`.
pub(crate) fn is_frame(line: &str) -> bool {
    let line = line.trim_ascii_start();
    let Some(place) = line.strip_prefix("at ") else {
        return line.starts_with("❯ ") || line.ends_with(" lines matching cause stack trace ...");
    };
    let place = place.trim_end_matches([' ', '{', ',']).trim_end_matches(')');
    let unnumbered = place.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_clock = place.starts_with(|it: char| it.is_ascii_digit());
    !is_clock && unnumbered.ends_with_any(&[":", "<anonymous>", "(native", "(index "])
}

/// Whether this is the last frame of an error whose properties follow, in braces.
pub(crate) fn opens_properties(line: &str) -> bool {
    line.ends_with(" {") && is_frame(line)
}

/// Whether a line among an error's properties opens its `cause`, or one of an `AggregateError`'s errors.
pub(crate) fn is_cause(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with("[cause]: ")
        || line.split_once(": ").is_some_and(|(name, _)| name.ends_with("Error") && !name.contains(' '))
}

/// What follows the gutter in `> 9 | code`, `9| code` or `| ^`.
fn code(line: &str) -> Option<&str> {
    line.trim_start_matches(|it: char| it.is_ascii_digit() || it == '>' || it == ' ').strip_prefix('|')
}

pub(crate) fn is_excerpt(line: &str) -> bool {
    code(line).is_some()
}

pub(super) fn is_caret(line: &str) -> bool {
    line.ends_with('^') && code(line).is_some_and(|code| code.trim_ascii_start() == "^")
}

fn is_pointer(line: &str) -> bool {
    line.starts_with('>') || code(line).is_some_and(|code| code.trim_start().starts_with('^'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_and_excerpts_go() {
        let text = "Error: no rate\n  8 | a\n> 9 | b\n    | ^\n at f (a.js:9:1)\n at Array.map (<anonymous>) {\n\
                    ❯ a.js:1:1\n 1| c\nRequire stack:\n- /a.js\nNumber of calls: 2";
        assert_eq!(
            without_stack(&text.lines().collect::<Vec<_>>()),
            ["Error: no rate", "Number of calls: 2"]
        );
    }

    #[test]
    fn a_file_at_the_root_is_a_place_and_one_of_old_nodes_is_not() {
        let place = |file: &str| {
            let (inner, outer) = (format!("at f ({file}:9:1)"), "at g (lib/cart.js:1:1)");
            thrown(&["TypeError: x", &inner, outer], |_| None).to_string()
        };
        assert_eq!(place("index.js"), "TypeError: x\n> index.js\n> f()");
        assert_eq!(place("/srv/shop/index.js"), place("index.js"));
        assert_eq!(place("events.js"), "TypeError: x\n> lib/cart.js\n> g()");
        assert_eq!(place("_stream_readable.js"), place("events.js"));
    }

    #[test]
    fn a_function_is_known_by_its_own_name_alone() {
        let place = |call: &str| thrown(&["x", &format!("at {call}/a/cart.js:9:1")], |_| None).to_string();
        for call in ["total (", "Object.total (", "async Cart.total (", "Object.exports.total [as sum] ("] {
            assert_eq!(place(call), "x\n> cart.js\n> total()", "{call}");
        }
        for call in ["", "async ", "Context.<anonymous> (", "__vite_ssr_export_default__ ("] {
            assert_eq!(place(call), "x\n> cart.js", "{call}");
        }
    }

    #[test]
    fn words_that_only_resemble_them_stay() {
        let lines = ["at least 3", "at 12:30:45", "at most (3)", "1 | apples | 3.00", "2 | pears | 1.50"];
        assert_eq!(without_stack(&lines), lines);
    }
}
