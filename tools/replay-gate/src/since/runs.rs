//! Which trees are run, and how often. No tree is run whose answer is known.

use std::collections::BTreeMap;

use docket_cli::Error;
use docket_core::testlog::State;

use super::analysis::Attempts;
use super::grid::has_stopped_early;
use super::halves::{Halves, Tree};
use crate::finding::{Finding, Verdict};
use crate::replay::{Replay, Version};
use crate::side::Side;

/// Why the runs were given up.
pub enum Halt {
    /// There is no log to show for it.
    Fault(Error),
    CannotTell(Box<Finding>),
}

pub struct Run {
    /// `None` for the run with unloadable source.
    pub tree: Option<Tree>,
    versions: Vec<Version>,
    pub log: Side,
}

pub struct Runs<'a> {
    pub replay: Replay<'a>,
    /// In the order in which they were made.
    pub made: Vec<Run>,
}

impl Runs<'_> {
    /// Runs each tree that is needed and has not been run yet.
    pub fn run_trees(&mut self, halves: &Halves<'_>) -> Result<(), Halt> {
        for &tree in Tree::ALL {
            if self.attempts(halves, tree).next().is_none()
                && (tree != Tree::AllOld || self.needs_old_tree(halves))
            {
                self.run(halves, tree)?;
            }
        }
        Ok(())
    }

    /// If the old tests are all among the new ones, which ran in full on the old source, then that run has shown how
    /// they behave there. Only a failure with the new source needs a closer look.
    fn needs_old_tree(&self, halves: &Halves<'_>) -> bool {
        let log = |tree| self.attempts(halves, tree).next().map(|at| &self.made[at].log);
        let is_green = |tree| log(tree).is_some_and(|log| log.reading.state == State::Green);
        let has_runs = log(Tree::AllNew).is_some_and(|new| !new.reading.runs.is_empty());
        let is_whole = |log: &Side| {
            log.failures.iter().all(|failure| failure.error.is_none())
                && !has_stopped_early(log)
                && !(has_runs && log.reading.state == State::CommandFailed)
        };
        !(halves.only_add_tests()
            && is_green(Tree::AllNew)
            && is_green(Tree::NewSource)
            && log(Tree::NewTests).is_some_and(is_whole))
    }

    /// Runs a tree, whether or not it has been run before.
    pub fn run(&mut self, halves: &Halves<'_>, tree: Tree) -> Result<(), Halt> {
        let versions = halves.versions(tree);
        // Where the change has only one half, a mixed tree is simply the old one.
        let tree = if tree != Tree::AllNew && versions == halves.versions(Tree::AllOld) {
            Tree::AllOld
        } else {
            tree
        };
        let tree = if versions == halves.versions(Tree::AllNew) { Tree::AllNew } else { tree };
        let (label, description) = match self.made.iter().filter(|run| run.tree == Some(tree)).count() {
            0 => (tree.name().into(), tree.description().into()),
            earlier => (format!("{tree}-{}", earlier + 1), format!("{}, again", tree.description())),
        };
        let log = self.replay.run(&versions, &label, &description).map_err(Halt::Fault)?;
        let fault = fault_in(&log, tree);
        self.made.push(Run { tree: Some(tree), versions, log });
        fault.map_or(Ok(()), |finding| Err(Halt::CannotTell(Box::new(finding))))
    }

    /// Runs the new tree with its changed source made unloadable, and returns that run's place in [`Self::made`].
    pub fn run_unloadable(&mut self, versions: Vec<Version>) -> Result<usize, Halt> {
        let log =
            self.replay.run(&versions, "since-unloadable", "source made unloadable").map_err(Halt::Fault)?;
        let cut_short = log.reading.header().and_then(|header| header.cut_short());
        self.made.push(Run { tree: None, versions, log });
        match cut_short {
            Some(why) => Err(Halt::CannotTell(Box::new(Finding::new(
                Verdict::Inconclusive,
                format!("with its source made unloadable, {why}"),
            )))),
            None => Ok(self.made.len() - 1),
        }
    }

    /// The logs of the four trees, each once, and which of them are each tree's.
    pub fn logs(&self, halves: &Halves<'_>) -> (Vec<&Side>, BTreeMap<Tree, Attempts>) {
        let mut used: Vec<_> = Tree::ALL.iter().flat_map(|&tree| self.attempts(halves, tree)).collect();
        used.sort_unstable();
        used.dedup();
        let attempts = |&tree: &Tree| {
            let mut columns = self.attempts(halves, tree).filter_map(|at| used.binary_search(&at).ok());
            Some((tree, Attempts { first: columns.next()?, second: columns.next() }))
        };
        (used.iter().map(|&at| &self.made[at].log).collect(), Tree::ALL.iter().filter_map(attempts).collect())
    }

    fn attempts(&self, halves: &Halves<'_>, tree: Tree) -> impl Iterator<Item = usize> {
        let versions = halves.versions(tree);
        (0..self.made.len()).filter(move |&at| self.made[at].versions == versions)
    }
}

/// A run that cannot be read is never part of a yes, and neither is a command that cannot be started.
fn fault_in(log: &Side, tree: Tree) -> Option<Finding> {
    let timed_out = log.reading.record().is_some_and(|record| record.timed_out);
    let (text, hint) = match &log.reading.state {
        State::Unreadable(why) if timed_out => (
            format!("with {}, {why}", tree.description()),
            format!("give a longer --timeout, or see where it stopped in {}", log.name),
        ),
        State::Unreadable(why) => (
            format!("cannot tell from the run with {}: {why}", tree.description()),
            format!("see {}", log.name),
        ),
        State::CommandFailed if tree == Tree::AllNew && matches!(log.reading.exit(), Some(126 | 127)) => {
            let hint =
                "install the test runner, or give its full path; a command in quotes needs sh -c before it";
            ("the test command cannot be run".into(), hint.into())
        }
        _ => return None,
    };
    let mut finding = Finding::new(Verdict::Inconclusive, text);
    finding.quote(None, Some(log.excerpt_text())).label_quotes("", "output").hint(hint);
    Some(finding)
}
