//! Saying how an input differs from the one that was frozen.

mod lines;
mod paths;

use std::ops::Range;
use std::time::{Duration, Instant};

use docket_cli::{Input, PROMPT_LIMIT};
use docket_core::{json, text};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag};

use self::paths::Comparison;
use crate::copies;
use crate::inputs::{Content, Part};
use crate::record::Frozen;

/// How many changed lines of one text are shown.
const SHOWN: usize = 40;

/// The changes, a line each, with no secret in them.
pub fn explain(frozen: &Frozen, given: &Content, freeze: &Input) -> Vec<String> {
    let Some(original) = copies::intact(frozen, given.part, freeze) else {
        let (was, is) = (frozen.hash.short(), given.hash.short());
        return vec![format!("its hash is {is}, not {was}; there is no intact copy to compare it with")];
    };
    let by_line = || first_of(lines::changes(&original.bytes, &given.bytes), SHOWN);
    match compare_as_json(&original.bytes, given) {
        Some(Comparison { changes, .. }) if !changes.is_empty() => changes,
        // A prompt is hashed as bytes, so it can differ where its JSON does not.
        Some(_) => {
            [vec!["the JSON has the same values, but is spelled differently".into()], by_line()].concat()
        }
        None => by_line(),
    }
}

/// The first thing whose order has changed, such as "the keys of $.a", in a schema that matches.
pub fn reordering(frozen: &Frozen, given: &Content, freeze: &Input) -> Option<String> {
    let original = Input::File(copies::path_of(frozen, freeze)?).read(PROMPT_LIMIT).ok()?;
    if original == given.bytes {
        return None;
    }
    compare_as_json(&original, given)?.reordered
}

/// Returns `None` unless both texts are JSON.
fn compare_as_json(original: &[u8], given: &Content) -> Option<Comparison> {
    let (old, new) = (text::decode(original), text::decode(&given.bytes));
    let (old, new) = (json::parse(&old).ok()?, json::parse(&new).ok()?);
    Some(match given.part {
        Part::Prompt => paths::compare(&old, &new),
        Part::Schema => paths::compare_schemas(&old, &new),
    })
}

/// At most `limit` of the lines, and a count of the rest.
fn first_of(mut lines: Vec<String>, limit: usize) -> Vec<String> {
    if lines.len() > limit {
        let more = format!("… and {}", text::count(lines.len() - limit, "more line"));
        lines.splice(limit.., [more]);
    }
    lines
}

/// Runs of equal and of differing items. A huge rewrite gets a coarse answer rather than a slow one.
fn align(old: &[&str], new: &[&str]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let deadline = Instant::now() + Duration::from_millis(500);
    // Naming the one algorithm keeps the others out of the binary.
    let mut runs = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline(&mut runs, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    runs.into_inner().ops().iter().map(DiffOp::as_tag_tuple).collect()
}
