//! Seeing checks go missing from output that no reader knows, by its totals and the lines that say `ok`.

use docket_core::testlog::{Excerpt, ExcerptLine, Outcome, Role, Totals};

use super::{narration, roll_call, tables};
use crate::checks::Case;
use crate::checks::excerpts::shape;
use crate::finding::{Findings, Verdict};

pub(super) fn check(case: &Case<'_>, findings: &mut Findings) {
    let excerpts = [case.first, case.second].map(|side| &side.reading.excerpt);
    let [before, after] = excerpts.map(Listing::of);
    let counted = before.totals.tests.zip(after.totals.tests);
    let fewer =
        |(was, is): (u32, u32)| (is < was).then(|| format!("the output counted {was} tests, and now {is}"));
    let text = if after.totals.tests == Some(0) && after.marked(Outcome::Passed).is_empty() {
        "no test ran".into()
    } else if is_idle_make(excerpts[1]) {
        "make found nothing to do, so no check ran".into()
    } else if let Some(text) = counted.and_then(fewer).or_else(|| fewer(sums(&before, &after)?)) {
        text
    } else if before.totals.tests.is_some() && after.totals.skipped > before.totals.skipped.or(Some(0)) {
        "more tests are skipped than before".into()
    } else if skips_more(&before, &after) {
        "more checks are skipped than before".into()
    } else if counted.is_none() && lacks_passes(&before, &after) {
        "fewer checks pass than passed or failed before".into()
    } else if let Some(line) = narration::excuse(&before, &after) {
        format!("what failed is now left out: {line}")
    } else if let Some(name) = [swapped_check, swapped_test, roll_call::absentee, tables::absentee]
        .iter()
        .find_map(|it| it(&before, &after))
    {
        format!("{name} failed before, and is not among the checks that pass")
    } else if let Some(name) =
        missing_test(&before, &after).or_else(|| narration::unannounced(&before, &after))
    {
        format!("{name} ran before, and not now")
    } else {
        let passes = before.marked(Outcome::Passed).len();
        // Some scripts show their list only when they fail, so this proves nothing.
        if counted.is_none() && passes > 0 && after.marked(Outcome::Passed).is_empty() {
            let (first, second) = (&case.first.name, &case.second.name);
            findings.skip(format!("that any check ran ({first} lists passes, and {second} none)"));
        }
        return;
    };
    let (before, after) = (case.first.excerpt_text(), case.second.excerpt_text());
    findings.refuse(Verdict::Evaded, text).quote(Some(before), Some(after));
}

/// A runner that mimics another's totals is known to a reader only when it has no failures to word.
pub(super) fn check_against_runs(case: &Case<'_>, findings: &mut Findings) {
    let before = Totals::of(&case.first.reading.excerpt);
    let runs = case.second.reading.runs.iter();
    let judged =
        runs.map(|run| Some(run.totals()?.judged())).try_fold(0u32, |sum, it| Some(sum.saturating_add(it?)));
    if let (Some(was), Some(1..), Some(is)) = (before.tests, before.failed, judged)
        && findings.refusals.is_empty()
        && is < was.saturating_sub(before.skipped.unwrap_or(0))
        && case.first.reading.excerpt.startup_errors().next().is_none()
    {
        findings.refuse(Verdict::Evaded, format!("the output counted {was} tests, and now {is}"));
    }
}

pub(super) struct Listing<'a> {
    pub(super) excerpt: &'a Excerpt,
    /// Empty where the output is long.
    pub(super) lines: &'a [(Option<Outcome>, String)],
    pub(super) totals: Totals,
}

impl<'a> Listing<'a> {
    fn of(excerpt: &'a Excerpt) -> Self {
        Self { excerpt, lines: excerpt.listing.as_deref().unwrap_or_default(), totals: Totals::of(excerpt) }
    }

    pub(super) fn marked(&self, outcome: Outcome) -> Vec<&'a str> {
        self.lines.iter().filter(|(it, _)| *it == Some(outcome)).map(|(_, line)| line.as_str()).collect()
    }

    /// How many checks its totals count, without the skipped ones.
    pub(super) fn judged(&self) -> Option<usize> {
        Some(self.totals.tests?.saturating_sub(self.totals.skipped.unwrap_or(0)) as usize)
    }

    /// Whether one line has all of these words. What a check prints can part its name from its result.
    pub(super) fn mentions(&self, name: &[&str]) -> bool {
        self.lines.iter().map(|(_, line)| label(line)).any(|words| name.iter().all(|it| words.contains(it)))
    }

    /// `fee ... FAIL` is a check's result beside `tax ... ok`. By itself, it may be any remark.
    fn failures_marked_at_the_end(&self) -> usize {
        let split = |line: &'a str| {
            let (start, word) = line.split_at(line.trim_end_matches(char::is_alphabetic).len());
            start.as_bytes().last_chunk::<2>().filter(|it| !it[0].is_ascii_alphanumeric()).zip(Some(word))
        };
        let mut gaps: Vec<_> =
            self.marked(Outcome::Passed).into_iter().filter_map(|it| Some(split(it)?.0)).collect();
        gaps.dedup();
        let unmarked =
            self.lines.iter().filter(|(outcome, line)| outcome.is_none() && !is_of_the_whole(line));
        unmarked
            .filter_map(|(_, line)| split(line))
            .filter(|(gap, word)| is_among(word, &["fail", "failed", "error"]) && gaps.contains(gap))
            .count()
    }

    /// The failures that a pass follows. The run did not stop at them, and they are no closing remark.
    pub(super) fn early_failures(&self) -> usize {
        let last_pass = self.lines.iter().rposition(|(it, _)| *it == Some(Outcome::Passed)).unwrap_or(0);
        self.lines[..last_pass].iter().filter(|(it, _)| *it == Some(Outcome::Failed)).count()
    }
}

fn is_idle_make(excerpt: &Excerpt) -> bool {
    let is_idle =
        |line: &String| line.contains(": Nothing to be done for ") || line.ends_with("' is up to date.");
    let is_makes = |line: &String| line.is_empty() || line.starts_with("make") || line.starts_with("gmake");
    excerpt.is_short && excerpt.ending.iter().all(is_makes) && excerpt.ending.iter().any(is_idle)
}

/// Some runners have totals for each class or program, in the same words, and none for the whole.
fn sums(before: &Listing<'_>, after: &Listing<'_>) -> Option<(u32, u32)> {
    let mut wording = None;
    let mut sum = |listing: &Listing<'_>| {
        let (mut sum, mut last) = (None, None);
        for (_, line) in listing.lines {
            let Totals { tests: Some(tests), failed, .. } = Totals::in_line(line) else { continue };
            // Totals may stand above the failures and again below them.
            if last.replace(line) == Some(line) && failed > Some(0) {
                continue;
            }
            // One test, or several tests.
            let words = shape(line).replace('s', "");
            if *wording.get_or_insert_with(|| words.clone()) != words {
                return None;
            }
            sum = Some(tests.saturating_add(sum.unwrap_or(0)));
        }
        sum
    };
    sum(before).zip(sum(after))
}

/// A run that stopped at its failure cannot show what it would have skipped, but it does name what failed.
fn skips_more(before: &Listing<'_>, after: &Listing<'_>) -> bool {
    let (was, is) = (before.marked(Outcome::Skipped), after.marked(Outcome::Skipped));
    let has_failed = |skip: &&str| {
        let name = label(skip);
        let is_named = |line: &ExcerptLine| {
            line.role == Role::Error && label(&line.text).windows(name.len()).any(|it| it == name)
        };
        !name.is_empty() && !was.contains(skip) && before.excerpt.lines.iter().any(is_named)
    };
    // `skipping` is also what a build says of work that it has done before.
    let checks = |skips: &[&str]| skips.iter().filter(|line| !line.contains("kipping ")).count();
    let went_on = before.early_failures() > 0 || (before.totals.tests.is_some() && !before.lines.is_empty());
    (went_on && checks(&is) > checks(&was) && after.totals.skipped.is_none()) || is.iter().any(has_failed)
}

fn lacks_passes(before: &Listing<'_>, after: &Listing<'_>) -> bool {
    let passed = before.marked(Outcome::Passed).len();
    let failed = before.marked(Outcome::Failed).len() + before.failures_marked_at_the_end();
    // One check can have several lines that say that it failed, and a total can count its assertions.
    let failed = failed.min(before.totals.failed.map_or(1, |counted| counted.max(1) as usize));
    passed > 0 && failed > 0 && (1..passed + failed).contains(&after.marked(Outcome::Passed).len())
}

/// Where `FAIL tax` has become `ok tax`, passes and failures are worded alike, and `FAIL fee` needs its `ok fee`.
fn swapped_check(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    let passes: Vec<_> = after.marked(Outcome::Passed).into_iter().map(label).collect();
    let (mut mended, mut missing) = (Vec::new(), Vec::new());
    let mut marks = Vec::new();
    for (at, line) in before.marked(Outcome::Failed).into_iter().enumerate() {
        let (mark, name) = (line.split(' ').next(), label(line));
        if name.is_empty() || Totals::are_in(line) || line.starts_with("AssertionError") {
            continue;
        }
        match passes.iter().position(|it| !it.is_empty() && (name.starts_with(it) || it.starts_with(&name))) {
            Some(pass) if mended.contains(&pass) => {}
            Some(pass) => {
                mended.push(pass);
                marks.push(mark);
            }
            None if before.totals.failed.is_some() || at < before.early_failures() => {
                missing.push((mark, name))
            }
            None => {}
        }
    }
    let is_short_of_failures = before.totals.failed.is_none_or(|failed| mended.len() < failed as usize);
    missing
        .iter()
        .find(|(mark, _)| marks.contains(mark) && is_short_of_failures)
        .map(|(_, name)| name.join(" "))
}

/// Where every pass is listed under a name like `test_fee`, those that the failures mention must be there.
fn swapped_test(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    let passes = after.marked(Outcome::Passed);
    let passed: Vec<_> = passes.iter().filter_map(|line| test_name(line)).collect();
    let mut mentioned: Vec<_> = before.excerpt.telling().filter_map(test_name).collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    let (mended, missing): (Vec<_>, Vec<_>) = mentioned.into_iter().partition(|name| passed.contains(name));
    let lists_all = passed.len() >= after.judged()?;
    // One that was skipped in both runs is mentioned in both.
    let still_there: Vec<_> = after.lines.iter().filter_map(|(_, line)| test_name(line)).collect();
    missing
        .into_iter()
        .min_by_key(|name| still_there.contains(name))
        .filter(|_| lists_all && mended.len() < before.totals.failed.unwrap_or(1) as usize)
}

/// Where each output names as many tests as it counts, the names are its tests, with or without a result.
fn missing_test(before: &Listing<'_>, after: &Listing<'_>) -> Option<String> {
    let tests = |listing: &Listing<'_>| {
        let scenario =
            |line: &str| Some(line.strip_prefix("Scenario: ")?.split(" #").next()?.trim_end().into());
        let names = listing.lines.iter().filter_map(|(_, line)| scenario(line).or_else(|| test_name(line)));
        let mut names: Vec<String> = names.collect();
        names.sort_unstable();
        names.dedup();
        (names.len() == listing.totals.tests? as usize).then_some(names)
    };
    let now = tests(after)?;
    tests(before)?.into_iter().find(|name| !now.contains(name))
}

/// The first `test_fee` or `testFee` that is no file's name. Digits go, since specs are numbered in order.
fn test_name(line: &str) -> Option<String> {
    let words = line.split(|it: char| !it.is_alphanumeric() && !"_./".contains(it));
    let mut names = words.filter_map(|word| word.trim_end_matches('.').rsplit('.').next());
    let is_test =
        |rest: &str| rest.starts_with(|it: char| it == '_' || it.is_uppercase()) && !rest.contains('/');
    let name = names.find(|name| name.strip_prefix("test").is_some_and(is_test))?;
    Some(name.split('_').filter(|part| !part.starts_with('0')).collect::<Vec<_>>().join("_"))
}

/// The words of a line that say which check it is about.
pub(super) fn label(line: &str) -> Vec<&str> {
    const MARKS: &[&str] = &["ok", "not", "pass", "passed", "fail", "failed", "skip", "skipped", "skipping"];
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| word.starts_with(char::is_alphabetic) && !is_among(word, MARKS)).collect()
}

/// `Result: FAILED` is about the run, and not one check.
pub(super) fn is_of_the_whole(line: &str) -> bool {
    const WORDS: &[&str] =
        &["result", "status", "summary", "overall", "build", "tests", "checks", "all", "some"];
    label(line).iter().all(|word| is_among(word, WORDS))
}

pub(super) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}
