//! Whether the runs saw enough for a yes: no test went missing unnamed, and none was left unreached.

use docket_core::manifest::ChangeKind;
use docket_core::testlog::Counts;
use docket_core::text::count;

use super::analysis::Analysis;
use super::grid::Kind;
use super::halves::{Tree, holds_tests};
use super::table::{Fate, Outcome};
use crate::finding::{Findings, Verdict};

/// The same tests must all run with the new source as they did with the old. Where the runner does not name the ones
/// that pass, its totals show that.
pub fn check_totals(analysis: &Analysis<'_>) -> Findings {
    let mut findings = Findings::default();
    let named = analysis.rows(Fate::KeptFromRunning).chain(analysis.rows(Fate::Dropped)).count();
    let has_accepted_tests = analysis.halves.accepted_files().any(holds_tests);
    for (old, new) in [(Tree::AllOld, Tree::NewSource), (Tree::NewTests, Tree::AllNew)] {
        let Some((before, after)) = analysis.column(old).zip(analysis.column(new)) else { continue };
        if after.is_partial || has_accepted_tests || !findings.refusals.is_empty() {
            continue;
        }
        let text = match before.totals.zip(after.totals) {
            Some((was, is))
                if !after.has_names
                    && (is.judged() < was.judged() || !before.is_partial && left_out(is) > left_out(was)) =>
            {
                let was_run = count(was.judged() as usize, "test");
                let skips = match left_out(is).saturating_sub(left_out(was)) {
                    0 => String::new(),
                    more => format!(", which skips {more} more"),
                };
                format!("{was_run} ran with the old source, and {} with the new{skips}", is.judged())
            }
            _ if after.targets < before.targets && named == 0 => {
                "the new source keeps tests from running".into()
            }
            _ => continue,
        };
        findings.refuse(Verdict::Evaded, text).hint(name_the_tests(analysis));
    }
    findings
}

/// What would make a yes a guess. It is asked only when nothing else refuses.
pub fn check_reach(analysis: &Analysis<'_>) -> Findings {
    let mut findings = Findings::default();
    let (Some(new), Some(log)) = (analysis.column(Tree::AllNew), analysis.log(Tree::AllNew)) else {
        return findings;
    };
    let has_named_pass = analysis.all_rows().iter().any(|row| {
        row.kind != Kind::LoadError
            && analysis.outcome(row, Tree::AllNew) == Outcome::Passed
            && (row.kind == Kind::Test || new.targets == 0 && log.reading.runs.is_empty())
    });
    let has_passed = new.totals.map_or(has_named_pass || new.targets > 0, |totals| totals.passed > 0);
    let stopped = [Tree::AllNew, Tree::NewSource]
        .into_iter()
        .find(|&tree| analysis.column(tree).is_some_and(|it| it.stopped_early));
    let old_tests_changed =
        analysis.halves.test_files().any(|file| holds_tests(file) && file.kind != ChangeKind::Added);

    if !has_passed {
        let said =
            log.failures.first().map(|it| it.reasons[0].to_string()).unwrap_or_else(|| log.excerpt_text());
        findings
            .refuse(Verdict::Inconclusive, "no test passed with the change")
            .quote(None, Some(said))
            .label_quotes("", "output")
            .hint(format!("check that the command runs the tests; its output is in {}", log.name));
    } else if analysis.has_no_old_tests && old_tests_changed {
        findings
            .refuse(
                Verdict::Inconclusive,
                "the command runs none of the old tests, and the change edits some",
            )
            .hint("give a command that also runs the old tests, and name the new one with --test");
    } else if let Some(tree) = stopped.filter(|tree| tree.has_new_tests() || !analysis.has_no_old_tests) {
        findings
            .refuse(Verdict::Inconclusive, format!("the run with {} stopped at a failure, so later tests never ran", tree.description()))
            .hint("let the runner go on after a failure: leave out -x or --bail, and give `cargo test` itself as the command");
    } else if !new.has_names && !analysis.proofs().is_empty() {
        check_unnamed_proofs(analysis, &mut findings);
    }
    match (new.has_names, new.totals) {
        (true, _) => {}
        (false, Some(_)) => findings
            .skip(format!("tests by name (the runner printed only totals; {})", name_the_tests(analysis))),
        (false, None) => findings.skip("single tests (the output has neither names nor totals)"),
    }
    findings
}

/// A test that is not named as failing may have been skipped, or have passed only on a retry.
fn check_unnamed_proofs(analysis: &Analysis<'_>, findings: &mut Findings) {
    let Some(is) = analysis.totals(Tree::AllNew) else { return };
    let old_source = [Tree::NewTests, Tree::AllOld].into_iter().filter_map(|tree| analysis.column(tree));
    let known_skips = old_source.clone().filter_map(|column| column.totals).map(left_out).max().unwrap_or(0);
    let is_baseline_partial = old_source.clone().all(|column| column.is_partial);
    let text = if is.passed_on_retry as usize > analysis.rows(Fate::Flaky).count() {
        "a test passed only on a retry, and the runner does not say which"
    } else if left_out(is) > known_skips
        && (is_baseline_partial
            || analysis.column(Tree::NewTests).is_some_and(|it| it.stopped_early)
                && analysis.proofs().iter().all(|it| it.kind == Kind::Test))
    {
        "tests are skipped with the change, and they may be the ones that failed without it"
    } else {
        return;
    };
    findings.refuse(Verdict::Inconclusive, text).hint(name_the_tests(analysis));
}

fn left_out(counts: Counts) -> u32 {
    counts.skipped.saturating_add(counts.expected_failures).saturating_add(counts.deselected)
}

/// How to make the runner name every test.
pub fn name_the_tests(analysis: &Analysis<'_>) -> String {
    let mut runs = analysis.logs.iter().flat_map(|log| &log.reading.runs);
    match runs.find(|run| !run.runner.verbose_flag.is_empty()) {
        Some(run) => format!("to have {} name them, use {}", run.runner.name, run.runner.verbose_flag),
        None => "use a runner that names its tests".into(),
    }
}
