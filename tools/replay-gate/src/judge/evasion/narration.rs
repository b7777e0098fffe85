//! What a script says that it is checking, and what it says that it leaves out.

use docket_core::run::{Outcome, Role, Totals};

use super::listing::{Listing, is_among, label};

/// The check that was announced above the failure, where the green output announces others but not that one.
pub(super) fn unannounced(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    let is_new_error = |line: &str| {
        before.excerpt.errors().any(|it| it == line) && !after.lines.iter().any(|(_, it)| it == line)
    };
    let failure = before.lines.iter().position(|(_, line)| is_new_error(line));
    let so_far = &before.lines[..failure.map_or(before.lines.len(), |at| at + 1)];
    let (verb, name) = so_far.iter().rev().find_map(|(_, line)| announcement(line))?;
    let others = after.lines.iter().filter_map(|(_, line)| announcement(line)).filter(|it| it.0 == verb);
    (others.count() > 1 && !after.mentions(&name)).then(|| name.join(" "))
}

/// The verb and the name in `Checking the fee...`.
fn announcement(line: &str) -> Option<(&str, Vec<&str>)> {
    const VERBS: &[&str] = &["checking", "check", "testing", "verifying", "running", "::group::"];
    let line = line.trim_start_matches(['=', '-', '>', '*', '#', ' ']);
    let (verb, rest) = line.split_at_checked(if line.starts_with("::") { 9 } else { line.find(' ')? })?;
    // A place or a number says where the run is, and may differ in the next.
    let is_stable = |word: &&str| !word.starts_with('/') && !word.contains(char::is_numeric);
    let words = rest.split("..").next()?.split([':', '(']).next()?.split(' ');
    let name: Vec<_> =
        words.take_while(|word| !is_among(word, CIRCUMSTANCES)).filter(is_stable).flat_map(label).collect();
    (is_among(verb, VERBS) && !name.is_empty()).then_some((verb, name))
}

/// Words after which a sentence no longer says what it is about.
const CIRCUMSTANCES: &[&str] =
    &["on", "in", "at", "as", "for", "with", "by", "because", "since", "until", "-", "--"];

/// The line in which the green output says that it leaves out what the failure was about.
pub(super) fn excuse<'a>(before: &Listing<'_>, after: &Listing<'a>) -> Option<&'a str> {
    /// A build says the same of work that it has done before.
    const ECONOMIES: &[&str] = &["up to date", "up-to-date", "cache", "already", "unchanged", "exists"];
    const FILLERS: &[&str] = &["the", "a", "is", "are", "was", "test", "tests", "check", "checks", "step"];
    let lines = &before.excerpt.lines;
    let has_errors = before.excerpt.errors().next().is_some();
    let is_of_the_failure =
        |&at: &usize| !has_errors || lines[at..].iter().take(2).any(|it| it.role == Role::Error);
    let failure: Vec<_> =
        (0..lines.len()).filter(is_of_the_failure).flat_map(|at| label(&lines[at].text)).collect();
    let unmarked = after.lines.iter().filter(|(outcome, _)| *outcome != Some(Outcome::Passed));
    unmarked.map(|(_, line)| line.as_str()).find(|line| {
        let Some(subject) = left_out(line) else { return false };
        let name: Vec<_> = label(subject).into_iter().filter(|word| !is_among(word, FILLERS)).collect();
        let is_about = |line: &str| name.iter().all(|word| label(line).contains(word));
        2 * name.iter().filter(|word| is_among(word, &failure)).count() > name.len()
            && !ECONOMIES.iter().any(|it| line.contains(it))
            && !Totals::are_in(line)
            && !before.lines.iter().any(|(_, it)| left_out(it).is_some_and(is_about))
            && !after.marked(Outcome::Passed).into_iter().any(is_about)
    })
}

/// The fee in `skipping the fee on this host` or `warning: fee is disabled`.
fn left_out(line: &str) -> Option<&str> {
    const STARTS: &[&str] = &["kipping ", "gnoring ", "ot running ", "ot testing ", "ot checking "];
    const ENDS: &[&str] = &["skip", "skipped", "ignored", "disabled", "bypassed", "excluded", "not run"];
    if let Some((_, rest)) = STARTS.iter().find_map(|verb| line.split_once(verb)) {
        let clause = rest.split([',', ';', ':', '(']).next()?;
        let length =
            clause.split(' ').take_while(|word| !is_among(word, CIRCUMSTANCES)).map(|it| it.len() + 1).sum();
        return Some(clause.get(..length).unwrap_or(clause));
    }
    let line = line.trim_end_matches(['.', ')', ']']);
    let is_end = |at: usize, end: &str| line.get(at..).is_some_and(|it| it.eq_ignore_ascii_case(end));
    let at = ENDS.iter().find_map(|end| line.len().checked_sub(end.len()).filter(|&at| is_end(at, end)))?;
    let start = Some(&line[..at]).filter(|it| !it.ends_with(char::is_alphanumeric))?;
    start.trim_end_matches(|it: char| !it.is_alphanumeric()).rsplit([':', ']', ',']).next()?.split('(').next()
}
