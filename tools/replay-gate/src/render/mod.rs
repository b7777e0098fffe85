//! A judgement or a log, as JSON, text, Markdown or annotations. Everything that is printed has its secrets masked here.

pub mod github;
pub mod json;
pub mod markdown;
pub mod text;

use docket_cli::secrets;
use docket_core::testlog::{Counts, Failure, State};
use docket_core::text::shorten;

use crate::checks::Question;
use crate::finding::{Finding, Verdict};
use crate::replay::Base;
use crate::side::Side;
use crate::since::{Run, Trial};
use crate::verdict::Judgement;

/// How many findings or files a person is shown. The JSON has them all.
const MOST_ITEMS: usize = 20;
const MOST_QUOTED_LINES: usize = 8;

const READ_THE_CHANGE: &str =
    "A person must still read the change: a hard-coded answer looks like a fix from here.";

/// A judgement, and what it is about.
pub struct Report<'a> {
    pub judgement: &'a Judgement,
    pub question: &'a Question,
    /// The two logs. With `--since`, those of the new tests on the old source and on the new.
    pub sides: [&'a Side; 2],
    pub trial: Option<(&'a Trial, &'a Base)>,
}

impl<'a> Report<'a> {
    pub fn of_trial(trial: &'a Trial, base: &'a Base, question: &'a Question) -> Self {
        let new = &trial.runs[0];
        let old =
            trial.runs.iter().find(|run| run.tree.is_some_and(|tree| !tree.has_new_source())).unwrap_or(new);
        Self {
            judgement: &trial.judgement,
            question,
            sides: [&old.log, &new.log],
            trial: Some((trial, base)),
        }
    }

    /// What to call a finding's two quotes.
    fn labels(&self, finding: &Finding) -> [String; 2] {
        let names = self.sides.map(|side| side.name.rsplit('/').next().unwrap_or_default());
        finding.labels.unwrap_or(if names[0] == names[1] { ["first", "second"] } else { names }).map(line)
    }

    /// The lines below the findings, each as a label and a text.
    fn details(&self) -> Vec<(&'static str, String)> {
        let Judgement { verdict, notes, not_checked, accepted, changed, .. } = self.judgement;
        let note = if self.trial.is_some() { "" } else { "note: " };
        let mut details: Vec<_> = notes.iter().map(|text| (note, text.clone())).collect();
        details.extend(
            (!accepted.is_empty()).then(|| ("accepted: ", screenful(accepted.iter().cloned()).join(", "))),
        );
        if matches!(verdict, Verdict::Fixed | Verdict::Unbroken) {
            let files =
                screenful(changed.iter().flatten().map(|it| format!("{} {}", it.kind, it.path.to_text())));
            let lines = if self.trial.is_some() { vec![files.join(", ")] } else { files };
            details.extend(lines.into_iter().map(|text| ("changed: ", text)));
        }
        if verdict.is_yes() {
            details
                .extend(screenful(not_checked.iter().cloned()).into_iter().map(|gap| ("not checked: ", gap)));
        }
        details
    }
}

/// The first items, and then how many more there are.
fn screenful(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<_> = items.by_ref().take(MOST_ITEMS).collect();
    shown.extend(Some(items.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    shown
}

/// Users' text for a person: masked, and then cut to a length that can be read.
fn line(text: &str) -> String {
    const LONGEST: usize = 2000;
    shorten(&secrets::mask(text), LONGEST).into_owned()
}

/// Which source and which tests a run had.
fn ages_of(run: &Run) -> [&'static str; 2] {
    let age = |is_new| if is_new { "new" } else { "old" };
    run.tree.map_or(["unloadable", "new"], |tree| [age(tree.has_new_source()), age(tree.has_new_tests())])
}

fn reason_of(failure: &Failure) -> String {
    failure.reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// What each log says, masked, and narrowed to where the two part.
fn quoted_lines(quotes: &[Option<String>; 2]) -> [Vec<String>; 2] {
    const WIDTH: usize = 200;
    let masked = quotes.each_ref().map(|quote| secrets::mask(quote.as_deref().unwrap_or_default()));
    let [mut first, mut second] = masked.each_ref().map(|quote| quote.lines().collect::<Vec<_>>());
    while first.len() > 1 && second.len() > 1 && first.last() == second.last() {
        first.pop();
        second.pop();
    }
    let parting = first.iter().zip(&second).position(|(first, second)| first != second);
    let column =
        parting.map_or(0, |at| first[at].chars().zip(second[at].chars()).take_while(|(a, b)| a == b).count());
    let start = parting.filter(|&at| at + 2 >= MOST_QUOTED_LINES).map_or(0, |at| at - 2);
    [&first, &second].map(|lines| {
        let line = |(at, line): (usize, &&str)| {
            let skipped = if Some(at) == parting && column > WIDTH / 2 { column - WIDTH / 4 } else { 0 };
            let rest: String = line.chars().skip(skipped).take(WIDTH + 1).collect();
            format!("{}{}", if skipped > 0 { "…" } else { "" }, shorten(&rest, WIDTH))
        };
        let mut shown: Vec<_> =
            lines.iter().enumerate().skip(start).take(MOST_QUOTED_LINES).map(line).collect();
        if start > 0 {
            shown.insert(0, "…".into());
        }
        if lines.len() > start + MOST_QUOTED_LINES {
            shown.push("…".into());
        }
        shown
    })
}

/// "pytest: 2 failed, 4 passed; exit 1".
fn outline(side: &Side) -> String {
    let mut runners: Vec<(&str, Option<Counts>)> = Vec::new();
    for run in &side.reading.runs {
        let at = runners.iter().position(|(name, _)| *name == run.runner.name).unwrap_or(runners.len());
        if at == runners.len() {
            runners.push((run.runner.name, None));
        }
        if let Some(totals) = run.totals() {
            *runners[at].1.get_or_insert_default() += totals;
        }
    }
    let describe = |(name, totals): (&str, Option<Counts>)| {
        let Some(Counts { passed, failed, skipped, expected_failures, deselected, .. }) = totals else {
            return name.into();
        };
        let others =
            [(skipped, "skipped"), (expected_failures, "expected to fail"), (deselected, "deselected")];
        let others: String =
            others.iter().filter(|(n, _)| *n > 0).map(|(n, kind)| format!(", {n} {kind}")).collect();
        format!("{name}: {failed} failed, {passed} passed{others}")
    };
    let mut parts: Vec<String> = runners.into_iter().map(describe).collect();
    if parts.is_empty() {
        parts.push("no test runner recognised".into());
    }
    parts.extend(side.reading.exit().map(|exit| format!("exit {exit}")));
    parts.join("; ")
}

/// One log's state in words.
fn state_of(side: &Side) -> String {
    match &side.reading.state {
        State::Green => "passed".into(),
        State::TestsFailed | State::CommandFailed => "failed".into(),
        State::Unreadable(why) => format!("cannot tell: {why}"),
    }
}
