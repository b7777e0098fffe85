//! Saying how an input differs from the one that was frozen.

mod prompt;
mod schema;

use std::ops::Range;
use std::time::{Duration, Instant};

use docket_cli::{Input, PROMPT_LIMIT};
use docket_core::{json, text};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag};

use crate::copies;
use crate::inputs::{Content, Part};
use crate::record::Frozen;

/// How many changed lines or paths are shown.
const SHOWN: usize = 40;

/// The changes, a line each, with no secret in them.
pub fn explain(frozen: &Frozen, given: &Content, freeze: &Input) -> Vec<String> {
    let Some(original) = original(frozen, given.part, freeze) else {
        let (was, is) = (frozen.hash.short(), given.hash.short());
        return vec![format!("its hash is {is}, not {was}; there is no intact copy to compare it with")];
    };
    let mut lines = match given.part {
        Part::Prompt => prompt::changes(&original.bytes, &given.bytes),
        Part::Schema => with_schemas(&original.bytes, &given.bytes, schema::changes).unwrap_or_default(),
    };
    if lines.len() > SHOWN {
        let more = format!("… and {}", text::count(lines.len() - SHOWN, "more line"));
        lines.splice(SHOWN.., [more]);
    }
    lines
}

/// The path of the first object whose keys have moved, in a schema that has the frozen hash.
pub fn reordering(frozen: &Frozen, given: &Content, freeze: &Input) -> Option<String> {
    let original = Input::File(copies::path_of(frozen, freeze)?).read(PROMPT_LIMIT).ok()?;
    if original == given.bytes {
        return None;
    }
    with_schemas(&original, &given.bytes, schema::first_reordered)?
}

fn original(frozen: &Frozen, part: Part, freeze: &Input) -> Option<Content> {
    let copy = Content::read(part, &Input::File(copies::path_of(frozen, freeze)?)).ok()?;
    (copy.hash == frozen.hash).then_some(copy)
}

fn with_schemas<T>(
    old: &[u8],
    new: &[u8],
    compare: fn(&json::Value<'_>, &json::Value<'_>) -> T,
) -> Option<T> {
    let (old, new) = (text::decode(old), text::decode(new));
    Some(compare(&json::parse(&old).ok()?, &json::parse(&new).ok()?))
}

/// Runs of equal and of differing items. A huge rewrite gets a coarse answer rather than a slow one.
fn align(old: &[&str], new: &[&str]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let deadline = Instant::now() + Duration::from_millis(500);
    // Naming the one algorithm keeps the others out of the binary.
    let mut runs = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline(&mut runs, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    runs.into_inner().ops().iter().map(DiffOp::as_tag_tuple).collect()
}
