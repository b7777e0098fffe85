//! A heading under pytest's FAILURES or ERRORS, which says what failed.

use crate::testlog::languages::python::section::Section;
use crate::testlog::{Name, Place};

pub(super) struct Failure {
    title: String,
    /// What tells a subtest from its siblings: `[heavy] (grams=2000)`.
    subtest: String,
    phase: Phase,
    pub(super) section: Section,
}

#[derive(PartialEq)]
enum Phase {
    Collection,
    Test,
    /// A tear-down or a subtest, which fails a test that may be counted as passed as well.
    Aftermath,
}

/// How pytest heads the section of a node id.
pub(super) fn title_of(id: &str) -> String {
    let title = super::listing::without_instances(id.split_once("::").map_or(id, |(_, title)| title));
    let (path, parameters) = title.split_at(title.find('[').unwrap_or(title.len()));
    path.replace("::", ".") + parameters
}

impl Failure {
    pub(super) fn new(heading: &str) -> Self {
        let phases = [
            ("ERROR collecting ", Phase::Collection),
            ("ERROR at setup of ", Phase::Test),
            ("ERROR at teardown of ", Phase::Aftermath),
            ("[doctest] ", Phase::Test),
        ];
        let known = phases.into_iter().find_map(|(start, phase)| Some((heading.strip_prefix(start)?, phase)));
        let (title, subtest, phase) = match (known, super::listing::split_node_id(heading, " ")) {
            (Some((title, phase)), _) => (title, "", phase),
            (None, (_, "")) => (heading, "", Phase::Test),
            (None, (title, subtest)) if subtest.starts_with(['[', '(']) => (title, subtest, Phase::Aftermath),
            // A parameter can close a bracket that it did not open.
            (None, (title, _)) if title.ends_with(']') => (heading, "", Phase::Test),
            (None, (title, _)) => (title, "", Phase::Aftermath),
        };
        Self { title: title.into(), subtest: subtest.into(), phase, section: Section::default() }
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// The test's name as far as the heading tells it.
    pub(super) fn name(&self) -> Name {
        let (path, parameters) = self.title.split_at(self.title.find('[').unwrap_or(self.title.len()));
        if self.is_collection() {
            Name::new(&self.title)
        } else {
            Name::new(&(path.replace('.', "::") + parameters))
        }
    }

    /// The subtest's description, as a place. xdist quotes its values again, so that is another kind.
    pub(super) fn subtest(&self) -> (Place, String) {
        (
            if self.section.is_from_worker { Place::QuotedSubtest } else { Place::Subtest },
            self.subtest.clone(),
        )
    }

    pub(super) fn is_collection(&self) -> bool {
        self.phase == Phase::Collection
    }

    pub(super) fn is_aftermath(&self) -> bool {
        self.phase == Phase::Aftermath
    }
}
