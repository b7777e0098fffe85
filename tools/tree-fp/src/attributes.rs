//! `.gitattributes`: how git converts a file before it stores it.
//!
//! gix parses the lines. Its own look-up keeps one mutable stack of folders, which a parallel walk cannot share.

use std::sync::Arc;

use gix::attrs::parse::Kind;
use gix::attrs::{Assignment, Name, State};
use gix::glob::Pattern;

use crate::blob::{Conversion, LineEnds};
use crate::ignore::Subject;

/// The attribute files that apply in one folder.
#[derive(Clone, Default)]
pub struct AttributeRules {
    /// The weakest first.
    files: Vec<Arc<AttributeFile>>,
    /// `.git/info/attributes`, which outranks them all.
    strongest: Option<Arc<AttributeFile>>,
}

struct AttributeFile {
    depth: usize,
    lines: Vec<(Pattern, Vec<Assignment>)>,
    macros: Vec<(Name, Vec<Assignment>)>,
}

impl AttributeRules {
    pub fn add(&mut self, folder: &[u8], text: &[u8]) {
        self.files.extend(AttributeFile::parse(folder, text));
    }

    pub fn add_strongest(&mut self, text: &[u8]) {
        self.strongest = AttributeFile::parse(b"", text);
    }

    pub fn conversion(&self, subject: Subject<'_>, autocrlf: bool) -> Conversion {
        let mut decided = Vec::new();
        for file in self.strongest_first() {
            for (pattern, assignments) in file.lines.iter().rev() {
                if subject.matches(pattern, file.depth) {
                    self.decide(assignments, &mut decided);
                }
            }
        }
        let state = |name: &str| decided.iter().find(|it| it.name.as_str() == name).map(|it| &it.state);
        let value = |name: &str| match state(name) {
            Some(State::Value(value)) => Some(value.as_ref().as_bstr().to_string()),
            _ => None,
        };
        let line_ends = |name: &str| match (state(name)?, value(name).as_deref()) {
            (State::Set, _) | (_, Some("input")) => Some(LineEnds::Normalised),
            (State::Unset, _) => Some(LineEnds::Kept),
            (_, Some("auto")) => Some(LineEnds::NormalisedInText),
            _ => None,
        };
        let has_eol = || matches!(value("eol").as_deref(), Some("lf" | "crlf"));
        Conversion {
            filter: value("filter"),
            encoding: value("working-tree-encoding").filter(|name| !name.is_empty()),
            line_ends: match line_ends("text").or_else(|| line_ends("crlf")) {
                Some(line_ends) => line_ends,
                None if has_eol() => LineEnds::Normalised,
                None if autocrlf => LineEnds::NormalisedInText,
                None => LineEnds::Kept,
            },
            ident: state("ident") == Some(&State::Set),
        }
    }

    /// Takes the attributes that no stronger line has decided, and expands the macros among them.
    fn decide<'a>(&'a self, assignments: &'a [Assignment], decided: &mut Vec<&'a Assignment>) {
        let mut pending: Vec<_> = assignments.iter().collect();
        while let Some(assignment) = pending.pop() {
            if decided.iter().any(|other| other.name == assignment.name) {
                continue;
            }
            decided.push(assignment);
            if assignment.state == State::Set {
                let macros = self.strongest_first().flat_map(|file| file.macros.iter().rev());
                let mut macros = macros.chain(BUILT_IN.iter().flat_map(|file| &file.macros));
                pending.extend(macros.find(|(name, _)| *name == assignment.name).iter().flat_map(|it| &it.1));
            }
        }
    }

    fn strongest_first(&self) -> impl Iterator<Item = &Arc<AttributeFile>> {
        self.strongest.iter().chain(self.files.iter().rev())
    }
}

static BUILT_IN: std::sync::LazyLock<Option<Arc<AttributeFile>>> =
    std::sync::LazyLock::new(|| AttributeFile::parse(b"", b"[attr]binary -diff -merge -text"));

impl AttributeFile {
    /// Skips the lines that git skips: those with a mistake, and macros below the root.
    fn parse(folder: &[u8], text: &[u8]) -> Option<Arc<Self>> {
        let mut file = Self { depth: folder.len(), lines: Vec::new(), macros: Vec::new() };
        for (kind, assignments, _) in gix::attrs::parse(text).flatten() {
            let Ok(assignments) = assignments.map(|it| it.map(|it| it.to_owned())).collect() else {
                continue;
            };
            match kind {
                Kind::Pattern(pattern) => file.lines.push((pattern, assignments)),
                Kind::Macro(name) if folder.is_empty() => file.macros.push((name, assignments)),
                Kind::Macro(_) => {}
            }
        }
        (!file.lines.is_empty() || !file.macros.is_empty()).then(|| Arc::new(file))
    }
}
