//! Reading the table off the grid: each test's fate, which failure decides the verdict, and what counts as a proof.

use std::collections::{BTreeMap, HashSet};

use docket_core::manifest::ChangeKind;
use docket_core::testlog::{Counts, Reason};

use super::grid::{Column, Grid, Kind, Row};
use super::halves::{Halves, Tree, holds_tests};
use super::table::{Fate, Outcome, Outcomes, fate};
use crate::noise::Comparer;
use crate::side::Side;

/// The logs of one tree, as columns of the grid.
#[derive(Clone, Copy)]
pub struct Attempts {
    pub first: usize,
    pub second: Option<usize>,
}

pub struct Analysis<'a> {
    pub halves: &'a Halves<'a>,
    pub comparer: Comparer<'a>,
    pub logs: Vec<&'a Side>,
    /// A tree is missing if its run was not needed.
    trees: BTreeMap<Tree, Attempts>,
    grid: Grid,
    /// One for each row of the grid.
    fates: Vec<Fate>,
    /// The command ran no test with the old tests, as when it names a new file.
    pub has_no_old_tests: bool,
}

impl<'a> Analysis<'a> {
    /// `runs_a_new_file` says that the change added a file that the command names.
    pub fn new(
        halves: &'a Halves<'a>,
        comparer: Comparer<'a>,
        (logs, trees): (Vec<&'a Side>, BTreeMap<Tree, Attempts>),
        command: &str,
        runs_a_new_file: bool,
    ) -> Self {
        let grid = Grid::new(&logs, command, comparer);
        let mut this =
            Self { halves, comparer, logs, trees, grid, fates: Vec::new(), has_no_old_tests: false };
        let ran_nothing = |tree| {
            this.column(tree).is_none_or(|it| it.targets == 0)
                && this.log(tree).is_none_or(|it| it.failures.is_empty())
        };
        this.has_no_old_tests = halves.test_files().next().is_some()
            && [Tree::AllOld, Tree::NewSource].into_iter().all(ran_nothing)
            && (runs_a_new_file || !ran_nothing(Tree::AllNew));
        this.fates = this.grid.rows.iter().map(|row| fate(this.outcomes(row))).collect();
        this.excuse_moved_tests();
        this
    }

    /// The rows with a fate.
    pub fn rows(&self, wanted: Fate) -> impl Iterator<Item = &Row> {
        self.grid.rows.iter().zip(&self.fates).filter(move |(_, fate)| **fate == wanted).map(|(row, _)| row)
    }

    pub fn all_rows(&self) -> &[Row] {
        &self.grid.rows
    }

    pub fn outcomes(&self, row: &Row) -> Outcomes {
        let [all_new, new_tests, new_source, all_old] =
            [Tree::AllNew, Tree::NewTests, Tree::NewSource, Tree::AllOld].map(|tree| self.outcome(row, tree));
        Outcomes { all_old, new_tests, new_source, all_new }
    }

    pub fn outcome(&self, row: &Row, tree: Tree) -> Outcome {
        let Some(attempts) = self.trees.get(&tree) else { return Outcome::Unreached };
        if self.has_no_old_tests && !tree.has_new_tests() {
            return Outcome::Absent;
        }
        let first = self.grid.outcome(row, attempts.first);
        match (first, attempts.second.map_or(first, |second| self.grid.outcome(row, second))) {
            (Outcome::Unreached, other) | (other, Outcome::Unreached) => other,
            (_, Outcome::Flaky) => Outcome::Flaky,
            (first, second) if (first == Outcome::Failed) != (second == Outcome::Failed) => Outcome::Flaky,
            (first, _) => first,
        }
    }

    /// The index of the attempt that got furthest.
    fn best_attempt(&self, tree: Tree) -> Option<usize> {
        let Attempts { first, second } = *self.trees.get(&tree)?;
        let passed = |at: usize| self.grid.columns[at].totals.map_or(0, |totals| totals.passed);
        let is_better = |&second: &usize| {
            let [first_is_partial, second_is_partial] =
                [first, second].map(|at| self.grid.columns[at].is_partial);
            (!second_is_partial, passed(second)) > (!first_is_partial, passed(first))
        };
        Some(second.filter(is_better).unwrap_or(first))
    }

    pub fn column(&self, tree: Tree) -> Option<&Column> {
        Some(&self.grid.columns[self.best_attempt(tree)?])
    }

    pub fn log(&self, tree: Tree) -> Option<&'a Side> {
        Some(self.logs[self.best_attempt(tree)?])
    }

    pub fn totals(&self, tree: Tree) -> Option<Counts> {
        self.column(tree)?.totals
    }

    pub fn reasons<'r>(&self, row: &'r Row, tree: Tree) -> &'r [Reason] {
        self.trees.get(&tree).and_then(|attempts| row.cell(attempts.first)).map_or(&[], |cell| &cell.reasons)
    }

    /// Whether an old failure fails as it did, as far as its reason stays the same from run to run.
    pub fn fails_as_before(&self, row: &Row) -> bool {
        let cell = |tree, is_second: bool| {
            let attempts = self.trees.get(&tree)?;
            row.cell(if is_second { attempts.second? } else { attempts.first })
        };
        let Some((old, new)) = cell(Tree::AllOld, false).zip(cell(Tree::AllNew, false)) else { return true };
        let varies = cell(Tree::AllNew, true)
            .is_some_and(|again| !self.comparer.same_failure(&new.reasons, &again.reasons));
        new.counts.failed <= old.counts.failed
            && (varies || self.comparer.same_failure(&old.reasons, &new.reasons))
    }

    /// Whether a person signed for what happened to this test.
    pub fn is_accepted(&self, row: &Row) -> bool {
        row.kind != Kind::LoadError && self.halves.accepted.has_test(&row.name)
    }

    /// The rows that fail without the change and pass with it.
    pub fn proofs(&self) -> Vec<&Row> {
        let signed = self.rows(Fate::ExpectationChanged).filter(|row| {
            let Outcomes { new_tests, all_new, .. } = self.outcomes(row);
            self.is_accepted(row)
                && new_tests == Outcome::Failed
                && matches!(all_new, Outcome::Passed | Outcome::Unnamed)
        });
        let is_sound = |row: &&Row| row.kind != Kind::LoadError || self.has_passes_behind(row);
        self.rows(Fate::Proof).filter(is_sound).chain(signed).collect()
    }

    /// The tests that pass in the new tree, which the old source did not get to and the old tests do not have.
    pub fn tests_behind_load_errors(&self) -> impl Iterator<Item = &Row> {
        self.grid.rows.iter().filter(|row| {
            let Outcomes { all_old, new_tests, all_new, .. } = self.outcomes(row);
            let is_new = matches!(all_old, Outcome::Absent | Outcome::Unreached);
            row.kind == Kind::Test && is_new && (new_tests, all_new) == (Outcome::Unreached, Outcome::Passed)
        })
    }

    /// Whether tests now pass that a load error had kept from running. An import by itself proves nothing, and
    /// neither does old source that cannot do without a dependency which the change removed.
    fn has_passes_behind(&self, error: &Row) -> bool {
        let was_always_there = self.outcome(error, Tree::AllOld) == Outcome::Failed;
        let mut tests = self.halves.patch.files.iter().filter(|file| holds_tests(file)).peekable();
        if !was_always_there && tests.peek().is_none() {
            return false;
        }
        let must_rise = was_always_there || tests.all(|file| file.kind == ChangeKind::Added);
        let passed = |tree| self.totals(tree).map_or(0, |totals| totals.passed);
        let has_more = passed(Tree::AllNew) >= passed(Tree::AllOld) + u32::from(must_rise);
        self.totals(Tree::AllNew).is_none() || has_more || self.tests_behind_load_errors().next().is_some()
    }

    /// The tree to run once more, because a failure in it decides the verdict and has been seen only once.
    pub fn tree_to_repeat(&self) -> Option<Tree> {
        let refusing = |(row, fate): (&Row, &Fate)| match fate {
            Fate::Regressed | Fate::StillFailing => Some(Tree::AllNew),
            Fate::OldFailure if !self.fails_as_before(row) => Some(Tree::AllNew),
            Fate::ExpectationChanged | Fate::ChangedInsteadOfSource if !self.is_accepted(row) => {
                Some(Tree::NewSource)
            }
            _ => None,
        };
        let mut deciding: Vec<_> = self.grid.rows.iter().zip(&self.fates).filter_map(refusing).collect();
        if deciding.is_empty() {
            let red_tree = |row| {
                if self.outcome(row, Tree::NewTests) == Outcome::Failed {
                    Tree::NewTests
                } else {
                    Tree::AllOld
                }
            };
            deciding = self.proofs().into_iter().map(red_tree).collect();
        }
        let is_confirmed =
            deciding.iter().any(|tree| self.trees.get(tree).is_some_and(|it| it.second.is_some()));
        deciding.into_iter().min().filter(|_| !is_confirmed)
    }

    /// A test goes missing along with the source when its file is moved, or is one that `--accept` made source.
    fn excuse_moved_tests(&mut self) {
        let last_word =
            |row: &Row| row.name.as_str().rsplit([':', ' ']).next().unwrap_or_default().to_owned();
        let is_new = |row: &&Row| {
            (self.outcome(row, Tree::NewTests), self.outcome(row, Tree::AllNew))
                == (Outcome::Absent, Outcome::Passed)
        };
        let arrived: HashSet<_> = match self.halves.move_inline_tests() {
            true => self.grid.rows.iter().filter(is_new).map(last_word).collect(),
            false => HashSet::new(),
        };
        let has_accepted_tests = self.halves.accepted_files().any(holds_tests);
        for (row, fate) in self.grid.rows.iter().zip(&mut self.fates) {
            if *fate == Fate::KeptFromRunning && (has_accepted_tests || arrived.contains(&last_word(row))) {
                *fate = Fate::Dropped;
            }
        }
    }
}
