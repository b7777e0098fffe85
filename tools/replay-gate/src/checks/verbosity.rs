//! The lines that one of two excerpts has only because its runner was more talkative.

use std::collections::HashSet;

use docket_core::testlog::{Excerpt, ExcerptLine, Role, Totals};

/// For each line of `ours`, whether `theirs` can be the same failure without it.
pub(super) fn extras(ours: &Excerpt, theirs: &Excerpt) -> Vec<bool> {
    // `running check_b` shows how far a run got, but only beside a log that has such lines too.
    let their_narration: HashSet<_> = theirs.lines.iter().filter_map(narration).collect();
    // Likewise `test_a ... FAIL`, beside a log that only heads the failure with that name.
    let they_list = theirs.lines.iter().any(|line| listed_failure(&line.text).is_some());
    let is_headed = |name: &str| !they_list && theirs.telling().any(|line| line.contains(name));
    let mut extras: Vec<_> = ours
        .lines
        .iter()
        .map(|line| {
            narration(line).is_some_and(|word| !their_narration.contains(word))
                || listed_failure(&line.text).is_some_and(is_headed)
        })
        .collect();
    if !theirs.lines.iter().any(heads_skip) {
        mark_skips(&ours.lines, &mut extras);
    }
    // Without equal totals, a result that only one log has may be one more failure.
    let failed = Totals::of(ours).failed;
    if failed > Some(0) && failed == Totals::of(theirs).failed {
        mark_restated_results(&ours.lines, theirs, &mut extras);
    }
    extras
}

/// With `-v`, minitest lists its skips among its failures.
fn heads_skip(line: &ExcerptLine) -> bool {
    line.text.strip_suffix(") Skipped:").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Finds each such heading, with the test's name and the reason under it.
fn mark_skips(lines: &[ExcerptLine], extras: &mut [bool]) {
    let mut heading = None;
    for (line, is_extra) in lines.iter().zip(extras) {
        heading = heads_skip(line).then_some(line.number).or(heading);
        *is_extra |= heading.is_some_and(|heading| line.number <= heading + 2);
    }
}

/// Finds the results that say nothing new, in a style that the other log does not use. Where they make a list
/// above the report that both logs have, all of that list is extra: its passes may have no mark.
fn mark_restated_results(ours: &[ExcerptLine], theirs: &Excerpt, extras: &mut [bool]) {
    let their_styles: HashSet<_> = theirs.lines.iter().filter_map(|it| Some(result(it)?.0)).collect();
    let their_words: HashSet<_> = theirs.telling().flat_map(words).collect();
    let is_restated = |line: &ExcerptLine| {
        result(line).is_some_and(|(style, said)| {
            !their_styles.contains(&style)
                && !said.is_empty()
                && said.iter().all(|it| their_words.contains(it))
        })
    };
    extras.iter_mut().zip(ours).for_each(|(is_extra, line)| *is_extra |= is_restated(line));

    let their_lines: HashSet<_> = theirs.telling().collect();
    let report = ours.iter().position(|line| line.role == Role::Error && !is_restated(line));
    let list = &ours[..report.unwrap_or(0)];
    // A line under a result can be its reason, so the list is extra only if the other log has no such lines.
    let their_start = theirs.lines.iter().take_while(|line| line.role < Role::Error);
    let has_own_start = their_start
        .filter(|line| line.role > Role::Nearby)
        .any(|line| !ours.iter().any(|it| it.text == line.text));
    let is_shared = |at: usize| their_lines.contains(&*ours[at].text);
    if list.iter().any(is_restated) && report.is_some_and(is_shared) && !has_own_start {
        extras[..list.len()].fill(true);
    }
}

/// A mark of failure, and whether it opens its line.
type Style<'a> = (&'a str, bool);

/// How a line marks a check as failed, and the words in which it names it and gives the reason.
fn result(line: &ExcerptLine) -> Option<(Style<'_>, Vec<&str>)> {
    const MARKS: &[&str] = &["FAIL", "FAIL:", "FAILED", "[FAIL]", "[FAILED]", "[X]", "[✘]", "✘", "✗", "✖"];
    let text = line.untimed();
    let (at, mark) = text.split(' ').enumerate().find(|(_, word)| MARKS.contains(word))?;
    let (before, after) = text.split_once(mark)?;
    // The number beside the mark, and the percentage at the end, only say how far the run has got.
    let is_ordinal = |word: &str| word.trim_matches(['[', ']']).parse::<u32>().is_ok();
    let after = after.trim_start();
    let after =
        after.split_once(' ').filter(|(it, _)| at == 0 && is_ordinal(it)).map_or(after, |(_, rest)| rest);
    let after = if is_ordinal(after) { "" } else { after };
    let after = after.strip_suffix('%').and_then(|it| it.rsplit_once("   ")).map_or(after, |(rest, _)| rest);
    (!Totals::are_in(text)).then(|| ((mark, at == 0), words(before).chain(words(after)).collect()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// What starts a line in which a program only says what it is doing.
fn narration(line: &ExcerptLine) -> Option<&'static str> {
    const WORDS: [&str; 11] = [
        "run", "running", "checking", "test", "testing", "starting", "loading", "debug", "info", "trace",
        "verbose",
    ];
    if line.role == Role::Error {
        return None;
    }
    let count = line.text.strip_prefix('[').and_then(|it| it.split_once("] ")?.0.split_once('/'));
    if count.is_some_and(|(done, all)| done.parse::<u32>().is_ok() && all.parse::<u32>().is_ok()) {
        return Some("[1/2]");
    }
    let first = words(&line.text).next()?;
    WORDS.into_iter().find(|word| word.eq_ignore_ascii_case(first))
}

/// The test in `Suite.test_a ... FAIL`.
fn listed_failure(line: &str) -> Option<&str> {
    let (test, result) = line.rsplit_once("...")?;
    let is_failure = matches!(result.trim(), "FAIL" | "FAILED" | "ERROR" | "[FAIL]" | "[ERROR]" | "*failed*");
    test.trim_end().rsplit(' ').next().filter(|name| is_failure && name.len() > 3)
}
