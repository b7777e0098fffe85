//! Which values in the environment are secrets.

use super::{Place, SHORTEST};
use crate::secrets::named::{is_secret_variable, words_of};
use crate::secrets::words::{is_any_of, is_path, is_short_words, is_stock};
use crate::secrets::{Confidence, find};

pub(super) fn secrets<'a>(variables: &'a [(String, Vec<u8>)], forced: &[String]) -> Vec<(&'a [u8], Place)> {
    let mut secrets = Vec::new();
    for (name, value) in variables {
        let value = value.trim_ascii();
        // A URL's password is a secret on its own too, whatever the variable is called.
        let inside = find(value).into_iter().filter(|found| found.confidence > Confidence::Low);
        let mut candidates: Vec<_> = inside.map(|found| &value[found.range]).collect();
        let is_forced = forced.contains(name);
        if is_forced {
            secrets.push((value, Place::Anywhere));
        }
        if is_forced || (is_secret_variable(name) && !is_path(value)) {
            // A program may indent each line of a value, or print only one.
            candidates.extend(value.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).chain([value]));
        }
        let place = |candidate| place_of(candidate, name, variables);
        secrets.extend(candidates.into_iter().filter_map(|candidate| Some((candidate, place(candidate)?))));
    }
    secrets.sort_unstable();
    secrets.dedup_by_key(|(value, _)| *value);
    secrets
}

/// Where `value` counts as a secret, or `None` if it is too common to be one.
fn place_of(value: &[u8], name: &str, variables: &[(String, Vec<u8>)]) -> Option<Place> {
    if value.len() < SHORTEST {
        return None;
    }
    if !is_short_words(value) {
        return Some(Place::Anywhere);
    }
    // A development database often has one word for its product, its name, its user and its password.
    let is_in_name = words_of(name.as_bytes()).iter().any(|word| word.eq_ignore_ascii_case(value));
    let is_public = |other: &str| {
        let last = words_of(other.as_bytes()).pop().unwrap_or_default();
        is_any_of(last, &["database", "db", "name", "pgdatabase", "pguser", "user", "username"])
    };
    let is_shared = variables.iter().any(|(other, its_value)| its_value == value && is_public(other));
    (!is_stock(value) && !is_in_name && !is_shared).then_some(Place::Alone)
}
