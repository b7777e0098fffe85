//! What pytest says of its failures: a section for each, and a line in the short summary.

use std::collections::VecDeque;

use super::failure::{self, Failure};
use super::listing::{self, node_name};
use crate::testlog::languages::python::section::{framed, located, summary_reason};
use crate::testlog::{ErrorKind, Map, Name, Outcome, Place, Run};
use crate::text::AnyOf;

#[derive(Default)]
pub(super) struct Report {
    sections: Vec<Failure>,
    /// Sections that came as the tests ran, from pytest-sugar or `--instafail`. A test can print the like.
    early: Vec<Failure>,
    /// The messages under FAILURES when it has no headings.
    one_liners: Option<Vec<String>>,
    summarised: Vec<Summarised>,
}

/// A failure's line in the short summary.
#[derive(Default)]
struct Summarised {
    id: String,
    message: String,
    is_error: bool,
    /// The description of a subtest.
    subtest: Option<String>,
}

impl Report {
    /// Takes the FAILURES rule, under which `--tb=line` has no headings.
    pub(super) fn start_failures(&mut self) {
        self.one_liners = Some(Vec::new());
    }

    pub(super) fn read_section(&mut self, line: &str, may_be_heading: bool) {
        if let Some(heading) = heading(line).or_else(|| unframed_heading(line)).filter(|_| may_be_heading) {
            self.one_liners = None;
            self.sections.push(Failure::new(heading));
        } else if let Some(messages) = &mut self.one_liners {
            messages.extend(located(line).and_then(|(_, rest)| rest.strip_prefix(' ')).map(String::from));
        } else if let Some(failure) = self.sections.last_mut() {
            failure.section.read(line);
        }
    }

    #[inline(always)]
    pub(super) fn read_early(&mut self, line: &str) {
        if let Some(heading) = heading(line) {
            self.early.pop_if(|failure| !failure.section.has_exception());
            self.early.push(Failure::new(heading));
        } else if let Some(failure) = self.early.last_mut() {
            failure.section.read(line);
        }
    }

    pub(super) fn read_short_summary(&mut self, line: &str, run: &mut Run) {
        // pytest-subtests has also put the subtest's description first.
        let start = line.find(" SUBFAIL ").filter(|_| line.starts_with(['[', '('])).map_or(0, |at| at + 1);
        let (description, line) = line.split_at(start);
        let Some((word, rest)) = listing::split_outcome_word(line) else { return };
        let (id, message) = listing::split_node_id(rest, " - ");
        match word {
            Outcome::Failed if !id.contains(' ') || id.contains("::") => {
                let is_error = line.starts_with("ERROR");
                let after_word = line[..line.len() - rest.len()].trim_start_matches(char::is_uppercase);
                let subtest = line.starts_with("SUB").then(|| [description, after_word].concat());
                self.summarised.push(Summarised {
                    id: id.into(),
                    message: message.into(),
                    is_error,
                    subtest,
                });
            }
            Outcome::Passed | Outcome::ExpectedFailure if !run.tests.contains_key(&node_name(id)) => {
                run.record(node_name(id), word);
            }
            _ => {}
        }
    }

    pub(super) fn is_in_output(&self) -> bool {
        self.sections.last().is_some_and(|last| last.section.is_in_output())
    }

    pub(super) fn ignores_output(&self) -> bool {
        self.sections.last().is_some_and(|last| last.section.ignores_output())
    }

    pub(super) fn has_early(&self) -> bool {
        !self.early.is_empty()
    }

    pub(super) fn has_any(&self) -> bool {
        !self.sections.is_empty() || !self.summarised.is_empty()
    }

    /// Joins the node ids to the sections that explain them, which are headed without the file.
    /// Returns how many failed tests the summary also counts as passed.
    pub(super) fn add_to(mut self, run: &mut Run, listed_as_failed: Vec<String>) -> u32 {
        if self.sections.is_empty() && run.counts.is_some_and(|counts| counts.failed > 0) {
            self.early.pop_if(|failure| !failure.section.has_exception());
            self.sections = self.early;
        }
        let mut listed = self.summarised;
        if listed.is_empty() {
            listed.extend(listed_as_failed.into_iter().map(|id| Summarised { id, ..Summarised::default() }));
        }
        let failed = listed.iter().filter(|entry| !entry.is_error).count();
        let one_liners =
            self.one_liners.take().filter(|messages| messages.len() == failed).unwrap_or_default();
        for (entry, message) in listed.iter_mut().filter(|entry| !entry.is_error).zip(one_liners) {
            entry.message = message;
        }
        let mut ends_only = Map::default();
        for (name, section, Summarised { message, subtest, .. }) in join(listed, self.sections) {
            let is_collection = section.as_ref().map_or(name.scope().is_empty(), Failure::is_collection);
            let is_aftermath = subtest.is_some() || section.as_ref().is_some_and(Failure::is_aftermath);
            let (kind, subtest) =
                section.as_ref().map_or((Place::Subtest, subtest.unwrap_or_default()), Failure::subtest);
            let mut reason = section
                .and_then(|it| it.section.finish(Some(&message)))
                .unwrap_or_else(|| summary_reason(&message));
            if !subtest.is_empty() {
                reason.push_place(kind, &subtest);
                run.subtests = run.subtests.map(|passed| passed.saturating_add(1));
            }
            if is_collection {
                run.add_error(ErrorKind::Load, name.as_str(), reason);
            } else {
                *ends_only.entry(name.clone()).or_insert(true) &= is_aftermath;
                run.tests.entry(name.clone()).or_default().counts.passed = 0;
                run.explain(name, reason);
            }
        }
        ends_only.into_values().map(u32::from).sum()
    }
}

/// Gives each line of the summary its section. A section that is left over stands for a failure of its own.
fn join(listed: Vec<Summarised>, sections: Vec<Failure>) -> Vec<(Name, Option<Failure>, Summarised)> {
    let mut by_title: Map<String, VecDeque<usize>> = Map::default();
    for (at, section) in sections.iter().enumerate() {
        by_title.entry(section.title().into()).or_default().push_back(at);
    }
    let mut sections: Vec<_> = sections.into_iter().map(Some).collect();
    let mut joined = Vec::new();
    for entry in listed {
        let at = by_title.get_mut(&failure::title_of(&entry.id)).and_then(VecDeque::pop_front);
        joined.push((node_name(&entry.id), at.and_then(|at| sections[at].take()), entry));
    }
    // xdist heads a worker's crash with the file alone, and the summary names the test.
    let is_crash = |section: &Failure| {
        !section.is_collection() && section.title().ends_with(".py") && !joined.is_empty()
    };
    let mut left: Vec<_> = sections.into_iter().flatten().filter(|section| !is_crash(section)).collect();

    // A plugin's tests can have any heading, but their sections come in the summary's order.
    let unexplained: Vec<_> =
        joined.iter_mut().filter(|(_, section, entry)| section.is_none() && !entry.is_error).collect();
    if unexplained.len() == left.len() {
        unexplained.into_iter().zip(left.drain(..)).for_each(|((_, slot, _), section)| *slot = Some(section));
    }
    joined.extend(left.into_iter().map(|section| (section.name(), Some(section), Summarised::default())));
    joined
}

/// The title in `____ test_total ____`, which pytest-sugar draws with bars.
#[inline(always)]
fn heading(line: &str) -> Option<&str> {
    if line.as_bytes().first_chunk() == "―".as_bytes().first_chunk::<3>() {
        return line.strip_suffix('―')?.trim_matches('―').strip_prefix(' ')?.strip_suffix(' ');
    }
    framed(line, b'_').filter(|heading| !heading.starts_with("_ _"))
}

/// Before version 4, a title as wide as the terminal left no room for underscores.
fn unframed_heading(line: &str) -> Option<&str> {
    let title = line.strip_prefix(' ').filter(|title| title.len() >= 76)?;
    let test = title
        .strip_prefix("ERROR at ")
        .and_then(|rest| rest.split_once(" of "))
        .map_or(title, |(_, test)| test);
    let path = test.split_once('[').filter(|_| test.ends_with(']')).map_or(test, |(path, _)| path);
    let is_path = path.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '.');
    (is_path && path.contains_any(&["test", "Test"])).then_some(title)
}
