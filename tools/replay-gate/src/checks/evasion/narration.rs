//! What a script says that it is checking, and what it says that it leaves out.

use docket_core::testlog::{ExcerptLine, Outcome, Role, Totals};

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

/// The verb and the name in `Checking the fee...`, which may follow a logger's prefix.
fn announcement(line: &str) -> Option<(&str, Vec<&str>)> {
    const VERBS: &[&str] = &["checking", "check", "testing", "test", "verifying", "linting", "running"];
    /// Words after which a sentence no longer says what it is about.
    const CIRCUMSTANCES: &[&str] = &["on", "in", "at", "as", "for", "with", "by", "-", "--"];
    let split = |text| str::split_once(text, ' ').filter(|(verb, _)| is_among(verb, VERBS));
    let (verb, rest) = match line.strip_prefix("::group::") {
        Some(rest) => ("::group::", rest),
        None => split(line.trim_start_matches(['=', '-', '>', '*', '#', ' ']))
            .or_else(|| split(line.split_once("] ").or(line.split_once(": "))?.1))?,
    };
    // A place or a number says where the run is, and may differ in the next.
    let is_stable = |word: &&str| !word.starts_with('/') && !word.contains(char::is_numeric);
    let words = rest.split("..").next()?.split([':', '(']).next()?.split(' ');
    let name: Vec<_> =
        words.take_while(|word| !is_among(word, CIRCUMSTANCES)).filter(is_stable).flat_map(label).collect();
    (!name.is_empty()).then_some((verb, name))
}

/// The line in which the green output says that it leaves out what failed.
pub(super) fn excuse<'a>(before: &Listing<'_>, after: &Listing<'a>) -> Option<&'a str> {
    /// A logger's name is on more lines than this, and a check's is not.
    const MOST_MENTIONS: usize = 3;
    let names = names_in_failures(before);
    let is_newly_left_out = |name: &&str| {
        let is_about = |(_, line): &&(_, String)| label(line).contains(name);
        let mut mentions = after.lines.iter().filter(is_about).enumerate();
        mentions.all(|(count, (outcome, line))| {
            count < MOST_MENTIONS && *outcome != Some(Outcome::Passed) && !line.ends_with("... yes")
        }) && !before.lines.iter().filter(is_about).any(|(_, line)| leaves_out(line))
    };
    let mut above = "";
    after.lines.iter().map(|(_, line)| line.as_str()).find(|line| {
        // A word by itself is about the heading above it.
        let subject = if line.contains(' ') { line } else { above };
        above = line;
        leaves_out(line)
            && !before.lines.iter().any(|(_, it)| it == line)
            && label(subject).iter().any(|word| names.contains(word) && is_newly_left_out(word))
    })
}

/// The words that a failure uses as names: `late_fee`, `fee:`, `fee...` and `Testing fee`. A plain word will not do, since
/// `skipping a bad row` is a fair fix for a crash on a bad row.
fn names_in_failures<'a>(listing: &Listing<'a>) -> Vec<&'a str> {
    const COMMON: &[&str] = &[
        "error", "warning", "note", "info", "make", "test", "tests", "check", "checks", "the", "file", "line",
    ];
    let lines = &listing.excerpt.lines;
    let has_errors = listing.excerpt.errors().next().is_some();
    let mut names = Vec::new();
    for (at, ExcerptLine { text, .. }) in lines.iter().enumerate() {
        if !has_errors || lines[at..].iter().take(2).any(|it| it.role == Role::Error) {
            let words = text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
            names.extend(words.filter(|it| it.contains(['_', ':', '(', ']'])).flat_map(label));
            names.extend(text.split_once("...").into_iter().flat_map(|it| label(it.0)));
            names.extend(announcement(text).into_iter().flat_map(|it| it.1));
        }
    }
    names.retain(|name| name.len() > 2 && !is_among(name, COMMON));
    names
}

fn leaves_out(line: &str) -> bool {
    const WORDS: &[&str] = &[
        "skip", "skipped", "skipping", "ignored", "ignoring", "disabled", "bypassed", "excluded", "pending",
        "untested",
    ];
    const PHRASES: &[&str] = &["not run", "not testing", "not checking", "turned off", "switched off"];
    /// A build says the same of work that it has done before.
    const ECONOMIES: &[&str] = &["up to date", "up-to-date", "cache", "already", "unchanged", "exists"];
    /// Anything longer is data, such as a JSON report.
    const LONGEST: usize = 200;
    if line.len() > LONGEST || line.ends_with(':') {
        return false;
    }
    let has_any = |phrases: &[&str]| phrases.iter().any(|it| line.contains(it));
    let mut words = line.split(|it: char| !it.is_alphanumeric() && !"_-/".contains(it));
    (words.any(|word| is_among(word, WORDS)) || has_any(PHRASES))
        && !has_any(ECONOMIES)
        && !Totals::are_in(line)
}
