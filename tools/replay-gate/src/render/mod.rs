//! A judgement or a log, as JSON, text or Markdown. Everything that is printed has its secrets masked here.

pub mod json;
pub mod markdown;
pub mod text;

use docket_core::secrets;
use docket_core::testlog::{Counts, Failure, State};

use crate::side::Side;

/// How many findings or files a person is shown. The JSON has them all.
const MOST_ITEMS: usize = 20;
const MOST_QUOTED_LINES: usize = 8;

const READ_THE_CHANGE: &str =
    "A person must still read the change: a hard-coded answer looks like a fix from here.";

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
            format!("{}{}", if skipped > 0 { "…" } else { "" }, docket_core::text::shorten(&rest, WIDTH))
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
