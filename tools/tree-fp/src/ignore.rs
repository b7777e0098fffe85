//! Patterns in gitignore syntax.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use docket_cli::{Error, Result};
use gix::glob::pattern::{Case, Mode};
use gix::glob::{Pattern, wildmatch};

use crate::paths;

/// A path, ready to be matched against many patterns.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    path: &'a [u8],
    name_start: usize,
    is_folder: bool,
    case: Case,
}

impl<'a> Subject<'a> {
    pub fn new(path: &'a [u8], case: Case) -> Self {
        let bare = paths::bare(path);
        let name_start = memchr::memrchr(b'/', bare).map_or(0, |slash| slash + 1);
        Self { path: bare, name_start, is_folder: bare.len() < path.len(), case }
    }

    pub fn is_folder_named(&self, name: &[u8]) -> bool {
        self.is_folder && self.path[self.name_start..] == *name
    }

    /// Whether it matches a pattern from a folder above it, whose path is `depth` bytes long.
    pub fn matches(&self, pattern: &Pattern, depth: usize) -> bool {
        pattern.matches_repo_relative_path(
            self.path[depth..].into(),
            Some(self.name_start - depth).filter(|&start| start > 0),
            Some(self.is_folder),
            self.case,
            wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
        )
    }
}

/// The ignore files that apply in one folder, the weakest first.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<IgnoreFile>>);

struct IgnoreFile {
    depth: usize,
    patterns: Vec<Pattern>,
}

impl IgnoreRules {
    pub fn add(&mut self, folder: &[u8], text: &[u8]) {
        let patterns: Vec<_> = gix::ignore::parse(text, false).map(|(pattern, ..)| pattern).collect();
        if !patterns.is_empty() {
            self.0.push(Arc::new(IgnoreFile { depth: folder.len(), patterns }));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Nothing if no pattern matches; false if the last that does starts with `!`.
    pub fn ignores(&self, subject: Subject<'_>) -> Option<bool> {
        self.0.iter().rev().find_map(|file| {
            let pattern = file.patterns.iter().rfind(|pattern| subject.matches(pattern, file.depth))?;
            Some(!pattern.is_negative())
        })
    }
}

/// The globs of `--include`.
pub struct Includes(Vec<Include>);

struct Include {
    glob: String,
    pattern: Pattern,
    has_matched: AtomicBool,
}

impl Includes {
    pub fn new(globs: &[String]) -> Result<Self> {
        let include = |glob: &String| {
            let rooted = glob.strip_prefix("./").map_or_else(|| glob.clone(), |rest| format!("/{rest}"));
            let pattern = Pattern::from_bytes_without_negation(rooted.as_bytes());
            let pattern = pattern.ok_or_else(|| Error::usage("the GLOB of --include is empty"))?;
            Ok(Include { glob: glob.clone(), pattern, has_matched: AtomicBool::new(false) })
        };
        globs.iter().map(include).collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, subject: Subject<'_>) -> bool {
        let matching = self.0.iter().filter(|include| subject.matches(&include.pattern, 0));
        matching.inspect(|include| include.has_matched.store(true, Ordering::Relaxed)).count() > 0
    }

    /// Whether an ignored folder has to be searched, so that `fixtures/*.db` does not cost `node_modules`.
    pub fn may_match_in(&self, folder: &[u8]) -> bool {
        self.0.iter().any(|Include { pattern, .. }| {
            let at_any_depth =
                pattern.mode.contains(Mode::NO_SUB_DIR) && !pattern.mode.contains(Mode::ABSOLUTE);
            let shared = pattern.first_wildcard_pos.unwrap_or(pattern.text.len()).min(folder.len());
            at_any_depth || pattern.text[..shared].eq_ignore_ascii_case(&folder[..shared])
        })
    }

    /// The globs that have matched nothing.
    pub fn idle(&self) -> Vec<String> {
        let idle = self.0.iter().filter(|include| !include.has_matched.load(Ordering::Relaxed));
        idle.map(|include| include.glob.clone()).collect()
    }
}
