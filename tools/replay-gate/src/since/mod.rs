//! `--since`: judging a change by running its source and its tests against each other.
//!
//! 1. [`halves`] takes the patch apart, which gives four trees.
//! 2. [`runs`] has [`crate::replay`] run those that are needed.
//! 3. [`grid`] lines up each test's outcomes, and [`table`] says what they mean. [`analysis`] joins the two.
//! 4. A failure that decides the verdict is run once more, and the analysis is repeated.
//! 5. [`refusals`], [`coverage`], [`faithfulness`] and the rules on the patch may refuse. If none does, [`answer`] answers.

mod analysis;
mod answer;
mod coverage;
mod faithfulness;
mod grid;
mod halves;
mod refusals;
mod runs;
mod table;

use docket_cli::Result;
use docket_core::classify::Classifier;
use docket_core::manifest::ChangeKind;
use docket_core::shell;
use docket_core::verdict::Groups;

use self::analysis::Analysis;
use self::answer::Proofs;
pub use self::halves::Tree;
use self::halves::{AcceptedTests, Halves, holds_tests};
pub use self::runs::Run;
use self::runs::{Halt, Runs};
use crate::checks::{Mode, Question};
use crate::finding::{Finding, Findings, Verdict, some_of};
use crate::patch::Patch;
use crate::patch::suspicious::{self, FailingTest};
use crate::replay::{Base, Replay, Settings};
use crate::verdict::Judgement;

/// A judgement of a change, with the runs that it rests on.
pub struct Trial {
    pub judgement: Judgement,
    pub groups: Groups,
    /// Never empty. The first is that of the new tree.
    pub runs: Vec<Run>,
}

/// What stays the same for all the runs of one call.
struct Inquiry<'a> {
    question: &'a Question,
    base: &'a Base,
    settings: &'a Settings,
    command: String,
    classifier: Classifier,
}

/// What the runs have shown.
struct Conclusion {
    findings: Findings,
    answer: Finding,
    notes: Vec<String>,
    groups: Groups,
}

/// Judges what has changed since `base`. `None` if nothing has and no fix was asked for, in which case nothing is run.
pub fn judge(question: &Question, base: &Base, settings: &Settings) -> Result<Option<Trial>> {
    let (replay, mut patch) = Replay::open(base, settings)?;
    if patch.files.is_empty() && question.mode != Mode::Fixed {
        return Ok(None);
    }
    let command = shell::join(settings.command.iter().map(|word| word.as_encoded_bytes()));
    let mut inquiry = Inquiry { question, base, settings, command, classifier: replay.classifier(settings) };
    let mut runs = Runs { replay, made: Vec::new() };
    let Conclusion { mut findings, answer, notes, groups } = match inquiry.conclude(&mut runs, &mut patch) {
        Ok(conclusion) => conclusion,
        Err(Halt::Fault(error)) => return Err(error),
        Err(Halt::CannotTell(answer)) => Conclusion {
            findings: Findings::default(),
            answer: *answer,
            notes: Vec::new(),
            groups: Groups::default(),
        },
    };
    let mut edited = runs.replay.finish()?;
    edited.retain(|change| {
        change.kind != ChangeKind::Added
            || docket_core::classify::is_code_or_configuration(&change.path.to_text())
    });
    if !edited.is_empty() {
        let paths = some_of(edited.iter().map(|change| &change.path));
        findings
            .refuse(Verdict::Inconclusive, format!("{paths} changed in the checkout while the tests ran"))
            .hint("run this again");
    }
    let is_strict = question.strict && answer.verdict.is_yes();
    let mut judgement =
        Judgement { notes, changed: Some(patch.changes()), ..Judgement::new(findings, is_strict, answer) };
    // What broke matters more than what is not yet finished.
    judgement.put_first(Verdict::Regressed, Verdict::StillFailing);
    Ok(Some(Trial { judgement, groups, runs: runs.made }))
}

impl Inquiry<'_> {
    fn conclude(&mut self, runs: &mut Runs<'_>, patch: &mut Patch) -> Result<Conclusion, Halt> {
        self.classify(runs, patch)?;
        let mut halves =
            Halves { patch, accepted: &self.question.accepted, accepted_tests: AcceptedTests::AsSource };
        self.repeat_deciding_failures(runs, &halves)?;
        if halves.accepted_files().any(holds_tests) && self.analyse(runs, &halves).proofs().is_empty() {
            halves.accepted_tests = AcceptedTests::AlsoAsProof;
            runs.run_trees(&halves)?;
            self.repeat_deciding_failures(runs, &halves)?;
        }

        let analysis = self.analyse(runs, &halves);
        let mut findings = refusals::check(&analysis)
            .and_then(|| coverage::check_totals(&analysis))
            .and(self.question.allowed.check(&patch.files))
            .and(self.check_source(runs, &analysis));
        halves.accepted_files().for_each(|file| findings.accept(&file.name));
        let (answer, groups) = (answer::answer(&analysis, self.question), answer::groups(&analysis));
        if let Some(copy) = runs.replay.copy_root() {
            let captured = self.base.log.as_ref().filter(|log| {
                log.reading.header().is_some_and(|it| shell::same_command(&it.cmd, &self.command))
            });
            findings = findings.and_then(|| {
                faithfulness::check_old_failures(&analysis, captured, [&self.base.root.path, copy])
            });
        }
        let mut reach = coverage::check_reach(&analysis);
        // A test that still fails is an answer, even where no other passes.
        if answer.verdict != Verdict::StillFailing {
            findings = findings.and_then(|| std::mem::take(&mut reach));
        }
        let is_in_doubt = !self.settings.in_place
            && faithfulness::is_in_doubt(&analysis, self.question.mode == Mode::Fixed);
        if let Some(versions) = halves.unloadable().filter(|_| is_in_doubt && findings.refusals.is_empty()) {
            let at = runs.run_unloadable(versions)?;
            let doubt = faithfulness::check_unloadable(&self.analyse(runs, &halves), &runs.made[at].log);
            // If no test passed either, it is the command that is at fault and not the copy.
            if !doubt.refusals.is_empty() {
                findings = findings.and(reach).and_then(|| doubt);
            }
        }
        let notes = answer::notes(
            &self.analyse(runs, &halves),
            findings.refusals.is_empty() && answer.verdict.is_yes(),
        );
        Ok(Conclusion { findings, answer, notes, groups })
    }

    /// Runs the trees until the tests' names point to no further file that was taken for source.
    fn classify(&mut self, runs: &mut Runs<'_>, patch: &mut Patch) -> Result<(), Halt> {
        patch.classify(&self.classifier);
        loop {
            let known = runs.made.len();
            runs.run_trees(&Halves {
                patch,
                accepted: &self.question.accepted,
                accepted_tests: AcceptedTests::AsSource,
            })?;
            if runs.made.len() == known {
                return Ok(());
            }
            runs.made[known..]
                .iter()
                .flat_map(|run| run.log.test_names())
                .for_each(|name| self.classifier.note_test(name.as_str()));
            patch.classify(&self.classifier);
        }
    }

    fn repeat_deciding_failures(&self, runs: &mut Runs<'_>, halves: &Halves<'_>) -> Result<(), Halt> {
        while let Some(tree) = self.analyse(runs, halves).tree_to_repeat() {
            runs.run(halves, tree)?;
        }
        Ok(())
    }

    fn analyse<'a>(&'a self, runs: &'a Runs<'_>, halves: &'a Halves<'a>) -> Analysis<'a> {
        let runs_a_new_file = halves
            .test_files()
            .any(|it| it.kind == ChangeKind::Added && self.classifier.is_run_by_command(&it.name));
        Analysis::new(
            halves,
            self.question.sameness.between(None),
            runs.logs(halves),
            &self.command,
            runs_a_new_file,
        )
    }

    fn check_source(&self, runs: &Runs<'_>, analysis: &Analysis<'_>) -> Findings {
        let patch = analysis.halves.patch;
        let reason = |row| refusals::text_of(analysis.reasons(row, Tree::NewTests)).unwrap_or_default();
        let failing: Vec<_> = Proofs::of(analysis)
            .all()
            .map(|row| FailingTest { name: &row.name, reason: reason(row) })
            .collect();
        let needs_tests = !failing.is_empty() && suspicious::needs_test_files(patch);
        let context = suspicious::Context {
            failing: &failing,
            test_files: &if needs_tests { runs.replay.test_files(&self.classifier) } else { Vec::new() },
            has_names_or_totals: analysis
                .column(Tree::AllNew)
                .is_some_and(|it| it.has_names || it.totals.is_some()),
        };
        suspicious::check(patch, &context, &self.question.accepted)
    }
}
