//! The line that names a package before its turn, where packages are tested one after another.

use crate::testlog::clean::{Label, Recent};
use crate::testlog::search::Search;

/// Folders within folders. More than this are those of a `make` that was killed.
const DEEPEST: usize = 32;

/// What a run stood under.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heading {
    /// A package, with its script unless that is `test`, an environment of tox or nox, or a job of Lefthook.
    Name(String),
    /// As `make` prints it, so it starts with the checkout.
    Folder(String),
}

#[derive(Default)]
pub(crate) struct Headings {
    /// The latest name, and how many runs came before it.
    name: Option<(String, usize)>,
    /// Those that `make` has entered and not left, each with the level of that `make`.
    folders: Vec<(u32, String)>,
    is_lefthooks: bool,
}

impl Headings {
    /// Takes a line that is no part of a run, after so many `runs`. `recent` ends with the line before it.
    #[inline(always)]
    pub(crate) fn read(&mut self, line: &str, recent: &Recent, runs: usize) {
        let name = match line.as_bytes() {
            [b'>', b' ', ..] => script(&line[2..]),
            [b'y', b'a', b'r', b'n', ..] => yarn_workspace(line, recent),
            [b'n', b'o', b'x', ..] => line.strip_prefix("nox > Running session ").map(without_versions),
            [0xE2, ..] => self.lefthook_job(line),
            [b'm', b'a', b'k', b'e', .., b'\''] | [b'g', b'm', b'a', b'k', b'e', .., b'\''] => {
                return self.change_folder(line);
            }
            _ => None,
        };
        if let Some(name) = name {
            self.name = Some((name, runs));
        }
    }

    /// `┃  web ❯`, or `│ web`, which is a heading only below the banner of a newer Lefthook.
    fn lefthook_job(&mut self, line: &str) -> Option<String> {
        self.is_lefthooks |= line.starts_with("› lefthook v");
        let older = line.strip_prefix("┃  ").and_then(|job| job.strip_suffix(" ❯"));
        let job = older.or(line.strip_prefix("│ ").filter(|_| self.is_lefthooks))?;
        Some(job.cut(" › ").map_or(job, |(job, _)| job).into())
    }

    /// tox starts its heading with what looks like a label.
    pub(crate) fn read_label(&mut self, label: &Label<'_>, runs: usize) {
        if label.rest.starts_with("commands[") {
            self.name = Some((without_versions(label.name.trim_end_matches(" run-test")), runs));
        }
    }

    #[cold]
    fn change_folder(&mut self, line: &str) {
        let Some((make, rest)) = line.cut(": ") else { return };
        let Some((verb, folder)) = rest.cut(" directory ") else { return };
        let level = make.cut("[").and_then(|(_, level)| level.trim_end_matches(']').parse().ok());
        let entry = (level.unwrap_or(0), folder.trim_matches(['\'', '`']).to_owned());
        match self.folders.iter().rposition(|it| *it == entry) {
            Some(at) if verb == "Leaving" => _ = self.folders.remove(at),
            _ if verb == "Entering" && self.folders.len() < DEEPEST => self.folders.push(entry),
            _ => {}
        }
        self.name = None;
    }

    /// That of a run which ends now. So many `runs` came before it.
    pub(crate) fn current(&self, runs: usize) -> Option<Heading> {
        // Nothing marks the end of a script, so a second run may be another command's.
        let is_unused = |(name, earlier): &&(String, usize)| !name.is_empty() && runs == *earlier;
        if let Some((name, _)) = self.name.as_ref().filter(is_unused) {
            return Some(Heading::Name(name.clone()));
        }
        // Under `make -j`, several folders are open at one level, and the run may be any one's.
        let is_serial = self.folders.is_sorted_by(|outer, inner| outer.0 < inner.0);
        self.folders.last().filter(|_| is_serial).map(|(_, folder)| Heading::Folder(folder.clone()))
    }
}

/// npm's and pnpm's `web@1.0.0 test`, or Nx's `nx run web:test`. The name is empty for a script that tests nothing.
fn script(heading: &str) -> Option<String> {
    let (package, script) = match heading.strip_prefix("nx run ") {
        Some(target) => target.split(' ').next()?.cut(":")?,
        None => {
            let mut words = heading.split(' ');
            let (package, version) = words.next()?.cut_last("@")?;
            let is_version = version.bytes().next().is_none_or(|it| it.is_ascii_digit());
            (package, words.next().filter(|_| is_version)?)
        }
    };
    Some(match script {
        "test" => package.into(),
        _ if script.has_any(&["install", "prepare", "build"]) => String::new(),
        _ => format!("{package} {script}"),
    })
}

/// Yarn 1 prints `> web`, and then starts itself again.
fn yarn_workspace(line: &str, recent: &Recent) -> Option<String> {
    let name = recent.iter().next()?.strip_prefix("> ")?;
    (line.starts_with("yarn run v") && !name.has(" ")).then(|| name.into())
}

/// `py312-unit` on one host is `py311-unit` on another.
fn without_versions(environment: &str) -> String {
    let name: String = environment.chars().filter(|it| !it.is_ascii_digit() && *it != '.').collect();
    name.trim_matches('-').into()
}
